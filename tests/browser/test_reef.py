import pytest
from playwright.sync_api import expect

from tests.browser.workspace import Span, after

# How often the canvas is wiped for a new picture during the browser's next thirty frames.
COUNT_PICTURES = """async () => {
  const pen = [...document.querySelectorAll("canvas")].at(-1).getContext("2d");
  const frames = async (count) => { while (count--) await new Promise(requestAnimationFrame); };
  await document.fonts.ready;
  await frames(5);
  let pictures = 0;
  pen.clearRect = (...box) => { pictures++; CanvasRenderingContext2D.prototype.clearRect.apply(pen, box); };
  await frames(30);
  return pictures;
}"""
PAINTED = """() => {
  const canvas = [...document.querySelectorAll("canvas")].at(-1);
  return canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean);
}"""
SET_HIDDEN = """(value) => {
  Object.defineProperty(document, "hidden", { value, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


@pytest.fixture(autouse=True)
def one_organism_at_work(screen, workspace):
    workspace.send("courier", Span("deliver", 0, 10))
    screen.open(workspace.link())
    screen.travel_to(after(5))
    expect(screen.traces.get_by_role("img", name="Running")).to_be_visible()
    expect(screen.reef).to_have_attribute("aria-busy", "false")


def test_a_hidden_tab_draws_nothing_until_it_is_shown_again(page):
    page.evaluate(SET_HIDDEN, True)
    assert page.evaluate(COUNT_PICTURES) == 0

    page.evaluate(SET_HIDDEN, False)
    assert page.evaluate(COUNT_PICTURES) > 0


def test_with_reduced_motion_organisms_are_drawn_but_stand_still(page):
    page.emulate_media(reduced_motion="reduce")

    assert page.evaluate(COUNT_PICTURES) == 0
    assert page.evaluate(PAINTED)
