import re
import threading
import uuid

import pytest
from playwright.sync_api import expect

from tests.browser.workspace import Span, Workspace, after
from tests.support.chat import STRONG, calls, says, shown
from tests.support.processes import eventually

MARKUP = "<img src=x onerror=alert(1)>"
IN_ORBIT = """canvas => {
    const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const far = (at) => Math.hypot((at % width) - width / 2, at / width - width / 2) > 0.36 * width;
    return data.some((value, index) => index % 4 === 3 && value > 0 && far(index >> 2));
}"""

MOVES = """async (canvas) => {
    const before = canvas.toDataURL();
    await new Promise((done) => setTimeout(done, 200));
    return canvas.toDataURL() !== before;
}"""


class Talk:
    def __init__(self, page):
        self.panel = page.get_by_role("complementary", name="Talk")
        self.field = self.panel.get_by_role("textbox", name="Your words")
        self.thread = self.panel.get_by_role("region", name="Thread", exact=True)
        self.about = self.panel.get_by_role("list", name="About").get_by_role("listitem")
        self.said = self.thread.locator(".talk-said")
        self.words = self.thread.locator(".talk-words")
        self.avatar = self.panel.get_by_role("img")
        self.bundle = page.get_by_role("dialog", name="Context bundle")

    def say(self, text):
        self.field.fill(text)
        self.field.press("Enter")


@pytest.fixture
def talk(page):
    return Talk(page)


def test_a_slow_span_is_asked_about_and_its_thread_is_found_again_after_a_reload(
    page, screen, workspace, talk
):
    steps = [Span("load the basket", 0, 1), Span("ask the bank", 1, 9)]
    steps += [Span(f"pack item {number}", 9 + number / 100, 10) for number in range(40)]
    workspace.send("shop", Span("checkout", 0, 10, children=steps))
    screen.open(workspace.link(view="traces"))
    screen.spans.filter(has_text="ask the bank").click()
    # Typed before the panel has loaded, W and M would be keys of the page.
    page.keyboard.type("tWhy so slow, my friend?")
    expect(talk.field).to_be_focused()
    expect(talk.field).to_have_value("Why so slow, my friend?")
    expect(talk.about).to_have_text(["span ask the bank"])
    screen.press("See the context")
    expect(talk.bundle).to_contain_text(">>> ask the bank")
    page.keyboard.press("Escape")
    talk.field.press("Enter")
    expect(talk.thread).to_contain_text(re.compile("ask the bank.*8.*No language model wrote this."))
    expect(screen.details.get_by_role("button", name="Thread about this span")).to_be_visible()

    screen.spans.filter(has_text="load the basket").click()
    expect(talk.about).to_have_text(["span load the basket"])
    expect(talk.said).to_have_count(0)
    screen.spans.filter(has_text="ask the bank").click()
    page.reload()
    expect(talk.said).to_have_text(["Why so slow, my friend?"])
    screen.press("Context")
    expect(talk.bundle).to_contain_text(re.compile("The traces view, live.*>>> ask the bank", re.DOTALL))
    on_screen = talk.bundle.locator("pre", has_text="The traces view").text_content()
    assert "load the basket" in on_screen
    assert not [each for each in ("item 39", "friend", workspace.server.token) if each in on_screen]
    page.keyboard.press("Escape")

    talk.thread.get_by_text("Tracks:").click()
    tracks = talk.thread.get_by_role("list", name="Tracks").get_by_role("listitem")
    expect(tracks).to_have_count(6)
    expect(tracks.nth(2)).to_contain_text("4 reasoning skipped")
    assert screen.serious_faults() == []
    talk.thread.get_by_role("link", name="Trace", exact=True).click()
    expect(screen.spans.filter(has_text=re.compile(r"Track \d"))).to_have_count(6)
    reason = tracks.nth(2).locator("p").nth(1).text_content()
    screen.spans.filter(has_text="Track 4").click()
    expect(screen.details.get_by_role("region", name="Reason")).to_contain_text(reason)


