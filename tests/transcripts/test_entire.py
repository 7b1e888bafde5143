import pytest

from tests.support.transcripts import assistant, result, use, user, write

FEBRUARY = ("hooks", "user-prompt-submit", "pre-task", "post-task", "stop")
MARCH = ("lifecycle", "turn-start", "subagent started", "subagent completed", "turn-end")


def log(path, component, *messages):
    sessions = (
        '"session_id":"stale","session_id":"s1"'
        if component == "lifecycle"
        else '"session_id":"stale","model_session_id":"s1"'
    )
    lines = [
        f'{{"time":"2026-03-02T21:00:0{at}.25+09:00","level":"INFO","msg":"{message}","component":"{component}",'
        f'{sessions},"tool_use_id":"t1"}}\n'
        for at, message in enumerate((*messages, "checkpoint saved", "phase transition"))
    ]
    path.parent.mkdir(parents=True)
    path.write_text("".join(lines))
    return path


@pytest.mark.parametrize("vocabulary", [FEBRUARY, MARCH])
def test_a_log_gives_turns_alone_and_doubles_nothing_beside_its_transcript(
    tenant, take, turns, tmp_path, vocabulary
):
    assert take(log(tmp_path / "shop/.entire/logs/entire.log", *vocabulary)) == []
    assert turns("s1", "kind name durationMs") == [[("PROMPT", "Prompt", 3000), ("TOOL", "Task", 1000)]]
    assert tenant.mind("traces { nodes { project } }")["traces"]["nodes"] == [
        {"project": str(tmp_path / "shop")}
    ]
    [note] = tenant.mind('events(topics: ["note.observed"]) { nodes { occurredAt } }')["events"]["nodes"]
    assert note == {"occurredAt": "2026-03-02T21:00:04.250000+09:00"}

    said = [
        user(-1, "Go"),
        assistant(1, "m1", use("t1", "Agent")),
        result(2, "t1"),
        assistant(3, "m2", "Done"),
    ]
    take(write(tmp_path / "s1.jsonl", *said))
    assert turns("s1", "kind inputPreview") == [
        [("PROMPT", "Go"), ("LLM", None), ("TOOL", "{}"), ("LLM", None)]
    ]
    usage = tenant.usage()
    assert (usage["prompts"], usage["toolCalls"], usage["spans"]) == (1, 1, 4)
    assert tenant.mind("traces { totalCount }") == {"traces": {"totalCount": 1}}
