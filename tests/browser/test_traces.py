import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.workspace import NOON, Span, after

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"


def row(screen, name):
    return screen.spans.get_by_role("button", name=name)


def part(screen, name):
    return screen.details.get_by_role("region", name=name)


def tool(name, given, answer):
    return {
        "openinference.span.kind": "TOOL",
        "tool.name": name,
        "input.value": given,
        "output.value": answer,
    }


def test_recorded_text_is_laid_out_for_reading_and_stays_text(screen, workspace):
    call = {
        "gen_ai.operation.name": "chat",
        "gen_ai.request.model": "home-made",
        "gen_ai.usage.input_tokens": 1000,
        "gen_ai.usage.output_tokens": 234,
        "gen_ai.input.messages": json.dumps(
            [{"role": "user", "parts": [{"type": "text", "content": MARKUP}]}]
        ),
    }
    edit = json.dumps({"old_string": "keep\nlow tide", "new_string": "keep\nhigh tide"})
    steps = [
        Span("chat", 0, 1, call),
        Span("edit", 1, 2, tool("Edit", edit, "\x1b[32mcall me\x1b[0m " + "again " * 500 + "Ishmael")),
    ]
    name = MARKUP + "unbroken" * 20
    workspace.send(name, Span(name, 0, 2, {name: name}, steps), parent_id="00000000000000aa")
    screen.open(workspace.link(view="traces"))

    row(screen, "no parent").click()
    for each in (screen.traces, screen.spans.first, part(screen, "Attributes")):
        expect(each).to_contain_text(MARKUP)
    expect(screen.waterfall).to_contain_text("incomplete")
    for each in (screen.traces, screen.spans.first, row(screen, "Call to home-made")):
        expect(each).to_contain_text(re.compile(r"1,234 tokens\s*unpriced"))

    row(screen, "Call to home-made").click()
    expect(part(screen, "Input")).to_contain_text(f"User {MARKUP}")
    expect(screen.page.locator("main img, main b")).to_have_count(0)
    part(screen, "Input").get_by_role("button", name="Raw").click()
    expect(part(screen, "Input")).to_contain_text('"role"')

    row(screen, "Edit").click()
    expect(part(screen, "Input").get_by_role("deletion")).to_have_text("-low tide")
    expect(part(screen, "Input").get_by_role("insertion")).to_have_text("+high tide")
    expect(part(screen, "Output")).to_contain_text("call me again")
    expect(part(screen, "Output")).not_to_contain_text("Ishmael")
    part(screen, "Output").get_by_role("button", name="Show more").click()
    expect(part(screen, "Output")).to_contain_text("Ishmael")

    screen.page.set_viewport_size({"width": 390, "height": 844})
    row(screen, "no parent").click()
    expect(part(screen, "Attributes")).to_contain_text(name)
    assert screen.page.evaluate("document.documentElement.scrollWidth") == 390


def test_traces_are_narrowed_by_period_organism_status_and_text_and_paged(screen, workspace):
    workspace.send("baker", Span("knead", 0, 1), Span("bake", 2, 3, failed=True))
    workspace.send("miller", Span("grind", 4, 5))
    workspace.send("clock", *(Span(f"tick {number}.", number, number + 1) for number in range(10, 59)))
    noon = int(NOON.timestamp()) * 10**6
    screen.open(workspace.link(view="traces", select=f"period:{noon + 10**6}:{noon + 9 * 10**6}"))
    names = screen.traces.locator(".trace-name")
    expect(names).to_have_text(["grind", "bake"])

    screen.press("Any time")
    expect(screen.trace_list).to_contain_text("1\u201350")
    screen.press("Older")
    expect(names).to_have_text(["bake", "knead"])

    screen.trace_list.get_by_label("Organism").select_option("miller")
    expect(names).to_have_text(["grind"])
    screen.trace_list.get_by_label("Status").select_option("Error")
    expect(screen.trace_list).to_contain_text("No trace matches")
    screen.trace_list.get_by_label("Organism").select_option("Any organism")
    expect(names).to_have_text(["bake"])
    screen.trace_list.get_by_label("Status").select_option("Any status")
    screen.trace_list.get_by_role("searchbox").fill("knead")
    expect(names).to_have_text(["knead"])
    expect(screen.spans).to_contain_text(["knead"])


