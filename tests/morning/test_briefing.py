import json
import threading
from datetime import UTC, date, datetime, time, timedelta
from itertools import pairwise
from urllib.parse import parse_qsl
from zoneinfo import ZoneInfo

import pytest

from mindscape.application.control.actions import request_action
from mindscape.application.control.notifier import Notifier
from mindscape.application.control.overrides import send_override
from mindscape.application.morning.briefer import Briefer
from mindscape.application.morning.briefing import set_briefing_hour
from mindscape.application.night.commands import set_time_zone
from mindscape.application.night.gardener import Gardener
from mindscape.domain.control.alerts import AlertKind
from mindscape.domain.control.overrides import Order, OverrideKind
from mindscape.domain.control.requests import Request
from mindscape.domain.control.rulings import Deed
from mindscape.domain.errors import Refused
from mindscape.domain.instants import to_micros
from mindscape.domain.morning.mornings import MORNINGS_ID, Mornings
from tests.support.installation import CAUSE
from tests.support.memory import Memory, drained, said, tables_holding
from tests.support.nights import run_night
from tests.support.otlp import chat, conversation, export, seconds_to, span
from tests.support.overrides import answered, send

BRIEFING = "briefing { day hour assembly { traceId } sections { name more lines { text note link } } }"
AUCKLAND = ZoneInfo("Pacific/Auckland")


def clock(day, hour, minute=0):
    return datetime(2026, 3, day, hour, minute, tzinfo=AUCKLAND)


@pytest.fixture
def memory(installation):
    memory = Memory(installation)
    set_time_zone(memory.workspace, AUCKLAND.key, CAUSE)
    return memory


def tell(memory, at, *texts, speaker="Ann", **options):
    memory.remember(*(said(text, text, speaker, at=at) for text in texts), now=at, **options)
    memory.work()


def sections(memory, at):
    found = memory.mind(BRIEFING, at=at.isoformat())["briefing"]["sections"]
    return {each["name"]: each for each in found}


def words(section):
    return [(line["text"], line["note"]) for line in section["lines"]]


def visit(memory, at):
    """By a worker that has just started. Returns the days that have had their briefing."""
    memory.installation.project(memory.workspace)
    Briefer(memory.installation.storage.views, now=lambda: at).visit(memory.workspace)
    found = memory.workspace.events.get(MORNINGS_ID)
    return [each.payload.day.day for each in found if each.payload.topic == "briefing.assembled"]


def steer(memory, organism, kind):
    order = Order(organism=f"mindscape.{organism}", kind=kind)
    send_override(memory.workspace, order, list(OverrideKind), memory.owner, CAUSE.at)


def test_each_section_tells_of_the_local_day_and_leads_to_its_source(installation, memory):
    assert sections(memory, clock(3, 7)) == {}
    tell(memory, clock(3, 9), "We went to Lisbon last week.")
    tell(memory, clock(9, 9), "I'll return the ladder tomorrow.", "I swim every morning.")
    tell(memory, clock(11, 9), "I swam this morning.", "I'll send the invoice next month.")
    tell(memory, clock(12, 9), "I swam this morning!", "I'll call the plumber tomorrow.")
    tell(memory, clock(12, 10), "We lost the keys.")
    calls = [
        (clock(11, 23, 59), None),
        (clock(12, 0), None),
        (clock(12, 23, 59), "No."),
        (clock(13, 0), None),
    ]
    for number, (at, error) in enumerate(calls, 1):
        call = chat(100_000, 0) | conversation(f"r{number}")
        installation.record(
            memory.workspace, export(span(1, call, trace=number, start=seconds_to(at), error=error))
        )
    asked = [
        request_action(
            memory.workspace, Request(Deed(f"a{n}", "email.send", {})), memory.owner, clock(13, 6, n)
        )
        for n in range(7)
    ]
    run_night(installation, memory.workspace, at=clock(13, 3))

    found = sections(memory, clock(13, 7))
    assert list(found) == ["promises", "habits", "approvals", "yesterday", "dream", "memory"]
    assert words(found["promises"]) == [
        ("Call the plumber", "Due today"),
        ("Return the ladder", "3 days overdue"),
    ]
    assert words(found["habits"]) == [("Swim every morning", "Due today, 2 days running")]
    assert (words(found["approvals"])[0], found["approvals"]["more"]) == (("a0 asks for email.send", None), 2)
    assert [text for text, _ in words(found["yesterday"])] == [
        "2 runs",
        "1 run ended in an error",
        "$0.60 for 2 model calls",
    ]
    assert words(found["dream"]) == [(memory.mind("dreams { summary }")["dreams"][0]["summary"], None)]
    assert words(found["memory"]) == [("“We went to Lisbon last week.”", "Ann, on 3 March 2026")]
    links = {name: dict(parse_qsl(each["lines"][0]["link"][1:])) for name, each in found.items()}
    assert links["promises"]["memory.message"] == str(memory.position("I'll call the plumber tomorrow."))
    assert links["approvals"]["inbox.open"] == asked[0][0].action.request.id
    assert links["yesterday"] == {"view": "runs", "runs.period": "2026-03-12"}
    assert list(sections(memory, clock(13, 2))) == ["promises", "habits", "yesterday", "memory"]


