import numpy as np
import pytest
from msgspec.structs import replace

from mindscape.application.talk.patterns.shipped import starters
from mindscape.domain.errors import Refused
from mindscape.domain.talk.patterns.library import MOST_OWN, Change, Library, Origin
from mindscape.domain.talk.patterns.likeness import Judge
from mindscape.domain.talk.patterns.markers import markers_in, words_of
from mindscape.domain.talk.patterns.matching import (
    ORDINARY,
    Likeness,
    Past,
    matches_for,
    own_words,
    strengths,
)
from mindscape.domain.talk.patterns.pattern import Pattern, Risk, Rule, Stance, checked_pattern
from mindscape.domain.talk.patterns.reviews import Tally
from mindscape.domain.talk.persona import Manner
from mindscape.domain.talk.tracks.context import settled
from mindscape.domain.talk.tracks.patterns import Patterns
from tests.support.installation import CAUSE

OWN = Pattern("creep", "Scope creep", "Adds more.", markers=("while youre at it",), do=(Rule("List it."),))
SHIPPED = Library(b"", starters(), ())
STRANGER = Past({}, {})


def matched(text, past=STRANGER, manner=Manner.ADAPTIVE):
    prose = own_words(text)
    return matches_for(SHIPPED.in_use, strengths(starters(), prose, None), prose, past, manner)


def after(*decisions):
    lasts = {}
    for position, decide in enumerate(decisions, 1):
        for it in decide(Library(b"", starters(), list(lasts.values()))):
            lasts[it.originator_id] = Change(position, it.originator_version, it.payload, it.body)
    return Library(b"", starters(), list(lasts.values()))


def test_every_starter_is_whole_and_within_the_limits_of_an_owners():
    assert len({it.id for it in starters()}) == 14
    for it in starters():
        assert checked_pattern(it) == it
        assert all((it.examples, it.markers, it.do, it.dont, it.sequence, set(it.variations) == set(Manner)))


@pytest.mark.parametrize(
    ("marker", "text", "count"),
    [
        ("can't/cannot ... decide", "I CAN\u2019T, for now, decide", 1),
        ("cant ... decide", "I can't go, and so she will have to decide", 0),
        ("procrastinat*", "Procrastinating again", 1),
        ("rant", "A restaurant ranter", 0),
        ("right?", "That is right.", 0),
        ("urgent", "It is not very urgent", 0),
        ("urgent", "One is not urgent, one is urgent", 1),
    ],
)
def test_a_marker_is_whole_words_that_are_not_denied(marker, text, count):
    assert markers_in(words_of(text), [marker]) == count


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"id": "Scope Creep"}, "id"),
        ({"name": " "}, "name"),
        ({"description": "x" * 301}, "description"),
        ({"examples": tuple(map(str, range(41)))}, "examples"),
        ({"examples": ("My key is sk-ant-api03-" + "a1B2" * 12,)}, "examples"),
        ({"markers": ()}, "examples"),
        ({"markers": ("(a+)+",)}, "markers"),
        ({"markers": ("a ...",)}, "markers"),
        ({"do": ()}, "do"),
        ({"do": (Rule("Hurry.", Stance.BRISK),), "dont": (Rule("Don't.", Stance.SLOW),)}, "do"),
        ({"risk": Risk.HIGH}, "safeguards"),
    ],
)
def test_a_faulty_pattern_is_refused_by_its_field(change, field):
    with pytest.raises(Refused) as refusal:
        SHIPPED.save(replace(OWN, **change), False, CAUSE)
    assert refusal.value.field == field


def test_a_starter_is_replaced_only_on_purpose_and_comes_back_when_the_edit_is_removed():
    edit = replace(OWN, id="venting")
    for refused in (lambda: SHIPPED.save(edit, False, CAUSE), lambda: SHIPPED.remove("venting", CAUSE)):
        with pytest.raises(Refused):
            refused()
    steps = [lambda it: it.save(edit, True, CAUSE), lambda it: it.switch("venting", False, CAUSE)]
    assert after(*steps).find("venting").origin is Origin.EDITED
    assert after(*steps).save(edit, False, CAUSE) == after(*steps).switch("venting", False, CAUSE) == []
    restored = after(*steps, lambda it: it.remove("venting", CAUSE)).find("venting")
    assert (restored.pattern.name, restored.is_on) == ("Venting", False)


def test_a_pattern_that_is_added_again_is_on_and_their_number_is_limited():
    def add(id):
        return lambda library: library.save(replace(OWN, id=id), False, CAUSE)

    again = after(
        add("a"), lambda it: it.switch("a", False, CAUSE), lambda it: it.remove("a", CAUSE), add("a")
    )
    assert again.find("a").is_on
    with pytest.raises(Refused, match="at most 50"):
        after(*(add(f"p{number}") for number in range(MOST_OWN + 1)))


def test_where_two_patterns_disagree_the_more_confident_stands():
    found = matched(
        "Urgent, I need the fix now, no time to lose. Explain how it broke.", manner=Manner.DIRECT
    )
    standing, overruled = settled(Patterns(tuple(found), "").advice())

    assert [it.id for it in found] == ["urgency", "wants-to-understand"]
    assert {it.stance for it in standing} == {None, "brisk", "recommend", "short"}
    assert {it.stance for it in overruled} == {"slow", "explore", "full"}
    assert "Give only the steps." in [it.text for it in standing]


def test_five_match_at_most_and_what_is_pasted_counts_for_nothing():
    text = "I'm torn, doomed, an idiot, swamped, lonely and furious, and I procrastinate."
    assert len(matched(text)) == 5
    assert matched(f"Translate:\n> {text}\n```\n{text}") == []


def test_verdicts_the_thread_and_the_speakers_past_each_move_the_confidence():
    key, text = SHIPPED.find("overload").key, "I'm swamped and exhausted"
    [usual] = matched(text)
    for past in (Past({key: Tally(3, 3)}, {}), Past({}, {key: Tally(3)}), Past({}, {}, {key})):
        assert matched(text, past)[0].confidence > usual.confidence
    assert matched("They are swamped and exhausted")[0].confidence < usual.confidence
    assert matched(text, Past({key: Tally(9, 0, 9)}, {})) == []


def test_meaning_and_wording_both_count_and_ordinary_talk_outweighs_a_marker():
    axes = np.eye(3, dtype=np.float32)
    judge = Judge({ORDINARY: (["good day"], axes[:1]), "urgency": (["be quick"], axes[1:2])})
    for text, vector in (("be quick", axes[2]), ("hasten", axes[1])):
        likeness = judge.likeness(text, vector)
        assert likeness.patterns["urgency"] > 0.1 > likeness.ordinary
    strength = strengths([*starters(), OWN], "Find the emergency exit while you're at it", Likeness({}, 0.6))
    assert [id for id, it in strength.items() if it > 0.5] == ["creep"]
