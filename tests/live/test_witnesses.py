"""One conversation as Claude Code's hooks, logs, spans and transcript each tell it."""

import json
from itertools import combinations, permutations

import pytest

from mindscape.domain.testimony import Glimpse, Note
from mindscape.infrastructure.sources.hooks.claude_code import read_hook
from mindscape.infrastructure.sources.hooks.sessions import Sessions
from mindscape.infrastructure.sources.otlp.export import read_export
from mindscape.infrastructure.sources.otlp.logs import read_logs
from mindscape.infrastructure.sources.transcripts.reading import Source
from mindscape.infrastructure.sources.transcripts.tail import Tail
from tests.support.logs import claude_event, logs
from tests.support.otlp import SONNET, export, nanos, span
from tests.support.transcripts import assistant, result, use, user, write

STARTS = (9.9, 60)
"""The same words are typed twice. The first turn begins so that its witnesses straddle a moment's edge."""
CALL = {"model": SONNET, "input_tokens": "10", "output_tokens": "5", "cache_read_tokens": 100}
WHOLE = {"prompts": 2, "llmCalls": 4, "toolCalls": 2, "errors": 2, "spans": 8}
TOKENS = {"inputTokens": 40, "cacheReadTokens": 400, "outputTokens": 20}


def hooks(run, with_ids=True):
    sessions = Sessions()
    for start in STARTS:
        common = {"session_id": run, "prompt_id": f"{run}p{start}" if with_ids else None}
        tool = {"tool_name": "Bash", "tool_use_id": f"{run}t{start}", "tool_input": {"command": "make"}}
        for at, event, fields in (
            (0.2, "UserPromptSubmit", {"prompt": "Build it"}),
            (2.1, "PreToolUse", tool),
            (2.2, "PermissionRequest", tool | {"tool_use_id": None}),
            (3.9, "PostToolUseFailure", tool | {"error": "Exit code 2"}),
            (6.1, "Stop", {}),
        ):
            yield from read_hook(
                {"hook_event_name": event, **common, **fields}, sessions, "w", nanos(start + at)
            )


def events(run):
    for start in STARTS:
        common, tool = (run, f"{run}p{start}"), {"tool_name": "Bash", "tool_use_id": f"{run}t{start}"}
        yield claude_event("user_prompt", start + 0.05, *common, prompt_length=8)
        yield claude_event(
            "api_request", start + 2, *common, request_id=f"{run}a{start}", duration_ms=1800, **CALL
        )
        yield claude_event("tool_decision", start + 3, *common, decision="accept", **tool)
        yield claude_event("tool_result", start + 4, *common, success="false", duration_ms="900", **tool)
        yield claude_event(
            "api_request", start + 6, *common, request_id=f"{run}b{start}", duration_ms=1800, **CALL
        )


def logged(run):
    body = json.dumps(logs(*events(run))).encode()
    return read_logs(body, is_json=True, nesting=64, key=b"", now_ns=0, is_hooked=lambda _: False).testimony


def spans(run):
    for turn, start in enumerate(STARTS):
        tool = {"tool_name": "Bash", "tool_use_id": f"{run}t{start}"}
        for number, parent, name, began, ended, attributes in (
            (2, 1, "llm_request", 0.2, 2, CALL | {"request_id": f"{run}a{start}"}),
            (4, 3, "tool.execution", 3, 4, {"success": False}),
            (3, 1, "tool", 2, 4, tool),
            (5, 1, "llm_request", 4.2, 6, CALL | {"request_id": f"{run}b{start}"}),
            (1, None, "interaction", 0.15, 6.2, {"user_prompt": "<REDACTED>"}),
        ):
            where = {"trace": 10 * int(run[1:]) + turn + 1, "start": start + began, "end": start + ended}
            yield span(
                number, attributes | {"session.id": run}, parent=parent, name=f"claude_code.{name}", **where
            )


def traced(run):
    return read_export(json.dumps(export(*spans(run))).encode(), is_json=True, nesting=64).testimony


def transcript(run, folder, with_ids=True):
    lines, usage = [], {"cache_read_input_tokens": 100}
    for start in STARTS:
        first, second, tool = (f"{run}{letter}{start}" for letter in "abt")
        lines += [
            user(start, "Build it", session=run, promptId=f"{run}p{start}" if with_ids else None),
            assistant(start + 2, f"m{first}", use(tool, "Bash"), usage=usage, requestId=first, session=run),
            result(start + 4, tool, "Exit code 2", failed=True, session=run),
            assistant(start + 6, f"m{second}", "It fails.", usage=usage, requestId=second, session=run),
        ]
    tail = Tail(Source(write(folder / f"{run}.jsonl", *lines), 5000, {}))
    return [each for each in tail.advance() if isinstance(each, Glimpse | Note)]


