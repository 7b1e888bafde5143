import json

import pytest

from tests.support.otlp import SONNET, instant
from tests.support.transcripts import as_lines, assistant, line, result, use, user, write


def counts(tenant, run_id=None, *names):
    usage = tenant.usage(f'runId: "{run_id}"' if run_id else "")
    return tuple(usage[name] for name in names or ("prompts", "llmCalls", "toolCalls", "outputTokens"))


def test_a_turn_is_a_trace_with_its_true_times_place_and_changes(tenant, take, turns, tmp_path):
    long_lived = {
        "cache_creation_input_tokens": 1_000_000,
        "cache_creation": {"ephemeral_1h_input_tokens": 1_000_000},
    }
    path = write(
        tmp_path / "s1.jsonl",
        user(0, "<ide_selection>x</ide_selection>Mend the cart"),
        assistant(2, "m1", {"type": "thinking", "thinking": "Hm."}),
        assistant(3, "m1", "On it."),
        assistant(
            4, "m1", use("t1", "Edit", file_path="cart.py"), use("t2", "Bash", command="git commit -m x")
        ),
        result(6, "t2", "[main 0a1b2c3] Mend the cart\n 1 file changed", cwd="/src/shop/deeper"),
        result(7, "t1"),
        assistant(8, "m2", use("t3", "Write", file_path="no.py")),
        result(9, "t3", "Refused", failed=True),
        assistant(10, "m3", "Mended.", usage=long_lived, stop="end_turn"),
        user(100, "<command-message>model</command-message><command-name>/model</command-name>"),
        user(101, "<local-command-stdout>Kept</local-command-stdout>"),
    )
    assert take(path) == []

    first, second = turns("s1", "kind name status offsetMs durationMs input output")
    assert first[:2] == [
        ("PROMPT", "Prompt", "OK", 0, 10_000, "Mend the cart", None),
        ("LLM", SONNET, "OK", 0, 4000, None, "On it."),
    ]
    assert sorted(span[:5] for span in first[2:]) == [
        ("LLM", SONNET, "OK", 7000, 1000),
        ("LLM", SONNET, "OK", 9000, 1000),
        ("TOOL", "Bash", "OK", 4000, 2000),
        ("TOOL", "Edit", "OK", 4000, 3000),
        ("TOOL", "Write", "ERROR", 8000, 1000),
    ]
    assert second == [("COMMAND", "/model", "OK", 0, 1000, "/model", None)]
    assert counts(tenant, "s1") == (1, 3, 3, 15)
    assert (
        tenant.mind("traces { nodes { project branch } }")["traces"]["nodes"]
        == [{"project": "/src/shop", "branch": "main"}] * 2
    )
    labels = [
        event["label"] or {}
        for event in tenant.mind("events(first: 50) { nodes { label } }")["events"]["nodes"]
    ]
    assert [
        label.get("files") or label["commits"] for label in labels if {"files", "commits"} & label.keys()
    ] == [
        ["cart.py"],
        ["0a1b2c3 Mend the cart"],
    ]

    [past] = turns("s1", "kind status output", at=instant(5))
    assert past == [("PROMPT", "RUNNING", None), ("LLM", "OK", "On it."), *[("TOOL", "RUNNING", None)] * 2]


@pytest.mark.parametrize("request_ids", [[None] * 3, ["r1"] * 3, ["r1", "r1", "r2"]])
def test_three_lines_of_one_message_are_one_call_even_across_two_scans(tenant, take, tmp_path, request_ids):
    lines = [
        assistant(at, "m1", f"piece {at}", output=output, requestId=id)
        for at, (output, id) in enumerate(zip((9, 9, 159), request_ids, strict=True), 1)
    ]
    opening = user(0, "Go")
    take(path := write(tmp_path / "s1.jsonl", opening, *lines[:2]))
    early = tenant.settle()
    take(write(path, opening, *lines))
    assert counts(tenant, "s1", "llmCalls", "inputTokens", "outputTokens") == (1, 10, 159)
    assert tenant.usage(position=early)["outputTokens"] == 9


