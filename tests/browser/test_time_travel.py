import re
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.workspace import Span, after

# The browser's zone is five and a half hours ahead of UTC, so second 0 is 17:30 on Monday 2 June 2025.
HOUR, DAY = 3600, 86_400
MARKUP = "<img src=x onerror=alert(1)> book a seat"


class Navigator:
    def __init__(self, page):
        self.panel = page.get_by_role("navigation", name="Navigator")
        self.path = self.rows("Path")
        self.here = self.panel.locator("[aria-current=time]")

    def rows(self, name):
        return self.panel.get_by_role("list", name=name, exact=True).get_by_role("button")

    def choose(self, name, text):
        self.rows(name).filter(has_text=text).click()


@pytest.fixture
def navigator(screen, workspace):
    steps = [Span("find trains", 1, 4), Span(MARKUP, 6, 9, failed=True)]
    workspace.send(
        "planner",
        Span("dream of travel", -200 * DAY, -200 * DAY + 1),
        Span("plan a trip", 0, 10, children=steps),
        Span("pack a bag", 60, 61),
        Span("leave", 2 * HOUR, 2 * HOUR + 1),
    )
    screen.open(workspace.link())
    return Navigator(screen.page)


def address(page):
    return parse_qs(urlsplit(page.url).query)


def expect_clock(screen, clock):
    expect(screen.instant).to_have_value(f"2025-06-02 {clock}")


def test_the_navigator_drills_to_a_micro_step_and_follows_the_instant(screen, navigator):
    page = screen.page
    expect(navigator.path).to_have_text(["All", "2025", "Jun", "Mon 2"])
    expect(navigator.rows("Hours")).to_contain_text(["17:00", "19:00"])
    expect(navigator.rows("Hours").first).to_contain_text("1 error")

    navigator.choose("Path", "All")
    for name, text in (("Years", "2025"), ("Months", "June"), ("Days", "2 Jun"), ("Hours", "17:00")):
        navigator.choose(name, text)
    expect_clock(screen, "17:30:00")
    expect(screen.tense).to_have_text("Past")
    expect(navigator.rows("Milestones")).to_contain_text(["plan a trip", "pack a bag"])

    navigator.choose("Milestones", "plan a trip")
    navigator.choose("Micro-steps", MARKUP)
    expect_clock(screen, "17:30:09")
    expect(navigator.here).to_contain_text(MARKUP)
    [selected], [trace] = address(page)["select"], address(page)["trace"]
    assert selected.startswith(f"span:{trace}:")

    screen.travel_to(after(-200 * DAY))
    expect(navigator.path).to_have_text(["All", "2024", "Nov", "Thu 14", "17:00"])
    expect(navigator.panel.get_by_role("paragraph").filter(has_text="dream of travel")).to_be_visible()

    page.go_back()
    expect(navigator.path.last).to_have_text("plan a trip")
    page.reload()
    expect(navigator.here).to_contain_text(MARKUP)
    navigator.here.press("Backspace")
    expect(navigator.rows("Milestones").first).to_contain_text("holds the selected span")
    expect(navigator.here).to_be_focused()

    page.keyboard.press("l")
    screen.expect_live()
    expect(navigator.path.last).to_have_text("Mon 2")


def test_a_drag_selects_a_period_and_the_wheel_scrubs_or_steps(screen, navigator, workspace):
    page, hours = screen.page, navigator.rows("Hours")
    start, end = (round(after(seconds).timestamp() * 10**6) for seconds in (-HOUR / 2, 2.5 * HOUR))
    hours.first.drag_to(hours.last)
    expect(hours).to_contain_text(["in the selected period"] * 2)
    assert address(page)["select"] == [f"period:{start}:{end}"]
    page.go_back()
    expect(hours.first).not_to_contain_text("selected")
    hours.last.press("Shift+ArrowUp")
    assert address(page)["select"] == [f"period:{start}:{end}"]
    expect(screen.tense).to_have_text("Live")

    page.mouse.move(300, 400)
    page.mouse.wheel(0, -80)
    expect_clock(screen, "19:30:01")
    page.mouse.wheel(0, -160)
    expect_clock(screen, "19:00:01")

    navigator.choose("Hours", "17:00")
    expect(navigator.here).to_contain_text("plan a trip")
    navigator.here.hover()
    page.mouse.wheel(0, 40)
    page.mouse.wheel(0, 40)
    expect_clock(screen, "17:31:01")
    expect(navigator.here).to_contain_text(re.compile("pack a bag.*selected"))

    stitches = [
        Span(f"stitch {number}.", 3 * HOUR + number, 3 * HOUR + number + 0.5) for number in range(130)
    ]
    workspace.send("tailor", Span("sew", 3 * HOUR, 3 * HOUR + 130, children=stitches))
    page.keyboard.press("l")
    navigator.choose("Hours", "20:00")
    navigator.choose("Milestones", "sew")
    expect(navigator.here).to_contain_text("stitch 129.")
    expect(navigator.rows("Micro-steps")).to_have_count(100)
    screen.press("Earlier")
    expect(navigator.rows("Micro-steps").first).to_contain_text("stitch 0.")
    expect(navigator.rows("Micro-steps").filter(has_text="stitch 29.")).to_be_in_viewport()


def test_the_time_bar_steps_plays_through_the_quiet_and_returns_to_live(screen, navigator):
    page = screen.page
    screen.instant.fill("last tuesday")
    screen.instant.press("Enter")
    assert screen.instant.evaluate("field => field.validationMessage").startswith("Write it like 20")
    expect(screen.tense).to_have_text("Live")

    screen.scrubber.press("Home")
    expect(navigator.panel).to_contain_text("Nothing had happened yet.")
    expect(screen.organisms.filter(has_text="planner")).to_have_count(0)

    screen.travel_to(after(0))
    screen.press("Play")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()

    screen.travel_to(after(2.5))
    expect_clock(screen, "17:30:02.500")
    expect(screen.organisms.filter(has_text="planner")).to_contain_text("active")
    screen.press("Step forward")
    expect_clock(screen, "17:30:06")
    page.keyboard.press("ArrowLeft")
    expect_clock(screen, "17:30:01")
    page.keyboard.press("Shift+ArrowRight")
    expect_clock(screen, "17:31:00")

    entries = page.evaluate("history.length")
    page.keyboard.press("+")
    expect(page.get_by_role("combobox", name="Speed")).to_have_value("5")
    screen.press("Play")
    expect(page.get_by_role("status", name="Playback")).to_contain_text("Skipped")
    screen.expect_live()
    assert page.evaluate("history.length") == entries + 1
    page.go_back()
    expect_clock(screen, "17:31:00")

    refusal = {"data": None, "errors": [{"message": "The projection traces has halted."}]}
    page.route("**/graphql", lambda route: route.fulfill(json=refusal))
    screen.travel_to(after(-DAY))
    expect(screen.alerts).to_have_text(["The projection traces has halted."])
    expect(navigator.rows("Hours")).to_have_count(0)
    expect(navigator.panel).not_to_contain_text("Nothing")
