"""Valid input of each kind, to be spoiled. With another `number`, its ids are new to the log."""

import json

from tests.support import glimpses as seen
from tests.support import logs, otlp
from tests.support import transcripts as lines
from tests.support.otlp import instant, span

PROSE = """Ana Lind works at Harbour Ltd. and moved to St. Ives on 3 March 2024, two weeks ago, or 2026-03-02.
I'll call Dr. Bo next Friday at 9:30 pm, and again in 3 days, by the end of May 2027 or on 12/31/2026.
We use PostgreSQL (PG) instead of `redis-cli` in src/shop/cart.py; it raised KeyError at https://example.com/a?b=c.
> I feel so worried about "the kiln", said Cy's sister <cy@example.com>. I run every Monday, since 1999!
- [ ] password=hunter2hunter2 and Authorization: Bearer abcdefgh12345678, card 4111 1111 1111 1111
```python
import numpy as np
```
Remember that the day after tomorrow is the 31st. Forget card #12, and pause the feeds for 10 minutes."""

SCRIPT = """cd "$HOME/a b" && X=1 sudo -u a rm -rf ./x | tee >(cat) 2>&1; bash -c 'git push $(ls `pwd`)' <<EOF
${a:-b} $'\\x41' {a,b} \\
EOF
for f in *; do xargs -n 1 env -i echo "$f"; done # so"""

POLICY = """name: shop
description: The shop's.
gate_sequence: [check]
gates:
  hard:
    - {id: no-rm, description: Delete nothing., tool: Bash, arguments: {command: {runs: rm -rf}}}
    - {id: sudo, tool: Bash, arguments: {command: {pattern: "su(do)?"}}}
  allow: [{id: free, agent: &who buyer, action: buy}]
classes: {git.push: {tool: Bash, arguments: {command: {runs: git push}}}}
tiers: [{agent: *who, ceiling: T3, retry_budget: 1, expires_in: 1h}]
budgets:
  - {id: all, usd: 1.50, per: day, then: warn, agent: [buyer, shop]}
  - {id: each, usd: 1, per: run, then: warn, agent: {not: ada}}
"""

PATTERN = """id: fretting
name: Fretting
description: Goes round and round.
examples: [Oh dear., "What if it rains?"]
markers: [what if, oh dear]
do: [{text: Wait.}]
risk: high
safeguards: [Never hurry.]
"""

NOTE = """---
aliases: [Plot 9, "The plot"]
tags: &t [garden, a/b]
seen: {by: "[[Ana]]", on: 2026-03-02, also: *t}
---
# Beds %% hidden %%
Leeks follow [[Sowing calendar#May|the beans]], ![[a.png]] and [soup](../kitchen/Leek%20soup.md). #garden ^b1

> [!note] Soil
> Heavy **clay**, `code` and $x^2$ <!-- c --> <b>so</b>.

1. Dig
   - [x] twice

| a | b |
|---|---|
| 1 | [[Compost]] |

```sh
ls
```
"""

HTML = """<!DOCTYPE html><html><head><style>p{}</style><title>T</title></head><body><!-- c --><![CDATA[x]]>
<p style="display:none;font-size:0px">Hidden</p><div hidden>No</div><h1>Kiln &amp; glaze &#233;&#x41;</h1>
<blockquote class="gmail_quote"><a href="https://example.com/a">Cone 6</a><br/></blockquote>
<table><tr><td>1</td></tr></table><ul><li><img alt="A pot" src=x></li></ul><pre> a </pre><script>1</script>"""

MAIL = f"""From: =?utf-8?q?Bo_L=C3=AFnd?= <bo@example.com>
To: "Me, myself" <me@example.com>, friends: cy@example.com (Cy);
Reply-To: bo@[127.0.0.1]
Subject: Re: =?iso-8859-1?b?S2lsbg==?= on Friday?
Date: Mon, 2 Mar 2026 12:00:00 +0100
Message-ID: <a@example.com>
References: <b@example.com> <c@example.com>
Content-Type: multipart/mixed; boundary="B"

--B
Content-Type: text/plain; charset=utf-8; format=flowed
Content-Transfer-Encoding: quoted-printable

Can you come=20on Friday?

On 1 Mar 2026, Me wrote:
> Maybe.
--B
Content-Type: text/html; charset="utf-7"

{HTML}
--B
Content-Type: application/pdf
Content-Disposition: attachment; filename*=utf-8''pl%C3%A4n.pdf
Content-Transfer-Encoding: base64

JVBERg==
--B--
"""