@pytest.mark.parametrize("order", [1, -1])
def test_a_resumed_transcript_repeats_nothing_in_either_order(tenant, take, turns, tmp_path, order):
    old = [user(0, "Go"), assistant(1, "m1", "One", use("t1")), result(2, "t1"), assistant(3, "m2", "Two")]
    new = [user(50, "More", session="s2"), assistant(51, "m3", "Three", session="s2")]
    take(*[write(tmp_path / "s1.jsonl", *old, old[1]), write(tmp_path / "s2.jsonl", *old, *new)][::order])
    assert (counts(tenant), counts(tenant, "s1"), counts(tenant, "s2")) == (
        (2, 3, 1, 15),
        (1, 2, 1, 10),
        (1, 1, 0, 5),
    )
    assert turns("s1", "output") == [[(None,), ("One",), ("done",), ("Two",)]]


def test_only_what_a_person_typed_is_a_prompt(tenant, take, turns, tmp_path):
    def queued(at, prompt, mode):
        return line(
            "attachment", at, attachment={"type": "queued_command", "prompt": prompt, "commandMode": mode}
        )

    path = write(
        tmp_path / "s1.jsonl",
        user(0, [{"type": "image", "source": {"data": "AAAA"}}]),
        user(0, "Skill text", isMeta=True),
        queued(1, "Also this", "prompt"),
        queued(2, "<task-notification>x</task-notification>", "task-notification"),
        line("system", 3, subtype="compact_boundary", compactMetadata={"trigger": "auto", "preTokens": 9}),
        user(3, "The story so far", isCompactSummary=True),
        user(4, "[Request interrupted by user]"),
        user(5, "<system-reminder>x</system-reminder>"),
        user(10, "<task-notification>y</task-notification>"),
        assistant(11, "m1", "Overloaded", model="<synthetic>", isApiErrorMessage=True),
        user(20, "From a teammate", origin={"kind": "peer"}),
        user(30, "<bash-input>ls</bash-input>"),
        line("hologram", 31, shape="new"),
    )
    assert take(path) == []
    assert counts(tenant, "s1") == (2, 0, 0, 0)
    assert [[span[0] for span in turn] for turn in turns("s1", "kind")] == [
        ["PROMPT", "PROMPT", "STEP", "COMPACTION"],
        ["STEP", "OTHER"],
        ["STEP"],
        ["COMMAND"],
    ]
    kept = json.dumps(tenant.mind("events(first: 50) { nodes { body } }"))
    assert [text in kept for text in ("hologram", "The story so far", "Skill text", "AAAA")] == [True] * 3 + [
        False
    ]


def test_a_reply_follows_what_it_answers_and_a_prompt_may_name_a_tag(take, turns, tmp_path):
    queued = {"type": "queued_command", "prompt": "Also this", "commandMode": "prompt"}
    asked = "<system-reminder> tags choke my parser"
    lines = [user(0, asked), assistant(1, "m1", "One"), line("attachment", 5, attachment=queued)]
    take(write(tmp_path / "s1.jsonl", *lines, assistant(6, "m2", "Two")))
    assert turns("s1", "input output") == [[(asked, None), (None, "One"), ("Also this", None), (None, "Two")]]


@pytest.mark.parametrize("layout", ["inline", "sibling", "nested", "nested, read first"])
def test_a_subagent_hangs_below_its_call_and_a_message_that_it_repeats_counts_once(
    tenant, take, turns, tmp_path, layout
):
    side = {"isSidechain": True} | ({} if layout == "inline" else {"agentId": "a1"})
    told = user(2, "Look around", **side)
    looked = assistant(3, "m2", use("t2"), parentUuid=told["uuid"], **side)
    own = [told, looked, result(4, "t2", parentUuid=looked["uuid"], **side)]
    own.append(assistant(5, "m3", "Seen", parentUuid=own[-1]["uuid"], **side))
    before = [
        user(0, "Go"),
        assistant(1, "m1", use("t1", "Task", prompt="Look around", subagent_type="Explore")),
    ]
    after = [result(6, "t1"), assistant(7, "m4", "Done")]
    if layout == "inline":
        take(write(tmp_path / "s1.jsonl", *before, *own, *after))
    else:
        folder = tmp_path if layout == "sibling" else tmp_path / "s1/subagents/workflows/w"
        repeated = [] if "first" in layout else [assistant(5, "m1", "Again", **side)]
        paths = [
            write(tmp_path / "s1.jsonl", *before, *after),
            write(folder / "agent-a1.jsonl", *own, *repeated),
        ]
        take(*(paths[::-1] if "first" in layout else paths))
    assert counts(tenant, "s1") == (1, 4, 2, 20)
    assert turns("s1", "depth kind agent status") == [
        [
            (0, "PROMPT", None, "OK"),
            (1, "LLM", None, "OK"),
            (1, "TOOL", None, "OK"),
            (2, "AGENT", "Explore", "OK"),
            *[(3, kind, "Explore", "OK") for kind in ("LLM", "TOOL", "LLM")],
            (1, "LLM", None, "OK"),
        ]
    ]


