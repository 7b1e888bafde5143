"""The plain pages: runs, cost and the audit trail."""

import json
import re

from playwright.sync_api import expect

from tests.browser.workspace import Span, after

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"
DAY = 86_400


def turn(run, prompt, start, *tools, model="big", reply="Done."):
    """An agent's turn whose one model call reads a million tokens."""
    call = {
        "gen_ai.operation.name": "chat",
        "gen_ai.request.model": model,
        "gen_ai.usage.input_tokens": 1_000_000,
        "gen_ai.input.messages": said("user", prompt),
        "gen_ai.output.messages": said("assistant", reply),
    }
    agent = {"gen_ai.operation.name": "invoke_agent", "gen_ai.conversation.id": run}
    return Span("turn", start, start + 100, agent, [Span("chat", start, start + 1, call), *tools])


def said(role, words):
    return json.dumps([{"role": role, "parts": [{"type": "text", "content": words}]}])


def tool(name, start, result="fine", failed=False):
    attributes = {
        "gen_ai.operation.name": "execute_tool",
        "gen_ai.tool.name": name,
        "gen_ai.tool.call.arguments": "the cart",
        "gen_ai.tool.call.result": result,
    }
    return Span(name, start, start + 0.5, attributes, failed=failed)


def test_runs_arrive_and_are_read_filtered_and_compared(screen, workspace):
    page, listed, opened = screen.page, screen.region("Runs"), screen.region("Open run")
    runs = listed.get_by_role("listitem")
    entries = opened.get_by_role("list", name="Conversation").get_by_role("listitem")
    page.goto(workspace.link(view="runs"))
    expect(listed).to_contain_text("No runs yet")

    probes = [tool(f"probe{number}", 210 + number) for number in range(70)]
    workspace.send(
        "shop",
        turn("short", "Mend the cart", 0, tool("read", 2), tool("edit", 3), model="small"),
        turn(
            "long",
            MARKUP,
            200,
            tool("read", 202, "x " * 200 + "the end"),
            *probes,
            tool("ship", 290, failed=True),
        ),
    )
    expect(runs).to_contain_text([MARKUP, "Mend the cart"])
    expect(runs.first).to_contain_text("1 error")
    expect(entries.first).to_contain_text(MARKUP)
    expect(page.locator("main img, main p b")).to_have_count(0)
    opened.get_by_role("button", name="Tool: read").click()
    expect(entries.filter(has_text="read")).to_contain_text("the end")
    expect(entries).to_have_count(60)
    entries.last.evaluate("entry => entry.scrollIntoView()")
    expect(entries).to_have_count(74)
    opened.get_by_label("Entries shown").select_option("Failures only")
    expect(entries).to_have_text([re.compile("ship")])

    listed.get_by_role("button", name="Compare with Mend the cart").click()
    comparison = screen.region("Comparison")
    expect(comparison).to_contain_text("They first diverge at step 3.")
    expect(comparison.get_by_role("row", name="Tool calls")).to_contain_text("\u221270")
    expect(page).to_have_url(re.compile("run=long&against=short"))
    page.go_back()

    listed.get_by_label("Model").select_option("small")
    expect(runs).to_have_text([re.compile("Mend the cart")])
    expect(page).to_have_url(re.compile(r"runs\.model=small"))
    page.goto(f"{page.url}&runs.status=nonsense&runs.period=2025-99")
    expect(runs).to_have_text([re.compile("Mend the cart")])
    listed.get_by_role("searchbox").fill("probe7")
    screen.press("Clear the filters")
    expect(runs).to_have_count(2)

    screen.travel_to(after(150))
    expect(runs).to_have_text([re.compile("Mend the cart")])
    entries.filter(has_text="edit").get_by_role("button", name="Show in the waterfall").click()
    expect(page).to_have_url(re.compile(r"view=traces.*select=span:.*trace="))


def test_cost_opens_on_old_history_and_leads_to_the_turn_that_spent_it(screen, workspace):
    priced = workspace.server.graphql(
        'mutation { setPrice(input: {model: "big", input: "2", output: "0"}) { errors { message } } }',
        workspace=workspace.name,
    )
    assert "message" not in json.dumps(priced)
    workspace.send(
        "shop",
        turn("old", "Plant the bulbs", -200 * DAY),
        turn("new", MARKUP, 0),
        turn("new", "Water them", 2 * DAY),
        turn("odd", "Guess", 2 * DAY, model="homemade"),
    )
    page, total = screen.page, screen.region("Total")
    page.goto(workspace.link(view="cost"))
    expect(total).to_contain_text("$6.00")
    expect(screen.region("Cost")).to_contain_text("not a subscription")
    expect(screen.region("Unpriced calls")).to_contain_text("mindscape price set homemade")
    expect(screen.region("By model").get_by_role("listitem")).to_contain_text(["$6.00", "unpriced"])

    page.get_by_role("slider", name="Cost by month").press("Enter")
    expect(total).to_contain_text("June 2025$4.00")
    days = page.get_by_role("slider", name="Cost by day")
    days.press("Home")
    for value in ("Jun 2, 2025: $2.00 for 1 call", "Jun 3, 2025: no calls"):
        days.press("ArrowRight")
        expect(days).to_have_attribute("aria-valuetext", re.compile(re.escape(value)))
    expect(page.get_by_role("table", name="Cost of each day").get_by_role("row")).to_have_count(2)

    screen.region("Costliest prompts").get_by_role("button", name="Water them").click()
    conversation = page.get_by_role("list", name="Conversation")
    expect(conversation.get_by_role("listitem")).to_contain_text(["Water them", "Done."])
    expect(conversation).not_to_contain_text(MARKUP)
    screen.press("Whole run")
    expect(conversation).to_contain_text(MARKUP)

    page.go_back()
    screen.travel_to(after(DAY))
    expect(total).to_contain_text("June 2025$2.00")


def test_the_audit_trail_pages_the_log_and_explains_an_event(screen, workspace):
    steps = [Span(f"step {number}.", number, number + 1) for number in range(1, 55)]
    workspace.send("clock", Span(MARKUP, 0, 60, children=steps))
    page, trail, event = screen.page, screen.region("Audit trail"), screen.region("Event")
    events = trail.get_by_role("listitem")
    page.goto(workspace.link(view="audit"))
    trail.get_by_label("Topic").select_option("workspace.created")
    expect(events).to_have_text([re.compile(f"The workspace “{workspace.name}” was created")])

    trail.get_by_label("Topic").select_option("span.observed")
    expect(events.first).to_contain_text("clock ran “step 54.”")
    screen.press("Older")
    expect(events).to_contain_text(["step 4.", "step 3.", "step 2.", "step 1.", MARKUP])

    trail.get_by_role("button", name="step 3.").click()
    expect(event).to_contain_text(re.compile("Hash[0-9a-f]{64}"))
    expect(screen.region("Payload")).to_contain_text("clock")
    causes = screen.region("Why").get_by_role("listitem")
    expect(causes).to_contain_text(["step 3.", MARKUP])
    causes.last.get_by_role("button").click()
    expect(causes).to_have_count(1)
    expect(page.locator("main img, main b")).to_have_count(0)

    screen.press("Show in the reef")
    expect(page).to_have_url(re.compile("at=2025-06-02T12:00:00Z&select=span:"))