def told(tenant, runs):
    """For each run, its totals and the depths of each trace's spans."""
    usage = " ".join(WHOLE | TOKENS)
    traces = "nodes { status spans(first: 20) { nodes { depth } } }"
    asked = (
        f'{run}: usage(runId: "{run}") {{ {usage} }} '
        f't{run}: traces(filter: {{runId: "{run}"}}, first: 9) {{ {traces} }}'
        for run in runs
    )
    found = tenant.mind(" ".join(asked))
    return [
        (
            found[run],
            [[each["depth"] for each in trace["spans"]["nodes"]] for trace in found[f"t{run}"]["nodes"]],
        )
        for run in runs
    ]


@pytest.mark.parametrize("with_ids", [True, False], ids=["prompts with ids", "without"])
def test_all_witnesses_give_one_run_with_the_right_totals_in_every_order(tenant, tmp_path, with_ids):
    runs, testimony = [], []
    for number, order in enumerate(permutations(range(4))):
        runs.append(run := f"s{number}")
        witnesses = [
            list(hooks(run, with_ids)),
            logged(run),
            traced(run),
            transcript(run, tmp_path, with_ids),
        ]
        testimony += [each for index in order for each in witnesses[index][:: -1 if number % 2 else 1]]
    tenant.testify(*testimony)
    assert told(tenant, runs) == [(WHOLE | TOKENS, [[0, 1, 1, 1]] * 2)] * 24


def test_any_of_the_live_witnesses_give_the_right_totals_without_the_transcript(tenant):
    chosen = [some for size in (1, 2, 3) for some in combinations((hooks, logged, traced), size)]
    runs = [f"s{number}" for number in range(len(chosen))]
    tenant.testify(
        *(each for run, some in zip(runs, chosen, strict=True) for tell in some for each in tell(run))
    )
    for some, (usage, depths) in zip(chosen, told(tenant, runs), strict=True):
        if some == (hooks,):
            assert usage == WHOLE | {"llmCalls": 0, "spans": 4} | dict.fromkeys(TOKENS, 0)
        else:
            assert usage == WHOLE | TOKENS, some
        # Only the logs or the transcript can tell which turn of the hooks a span's model call belongs to.
        assert len(depths) == (4 if some == (hooks, traced) else 2), some


def test_through_the_routes_a_resend_adds_nothing_and_logs_alone_end_their_turns(tenant, send_logs, turns):
    for _ in range(2):
        assert send_logs(*events("s1")) == {}
        assert (
            turns() == [[(0, "PROMPT", "OK"), (1, "LLM", "OK"), (1, "TOOL", "ERROR"), (1, "LLM", "OK")]] * 2
        )
        tenant.send(*spans("s1"))
    usage = tenant.usage()
    assert usage.items() >= (WHOLE | TOKENS).items()
    assert float(usage["costUsd"]) == pytest.approx((40 * 3 + 400 * 0.3 + 20 * 15) / 1e6)
    assert turns("durationMs input")[0][0] == (pytest.approx(6150), None)


def test_denials_failures_and_calls_without_ids_count_once_between_logs_and_spans(tenant, send_logs, turns):
    reply = send_logs(
        claude_event("user_prompt", 0, prompt="p1", command_name="review"),
        claude_event("api_request", 1, **CALL),
        claude_event("tool_decision", 2, tool_name="Read", decision="accept"),
        claude_event("tool_result", 3, tool_name="Read", success="true"),
        claude_event(
            "tool_decision", 4, tool_name="Bash", tool_use_id="t1", decision="reject", source="hook"
        ),
        claude_event("api_error", 5, model=SONNET, error="Overloaded"),
        claude_event("plugin_loaded", 6),
    )
    session = {"session.id": "s1"}
    tenant.send(
        span(2, CALL | session, name="claude_code.llm_request"),
        span(3, session | {"tool_name": "Read"}, name="claude_code.tool", start=2),
        span(4, session, name="claude_code.llm_request", start=4, error="Overloaded"),
    )
    assert reply["partialSuccess"]["rejectedLogRecords"] == "1"
    assert turns("kind name statusMessage") == [
        [
            ("COMMAND", "/review", None),
            ("LLM", SONNET, None),
            ("TOOL", "Read", None),
            ("TOOL", "Bash", "It was denied (hook)."),
            ("LLM", SONNET, "Overloaded"),
        ]
    ]


def test_logs_do_not_end_a_turn_that_hooks_show_running(tenant, send_logs, turns):
    prompt = {"hook_event_name": "UserPromptSubmit", "session_id": "s1", "prompt_id": "p1", "prompt": "Go"}
    tenant.http.post("/v1/hooks/claude-code", json=prompt, headers=tenant.headers)
    send_logs(claude_event("api_request", 1, request_id="r1", **CALL))
    assert turns() == [[(0, "PROMPT", "RUNNING"), (1, "LLM", "OK")]]
