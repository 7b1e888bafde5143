import json

import pytest

from mindscape.infrastructure.sources.hooks.claude_code import read_hook
from mindscape.infrastructure.sources.hooks.sessions import MOST_CALLS, MOST_SESSIONS, Sessions

ROUTE = "/v1/hooks/claude-code"


@pytest.fixture
def hook(tenant):
    """Sends each hook twice, as happens when both the user's and a project's settings have it."""
    headers = {"Authorization": f"Bearer {tenant.token('AGENT')}"}

    def hook(event, **fields):
        body = {"session_id": "s1", "cwd": "/src/shop", "hook_event_name": event, **fields}
        for _ in range(2):
            response = tenant.http.post(ROUTE, content=json.dumps(body), headers=headers)
            assert (response.status_code, response.json()) == (200, {})
        if event == "PreToolUse":
            # It is recorded after its answer, and before that of the next hook.
            hook("Notification")

    return hook


def bash(id, command="make"):
    return {"tool_use_id": id, "tool_name": "Bash", "tool_input": {"command": command}}


@pytest.mark.parametrize("turn", [{"prompt_id": "p1"}, {}], ids=["with its id", "without"])
def test_a_turn_shows_while_it_runs_waits_and_ends(hook, turns, turn):
    hook("UserPromptSubmit", prompt="<ide_selection>x</ide_selection>Fix the build", **turn)
    hook("PreToolUse", **bash("t1"), **turn)
    hook("PreToolUse", **bash("t2", "make test"), **turn)
    hook("PermissionRequest", tool_name="Bash", tool_input={"command": "make"}, **turn)
    assert turns() == [[(0, "PROMPT", "RUNNING"), (1, "TOOL", "WAITING"), (1, "TOOL", "RUNNING")]]

    hook("PostToolUse", **bash("t1"), tool_response={"stdout": "built", "stderr": ""}, **turn)
    hook("PostToolUseFailure", **bash("t2", "make test"), error="Exit code 2", **turn)
    hook("PreToolUse", **bash("t1"), **turn)
    hook("Stop", last_assistant_message="One test fails.", **turn)
    assert turns("status input output") == [
        [
            ("OK", "Fix the build", "One test fails."),
            ("OK", '{"command":"make"}', "built"),
            ("ERROR", '{"command":"make test"}', "Exit code 2"),
        ]
    ]


def test_the_same_words_twice_are_two_prompts_and_commands_and_notifications_are_none(hook, turns, tenant):
    for prompt in ("go on", "go on", "/review 12", "/tmp/x is full"):
        hook("UserPromptSubmit", prompt=prompt)
        hook("Stop")
    hook("UserPromptSubmit", prompt="<task-notification>done</task-notification>", prompt_id="p9")
    hook("UserPromptSubmit", prompt="and the docs", prompt_id="p9")
    assert turns("kind") == [[("PROMPT",)]] * 2 + [[("COMMAND",)], [("PROMPT",)], [("STEP",), ("PROMPT",)]]
    assert tenant.usage()["prompts"] == 4


@pytest.mark.parametrize(
    ("event", "fields"),
    [("Stop", {}), ("SessionEnd", {}), ("UserPromptSubmit", {"prompt": "No, stop"})],
    ids=["Stop", "SessionEnd", "the next prompt"],
)
def test_what_was_denied_or_interrupted_does_not_stay_running(hook, turns, event, fields):
    hook("UserPromptSubmit", prompt="Clean up")
    hook("PreToolUse", **bash("t1"))
    hook("PermissionDenied", **bash("t1"), reason="Too risky")
    hook("PreToolUse", **bash("t2"))
    hook("PermissionRequest", tool_name="Bash", tool_input={"command": "rewritten"})
    hook("PreToolUse", tool_use_id="t3", tool_name="Agent", tool_input={})
    hook("SubagentStart", agent_id="a1", agent_type="general-purpose")
    hook("PreToolUse", **bash("t4"), agent_id="a1")
    hook(event, **fields)
    assert turns("depth status")[0] == [(0, "OK"), *[(depth, "ERROR") for depth in (1, 1, 1, 2, 3)]]


