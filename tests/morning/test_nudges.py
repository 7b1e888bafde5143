from concurrent.futures import ThreadPoolExecutor
from datetime import time, timedelta
from unittest.mock import patch

import pytest

from mindscape.application.clock import now
from mindscape.application.control.actions import decide_action
from mindscape.application.control.notifier import Notifier
from mindscape.application.control.policy import apply_policy
from mindscape.application.memory.erasing import erase_content
from mindscape.application.memory.journal import Journal
from mindscape.application.morning.nudging import MOST_OPEN
from mindscape.domain.control.alerts import AlertKind
from mindscape.domain.errors import Refused
from mindscape.domain.instants import to_micros
from mindscape.domain.morning.manners import Manners
from tests.support.memory import tables_holding
from tests.support.mornings import ZONE, Life, on

BANK, VET, REPORT = "call the bank", "call the vet", "send Ana the report"
WALK = "go for a walk every morning"


@pytest.fixture
def life(installation):
    return Life(installation)


def promise(life, *names, when="today"):
    """Of those due on one day, the last made is the first raised."""
    for name in reversed(names):
        life.say(f"I'll {name} {when}.", key=name, at=life.now + timedelta(seconds=1))


def ghosts(life):
    query = """SELECT count(*) FROM mindscape.events
        WHERE workspace = %s AND topic = 'span.glimpsed' AND convert_from(payload, 'UTF8') LIKE %s"""
    return life.installation.sql(query, life.workspace.name, '%"kind":"withheld"%')[0][0]


def test_quiet_hours_the_cooldown_and_the_cap_each_make_one_ghost_until_their_time_is_up(life):
    life.trust(3)
    life.choose(daily_cap=2)
    promise(life, BANK, VET, REPORT, when="tomorrow")
    assert life.tick() == {}
    assert life.again == on(1, 0)
    assert set(life.tick(on(1, 0)).values()) == {"QUIET_HOURS"}
    assert life.again == on(1, 8)
    head = life.workspace.store.max_notification_id()
    life.tick(on(1, 7.9))
    assert life.workspace.store.max_notification_id() == head

    assert life.tick(on(1, 8)) == {BANK: "RAISED", VET: "COOLDOWN", REPORT: "COOLDOWN"}
    assert life.again == on(1, 9)
    assert life.tick(on(1, 9)) == {BANK: "RAISED", VET: "RAISED", REPORT: "DAILY_CAP"}
    assert life.tick(on(2, 8)) == {BANK: "RAISED", VET: "RAISED", REPORT: "RAISED"}
    assert life.see("nudges(first: 1)", "why") == [("This promise was due 1 day ago.",)]
    assert (life.count("action.requested"), ghosts(life)) == (3, 3)


def test_done_snooze_and_not_helpful_feed_trust_and_a_snooze_comes_back(life):
    life.trust(4)
    life.choose(cooldown_minutes=0, daily_cap=9)
    promise(life, BANK)
    life.say(f"I {WALK}.")
    assert life.tick() == {BANK: "RAISED", WALK: "RAISED"}
    life.answer(BANK, "snooze", 30)
    assert life.evidence() == (1, 1)
    assert life.tick(on(0, 10.4))[BANK] == "SNOOZED"
    assert life.tick(on(0, 10.6))[BANK] == "RAISED"
    for _ in range(2):
        life.answer(BANK, "done")
    assert life.evidence() == (4, 1)
    assert life.see("promises", "name") == []
    with pytest.raises(Refused, match="answered already"):
        life.answer(BANK, "not_helpful")
    life.answer(WALK, "not_helpful")
    assert life.evidence() == (4, 4)
    assert life.see("trusts", "tier") == [("T3",)]
    assert life.tick(on(7, 10))[WALK] == "NOT_HELPFUL"
    assert life.tick(on(8, 8.5))[WALK] == "NOT_HELPFUL"
    assert life.again == on(8, 9)
    assert life.tick(on(8, 9))[WALK] == "RAISED"
    life.answer(WALK, "done")
    assert life.see("habits", "streak doneToday") == [(1, True)]


