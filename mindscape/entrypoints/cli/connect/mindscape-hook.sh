#!/bin/sh
# Hands one of Claude Code's hooks to Mindscape. `mindscape connect claude-code` writes this file.
# It runs on every tool call, so it starts no program but cat and curl, and it never fails.

# SETTINGS

exec 2>/dev/null
event=$(cat)
told=
[ -f "$folder/told" ] && read -r told <"$folder/told"

# The home's own server may come back on another port. One that was killed leaves its address behind.
if [ -z "$url" ] && [ -f "$home/server.json" ] && read -r pid <"$home/lock" && kill -0 "$pid"; then
    read -r address <"$home/server.json"
    address=${address#*'"url": "'}
    url=${address%%'"'*}
fi

send() {
    [ -n "$url" ] || return 1
    reply=$(printf %s "$event" | curl -q -s -g --max-time "$patience" ${direct:+--noproxy "$direct"} \
        -H "@$folder/headers" --data-binary @- -w '%{http_code}' "$url/v1/hooks/claude-code$brief") || return 1
    case $reply in
        '{'*200 | *400 | *413) [ -z "$told" ] || true >"$folder/told" ;;
        *) return 1 ;;
    esac
}

find_session() {
    start=$(printf %.200s "$event")
    session=${start#*'"session_id"'*'"'}
    session=${session%%'"'*}
    case $session in '' | *[!A-Za-z0-9_-]*) session=unnamed ;; esac
}

# A session that has been told waits no more. The first hook to get through ends that.
if [ -n "$told" ]; then
    find_session
    case " $told " in *" $session "*)
        exec </dev/null >/dev/null
        brief=
        send &
        exit 0
        ;;
    esac
fi

reply=
if send; then
    case $reply in *200) printf %s "${reply%200}" ;; esac
    exit 0
fi

# Claude Code shows no message from these, so the next hook says it.
case $event in *'"hook_event_name":"SessionEnd"'* | *'"hook_event_name":"StopFailure"'*) exit 0 ;; esac

find_session
[ ${#told} -lt 4000 ] || told=
printf '%s\n' "$told $session" >"$folder/told" || exit 0
case $reply in
    *401 | *403) say='Mindscape refuses the token of its hooks. Run `mindscape connect claude-code` again.' ;;
    *) say='Mindscape is down, so this session is not shown live. `mindscape serve` starts it.' ;;
esac
printf '{"systemMessage": "%s"}' "$say"
exit 0
