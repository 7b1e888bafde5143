"""The lines of one call as one event."""

import pytest

from mindscape.domain.testimony import Glimpse
from mindscape.infrastructure.sources.transcripts import joining
from mindscape.infrastructure.sources.transcripts.reading import Source
from mindscape.infrastructure.sources.transcripts.tail import Tail
from tests.support.otlp import SONNET
from tests.support.transcripts import as_lines, assistant, result, use, user, write

THOUGHT = {"type": "thinking", "thinking": "Hm."}
RECORDS = [
    user(0, "Go"),
    assistant(1, "m1", THOUGHT, output=1),
    assistant(2, "m1", "One."),
    assistant(3, "m1", "Two."),
    assistant(4, "m1", use("t1", path="a"), output=9),
    result(6, "t1"),
    assistant(7, "m2", "Done.", stop="end_turn"),
]
SHOWN = "kind name status durationMs input output"
WHOLE = [
    ("PROMPT", "Prompt", "OK", 7000, "Go", None),
    ("LLM", SONNET, "OK", 4000, None, "One.\n\nTwo."),
    ("TOOL", "Read", "OK", 2000, '{"path":"a"}', "done"),
    ("LLM", SONNET, "OK", 1000, None, "Done."),
]


def glimpses(tail):
    return [each for each in tail.advance() if isinstance(each, Glimpse)]


def fresh(path):
    return Tail(Source(path, 1 << 20))


def test_a_tool_call_with_its_result_is_one_glimpse_and_a_message_has_one_for_each_text(tmp_path):
    found = glimpses(fresh(write(tmp_path / "s1.jsonl", *RECORDS)))
    assert [(each.span.kind, each.output) for each in found[1:-1]] == [
        ("llm", "One."),
        ("llm", "Two."),
        ("tool", "done"),
        ("llm", "Done."),
    ]


@pytest.mark.parametrize("stretch", [5000, 7000, 1 << 20])
def test_wherever_reading_pauses_it_gives_every_origin_of_the_whole_file(tmp_path, monkeypatch, stretch):
    monkeypatch.setattr(joining, "_STRETCH", stretch)
    path = tmp_path / "s1.jsonl"
    whole = {each.origin for each in glimpses(fresh(write(path, *RECORDS)))}
    for pauses in range(2 ** (len(RECORDS) - 1)):
        tail, origins = fresh(path), set()
        for count in range(1, len(RECORDS) + 1):
            if count == len(RECORDS) or pauses >> (count - 1) & 1:
                write(path, *RECORDS[:count])
                origins.update(each.origin for each in glimpses(tail))
        assert origins >= whole


@pytest.mark.parametrize("from_the_start", [False, True])
def test_a_file_that_is_read_after_each_line_says_nothing_twice(tenant, turns, tmp_path, from_the_start):
    tail = fresh(path := tmp_path / "s1.jsonl")
    for count in range(1, len(RECORDS) + 1):
        write(path, *RECORDS[:count])
        tenant.testify(*glimpses(fresh(path) if from_the_start else tail))
    assert (turns("s1", SHOWN), tenant.usage()["outputTokens"]) == ([WHOLE], 14)


def test_a_bad_line_costs_no_other_of_its_call_and_is_added_once_mended(tenant, take, turns, tmp_path):
    path = tmp_path / "s1.jsonl"
    late = RECORDS[5] | {"timestamp": "3000-01-01T00:00:00Z"}
    path.write_bytes(as_lines(RECORDS[0]) + b"oops\n" + as_lines(*RECORDS[2:5], late, RECORDS[6]))
    assert take(path) == ["line 2: it is not JSON.", "line 6: its time does not lie between 1970 and 2262."]
    assert ("TOOL", '{"path":"a"}') in turns("s1", "kind input")[0]

    tenant.testify(*glimpses(fresh(write(path, *RECORDS))))
    assert set(WHOLE[:3]) < set(turns("s1", SHOWN)[0])
    assert turns("s1", "attributes")[0][1][0]["thinking"] == "Hm."
