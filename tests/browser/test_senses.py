"""The microphone, the spoken reply and the Senses page, with real Whisper, IMAP and SMTP."""

import json
import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from mindscape.application.senses.speech.recordings import INSTALL
from tests.browser.workspace import HTTP, Workspace
from tests.support.fixtures import serving
from tests.support.loopback import Loopback, Reply
from tests.support.mail import PASSWORD, letter, real_dovecot, real_smtp
from tests.support.speech import dialogue, wav, whisper_folder

MARKUP = "<img src=x onerror=alert(1)>"
REPLY = "Dear Bo,\n\nFriday suits me.\nAda"
CONNECT = "mutation ($input: ConnectChannelInput!) { connectChannel(input: $input) { errors { message } } }"
ITEMS = [
    {"id": "1", "content_text": "Sourdough rises better when the sourdough starter is fed twice a day."},
    {"id": "2", "content_text": "The harbour's cranes were painted on Monday."},
]
CALENDAR = """BEGIN:VCALENDAR
BEGIN:VEVENT
UID:1
DTSTART;VALUE=DATE:{:%Y%m%d}
DURATION:P3D
SUMMARY:Regatta
END:VEVENT
END:VCALENDAR
"""
# A browser without a screen has no voices, so what it is asked to say is noted.
EAVESDROP = """window.said = [];
    speechSynthesis.speak = ({ text }) => said.push(text);
    speechSynthesis.cancel = () => said.push("(cut short)");"""
REFUSE = """() => {
    navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException("No", "NotAllowedError"));
}"""
NO_SPEECH = {"data": {"speech": {"install": INSTALL}}}
# How much the microphone has heard decides when to finish, since a busy machine's clock would not.
HEARD = """const start = MediaRecorder.prototype.start;
    MediaRecorder.prototype.start = function () {
        Object.assign(window, { recorder: this, chunks: 0 });
        this.addEventListener("dataavailable", ({ data }) => data.size && chunks++);
        start.call(this, 500);
    };"""


@pytest.fixture(scope="module")
def browser_arguments(tmp_path_factory):
    microphone = tmp_path_factory.mktemp("microphone") / "words.wav"
    microphone.write_bytes(wav(dialogue(("en-us", "What is the plan for the weekend?"))))
    fakes = ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"]
    return [*fakes, f"--use-file-for-fake-audio-capture={microphone}"]


@pytest.fixture
def workspace(postgres_url):
    with serving(postgres_url, MINDSCAPE_SPEECH_MODEL=whisper_folder(), MINDSCAPE_SPEECH_LANGUAGE="en") as it:
        yield Workspace(it, "default")


@pytest.fixture
def outside():
    pages = {
        "/feed": Reply(json.dumps({"version": "https://jsonfeed.org/version/1.1", "items": ITEMS}).encode()),
        "/calendar": Reply(status=404),
    }
    with real_dovecot() as dovecot, real_smtp() as outbox, Loopback(pages) as site:
        yield dovecot, outbox, site, pages


def connect(workspace, kind, secrets, **options):
    listed = [[{"name": k, "value": str(v)} for k, v in each.items()] for each in (options, secrets)]
    receipt = workspace.ask(CONNECT, input={"kind": kind, "options": listed[0], "secrets": listed[1]})
    assert receipt == {"connectChannel": {"errors": []}}


