from playwright.sync_api import expect

from tests.browser.workspace import Span

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"


def test_markup_in_recorded_text_stays_text(screen, workspace):
    workspace.send(MARKUP, Span(MARKUP, attributes={MARKUP: MARKUP}))
    screen.open(workspace.link())
    screen.spans.get_by_role("button").click()

    attributes = screen.details.get_by_role("region", name="Attributes")
    for part in (screen.organisms, screen.traces, screen.spans, attributes):
        expect(part).to_contain_text(MARKUP)
    expect(screen.page.locator("main img, main b")).to_have_count(0)


def test_traces_are_narrowed_by_organism_status_and_text(screen, workspace):
    workspace.send("baker", Span("knead", 0, 1), Span("bake", 2, 3, failed=True))
    workspace.send("miller", Span("grind", 4, 5))
    screen.open(workspace.link())
    names = screen.traces.locator(".trace-name")
    expect(names).to_have_text(["grind", "bake", "knead"])

    screen.organisms.get_by_role("button", name="baker").click()
    expect(names).to_have_text(["bake", "knead"])
    screen.trace_list.get_by_label("Status").select_option("Error")
    expect(names).to_have_text(["bake"])
    screen.trace_list.get_by_label("Status").select_option("Any status")
    screen.press("Show all")
    screen.trace_list.get_by_role("searchbox").fill("knead")
    expect(names).to_have_text(["knead"])
    expect(screen.spans).to_contain_text(["knead"])


def test_older_traces_are_on_further_pages(screen, workspace):
    workspace.send("clock", *(Span(f"tick {number}.", number, number + 1) for number in range(52)))
    screen.open(workspace.link())
    expect(screen.trace_list).to_contain_text("1\u201350")

    screen.press("Older")

    expect(screen.traces).to_contain_text(["tick 1.", "tick 0."])
    expect(screen.traces).to_have_count(2)
    expect(screen.trace_list).to_contain_text("52 of 52 traces")


def test_a_long_waterfall_is_windowed_and_paged(screen, workspace):
    steps = [Span(f"step {number}.", number, number + 1) for number in range(1, 520)]
    workspace.send("crawler", Span("crawl", 0, 520, children=steps))
    screen.open(workspace.link())
    expect(screen.waterfall).to_contain_text("500 of 520 spans")
    assert screen.spans.count() < 60

    screen.spans.first.hover()
    screen.page.mouse.wheel(0, 100_000)
    expect(screen.spans.last).to_contain_text("step 499.")
    screen.press("Next")
    expect(screen.spans.first).to_contain_text("step 500.")


def test_a_span_opens_to_its_text_which_is_cut_until_more_is_asked_for(screen, workspace):
    attributes = {
        "openinference.span.kind": "TOOL",
        "input.value": "moby dick",
        "output.value": "call me " * 500 + "Ishmael",
    }
    workspace.send("librarian", Span("read", attributes=attributes))
    screen.open(workspace.link())
    screen.spans.get_by_role("button").click()

    output = screen.details.get_by_role("region", name="Output")
    expect(screen.details.get_by_role("region", name="Input")).to_contain_text("moby dick")
    expect(output).not_to_contain_text("Ishmael")
    output.get_by_role("button", name="Show more").click()
    expect(output).to_contain_text("Ishmael")


def test_a_model_without_a_price_reads_unpriced_and_not_zero(screen, workspace):
    call = {
        "gen_ai.operation.name": "chat",
        "gen_ai.request.model": "home-made",
        "gen_ai.usage.input_tokens": 1000,
        "gen_ai.usage.output_tokens": 234,
    }
    workspace.send("poet", Span("chat", attributes=call))
    screen.open(workspace.link())

    for part in (screen.traces, screen.usage):
        expect(part).to_contain_text("1,234")
        expect(part).to_contain_text("unpriced")
        expect(part).not_to_contain_text("$")


def test_a_trace_without_its_root_is_marked(screen, workspace):
    workspace.send("courier", Span("deliver"), parent_id="00000000000000aa")
    screen.open(workspace.link())

    expect(screen.waterfall).to_contain_text("incomplete")
    expect(screen.spans).to_contain_text("no parent")


def test_long_names_do_not_widen_a_phone_screen(screen, workspace):
    name = "unbroken" * 25
    workspace.send(name, Span(name, attributes={name: name}))
    screen.page.set_viewport_size({"width": 390, "height": 844})
    screen.open(workspace.link())
    screen.spans.get_by_role("button").click()
    expect(screen.details.get_by_role("region", name="Attributes")).to_be_visible()

    assert screen.page.evaluate("document.documentElement.scrollWidth") == 390