def test_an_advisor_is_a_further_call_and_a_call_without_a_result_is_unfinished(
    tenant, take, turns, tmp_path
):
    extra = [
        {"type": "message", "output_tokens": 5},
        {"type": "advisor_message", "model": "big", "output_tokens": 70},
    ]
    take(
        write(
            tmp_path / "s1.jsonl", user(0, "Go"), assistant(1, "m1", use("t1"), usage={"iterations": extra})
        )
    )
    assert counts(tenant, "s1") == (1, 2, 1, 75)
    assert turns("s1", "kind status")[0][-1] == ("TOOL", "UNFINISHED")
    assert turns("s1", "kind status", at=instant(30))[0][-1] == ("TOOL", "RUNNING")


def test_odd_bytes_lose_nothing_and_a_bad_line_costs_only_itself(tenant, take, turns, tmp_path):
    secret = "sk-ant-" + "Ab1" * 12
    prompts = [
        as_lines(user(at, text))
        for at, text in enumerate(["a\u2028b", "two", "three", "four", "five", "six"])
    ]
    lines = [
        b"\xef\xbb\xbf" + prompts[0].replace(b"\n", b"\r\n"),
        prompts[1].strip() + prompts[2],
        b"not json\n\n",
        prompts[3][:40] + prompts[3],
        prompts[4].replace(b"five", b"\\ud83d \\u0000 \xff"),
        as_lines(
            user(5, "x" * 6000), assistant(5, "m1", output="many"), user(5, "no time") | {"timestamp": 7}
        ),
        b"[1]\n" + b"[" * 3000 + b"\n",
        prompts[5].replace(b"six", b"x" * 109 + b" " + secret.encode()).strip(),
    ]
    (path := tmp_path / "s1.jsonl").write_bytes(b"".join(lines))
    assert take(path) == [
        "line 3: it is not JSON.",
        "line 5: it is not JSON.",
        "line 7: it is longer than 5000 bytes (MINDSCAPE_MAX_LINE_BYTES).",
        "line 8: its output_tokens is not a count.",
        "line 9: its time is missing, or not in ISO 8601.",
        "line 10: it is not a JSON object.",
        "line 11: it is nested too deeply.",
    ]
    said = ["a\u2028b", "two", "three", "four", "\ufffd \u2400 \\xff", "x" * 109 + " [masked]"]
    assert turns("s1", "input") == [[(text,)] for text in said]
    assert "sk-ant" not in json.dumps(tenant.mind("events(first: 50) { nodes { label body } }"))


def test_half_a_line_is_read_once_when_whole_and_a_replaced_file_from_its_start(tenant, take, tmp_path):
    path, whole = tmp_path / "s1.jsonl", as_lines(user(0, "Café"), assistant(1, "m1", "Oui"))
    for size, expected in ((0, 0), (30, 0), (len(whole) - 9, 1), (len(whole) - 1, 2), (len(whole), 2)):
        path.write_bytes(whole[:size])
        assert take(path) == []
        assert sum(counts(tenant, "s1", "prompts", "llmCalls")) == expected
    take(write(path, user(9, "Another " * 200)))
    assert counts(tenant, "s1", "prompts") == (2,)


@pytest.mark.parametrize("timed", [False, True])
def test_a_file_without_a_message_keeps_its_unknown_records_once(tenant, take, tmp_path, timed):
    def kept():
        return tenant.mind('events(topics: ["note.observed"]) { totalCount }')["events"]["totalCount"]

    odd = line("hologram", 0) if timed else {"type": "hologram"}
    records = [{"type": "ai-title", "aiTitle": "Unsaid", "sessionId": "s1"}, odd]
    path = write(tmp_path / "s1.jsonl", *records)
    assert take(path) == []
    assert kept() == 1
    take(write(path, *records, user(1, "Go")))
    assert kept() == 2
