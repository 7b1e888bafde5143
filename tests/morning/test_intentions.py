from datetime import UTC, date, timedelta

import pytest

from mindscape.application.memory.erasing import erase_content
from mindscape.application.morning.habit_review import HabitReview
from mindscape.bootstrap import make_extractor
from mindscape.domain.memory.gists import gist_of
from mindscape.domain.memory.messages import Message
from mindscape.domain.morning.rhythms import rhythm_of
from mindscape.settings import Settings
from tests.support.mornings import Life, on
from tests.support.nights import run_night
from tests.support.readings import episode

EXTRACTOR = make_extractor(Settings())
WALK = "I go for a walk every morning."


@pytest.fixture
def life(installation):
    return Life(installation)


@pytest.mark.parametrize(
    ("habit", "text", "days_ago"),
    [
        (WALK, "Went for my morning walk", 0),
        (WALK, "I went for a long walk with Ana yesterday.", 1),
        (WALK, "Morning walk done!", 0),
        (WALK, "I've been for my walk.", 0),
        ("Every morning I run.", "I ran 5k today.", 0),
        ("I meditate daily.", "Meditated today.", 0),
        ("I do yoga every weekday.", "Did my yoga.", 0),
        ("I read before bed every night.", "I read two chapters last night.", 1),
        ("I go swimming on Tuesdays.", "I swam.", 0),
        (WALK, "I didn't go for a walk today.", None),
        (WALK, "I skipped my walk.", None),
        (WALK, "I'll go for a walk tomorrow.", None),
        (WALK, "Did you go for a walk?", None),
        (WALK, "Ines went for a walk.", None),
        (WALK, "I went for a walk last month.", None),
        (WALK, WALK, None),
        ("I run every morning.", "I ran the tests.", None),
        ("I run every morning.", "I ran it again, and we ran out.", None),
        ("I talk with Ana every evening.", "I talked with Ben.", None),
    ],
)
def test_a_habit_is_done_by_words_that_tell_of_it_and_by_no_others(habit, text, days_ago):
    stated, told = EXTRACTOR.read([episode(habit), episode(text)], {})
    [gist] = [gist_of(each.name, b"k", "s") for each in stated.mentions if each.kind == "habit"]
    gists = [(gist_of(each.phrase, b"k", "s"), each.days_ago) for each in told.doings]
    assert next((ago for each, ago in gists if each and each.meets(gist)), None) == days_ago


@pytest.mark.parametrize(
    ("name", "days", "today", "streak", "best", "due"),
    [
        ("walk every morning", [0, 1, 2, 4, 5], 6, 2, 3, True),
        ("walk every morning", [0, 1, 2, 4, 5], 7, 0, 3, True),
        ("walk daily", [5, 6], 6, 2, 2, False),
        ("do yoga every weekday", [3, 4, 7], 7, 3, 3, False),
        ("do yoga every weekday", [3, 4], 6, 2, 2, False),
        ("swim on Tuesdays", [1, 8, 9], 15, 2, 2, True),
        ("swim on Tuesdays", [1, 8], 16, 0, 2, False),
        ("climb twice a week", [0, 3, 8], 9, 1, 1, False),
        ("climb twice a week", [0, 3, 8], 12, 1, 1, True),
        ("call home every month", [0, 31], 62, 2, 2, False),
    ],
)
def test_a_streak_counts_in_the_habit_s_own_rhythm(name, days, today, streak, best, due):
    rhythm, (today, *days) = rhythm_of(name), (date(2026, 3, 2) + timedelta(n) for n in (today, *days))
    assert (rhythm.streak(days, today), rhythm.best(days), rhythm.is_due(days, today)) == (streak, best, due)


def test_a_promise_is_open_until_it_is_told_as_done_or_lapses_and_may_be_made_again(life):
    bins = "I'll take out the bins tomorrow."
    life.say("I'll send Ana the report by Friday.", bins, "Ben will call the bank on Thursday.")
    life.say("I'll fix the login bug tomorrow.", speaker="assistant")
    life.say("I'll pay the invoice tomorrow.", scope="customer-17")
    assert life.see("promises", "name by own due daysLeft") == [
        ("take out the bins", "User", True, "2026-03-03", 1),
        ("call the bank", "Ben", False, "2026-03-05", 3),
        ("send Ana the report", "User", True, "2026-03-06", 4),
    ]
    assert life.see('promises(scope: "customer-17")', "name own") == [("pay the invoice", False)]

    life.say("I sent the report to Ana.", "I took out the bins.", "I called the bank.", at=on(1, 9))
    assert life.see("promises(status: DONE)", "keptIn { text }") == [
        ({"text": "I took out the bins."},),
        ({"text": "I sent the report to Ana."},),
    ]
    life.say(bins, at=on(7, 9))
    assert life.see("promises", "name due", on(20, 9)) == [("take out the bins", "2026-03-10")]
    assert life.see("promises(status: LAPSED)", "name", on(20, 9)) == [("call the bank",)]


def test_the_same_words_each_day_make_a_streak_by_local_days_and_erasing_one_breaks_it(life):
    life.say(WALK)
    for day in range(4):
        life.say("Went for my walk", at=on(day, 23.5 if day % 2 else 0.5 + 10 * (not day)), key=str(day))
    assert life.see("habits", "streak bestStreak doneToday") == [(4, 4, True)]
    assert life.see("habits", "streak bestStreak dueToday", on(5, 1)) == [(0, 4, True)]
    erase_content(life.workspace, [life.position("2")], life.cause)
    assert life.see("habits", "streak bestStreak") == [(1, 2)]
    assert life.see("habits", "name", on(30, 9)) == []
    life.say("I don't go for a walk anymore.", at=on(4, 9))
    assert life.see("habits(active: false)", "name dueToday") == [("go for a walk every morning", False)]


def test_a_message_without_a_time_is_dated_by_the_workspace_s_clock(life):
    life.remember(Message(text="I'll call the bank tomorrow."), now=on(0, 22).astimezone(UTC))
    assert life.see("promises", "due", on(0, 23)) == [("2026-03-03",)]


def test_only_the_named_speaker_in_the_chosen_scopes_is_the_owner(life):
    life.say("I swim every evening.", speaker="Maren", scope="home")
    life.say("I knit every evening.", "I swam.", speaker="Odile", scope="home")
    assert life.see("habits", "name") == []
    life.choose(scopes=["home"], speaker="maren")
    assert sorted(life.see("habits", "by own doneToday")) == [("Maren", True, False), ("Odile", False, False)]


def test_the_review_tells_the_diary_of_the_day_that_ended_once(installation, life):
    life.say(WALK, "I meditate daily.", "Went for my morning walk", "I meditated.")
    life.say("Went for my morning walk", at=on(1, 9))
    life.work()
    for night in (on(1, 3), on(2, 3), on(2, 4), on(5, 3), on(6, 3)):
        run_night(installation, life.workspace, HabitReview(), at=night)
    assert life.see("dreams", "day summary")[::-1] == [
        ("2026-03-03", "I saw 2 habits kept."),
        ("2026-03-04", "I saw 1 habit kept and saw 1 streak end."),
        ("2026-03-07", "I saw 1 streak end."),
        ("2026-03-08", "A quiet night: nothing in memory changed."),
    ]
    assert life.count("night.habit_reviewed") == 5
