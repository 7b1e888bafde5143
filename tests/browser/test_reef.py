import re

from playwright.sync_api import expect

from tests.browser.workspace import Span, after

# How often the canvas is wiped for a new picture during the browser's next thirty frames.
COUNT_PICTURES = """async () => {
  const pen = document.querySelector(".reef canvas:last-child").getContext("2d");
  const frames = async (count) => { while (count--) await new Promise(requestAnimationFrame); };
  await document.fonts.ready;
  await frames(5);
  let pictures = 0;
  pen.clearRect = (...box) => { pictures++; CanvasRenderingContext2D.prototype.clearRect.apply(pen, box); };
  await frames(30);
  return pictures;
}"""
PAINTED = """() => {
  const canvas = document.querySelector(".reef canvas:last-child");
  return canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean);
}"""
SET_HIDDEN = """(value) => {
  Object.defineProperty(document, "hidden", { value, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""
GOLDEN = """() => {
  const canvas = document.querySelector(".reef canvas:last-child");
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return new Uint32Array(data.buffer).includes(0xff51c4f5);
}"""
MARKUP = "<img src=x onerror=alert(1)>"


def tool(name, start):
    attributes = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name}
    return Span(name, start, start + 1, attributes)


def test_all_that_had_just_happened_can_be_selected_by_pointer_and_keyboard(page, screen, workspace):
    think = Span("chat", 5, 9, {"gen_ai.operation.name": "chat", "gen_ai.request.model": "small"})
    held = Span(MARKUP, 6, 6, {"mindscape.kind": "withheld"})
    scout = Span("scout", 0.5, 0.9, {"gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": "scout"})
    parts = [scout, tool("web_search", 1), tool("web_fetch", 3), think, held]
    workspace.send("courier", Span("deliver", 0, 10, children=parts))
    page.goto(workspace.link(at=after(7).isoformat()))

    expect(screen.organisms).to_have_text([re.compile("courier, (active|processing)"), "scout, idle"])
    expect(screen.buttons("Portals")).to_have_text(["search, outside service", "web, outside service"])
    expect(screen.buttons("Expeditions")).to_have_text(
        ["Subagent: scout", "Research: courier", "Tool: web_search", "Tool: web_fetch"]
    )
    expect(screen.buttons("Bubbles").first).to_have_text(f"Withheld: {MARKUP}")
    assert not page.evaluate(GOLDEN)

    for name in ("Portals", "Model calls", "Expeditions", "Bubbles"):
        screen.buttons(name).last.click()
        expect(screen.buttons(name).last).to_have_attribute("aria-pressed", "true")
    courier, helper = (screen.organisms.get_by_role("button").nth(index) for index in (0, 1))
    courier.click()
    page.keyboard.press("ArrowDown")
    expect(helper).to_be_focused()
    helper.click(modifiers=["Shift"])
    expect(screen.reef.get_by_role("button", pressed=True)).to_have_count(2)
    screen.buttons("Currents").press("Enter")
    expect(page).to_have_url(re.compile("select=current:courier:scout"))
    assert any(page.evaluate(GOLDEN) or page.wait_for_timeout(100) for _ in range(100))

    page.locator(".reef canvas").last.click(position={"x": 4, "y": 135})
    expect(page).not_to_have_url(re.compile("select="))
    page.keyboard.press("a")
    expect(screen.buttons("Portals")).to_have_count(0)
    screen.press("Actions layer")
    expect(screen.buttons("Model calls")).to_have_text(["Model call: Call to small"])

    screen.press("Back to live")
    screen.expect_live()
    expect(screen.buttons("Bubbles")).to_have_count(0)


def test_a_crowd_is_grouped_and_one_chosen_from_a_group_comes_out(page, screen, workspace):
    agents = [
        Span(
            "work",
            attributes={"gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": f"agent {number:03}"},
        )
        for number in range(199)
    ]
    workspace.send("hive", Span("swarm", children=agents))
    page.goto(workspace.link(at=after(3600).isoformat()))
    expect(screen.organisms).to_have_count(200)

    screen.buttons("Groups").last.click()
    members = page.get_by_role("region", name="Group in").get_by_role("button")
    name = members.first.text_content().removesuffix(" idle")
    page.keyboard.press("Enter")

    expect(members).to_have_count(0)
    chosen = screen.reef.get_by_role("button", name=name, pressed=True)
    chosen.click(modifiers=["Shift"])
    expect(chosen).to_have_count(0)


def test_nothing_is_drawn_in_a_hidden_tab_and_reduced_motion_stands_still(page, screen, workspace):
    workspace.send("courier", Span("deliver", 0, 10))
    page.emulate_media(reduced_motion="no-preference")
    page.goto(workspace.link(at=after(5).isoformat()))
    expect(screen.buttons("Bubbles")).to_have_count(1)
    expect(screen.organisms).to_have_text(["courier, active"])
    assert page.evaluate(COUNT_PICTURES) > 0

    page.evaluate(SET_HIDDEN, True)
    assert page.evaluate(COUNT_PICTURES) == 0
    page.evaluate(SET_HIDDEN, False)
    assert page.evaluate(COUNT_PICTURES) > 0

    page.emulate_media(reduced_motion="reduce")
    assert page.evaluate(COUNT_PICTURES) == 0
    assert page.evaluate(PAINTED)
