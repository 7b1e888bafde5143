import pytest
import zstandard

from tests.support.transcripts import as_lines, counted, event, item, rollout, uuid7, write

PARENT, CHILD = uuid7(0), uuid7(50)
PATCH = "*** Begin Patch\n*** Update File: cart.py\n@@\n*** End Patch"


def turn(at, total, prompt="Mend it"):
    return [
        event(at, "task_started", turn_id=uuid7(at)),
        rollout(at, "turn_context", model="gpt-5"),
        item(at, "message", role="user", content=[{"type": "input_text", "text": "<environment_context>"}]),
        event(at, "user_message", message=prompt),
        item(at + 1, "function_call", name="exec_command", arguments='{"cmd": "make"}', call_id=f"c{at}"),
        item(at + 1, "custom_tool_call", name="apply_patch", input=PATCH, call_id=f"p{at}"),
        counted(at + 1, total),
        counted(at + 1, total),
        event(at + 1, "token_count", info=None),
        item(
            at + 2, "function_call_output", call_id=f"c{at}", output="Process exited with code 2\nOutput:\nno"
        ),
        item(
            at + 3,
            "custom_tool_call_output",
            call_id=f"p{at}",
            output='{"output":"ok","metadata":{"exit_code":0}}',
        ),
        event(at + 4, "agent_message", message="Mended"),
        item(at + 4, "message", role="assistant", content=[{"type": "output_text", "text": "Mended"}]),
        counted(at + 4, total + 100),
        event(at + 5, "task_complete"),
    ]


def meta(at, id, **fields):
    return rollout(at, "session_meta", id=id, cwd="/src/shop", git={"branch": "main"}, **fields)


def counts(tenant, run_id):
    usage = tenant.usage(f'runId: "{run_id}"')
    return [usage[name] for name in ("prompts", "llmCalls", "toolCalls", "inputTokens", "cacheReadTokens")]


def test_a_packed_rollout_gives_turns_and_its_plain_twin_adds_nothing(tenant, take, turns, tmp_path):
    lines = as_lines(meta(0, PARENT), *turn(1, 100))
    (packed := tmp_path / "r.jsonl.zst").write_bytes(
        zstandard.compress(lines[:99]) + zstandard.compress(lines[99:])
    )
    assert take(packed) == []
    [spans] = turns(PARENT, "kind name status offsetMs durationMs outputPreview")
    assert sorted(spans) == [
        ("LLM", "gpt-5", "OK", 0, 1000, "Calls exec_command, apply_patch"),
        ("LLM", "gpt-5", "OK", 3000, 1000, "Mended"),
        ("PROMPT", "Prompt", "OK", 0, 5000, None),
        ("TOOL", "apply_patch", "OK", 1000, 2000, "ok"),
        ("TOOL", "exec_command", "ERROR", 1000, 1000, "Process exited with code 2 Output: no"),
    ]
    assert counts(tenant, PARENT) == [1, 2, 2, 80, 120]

    head = tenant.settle()
    (plain := tmp_path / "r.jsonl").write_bytes(lines)
    (cut := tmp_path / "cut.zst").write_bytes(packed.read_bytes()[:-9])
    assert take(plain, cut) == ["Its packed data is damaged or cut short; what came before that was read."]
    assert tenant.settle() == head


@pytest.mark.parametrize("is_subagent", [False, True])
def test_a_fork_has_only_its_own_usage(tenant, take, tmp_path, is_subagent):
    history = [meta(0, PARENT), *turn(1, 100)]
    spawned = {
        "source": {"subagent": {"thread_spawn": {"parent_thread_id": PARENT, "agent_role": "explorer"}}}
    }
    own = meta(50, CHILD, **spawned if is_subagent else {"forked_from_id": PARENT})
    replayed = [record | {"timestamp": own["timestamp"]} for record in history]
    started, *rest = turn(51, 300)
    take(
        write(tmp_path / "a", *history),
        write(tmp_path / "b", own, *replayed, started, counted(51, 200), *rest),
    )
    assert counts(tenant, CHILD) == [int(not is_subagent), 2, 2, 80, 120]
    assert counts(tenant, PARENT) == ([1, 4, 4, 160, 240] if is_subagent else [1, 2, 2, 80, 120])