def test_at_first_it_asks_and_speaks_once_approved_or_given_the_tier(life):
    life.choose(cooldown_minutes=0)
    promise(life, BANK, VET, REPORT)
    assert set(life.tick().values()) == {"TIER"}
    assert ghosts(life) == 3
    asked = dict(life.see("nudges", "name action { id verdict }"))
    assert asked[BANK]["verdict"] == "PENDING"
    decide_action(life.workspace, asked[BANK]["id"], True, None, None, life.owner, life.now)
    decide_action(life.workspace, asked[VET]["id"], False, None, None, life.owner, life.now)
    assert life.tick() == {BANK: "RAISED", VET: "NOT_HELPFUL", REPORT: "TIER"}
    life.answer(BANK, "not_helpful")
    assert life.evidence() == (0, 6)
    life.trust(3)
    assert life.tick()[REPORT] == "RAISED"
    assert life.mind("actions(verdicts: [PENDING]) { totalCount }", life.now.isoformat()) == {
        "actions": {"totalCount": 0}
    }


@pytest.mark.parametrize(("tier", "verdict"), [(0, "WITHHELD"), (1, "EXPIRED"), (2, "EXPIRED")])
def test_a_ghost_that_is_answered_earns_trust_and_leaves_the_inbox(life, tier, verdict):
    life.trust(tier)
    promise(life, BANK)
    assert life.tick() == life.tick(on(0, 15)) == {BANK: "TIER"}
    life.answer(BANK, "done")
    assert life.evidence() == (3, 0)
    assert life.count("action.requested") == 1
    assert life.see("nudges", "state action { verdict }") == [("DONE", {"verdict": verdict})]


def test_a_policy_holds_it_back_like_any_agent(life):
    life.trust(4)
    text = "gates: {hard: [{id: hush, action: nudge.send}]}"
    apply_policy(life.workspace, text, "hush", life.cause)
    promise(life, BANK)
    assert life.tick() == life.tick(on(0, 15)) == {BANK: "POLICY"}
    assert life.count("action.requested") == 1


def test_old_talk_other_people_and_agents_raise_nothing_and_a_long_list_makes_no_crowd(life):
    life.trust(4)
    life.say("I'll call the bank tomorrow.", f"I {WALK}.", at=on(-900, 9))
    life.say("Ben will call the vet today.", "I'll fix the login bug.", at=on(0, 10))
    life.say("I'll fix the cart today.", speaker="assistant")
    life.say("I'll pay the invoice today.", scope="customer-17")
    assert life.tick() == {}
    life.say(*(f"I'll pay invoice {number} today." for number in range(MOST_OPEN + 5)))
    assert sorted(life.tick().values()) == ["COOLDOWN"] * (MOST_OPEN - 1) + ["RAISED"]


def test_a_nudge_is_raised_once_by_several_workers_and_across_a_crash(life):
    life.trust(3)
    life.choose(cooldown_minutes=0)
    promise(life, BANK, VET)
    life.work()
    with patch.object(Journal, "close", side_effect=SystemExit), pytest.raises(SystemExit):
        life.visit()
    life.work()
    with ThreadPoolExecutor(4) as workers:
        list(workers.map(lambda _: life.visit(), range(4)))
    assert life.tick() == {BANK: "RAISED", VET: "RAISED"}
    assert life.count("action.requested") == life.count("nudge.noted") == 2