RSS = """<?xml version="1.0" encoding="utf-8"?><rss version="2.0"><channel><title>Pots</title><item>
<title>Leeks in clay</title><link>https://example.com/1</link><guid>1</guid>
<pubDate>Mon, 02 Mar 2026 12:00:00 GMT</pubDate>
<description><![CDATA[<p>Leeks grow on an <b>allotment</b> &#233;.</p>]]></description>
</item></channel></rss>"""
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom"><title>Pots</title><entry><id>1</id><link href="/1"/>
<title type="html">Glaze &amp;amp; &#233;</title><updated>2026-03-02T12:00:00+01:00</updated>
<content type="xhtml"><div>Cone 6</div></content></entry></feed>"""
_ITEM = {"id": 1, "title": "Glaze", "url": "https://example.com/1", "date_published": instant(0)}
JSON_FEED = {"version": "https://jsonfeed.org/version/1.1", "items": [_ITEM | {"content_html": "<p>Cone 6"}]}

JUNIT = """<?xml version="1.0" encoding="UTF-8"?><testsuites><testsuite name="a" tests="3" failures="1">
<testcase classname="a" name="b"/><testcase name="c"><failure>No &#233;</failure></testcase>
<testcase name="d"><skipped/></testcase></testsuite><testsuite tests="2" errors="1"/></testsuites>"""

SRT = "1\n00:00:01,000 --> 00:00:02,500\nAna: <i>Hello</i> {\\an8}&amp;\n\n"
SRT += "2\n00:00:03,000 --> 00:00:04,000\n- Hi.\n"
VTT = "WEBVTT\n\nNOTE so\n\nid\n00:01.000 --> 01:00:02.500 line:0\n"
VTT += "<v.loud Ana Lind>Hello <00:01.500>&#233;</v>\n"

_CALL = {"type": "tool_call", "id": "c1", "name": "search", "arguments": {"q": "kiln"}}
_MESSAGES = json.dumps([{"role": "user", "parts": [{"type": "text", "content": "Why?"}, _CALL]}])
_DIALECTS = [
    otlp.agent("ada") | otlp.conversation("a") | {"user.id": "u", "mindscape.state": "waiting"},
    otlp.chat(10, 5, read=2, write=1)
    | {"gen_ai.input.messages": _MESSAGES, "gen_ai.output.messages": _MESSAGES},
    otlp.chat(10, 5) | otlp.handed_result("c1", "search"),
    otlp.tool("search") | {"gen_ai.tool.call.id": "c1", "deep": {"list": [1, 0.5, True, b"\xff"]}},
    {"mindscape.kind": "decision", "mindscape.connections": ["bank"], "mindscape.progress": 0.5},
    {"openinference.span.kind": "LLM", "llm.model_name": "gpt-4o", "llm.token_count.prompt": 3}
    | {"llm.input_messages.0.message.role": "user", "llm.input_messages.0.message.content": "Why?"}
    | {
        "input.value": _MESSAGES,
        "metadata": '{"thread_id": "t"}',
        "llm.invocation_parameters": '{"model": "m"}',
    },
    {"traceloop.span.kind": "tool", "traceloop.entity.name": "search", "traceloop.entity.input": '{"a": 1}'},
    {"llm.request.type": "chat", "gen_ai.prompt.0.content": "Why?", "gen_ai.usage.prompt_tokens": 3},
    {"ai.operationId": "ai.generateText.doGenerate", "ai.model.id": "m", "ai.usage.inputTokens": 3}
    | {
        "ai.prompt.messages": _MESSAGES,
        "ai.response.toolCalls": json.dumps([_CALL]),
        "ai.model.provider": "a.b",
    },
]
_CLAUDE = {"session.id": "s", "model": otlp.SONNET, "input_tokens": 3, "output_tokens": 4, "duration_ms": 900}
_CLAUDE |= {"request_id": "r1", "tool_name": "Bash", "tool_use_id": "t1", "success": "true", "prompt": "Why?"}


def traces(number):
    links = [{"traceId": otlp.trace_id(1), "spanId": otlp.span_id(1)}]
    extras = {"trace": number, "events": otlp.interrupt("May I?"), "links": links, "error": "broke"}
    own = [
        span(1, _CLAUDE, trace=number, name=f"claude_code.{it}")
        for it in ("llm_request", "tool", "interaction")
    ]
    return [
        *(otlp.export(span(1, trace=number), span(2, it, parent=1, **extras)) for it in _DIALECTS),
        *(otlp.export(it, service="claude-code", scope="com.anthropic.claude_code.tracing") for it in own),
    ]


def log_exports(number):
    names = ("user_prompt", "api_request", "api_error", "tool_result", "tool_decision")
    told = {"span": 1, "trace": number, "body": {"content": "Why?", "message": {"content": "So."}}}
    records = [logs.claude_event(it, number, **_CLAUDE | {"session.id": f"s{number}"}) for it in names]
    records += [logs.record(it, **told) for it in ("gen_ai.user.message", "gen_ai.choice")]
    records += [logs.record("gen_ai.client.inference.operation.details", _DIALECTS[1], **told)]
    return [logs.logs(it) for it in records]


def metrics(_):
    return [
        {"resourceMetrics": [{"scopeMetrics": [{"metrics": [{"sum": {"dataPoints": [{"asInt": "1"}]}}]}]}]}
    ]


def testimony(number):
    said = {"trace": number, "line": number, "input": "Why?", "project": "/src/shop", "run_id": "a"}
    return [[seen.glimpse(number, "llm", model=otlp.SONNET, **said), seen.note("title", "Carts", at=number)]]


def transcripts(number):
    own = {"session": f"s{number}"}
    ids = {"ts": instant(1), "v": 1, "agent": "claude-code", "cli_version": "1"}
    patch = "*** Begin Patch\n*** Update File: cart.py\n*** End Patch"
    return [
        [
            lines.user(0, "<command-name>/fix</command-name> the cart", promptId=f"p{number}", **own),
            lines.assistant(
                1, f"m{number}", "So.", lines.use(f"t{number}", "Bash", command="git commit"), **own
            ),
            lines.result(2, f"t{number}", "[main 0a1b2c3] Mend", toolUseResult={"agentId": "a1"}, **own),
            lines.assistant(3, f"n{number}", lines.use(f"u{number}", "Edit", file_path="/src/shop/a"), **own),
            lines.line("system", 4, subtype="compact_boundary", compactMetadata={"preTokens": 9}, **own),
            lines.line("system", 5, subtype="turn_duration", durationMs=5000, **own),
            {"type": "summary", "summary": "Carts", "leafUuid": "u1"},
        ],
        [
            lines.rollout(0, "session_meta", id=f"c{number}", cwd="/src/shop", git={"branch": "main"}),
            lines.event(1, "task_started", turn_id=lines.uuid7(1)),
            lines.rollout(1, "turn_context", model="gpt-5"),
            lines.event(1, "user_message", message="Mend it."),
            lines.item(2, "function_call", name="shell", call_id="c1", arguments='{"command": ["ls"]}'),
            lines.item(3, "function_call_output", call_id="c1", output='{"metadata": {"exit_code": 1}}'),
            lines.item(3, "custom_tool_call", name="apply_patch", call_id="c2", input=patch),
            lines.counted(4, 100),
            lines.event(5, "task_complete", last_agent_message="Done."),
        ],
        [
            ids
            | {"time": instant(at), "level": "INFO", "component": "lifecycle", "session_id": f"e{number}"}
            | it
            for at, it in enumerate(
                {"msg": name, "event": "TurnStart"} for name in ("turn-start", "turn-end")
            )
        ],
    ]


def hooks(number):
    call = {"tool_use_id": f"t{number}", "tool_name": "Bash", "tool_input": {"command": "git push"}}
    events = {
        "SessionStart": {"source": "startup", "model": otlp.SONNET},
        "UserPromptSubmit": {"prompt": "Mend the cart.", "prompt_id": f"p{number}"},
        "PreToolUse": call,
        "PermissionRequest": call,
        "PostToolUse": call | {"tool_response": {"stdout": "[main 0a1b2c3] Mend"}, "duration_ms": 5},
        "PostToolUseFailure": call | {"error": "No.", "is_interrupt": False},
        "SubagentStart": {"agent_id": "a1", "agent_type": "Explore"},
        "SubagentStop": {"agent_id": "a1", "last_assistant_message": "Found."},
        "PreCompact": {"trigger": "auto"},
        "Stop": {"last_assistant_message": "Done."},
        "SessionEnd": {"reason": "other"},
    }
    own = {"session_id": f"h{number}", "cwd": "/src/shop"}
    return [own | {"hook_event_name": name} | more for name, more in events.items()]


def chat_log(number):
    said = {
        "text": "I moved to Leeds.",
        "speaker": "Ana",
        "at": instant(0),
        "key": f"k{number}",
        "scope": "s",
    }
    parts = [{"role": "user", "content": [{"type": "text", "text": "Why?"}], "timestamp": 1772452800.5}]
    return [said, {"conversation": f"c{number}", "messages": parts}]


def webhooks(number):
    slack = {
        "type": "message",
        "channel": "C1",
        "user": "U1",
        "text": "Hi <@U2> <a|b>",
        "ts": f"1772452800.{number}",
    }
    text = {
        "id": f"w{number}",
        "from": "44",
        "timestamp": "1772452800",
        "type": "text",
        "text": {"body": "Hi"},
    }
    change = {
        "field": "messages",
        "value": {"contacts": [{"wa_id": "44", "profile": {"name": "Bo"}}], "messages": [text]},
    }
    plain = {
        "id": number,
        "text": "Hi",
        "speaker": "Bo",
        "conversation": "c",
        "at": instant(0),
        "edited": instant(1),
    }
    return [
        {"messages": [plain]},
        {"type": "url_verification", "challenge": "c"},
        {"type": "event_callback", "event": slack},
        {"type": "event_callback", "event": slack | {"subtype": "message_changed", "message": slack}},
        {"object": "whatsapp_business_account", "entry": [{"changes": [change]}]},
    ]


def telegram(number):
    said = {"message_id": number, "date": 1772452800, "chat": {"id": 7, "type": "private"}, "text": "Hi"}
    said |= {"from": {"id": 7, "first_name": "Bo"}}
    return [
        {"update_id": number, "message": said},
        {"update_id": number, "edited_message": said | {"edit_date": 9}},
    ]


def omi(number):
    segments = [
        {"id": f"g{number}", "text": "Help me, Ana.", "start": 0.5, "end": 2, "speaker": "SPEAKER_00"}
    ]
    segments += [{"text": f"It is {number}.", "start": 2, "end": 3, "speaker_id": 1, "is_user": True}]
    made = {
        "title": "Kiln",
        "action_items": [{"description": "Fire it"}],
        "events": [{"title": "Fair", "start": instant(9)}],
    }
    times = {"started_at": instant(number), "finished_at": instant(number + 3), "created_at": instant(number)}
    return [
        {"session_id": "u1", "segments": segments},
        {"id": f"m{number}", "transcript_segments": segments, "structured": made} | times,
    ]


SECRETS = """{"api_key": "made0up0made0up0"} postgres://me:made0up@localhost/x ghp_%s
eyJhbGciOi.eyJzdWIiOi.made0up0
-----BEGIN PRIVATE KEY-----
bWFkZSB1cA==
-----END PRIVATE KEY-----
export TOKEN='made0up0made0up0' --password made0up0 AKIA0MADE0UP0MADE0UP""" % ("made0up00" * 4)

LEDGER = {
    "kind": "erased",
    "event": [1, "ab"],
    "workspace": "w",
    "key": "ab",
    "at": instant(0),
    "actor": "owner",
}
LEDGER |= {"events": [[1, "ab"]], "ids": [], "passages": []}
