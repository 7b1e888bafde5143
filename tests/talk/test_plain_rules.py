from decimal import Decimal

import pytest

from mindscape.domain.instants import MINUTE
from mindscape.domain.organisms import Condition, OrganismState
from mindscape.domain.talk.answers.clauses import against_usual, cost
from mindscape.domain.talk.bundle import Figures
from mindscape.domain.talk.commands import Command, command_in
from mindscape.domain.talk.intents import Matter, is_statement, matter_of
from mindscape.domain.talk.measures import is_outlier, spikes
from mindscape.domain.talk.narration import Doing, narrate


@pytest.mark.parametrize(
    ("text", "tool", "arguments"),
    [
        ("Add Priya as alias.", "add_alias", {"alias": "Priya"}),
        ("please add “Pri” as an alias for Priya Rao", "add_alias", {"alias": "Pri", "entity": "Priya Rao"}),
        ("Add the alias Pri to this", "add_alias", {"alias": "Pri"}),
        ("add a card: Fix it: soon\nIt leaks.", "add_card", {"title": "Fix it: soon", "body": "It leaks."}),
        ("Add a card to the shop board: Order clay", "add_card", {"title": "Order clay", "board": "shop"}),
        ("Move card #3 to To do", "move_card", {"number": "3", "column": "todo"}),
        ("Note: the kiln\nis cold", "write_note", {"text": "the kiln\nis cold"}),
        ("Could you reprocess this?", "reprocess", {}),
    ],
)
def test_a_command_is_read_with_its_arguments(text, tool, arguments):
    assert command_in(text) == Command(tool, arguments)


@pytest.mark.parametrize(
    "text", ["Don't reprocess this", "Why did you add Pri as an alias?", "note:", "A note: no"]
)
def test_talk_about_a_command_is_none(text):
    assert command_in(text) is None


@pytest.mark.parametrize(
    ("question", "matter"),
    [
        ("What's running right now?", Matter.PRESENT),
        ("Did anything go wrong yesterday?", Matter.FAILURES),
        ("How much did I spend this week?", Matter.COST),
        ("What were you doing last night?", Matter.ANOMALIES),
        ("Good morning!", Matter.GREETING),
        ("What did the trip cost?", None),
        ("Why did my sourdough fail?", None),
        ("I went running today", None),
    ],
)
def test_only_a_question_with_no_word_left_over_is_about_the_agents(question, matter):
    assert matter_of(question) is matter


def test_a_statement_is_told_from_a_question_without_its_mark():
    told = ["I'm tired", "When it rains, the roof leaks.", "where is my kiln", "Is Ines in Porto?", "kiln"]
    assert list(map(is_statement, told)) == [True, True, False, False, False]


def test_nothing_is_called_unusual_on_little_evidence_or_within_the_usual_range():
    usual = Figures("calls", 20, median_ms=100, p95_ms=900)
    assert [is_outlier(ms, usual) for ms in (800, 901, None)] == [False, True, False]
    assert "within the usual range" in against_usual(800, usual)
    assert against_usual(9000, Figures("calls", 2, median_ms=100, p95_ms=100)) is None
    assert not is_outlier(50, Figures("calls", 20, median_ms=1, p95_ms=2))
    cent = Decimal("0.01")
    assert [it.slot_us for it in spikes({1: 4 * cent, 2: 9 * cent}, [cent] * 3)] == [2]
    assert spikes({1: Decimal(9)}, [cent, cent, 0]) == []


def test_an_unknown_cost_never_reads_as_none():
    assert cost(Figures("", 2, model_calls=2, unpriced_calls=2)) == "2 model calls without a known price"


def doing(name, state="idle", *, agent=True, last=0, paused=False, **condition):
    own = name.startswith("mindscape")
    return Doing(name, name.title(), agent, own, Condition(OrganismState(state), **condition), last, paused)


def narrated(*organisms):
    return "".join(part.text for part in narrate(organisms, 5 * MINUTE))


def test_the_narration_names_who_works_waits_and_has_stopped_in_three_sentences():
    assert narrated(
        doing("ada", "active", metric="search", trace_id="t"),
        doing("host", "active", agent=False, trace_id="t"),
        doing("mindscape.assistant", "processing"),
        doing("bo", "waiting", waiting_for="a person"),
        doing("cy", "blocked", reasoning="save failed."),
        doing("di", paused=True),
        doing("ed", silent=True),
    ) == (
        "Ada is at work (search). Bo is waiting for a person; Cy is blocked (save failed)."
        " Di is paused, and Ed has stopped reporting."
    )
    assert narrated(*(doing(name, "active") for name in "abcde")) == "A, B, C and 2 more are at work."


def test_the_narration_of_a_quiet_workspace_says_who_worked_last():
    assert narrated(doing("mindscape.health")) == "Nothing is running, and no agent has done anything yet."
    quiet = narrated(doing("ada"), doing("bo", last=2 * MINUTE))
    assert quiet == "Nothing is running; Bo was the last to work, 3 minutes ago."