def test_repeated_lines_count_once_and_a_reused_call_id_twice(tenant, take, tmp_path):
    first, second = turn(1, 100), turn(10, 300)
    for record in second:
        record["payload"].update({"call_id": "c1"} if record["payload"].get("call_id") == "c10" else {})
    take(write(tmp_path / "r.jsonl", meta(0, PARENT), *first, *second, *first, *second))
    assert counts(tenant, PARENT) == [2, 4, 4, 160, 240]


@pytest.mark.parametrize("replays", [False, True])
def test_a_subagent_that_does_not_say_whether_it_replays_has_just_its_own(tenant, take, tmp_path, replays):
    own = meta(50, CHILD, source={"subagent": {"thread_spawn": {"parent_thread_id": PARENT}}})
    lines = [*turn(1, 100), *turn(51, 300)] if replays else turn(50, 100)[1:]
    take(write(tmp_path / "r.jsonl", own, *lines))
    assert counts(tenant, CHILD) == [0, 2, 2, 80, 120]


def test_a_paginated_rollout_has_each_prompt_once_and_an_aborted_reply_is_kept(tenant, take, turns, tmp_path):
    def typed(at, text):
        return event(
            at, "item_completed", item={"type": "UserMessage", "content": [{"type": "text", "text": text}]}
        )

    reply = item(3, "message", role="assistant", content=[{"type": "output_text", "text": "Hel"}])
    records = [
        meta(0, PARENT, history_mode="paginated"),
        event(1, "task_started", turn_id=uuid7(1)),
        typed(1, "yes"),
        event(1, "user_message", message="yes"),
        typed(2, "yes"),
        reply,
    ]
    take(path := write(tmp_path / "r.jsonl", *records))
    assert sorted(turns(PARENT, "kind output")[0]) == [("OTHER", "Hel"), ("PROMPT", None), ("PROMPT", None)]
    take(
        write(path, *records, rollout(4, "token_usage_record", usage={"input_tokens": 100}), counted(4, None))
    )
    assert turns(PARENT, "kind output")[0].count(("LLM", "Hel")) == 1
    assert counts(tenant, PARENT) == [2, 1, 0, 40, 60]


@pytest.mark.parametrize(
    "first",
    [b'{"timestamp": "20\n', as_lines(meta(0, None)), as_lines(meta(0, PARENT) | {"timestamp": "soon"})],
    ids=["cut short", "no id", "no time"],
)
def test_a_bad_session_meta_line_costs_only_itself(tenant, take, tmp_path, first):
    path = tmp_path / f"rollout-2026-03-01T12-00-00-{PARENT}.jsonl"
    path.write_bytes(first + as_lines(*turn(1, 100)))
    assert [problem[:7] for problem in take(path)] == ["line 1:"]
    assert counts(tenant, PARENT) == [1, 2, 2, 80, 120]

    head = tenant.settle()
    take(write(tmp_path / "mended.jsonl", meta(0, PARENT), *turn(1, 100)))
    assert tenant.settle() == head


def test_a_rollout_that_nothing_names_is_a_run_all_the_same(tenant, take, tmp_path):
    assert take(write(tmp_path / "r.jsonl", *turn(1, 100))) == []
    assert tenant.usage()["llmCalls"] == 2


def test_a_subagent_with_a_trace_of_its_own_has_a_current(tenant, take, tmp_path):
    spawn = {"thread_spawn": {"parent_thread_id": PARENT, "agent_role": "explorer"}}
    take(write(tmp_path / "r.jsonl", meta(50, CHILD, source={"subagent": spawn}), *turn(51, 100)))
    assert tenant.mind("currents { source target }")["currents"] == [
        {"source": "codex", "target": "explorer"}
    ]
