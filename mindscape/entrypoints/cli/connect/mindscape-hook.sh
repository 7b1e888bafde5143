#!/bin/sh
# Hands one of Claude Code's hooks to Mindscape. `mindscape connect claude-code` writes this file.
# It runs on every tool call, so it starts no program but cat and curl, and it never fails.
# With the argument `verdict`, the hook is a tool call that is about to run.

# SETTINGS

exec 2>/dev/null
event=$(cat)
kind=$1
told=
reply=
[ -f "$folder/told" ] && read -r told <"$folder/told"

# The home's own server may come back on another port. One that was killed leaves its address behind.
if [ -z "$url" ] && [ -f "$home/server.json" ] && read -r pid <"$home/lock" && kill -0 "$pid"; then
    read -r address <"$home/server.json"
    address=${address#*'"url": "'}
    url=${address%%'"'*}
fi

# Takes the query, the seconds that it may last, and further options for curl.
send() {
    [ -n "$url" ] || return 1
    query=$1 seconds=$2
    shift 2
    reply=$(printf %s "$event" | curl -q -s -g --max-time "$seconds" ${direct:+--noproxy "$direct"} "$@" \
        -H "@$folder/headers" --data-binary @- -w '%{http_code}' "$url/v1/hooks/claude-code$query") || return 1
    case $reply in
        *'}'20[02] | *400 | *413) [ -z "$told" ] || true >"$folder/told" ;;
        *) return 1 ;;
    esac
}

# The call has gone ahead by the time this arrives, so it is only recorded.
send_late() {
    exec </dev/null >/dev/null
    send '?late' "$patience" &
    exit 0
}

decide() {
    printf '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "%s", ' "$1"
    printf '"permissionDecisionReason": "%s"}}' "$2"
    exit 0
}

# The server sends spaces while it holds a call. Without them it is given up, and the first answer stands.
await_owner() {
    first=${reply%202}
    if [ "$hold" -gt 0 ] && send "?hold=$hold" $((hold + 5)) -N --speed-limit 1 --speed-time 5; then
        case $reply in *200) reply=${reply%200} && first={${reply#*'{'} ;; esac
    fi
    printf %s "$first"
    exit 0
}

find_session() {
    start=$(printf %.200s "$event")
    session=${start#*'"session_id"'*'"'}
    session=${session%%'"'*}
    case $session in '' | *[!A-Za-z0-9_-]*) session=unnamed ;; esac
}

# A session that has been told waits no more, but briefly for a verdict. The first hook to get through ends that.
is_told=
if [ -n "$told" ]; then
    find_session
    case " $told " in *" $session "*) is_told=yes ;; esac
fi

if [ "$kind" != verdict ]; then
    [ -z "$is_told" ] || send_late
    if send "$brief" "$patience"; then
        case $reply in *200) printf %s "${reply%200}" ;; esac
        exit 0
    fi
else
    [ -z "$is_told" ] || [ "$away" != proceed ] || verdict_patience=$short_patience
    if send '' "$verdict_patience"; then
        case $reply in
            *200) printf %s "${reply%200}" && exit 0 ;;
            *202) await_owner ;;
        esac
        [ "$away" = deny ] || away=ask
        decide "$away" 'Mindscape could not read this call, so its policy was not checked.'
    fi
fi

case $reply in
    *401 | *403) trouble='Mindscape refuses the token of its hooks' cure='Run `mindscape connect claude-code` again.' ;;
    *) trouble='Mindscape is down' cure='`mindscape serve` starts it.' ;;
esac
if [ "$kind" = verdict ] && [ "$away" != proceed ]; then
    decide "$away" "$trouble, so this call could not be checked against its policy. $cure"
fi
[ -z "$is_told" ] || send_late

# Claude Code shows no message from these, so the next hook says it.
case $event in *'"hook_event_name":"SessionEnd"'* | *'"hook_event_name":"StopFailure"'*) exit 0 ;; esac

find_session
[ ${#told} -lt 4000 ] || told=
printf '%s\n' "$told $session" >"$folder/told" || exit 0
case $away in
    proceed) calls='no policy is enforced' ;;
    ask) calls='each tool call asks you' ;;
    *) calls='each tool call is denied' ;;
esac
printf '{"systemMessage": "%s, so this session is not shown live, and %s. %s"}' "$trouble" "$calls" "$cure"
exit 0