def test_the_old_memory_stays_all_day_differs_the_next_and_is_never_a_guarded_one(memory):
    towns = (
        "Lisbon",
        "Oslo",
        "Ghent",
        "Porto",
        "Turin",
        "Leeds",
        "Riga",
        "Bern",
        "Lyon",
        "Graz",
        "Cork",
        "Kiel",
    )
    trips = [f"We went to {town} last week." for town in towns]
    tell(memory, clock(2, 20), *trips, "Okay then.", "I was diagnosed with asthma in Vienna.")
    tell(memory, clock(2, 21), "We went to Paris last week.", speaker="assistant")

    def chosen(at):
        return sections(memory, at)["memory"]["lines"][0]["text"].strip("“”")

    assert "memory" not in sections(memory, clock(9, 23))
    days = [chosen(clock(day, 0)) for day in range(10, 16)]
    assert set(days) <= set(trips)
    assert all(one != other for one, other in pairwise(days))
    tell(memory, clock(10, 12), "We went to Rome last week.")
    assert chosen(clock(10, 23, 59)) == days[0]


def test_it_is_assembled_once_a_day_after_the_night_and_makes_up_for_sleep_once(installation, memory):
    def night(at):
        Gardener(installation.storage.views, [], threading.Event(), now=lambda: at).visit(memory.workspace)

    assert visit(memory, clock(2, 20)) == [], "The workspace was made after that day's hour."
    assert visit(memory, clock(3, 7)) == [], "The night is still due."
    night(clock(3, 6))
    assert visit(memory, clock(3, 6, 59)) == []
    workers = [threading.Thread(target=visit, args=(memory, clock(3, 7))) for _ in range(3)]
    for work in (threading.Thread.start, threading.Thread.join):
        for worker in workers:
            work(worker)
    set_briefing_hour(memory.workspace, "9:30", CAUSE)
    assert visit(memory, clock(3, 10)) == [3]

    night(clock(7, 5))
    assert visit(memory, clock(7, 5)) == [3], "Those that were slept through are stale."
    assert visit(memory, clock(7, 15)) == visit(memory, clock(7, 16)) == [3, 7]

    steer(memory, "garden", OverrideKind.PAUSE)
    steer(memory, "briefing", OverrideKind.PAUSE)
    assert visit(memory, clock(8, 10)) == [3, 7]
    steer(memory, "briefing", OverrideKind.RESUME)
    assert visit(memory, clock(8, 11)) == [3, 7, 8], "A paused garden is not waited for."

    briefing = memory.mind(BRIEFING, at=clock(7, 15).isoformat())["briefing"]
    trace = memory.mind(
        f'trace(id: "{briefing["assembly"]["traceId"]}") {{ spans {{ nodes {{ name reason }} }} }}'
    )
    assert briefing["hour"] == "09:30"
    assert {"name": "The night", "reason": "Found 1 line."} in trace["trace"]["spans"]["nodes"]