def test_all_that_can_be_pointed_at_is_a_subject_also_in_the_past_and_a_refusal_keeps_the_words(
    page, screen, workspace, talk
):
    workspace.send("shop", Span("checkout", 0, 10, {"gen_ai.conversation.id": "first"}))
    noon = int(after(0).timestamp()) * 10**6
    selection = ["organism:shop", f"period:{noon}:{noon + 60 * 10**6}"]
    page.goto(workspace.link(select=selection, at=after(30).isoformat()))
    screen.press("Ask about all 2")
    expect(talk.about).to_have_text(["organism shop", re.compile("period 1 ?m.* from .*17:30")])
    screen.press("Compare these.")
    screen.press("Thread about all 2")
    read = "{ mind { threads { about turns { bundle } } } }"
    [thread] = workspace.ask(read)["mind"]["threads"]
    assert thread["about"] == ["organism:shop", f"period:{noon // 1000}:{noon // 1000 + 60_000}"]
    assert thread["turns"][0]["bundle"]["at"].startswith("2025-06-02T12:00:30")

    screen.press("Back to live")
    screen.press("Clear selection")
    talk.say("x" * 50_000)
    expect(talk.panel.get_by_role("alert")).to_contain_text("characters")
    expect(talk.field).to_have_value("x" * 50_000)
    talk.say("Hello there")
    expect(talk.thread.get_by_role("link", name="Trace", exact=True)).to_be_visible()
    screen.press("New conversation")
    earlier = screen.region("Earlier threads").get_by_role("button")
    expect(earlier).to_contain_text(["Hello there", "Compare these."])
    earlier.last.click()
    expect(talk.said).to_have_text(["Compare these."])

    screen.press("Persona")
    page.get_by_role("textbox", name="Name").fill("Pearl")
    page.get_by_role("combobox", name="Manner").select_option("DIRECT")
    page.get_by_role("textbox", name="Soul.md").fill("Be brief.")
    screen.press("Save")
    expect(talk.panel.get_by_role("heading", level=2)).to_have_text(["Pearl"])
    persona = workspace.ask("{ mind { persona { manner soul } } }")["mind"]["persona"]
    assert persona == {"manner": "DIRECT", "soul": "Be brief."}

    screen.view("Runs")
    screen.press("Ask about this run")
    expect(talk.about).to_contain_text(["run"])
    screen.view("Audit")
    screen.region("Audit trail").get_by_role("listitem").first.get_by_role("button").click()
    expect(talk.about).to_have_text([re.compile(r"event \d+")])

    narration = screen.region("Narration")
    expect(narration).to_have_count(0)
    screen.press("Narrate")
    page.keyboard.press("Escape")
    expect(talk.panel).to_have_count(0)
    page.goto(workspace.link(at=after(5).isoformat()))
    told = workspace.ask(
        "query ($at: DateTime) { mind(at: $at) { narration { text } } }", at=after(5).isoformat()
    )
    expect(narration).to_have_text(told["mind"]["narration"]["text"])


def test_a_reply_streams_with_its_droplet_and_links_stays_text_and_is_stopped_and_its_card_is_approved(
    page, screen, talk, chat, talking_server
):
    workspace = Workspace.create(talking_server, f"test-{uuid.uuid4().hex[:8]}")
    workspace.send("shop", Span("checkout"))
    workspace.send("bank", Span("pay"))
    first, second = threading.Event(), threading.Event()
    chat.plays(
        calls("search_schema", words="organism"),
        says(f"{MARKUP} Ask [[organism:bank|the ba", first, "nk]] or [[organism:mars|the Martians]]."),
        calls("add_card", title="Call the bank"),
        says("Half of it", second, " and the rest"),
    )
    screen.open(workspace.link(select="organism:shop"))
    screen.card("shop").get_by_role("button", name="Ask about this organism").click()
    talk.say("Who knows more?")
    expect(talk.words).to_have_text([f"{MARKUP} Ask the ba"])
    expect(talk.thread.get_by_role("list", name="Tool calls")).to_contain_text("search_schema done")
    expect(talk.avatar).to_have_accessible_name("Coral is answering, with 1 tool call")
    eventually(lambda: talk.avatar.evaluate(IN_ORBIT))
    assert ">>> shop" in shown(chat.requests[0], "context_bundle")["screen"]

    first.set()
    expect(talk.words).to_have_text([f"{MARKUP} Ask the bank or the Martians not in the log."])
    expect(talk.panel.locator("img")).to_have_count(0)
    expect(talk.panel).to_contain_text(re.compile(rf"{STRONG} · \$0\.\d+ of \$[\d.]+ today"))
    assert not talk.avatar.evaluate(IN_ORBIT)
    expect(talk.words.get_by_role("link")).to_have_text(["the bank"])
    talk.words.get_by_role("link").press("Enter")
    expect(screen.card("bank")).to_be_visible()
    expect(talk.about).to_have_text(["organism shop"])

    talk.say("Go on")
    expect(talk.words.last).to_have_text("Half of it")
    screen.press("Stop")
    expect(talk.thread).to_contain_text("The reply was interrupted.")
    second.set()
    expect(talk.said).to_have_text(["Who knows more?", "Go on"])
    expect(talk.field).to_be_focused()

    waiting = talk.thread.get_by_role("listitem").filter(has_text="add_card")
    expect(waiting.get_by_role("figure", name="Arguments")).to_contain_text("Call the bank")
    waiting.get_by_role("button", name="Approve").click()
    expect(waiting).to_contain_text(re.compile("Now: Approved.*Added card #1."))
    waiting.get_by_role("link", name="Open in the Inbox").click()
    expect(page.locator(".account")).to_contain_text("Call the bank")
    expect(talk.said).to_have_count(2)

    canvas = talk.avatar.element_handle()
    assert not canvas.evaluate(MOVES)
    page.emulate_media(reduced_motion="no-preference")
    eventually(lambda: canvas.evaluate(MOVES))
    screen.press("Close the talk")
    assert not canvas.evaluate(MOVES)
