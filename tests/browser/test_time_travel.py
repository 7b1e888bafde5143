import re

import pytest
from playwright.sync_api import expect

from tests.browser.workspace import Span, after


@pytest.fixture(autouse=True)
def a_planned_trip(screen, workspace):
    steps = [Span("find trains", 1, 4), Span("book a seat", 6, 9)]
    workspace.send("planner", Span("plan a trip", 0, 10, children=steps))
    screen.open(workspace.link())
    expect(screen.spans).to_have_count(3)


def test_before_the_first_trace_all_is_empty_and_live_restores_it(screen):
    screen.scrubber.click(position={"x": 2, "y": 12})

    expect(screen.tense).to_have_text("Past")
    for part in (screen.organisms, screen.traces, screen.spans):
        expect(part).to_have_count(0)
    expect(screen.trace_list).to_contain_text("No trace had begun")

    screen.press("Back to live")

    screen.expect_live()
    expect(screen.organisms).to_contain_text(["planner"])
    expect(screen.traces).to_contain_text(["plan a trip"])
    expect(screen.spans).to_have_count(3)


def test_in_the_middle_of_a_span_it_runs_and_later_spans_are_unknown(screen):
    screen.travel_to(after(2.5))

    expect(screen.spans).to_contain_text(["plan a trip", "find trains"])
    expect(screen.spans).to_have_count(2)
    expect(screen.spans.get_by_role("img", name="Running")).to_have_count(2)
    expect(screen.spans.last).to_contain_text("1.5 s")
    expect(screen.traces.get_by_role("img", name="Running")).to_be_visible()
    expect(screen.organisms).to_have_text(["planner, active"])
    # The browser's zone is five and a half hours ahead of UTC.
    expect(screen.instant).to_have_value("2025-06-02 17:30:02.500")


def test_a_short_trace_in_a_long_history_can_be_scrubbed_by_keyboard(screen):
    screen.press("Zoom to trace")
    expect(screen.tense).to_have_text("Past")

    for _ in range(5):
        screen.scrubber.press("PageDown")
    expect(screen.spans).to_have_count(2)
    screen.scrubber.press("Home")
    expect(screen.waterfall).to_contain_text("had not begun")

    screen.scrubber.press("l")
    screen.expect_live()


def test_the_address_holds_instant_and_trace_and_back_retraces_the_steps(screen):
    screen.travel_to(after(2.5))
    screen.traces.get_by_role("button").click()
    expect(screen.page).to_have_url(re.compile(r"&at=2025-06-02T12:00:02\.500Z&trace=\w+$"))

    screen.page.reload()
    expect(screen.spans).to_have_count(2)

    screen.page.go_back()
    expect(screen.page).to_have_url(re.compile(r"02\.500Z$"))
    screen.page.go_back()
    screen.expect_live()
    expect(screen.spans).to_have_count(3)


def test_an_unreadable_instant_is_refused_with_an_example(screen):
    screen.instant.fill("last tuesday")
    screen.instant.press("Enter")

    assert screen.instant.evaluate("field => field.validationMessage").startswith("Write it like 20")
    expect(screen.tense).to_have_text("Live")


def test_an_error_from_the_server_is_shown_instead_of_stale_answers(screen):
    refusal = {"data": None, "errors": [{"message": "The projection traces has halted."}]}
    screen.page.route("**/graphql", lambda route: route.fulfill(json=refusal))

    screen.travel_to(after(2.5))

    expect(screen.alerts).to_have_text(["The projection traces has halted."])
    expect(screen.traces).to_have_count(0)