def test_an_hour_that_the_clock_leaps_over_or_has_twice_is_due_once():
    zone, mornings = ZoneInfo("Europe/Athens"), Mornings(hour=time(3, 30))
    for day in (date(2026, 3, 29), date(2026, 10, 25)):
        start = datetime(day.year, day.month, day.day, tzinfo=UTC)
        due = [mornings.due(start + n * timedelta(minutes=30), zone, CAUSE.at) for n in range(8)]
        assert (due[0], set(due[due.index(day) :])) == (None, {day})


@pytest.mark.parametrize("hour", ["", "7", "24:00", "07:60", "02:59", "07:00Z"])
def test_an_hour_is_a_time_of_day_after_the_night(hour):
    with pytest.raises(Refused, match=r"time of day|follows the night"):
        Mornings().set_hour(hour, CAUSE)


def test_it_goes_out_once_without_what_is_sensitive_and_stores_no_words(installation, memory):
    class Phone(list):
        def send(self, title, text):
            self.extend([text.splitlines()] if memory.workspace.name in title else [])
            return {"phone": True}

    def notify(at):
        installation.project(memory.workspace)
        reader, phone = installation.services(clock=lambda: to_micros(at)).reader, Phone()
        notifier = Notifier(
            installation.storage.views,
            installation.storage.workspaces,
            reader,
            phone,
            [AlertKind.BRIEFING],
            "http://mind",
        )
        installation.loop.run_until_complete(notifier.visit())
        return phone

    steer(memory, "garden", OverrideKind.PAUSE)
    tell(memory, clock(3, 9), "We went to Lisbon last week.", scope="customer")
    tell(
        memory,
        clock(12, 9),
        "I'll return the ladder tomorrow.",
        "I have asthma. I'll fetch the spray tomorrow.",
    )
    for title in ("Thank @everyone", "Book the biopsy"):
        memory.command("addCard", title=title, column="TODO")
    assert notify(clock(13, 6)) == []
    visit(memory, clock(13, 7))
    assert notify(clock(14, 6)) == [], "Yesterday's is not sent."
    assert notify(clock(13, 7)) == [
        [
            "Promises due:",
            "• Return the ladder (Due today)",
            "• 1 more on the page",
            "On the board:",
            "• #1 Thank @\N{ZERO WIDTH SPACE}everyone (To do, on default)",
            "• 1 more on the page",
            "An old memory:",
            "• 1 on the page",
            f"http://mind/?workspace={memory.workspace.name}&view=morning",
        ]
    ]
    assert notify(clock(13, 8)) == []
    assert tables_holding(installation, "Due today") == []


def test_the_command_prints_what_its_token_may_read_and_an_override_assembles_one(tenant):
    texts = ["I'll return the ladder tomorrow.", "I have asthma. I'll fetch the spray tomorrow."]
    tenant.command("remember", messages=[{"text": text, "speaker": "Ann"} for text in texts])
    tenant.command("addCard", title="Paint <b>it</b>", column="REVIEW")
    drained(tenant)

    printed = tenant.cli("briefing", "--links").stdout
    assert "\nOn the board\n  #1 Paint <b>it</b> (To review, on default)\n" in printed
    assert (
        f"{tenant.server.url}/?view=board&board.name=default&board.card=1&workspace={tenant.name}" in printed
    )
    assert "Fetch the spray (Due tomorrow)" in printed
    assert json.loads(tenant.cli("briefing", "--hour", "6:15", "--json").stdout)["hour"] == "06:15"

    query = f"{{ mind {{ {BRIEFING} }} }}"
    guarded = tenant.execute(query, token=tenant.token("VIEWER", ceiling="OPEN")).text
    assert ("ladder" in guarded, "spray" in guarded) == (True, False)
    assert tenant.error(query, token=tenant.token("AGENT"))["extensions"]["code"] == "FORBIDDEN"
    assert "calendar" in tenant.error('{ mind(at: "9999-12-31T12:00:00Z") { briefing { day } } }')["message"]

    status, result, *_ = answered(tenant, send(tenant, "mindscape.briefing", "RETRY"))
    assert (status, result) == ("DONE", "Assembled a briefing of 3 lines.")