def test_an_owner_dictates_tends_the_channels_names_a_speaker_and_answers_a_mail(
    page, screen, workspace, outside
):
    dovecot, outbox, site, pages = outside
    page.add_init_script(EAVESDROP + HEARD)
    screen.open(workspace.link(view="senses"))
    expect(screen.region("Not set up")).to_contain_text("mindscape connect omi")
    expect(screen.region("Recordings")).to_contain_text("mindscape import")

    screen.press("Talk")
    field = page.get_by_role("textbox", name="Your words")
    field.fill("Coral:")
    screen.press("Dictate")
    page.wait_for_function("() => window.chunks >= 7")
    screen.press("Finish dictating")
    expect(field).to_have_value(re.compile("Coral: .*the plan"))
    assert page.evaluate("recorder.stream.active") is False
    screen.press("Speak")
    screen.press("Send")
    page.wait_for_function("() => said.length > 0")
    expect(page.locator(".talk-words")).to_contain_text(page.evaluate("said[0]"))
    screen.press("Stop")
    assert page.evaluate("said.at(-1)") == "(cut short)"
    page.reload()
    expect(page.locator(".talk-words")).to_be_visible()
    expect(page.get_by_role("button", name="Speak", exact=True)).to_have_attribute("aria-pressed", "true")
    assert page.evaluate("said") == []
    page.evaluate(REFUSE)
    screen.press("Dictate")
    expect(screen.alerts).to_contain_text("The microphone is not allowed")
    page.route(
        "**/graphql",
        lambda it: it.fulfill(json=NO_SPEECH) if "TalkSpeech" in it.request.post_data else it.fallback(),
    )
    screen.press("Dictate")
    expect(screen.alerts).to_contain_text(INSTALL)
    page.unroute("**/graphql")
    screen.press("Close the talk")

    with dovecot.client("ada@example.com") as client:
        client.append("INBOX", letter("Lunch", f"Does Friday suit you?\r\n{MARKUP}"))
    imap = {"host": "127.0.0.1", "port": dovecot.port, "security": "none", "user": "ada@example.com"}
    smtp = {"smtp_host": "127.0.0.1", "smtp_port": outbox.port, "smtp_security": "none"}
    connect(workspace, "IMAP", {"password": PASSWORD}, **imap, **smtp)
    connect(workspace, "FEED", {"address": f"{site.url}/feed"}, topics="sourdough")
    connect(workspace, "CALENDAR", {"address": f"{site.url}/calendar"})
    clip = wav(dialogue(("en-us", "I will buy a new map.")))
    for name, audio in (("broken.mp3", b"No audio." * 99), ("map.wav", clip)):
        HTTP.post(
            f"{workspace.server.url}/v1/recordings",
            params={"name": name, "conversation": name},
            content=audio,
            headers={"Authorization": f"Bearer {workspace.server.token}"},
        ).raise_for_status()

    feed, calendar = (page.get_by_role("listitem", name=name, exact=True) for name in ("feed", "calendar"))
    expect(feed.get_by_role("list", name="Funnel")).to_have_text(re.compile("Fetched 2.*Kept 1"))
    expect(calendar).to_contain_text(re.compile("Blocked.*404"))
    expect(screen.region("Recordings")).to_contain_text(re.compile("broken.mp3Failed.*It is damaged"))
    screen.press("Rename Speaker 1")
    page.get_by_role("textbox", name="Name").fill("Cy")
    screen.press("Name")
    expect(screen.region("Recordings")).to_contain_text(re.compile("Cy 1 message .*map"))
    pages["/calendar"] = Reply(CALENDAR.format(datetime.now(UTC) - timedelta(days=1)).encode())
    screen.press("Look now")
    expect(calendar).to_contain_text("Listening")
    feed.get_by_role("button", name="Remove").click()
    page.get_by_role("dialog").get_by_role("button", name="Remove").click()
    expect(screen.region("Not set up")).to_contain_text("mindscape connect feed")

    screen.view("Morning")
    expect(screen.region("In your calendar")).to_contain_text("Regatta")
    screen.region("Mail that needs a reply").get_by_role("link", name="Lunch").click()
    expect(screen.region("Its text")).to_contain_text(MARKUP)
    expect(page.locator("main img")).to_have_count(0)
    screen.press("Draft with the model")
    expect(screen.region("Reply")).to_contain_text("needs a language model")
    page.get_by_role("textbox", name="Your reply").fill(REPLY)
    screen.press("Send")
    expect(screen.region("Reply")).to_contain_text("It has not gone")
    assert screen.serious_faults() == []
    screen.press("Open in the Inbox")
    assert page.get_by_role("figure", name="The message").locator("p").inner_text() == REPLY
    assert outbox.taken == []
    outbox.answer = None
    screen.press("Approve")
    screen.view("Senses")
    expect(screen.region("Reply")).to_contain_text("may or may not have gone")
    expect(page.get_by_role("button", name="Send", exact=True)).to_be_disabled()
    [(_, sent)] = outbox.taken
    assert sent.get_content().splitlines() == REPLY.splitlines()
    screen.press("Dismiss")
    screen.press("Back to the list")
    expect(screen.region("Mail")).to_contain_text("No mail waits for a reply.")

    screen.travel_to(datetime.now(UTC) - timedelta(days=1))
    expect(screen.region("Senses")).to_contain_text("how things stand now")
    expect(page.get_by_role("button", name="Remove")).to_have_count(0)