def test_a_turn_that_the_api_ended_has_failed(hook, turns):
    hook("UserPromptSubmit", prompt="Hello")
    hook("StopFailure", error="rate_limit")
    assert turns("status statusMessage") == [[("ERROR", "rate_limit")]]


def test_subagents_hang_below_their_own_tool_calls_and_may_outlast_the_turn(hook, turns):
    hook("UserPromptSubmit", prompt="Look", prompt_id="p1")
    for id, kind in (("t1", "Explore"), ("t2", "Plan")):
        hook("PreToolUse", tool_use_id=id, tool_name="Agent", tool_input={"subagent_type": kind})
    hook("SubagentStart", agent_id="a2", agent_type="Plan")
    hook("SubagentStart", agent_id="a1", agent_type="Explore")
    hook("SubagentStop", agent_id="a2", agent_type="Plan")
    hook("SubagentStop", agent_id="own", agent_type="")
    for id in ("t1", "t2"):
        hook("PostToolUse", tool_use_id=id, tool_name="Agent", tool_response={"status": "async_launched"})
    hook("Stop")
    hook("UserPromptSubmit", prompt="Meanwhile", prompt_id="p2")
    hook("PreToolUse", **bash("t3"), agent_id="a1", agent_type="Explore", prompt_id="p2")
    assert turns("depth name status")[0] == [
        (0, "Prompt", "OK"),
        *[(1, "Agent", "OK"), (2, "Explore", "RUNNING"), (3, "Bash", "RUNNING")],
        *[(1, "Agent", "OK"), (2, "Plan", "OK")],
    ]


def test_a_result_is_kept_without_secrets_or_image_data_even_if_its_start_was_missed(hook, turns):
    image = {"type": "image", "file": {"base64": "AAAA"}}
    hook("PostToolUse", tool_use_id="t1", tool_name="Read", tool_response=image, duration_ms=9000)
    hook("PostToolUse", **bash("t2"), tool_response="\0\ud800 sk-" + "ant-" + "A1b2" * 10)
    assert turns("durationMs output") == [[(9000, "[image]"), (0, "␀\ufffd [masked]")]]


def test_unknown_events_and_odd_fields_are_answered_and_all_else_is_refused(hook, tenant):
    head = tenant.settle()
    hook("SessionStart")
    hook("NotInventedYet", session_id=None)
    hook("PreToolUse", tool_use_id=7, tool_input=[])
    hook("PermissionRequest", tool_name={})
    hook("SubagentStop", agent_id=[])

    def status(body, headers=tenant.headers):
        return tenant.http.post(ROUTE, content=body, headers=headers).status_code

    assert {status(body) for body in ("", "{", "[]", "[" * 100_000, '{"hook_event_name": "Stop"}')} == {400}
    assert tenant.settle() == head
    assert (status("{}", {}), status("{}", {"Authorization": f"Bearer {tenant.token('VIEWER')}"})) == (
        401,
        403,
    )


def test_memory_is_bounded_and_workspaces_do_not_share_it():
    sessions = Sessions()
    for number in range(MOST_SESSIONS + 1):
        read_hook({"hook_event_name": "Stop", "session_id": f"s{number}"}, sessions, "w", 1)
    for number in range(2 * MOST_CALLS):
        read_hook(
            {"hook_event_name": "PreToolUse", "session_id": "s1", **bash(f"t{number}")}, sessions, "w", 1
        )
    assert [sessions.knows(*key) for key in (("w", "s0"), ("w", "s1"), ("other", "s1"))] == [
        False,
        True,
        False,
    ]
    assert len(read_hook({"hook_event_name": "Stop", "session_id": "s1"}, sessions, "w", 1)) == MOST_CALLS
