"""A calendar's events, in the briefing and in recall. The workspace is in New York."""

import os
from datetime import date
from pathlib import Path

import pytest

from mindscape.application.senses.calendar import CalendarHead
from mindscape.application.senses.connecting import disconnect_channel
from mindscape.domain.errors import Refused
from mindscape.domain.senses.forms import ChannelKind
from mindscape.infrastructure.channels import ical
from mindscape.infrastructure.channels.calendars import ICalendars, web_address
from tests.support.chats import Listening
from tests.support.loopback import Loopback, Reply
from tests.support.mornings import ZONE, on

WEEK = (Path(__file__).parent / "week.ics").read_text(encoding="utf-8")
MONDAY = [
    ("Book fair", "All day"),
    ("Late standup", "11:00 to 11:15"),
    ("Call with Zoë", "21:00 to 22:00, Café Noord, upstairs"),
]


class Unfolding(ICalendars):
    """In this process, which is faster."""

    def unfold(self, data, today, zone):
        return ical.agenda_of(data, today, ZONE)


class Diary(Listening):
    def __init__(self, installation, home, calendars):
        super().__init__(installation, home, ChannelKind.CALENDAR, CalendarHead(calendars))

    def lines(self):
        sections = self.read("briefing { sections { name lines { text note link } } }")["sections"]
        return [line for it in sections if it["name"] == "calendar" for line in it["lines"]]

    def today(self, day=None):
        self.now = self.now if day is None else on(day, 12)
        return [(it["text"], it["note"]) for it in self.lines()]


def with_events(*events):
    added = "".join(f"BEGIN:VEVENT\nUID:{n}\n{it}\nEND:VEVENT\n" for n, it in enumerate(events))
    return WEEK.replace("END:VCALENDAR", added + "END:VCALENDAR")


def test_a_files_events_reach_the_briefing_of_their_days_and_recall(installation, tmp_path):
    diary, file = Diary(installation, tmp_path, ICalendars()), tmp_path / "week.ics"
    file.write_text(WEEK.replace("\n", " \n"), encoding="utf-8", newline="\r\n")
    diary.connect({"address": str(file)})
    assert diary.look() is None
    assert diary.today() == MONDAY

    diary.work()
    found = diary.read('recall(query: "greenhouse drawings") { episode { position } text }')[0]
    assert "Monday 2 March 2026, 21:00 to 22:00" in found["text"]
    assert diary.lines()[-1]["link"].endswith(f"message={found['episode']['position']}")
    assert (
        "14 September 2026"
        in diary.read('recall(query: "When is the birthday of Ilse?") { text }')[0]["text"]
    )
    assert diary.see("promises", "name") == []

    assert diary.today(1) == [("Book fair", "All day"), ("Night train", "From 22:00")]
    assert diary.today(2) == [("Night train", "Until 07:00")]
    assert diary.today(7) == [("Standup", "09:30 to 09:45")]  # The clocks have gone forward.
    assert diary.today(9) == []
    diary.now = on(7, 10)
    disconnect_channel(diary.workspace, "calendar", diary.kept, diary.cause)
    assert diary.today() == []


def test_a_urls_edits_are_followed_and_its_failures_keep_what_was_known(installation, tmp_path):
    diary = Diary(installation, tmp_path, Unfolding())
    with Loopback() as server:

        def serve(reply):
            server.script["/private"] = reply if isinstance(reply, Reply) else Reply(reply)
            return diary.look()

        diary.connect({"address": server.url + "/private"})
        assert serve(WEEK) is None
        for broken, cause in (
            (Reply(status=404), "404"),
            ("", "empty"),
            ("<!doctype html>", "no iCalendar"),
            (WEEK[:600], "cut off"),
            (WEEK.replace("END:VEVENT\n", "", 1), "do not pair up"),
            (WEEK.encode("cp1252"), "UTF-8"),
            (WEEK.replace("20260303T030000", "tomorrow"), "Event 1 of the file has a DTSTART"),
            (WEEK.replace("Europe/Brussels", "Atlantis"), "time zone"),
        ):
            assert cause in serve(broken)
        assert diary.today() == MONDAY

        edited = WEEK.replace("Book fair", "Map fair").replace("20260302T160000Z", "20260302T170000Z")
        assert serve(edited.replace("UID:dentist", "UID:dentist\nSTATUS:CANCELLED")) is None
        assert diary.today() == [("Map fair", "All day"), ("Late standup", "12:00 to 12:15")]
        assert serve(WEEK) is None
        assert diary.today() == MONDAY

        assert not diary.command("erase", text="greenhouse")["errors"]
        known = diary.heard()
        assert serve(WEEK.replace("drawings", "plans")) is None
        assert diary.heard() == known

        diary.now = on(2, 12)
        assert serve("BEGIN:VCALENDAR\nEND:VCALENDAR") is None
        assert {text.split("\n")[0] for _, text in diary.heard()} == {"Book fair", "Late standup"}


def test_rules_without_end_are_bounded_and_cost_only_themselves(monkeypatch):
    monkeypatch.setattr(ical, "_SECONDS_EACH", 0.5)
    rules = ("FREQ=SECONDLY", "FREQ=HOURLY;BYSETPOS=2", "FREQ=DAILY;INTERVAL=0", "FREQ=HOURLY")
    text = with_events(*(f"DTSTART:20260301T000000Z\nRRULE:{rule}" for rule in rules))
    agenda = ical.agenda_of(text.encode(), date(2026, 3, 2), ZONE)
    assert list(agenda.unread) == ["0", "1", "2"]
    assert "by the second" in agenda.unread["0"]
    assert "too long" in agenda.unread["1"]
    series = [it.series for it in agenda.occurrences]
    assert (series.count("3"), series.count("fair")) == (60, 1)


def test_webcal_is_read_over_https_and_a_pipe_is_no_file(tmp_path):
    assert web_address("webcal://calendar.example/a.ics") == "https://calendar.example/a.ics"
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(Refused, match="no file"):
        ICalendars().get(str(tmp_path / "pipe"))