def test_a_long_trace_is_one_windowed_list_that_keys_and_findings_move_through(screen, workspace):
    steps = [Span(f"step {number}.", number, number + 1, failed=number == 300) for number in range(520)]
    last = Span("pack", 520, 900, children=[Span("squeeze", 520, 890), Span("label", 520, 521)])
    workspace.send("crawler", Span("crawl", 0, 900, children=[*steps, last]))
    screen.open(workspace.link(view="traces"))
    expect(screen.waterfall).to_contain_text(re.compile(r"Most time:\s*squeeze\s*6 min 10 s, 41%"))
    assert screen.spans.count() < 60

    row(screen, "crawl").first.press("End")
    expect(screen.spans.last.get_by_role("button")).to_be_focused()
    expect(row(screen, "squeeze")).to_contain_text("on the critical path")
    expect(row(screen, "label")).not_to_contain_text("on the critical path")
    screen.page.keyboard.press("ArrowLeft")
    screen.page.keyboard.press("ArrowLeft")
    expect(screen.spans.last).to_contain_text("pack2 steps")
    screen.press("squeeze")
    expect(row(screen, "squeeze")).to_have_attribute("aria-current", "true")

    screen.press("1 error")
    expect(row(screen, "step 300.")).to_be_in_viewport()
    expect(screen.details.get_by_role("heading", name="step 300.")).to_be_visible()
    screen.page.go_back()
    expect(row(screen, "squeeze")).to_be_in_viewport()

    screen.travel_to(after(2.5))
    expect(screen.spans).to_contain_text(["crawl", "step 0.", "step 1.", "step 2."])
    expect(screen.spans.last.get_by_role("img", name="Running")).to_be_visible()
    expect(screen.spans.last.get_by_title("The instant viewed")).to_be_visible()


def test_the_waterfall_leaves_the_reef_in_sight_and_moves_resizes_collapses_closes_and_reopens(
    screen, workspace
):
    workspace.send("baker", Span("knead", 0, 1), Span("bake", 2, 3))
    screen.open(workspace.link())
    page, pane = screen.page, screen.waterfall
    page.keyboard.press("w")
    expect(screen.spans).to_contain_text(["bake"])

    water, docked = page.locator(".reef").bounding_box(), pane.bounding_box()
    assert water["y"] + water["height"] == pytest.approx(docked["y"])

    pane.get_by_role("button", name="Move").press("ArrowUp")
    # Once lifted, it learns its new height with the next frame.
    page.evaluate("async () => { for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame); }")
    before = pane.bounding_box()
    pane.get_by_role("button", name="Move").press("ArrowUp")
    pane.get_by_role("button", name="Resize").press("ArrowLeft")
    moved = pane.bounding_box()
    assert (moved["y"] - before["y"], moved["width"] - before["width"]) == (-24, -24)
    pane.get_by_role("heading").hover()
    page.mouse.down()
    page.mouse.move(1439, 1)
    page.mouse.up()
    assert pane.bounding_box()["x"] > before["x"]
    expect(pane).to_be_in_viewport(ratio=1)
    pane.get_by_role("heading").hover()
    page.mouse.down()
    page.mouse.move(700, 899)
    page.mouse.up()
    assert pane.bounding_box() == docked

    screen.press("Collapse the waterfall")
    expect(screen.spans).to_have_count(0)
    screen.press("Close the waterfall")
    expect(pane).to_have_count(0)
    workspace.send("baker", Span("slice", 4, 5))
    page.keyboard.press("Enter")
    expect(screen.spans).to_contain_text(["bake"])