def test_erasing_the_message_takes_its_words_from_every_nudge_and_ends_the_request(installation, life):
    promise(life, "feed the axolotl", "wash the axolotl")
    assert sorted(life.tick().values()) == ["COOLDOWN", "TIER"]
    [action] = [each["id"] for (each,) in life.see("nudges", "action { id }") if each]
    decide_action(life.workspace, action, True, {"promise": "the axolotl"}, None, life.owner, life.now)
    assert life.tick(on(0, 12)) == {"feed the axolotl": "RAISED", "wash the axolotl": "TIER"}
    erase_content(life.workspace, [life.position(f"{it} the axolotl") for it in ("feed", "wash")], life.cause)
    assert life.tick() == {}
    assert life.count("action.withdrawn") == 1
    assert tables_holding(installation, "axolotl") == []


def test_a_raised_nudge_is_sent_once_and_without_private_words(installation, life):
    life.trust(3)
    life.choose(cooldown_minutes=0, daily_cap=2)
    promise(life, BANK, "collect the antidepressants", VET)
    life.command("reclassify", key="collect the antidepressants", sensitivity="PRIVATE")
    life.tick()
    sent = []

    class Phone:
        def send(self, title, text):
            sent.extend(text.splitlines()[:-1] if life.workspace.name in title else ())
            return {"phone": True}

    reader = installation.services(clock=lambda: to_micros(life.now)).reader
    for _ in range(2):
        notifier = Notifier(
            installation.storage.views,
            installation.storage.workspaces,
            reader,
            Phone(),
            [AlertKind.NUDGES],
            "http://mind",
        )
        installation.loop.run_until_complete(notifier.visit())
        life.work()
    assert sent == [f"{name}. This promise is due today." for name in ("Call the bank", "Something private")]


def test_the_owner_marks_and_chooses_through_the_api_and_bad_input_changes_nothing(life):
    life.now = now().astimezone(ZONE) - timedelta(seconds=5)
    assert not life.command("setNudges", quietFrom="00:00", quietUntil="00:00")["errors"]
    promise(life, BANK)
    life.say("I meditate daily.")
    assert life.tick()[BANK] == "TIER"
    [(bank,)], [(habit,)] = life.see("promises", "id"), life.see("habits", "id")
    nudge = dict(life.see("nudges", "name id"))[BANK]
    tomorrow, yesterday = (str(life.now.date() + timedelta(days)) for days in (2, -1))
    head = life.workspace.store.max_notification_id()
    for name, field, input in [
        ("setNudges", "dailyCap", {"dailyCap": -1, "cooldownMinutes": 5}),
        ("setNudges", "quietFrom", {"quietFrom": "22:00+02:00"}),
        ("setNudges", "scopes", {"scopes": [" "]}),
        ("markHabit", "day", {"id": habit, "day": tomorrow}),
        ("markHabit", "id", {"id": bank}),
        ("markPromise", "id", {"id": bank, "scope": "other"}),
        ("answerNudge", "id", {"id": bank, "answer": "DONE"}),
        ("answerNudge", "minutes", {"id": nudge, "answer": "SNOOZE", "minutes": 0}),
    ]:
        assert [error["field"] for error in life.command(name, **input)["errors"]] == [field]
    assert life.workspace.store.max_notification_id() == head

    life.command("markHabit", id=habit)
    life.command("markHabit", id=habit, day=yesterday)
    life.command("markPromise", id=bank)
    assert life.see("habits", "streak") == [(2,)]
    assert life.see("promises", "id") == []
    assert life.tick(now())[BANK] == "MOOT"
    life.command("markHabit", id=habit, day=yesterday, done=False)
    life.command("markPromise", id=bank, mark="OPEN")
    assert life.see("habits", "streak") == [(1,)]
    assert life.see("promises", "id") == [(bank,)]


@pytest.mark.parametrize(
    ("begins", "ends", "hour", "until"), [(13, 15, 14, 15), (22, 8, 23, 32), (9, 9, 9, None)]
)
def test_quiet_hours_may_span_midnight_and_a_change_of_the_clock(begins, ends, hour, until):
    assert Manners(time(begins), time(ends)).quiet_ends(on(5, hour), ZONE) == (until and on(5, until))
