import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import psycopg
import pytest

from mindscape.application.control.obeying import Obedience
from mindscape.application.night.commands import request_night, set_time_zone
from mindscape.application.night.gardener import Gardener
from mindscape.application.night.night import Interrupted
from mindscape.domain.errors import Refused
from mindscape.domain.night import cast
from mindscape.domain.night.garden import Ending, Garden, evolve_garden
from tests.support.installation import CAUSE
from tests.support.memory import Memory, said
from tests.support.nights import run_night

MADE = CAUSE.at


class Counting:
    def __init__(self, organism, then=lambda: None):
        self.organism, self.title, self.then, self.days = organism, organism.label, then, []

    def run(self, night, milestone):
        self.days.append(night.day)
        self.then()
        milestone.summary = "Counted."


def raising(error):
    def then():
        raise error

    return then


def gardener(installation, at, *steps):
    return Gardener(installation.storage.views, steps, threading.Event(), now=lambda: at)


@pytest.fixture
def workspace(installation):
    workspace = installation.workspace()
    set_time_zone(workspace, "UTC", CAUSE)
    return workspace


@pytest.mark.parametrize(
    "zone", ["Europe/Helsinki", "America/New_York", "Australia/Lord_Howe", "Asia/Beirut"]
)
def test_a_year_of_quarter_hours_has_one_night_a_day_through_both_changes_of_the_clock(zone):
    zone, garden, nights = ZoneInfo(zone), Garden(), []
    made = datetime(2025, 12, 31, 12, tzinfo=zone).astimezone(UTC)
    for quarter in range(365 * 96):
        now = made + timedelta(minutes=15 * quarter)
        if begun := garden.begin(now, zone, garden.due(now, zone, made), "a" * 32):
            garden = evolve_garden(garden, [begun])
            garden = evolve_garden(garden, [garden.end(now)])
            nights.append(begun.occurred_at)
    assert [night.date() for night in nights] == [date(2026, 1, 1) + timedelta(days=n) for n in range(365)]
    late = [f"{night:%m-%d %H:%M}" for night in nights if f"{night:%H:%M}" != "03:00"]
    assert late == (["03-29 04:00"] if zone.key == "Europe/Helsinki" else [])


def test_it_waits_for_three_and_catches_up_once_after_days_of_sleep(installation, workspace):
    step = Counting(cast.DECAY)
    assert gardener(installation, MADE + timedelta(hours=2), step).visit(workspace) == MADE.replace(hour=3)
    assert step.days == []
    for hours in (3, 4, 26, 24 * 5 + 9, 24 * 5 + 10):
        gardener(installation, MADE + timedelta(hours=hours), step).visit(workspace)
    assert step.days == [date(2026, 3, 2), date(2026, 3, 7)]


def test_moving_west_does_not_repeat_the_night(installation, workspace):
    step = Counting(cast.DECAY)
    gardener(installation, MADE + timedelta(hours=3), step).visit(workspace)
    set_time_zone(workspace, "America/New_York", CAUSE)
    for hours in (4, 9, 31, 32):
        gardener(installation, MADE + timedelta(hours=hours), step).visit(workspace)
    assert step.days == [date(2026, 3, 2), date(2026, 3, 3)]
    with pytest.raises(Refused, match="not a time zone"):
        set_time_zone(workspace, "../etc/passwd", CAUSE)


def test_six_workers_run_one_night(installation, workspace):
    step, start = Counting(cast.DECAY), threading.Barrier(6)

    def work(_):
        start.wait()
        for _ in range(3):
            gardener(installation, MADE + timedelta(hours=3), step).visit(workspace)

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(work, range(6)))
    assert step.days == [date(2026, 3, 2)]


def test_a_failing_step_stops_no_other_and_shows_in_the_trace(installation, workspace):
    steps = [
        Counting(cast.BACKUP, raising(Refused("The folder is full."))),
        Counting(cast.DECAY, raising(KeyError("a user's words"))),
        Counting(cast.LOW_POWER),
    ]
    round = run_night(installation, workspace, *steps, may_fail=True)
    query = """query($id: ID!) { mind { organisms { id state }
        trace(id: $id) { spans { nodes { name agent status statusMessage depth } } } } }"""
    mind = installation.ask(workspace, query, {"id": round.begun.trace_id})["mind"]
    assert [tuple(span.values())[1:] for span in mind["trace"]["spans"]["nodes"]] == [
        ("mindscape.garden", "OK", None, 0),
        ("mindscape.decay", "ERROR", "KeyError", 1),
        ("mindscape.backup", "ERROR", "The folder is full.", 1),
        ("mindscape.low-power", "OK", None, 1),
    ]
    blocked = {organism["id"] for organism in mind["organisms"] if organism["state"] != "IDLE"}
    assert blocked == {"mindscape.decay", "mindscape.backup"}


def test_after_a_crash_it_resumes_at_its_step_and_gives_up_one_that_always_crashes(installation, workspace):
    first, deadly, last = steps = [
        Counting(cast.DECAY),
        Counting(cast.REINDEX, raising(Interrupted())),
        Counting(cast.BACKUP),
    ]
    three = MADE + timedelta(hours=3)
    for _ in range(3):
        with pytest.raises(Interrupted):
            gardener(installation, three, *steps).visit(workspace)
    gardener(installation, three, *steps).visit(workspace)
    assert (len(first.days), len(deadly.days), len(last.days)) == (1, 3, 1)
    assert list(workspace.garden().last.endings.values()) == [Ending.DONE, Ending.FAILED, Ending.DONE]


def test_a_step_that_loses_the_database_has_not_failed_and_is_begun_again(installation, workspace):
    step, three = Counting(cast.DECAY, raising(psycopg.errors.AdminShutdown())), MADE + timedelta(hours=3)
    with pytest.raises(psycopg.OperationalError):
        gardener(installation, three, step).visit(workspace)
    gardener(installation, three, Counting(cast.DECAY)).visit(workspace)
    assert list(workspace.garden().last.endings.values()) == [Ending.DONE]


def test_it_waits_for_what_the_lane_owed_but_not_for_what_came_since(installation, workspace):
    memory, step = Memory(installation, workspace=workspace), Counting(cast.DECAY)
    waiting = gardener(installation, MADE, step)
    memory.remember(said("Ines lives in Porto."))
    request_night(workspace, CAUSE)
    waiting.visit(workspace)
    assert step.days == []
    memory.work()
    memory.remember(said("Ines works at Orla."))
    waiting.visit(workspace)
    assert len(step.days) == 1


def test_a_paused_step_is_left_out_and_a_paused_garden_makes_up_for_it_later(installation, workspace):
    memory, steps = Memory(installation, workspace=workspace), [Counting(cast.DECAY), Counting(cast.BACKUP)]
    night = gardener(installation, MADE + timedelta(hours=3), *steps)
    night.introduce(workspace)

    def tell(organism, kind):
        assert not memory.command("sendOverride", organism=organism.name, kind=kind)["errors"]
        Obedience(night.duties()).turn(workspace)
        night.visit(workspace)
        return [len(step.days) for step in steps]

    assert tell(cast.GARDEN, "PAUSE") == tell(cast.DECAY, "PAUSE") == [0, 0]
    with pytest.raises(Refused, match="paused"):
        request_night(workspace, CAUSE)
    assert tell(cast.GARDEN, "RESUME") == [0, 1]
    assert tell(cast.BACKUP, "RETRY") == [0, 2]
