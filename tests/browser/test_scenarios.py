"""What people come to the reef for, on the sample day."""

import gzip
import re
from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect

from tests.browser.workspace import Workspace
from tests.support.postgres import scratch_database
from tests.support.processes import eventually
from tests.support.scratch import scratch_folder
from tests.support.server import Server

ZONE = ZoneInfo("Asia/Kolkata")
YESTERDAY = datetime.now(ZONE).date() - timedelta(days=1)


@pytest.fixture(scope="module")
def demo(postgres_url):
    with scratch_database(postgres_url) as url, scratch_folder() as home:
        server = Server(home, MINDSCAPE_DATABASE_URL=url, TZ=ZONE.key).start(arguments=["--demo"])
        try:
            began = "{ mind { usage { spans } } }"
            eventually(
                lambda: server.graphql(began, workspace="sample")["data"]["mind"]["usage"]["spans"] > 400
            )
            yield server
        finally:
            server.stop()


@pytest.fixture
def reef(screen, demo):
    screen.open(demo.link)
    return screen


def yesterday(*clock):
    return datetime.combine(YESTERDAY, time(*clock), ZONE)


def organism(reef, label):
    return reef.organisms.filter(has_text=re.compile(f"^{label},"))


def test_checking_on_the_night_and_seeing_what_it_thinks_now(reef, demo):
    dream = f'{{ mind {{ dream(day: "{YESTERDAY}") {{ day }} }} }}'
    eventually(lambda: Workspace(demo, "sample").ask(dream)["mind"]["dream"])
    reef.travel_to(yesterday(2, 59, 59))
    expect(organism(reef, "Temporal Decay")).to_contain_text("idle")
    reef.travel_to(yesterday(3, 5))
    reef.open_hour("03:00")
    expect(reef.buttons("Milestones")).to_contain_text(["The night of", "Archive what has faded", "Merge"])
    reef.buttons("Milestones").filter(has_text="Merge duplicates").click()
    expect(reef.cards).to_contain_text("Duplicates merged: 1")
    expect(organism(reef, "Temporal Decay")).to_contain_text("idle")

    reef.page.keyboard.press("l")
    reef.expect_live()
    expect(reef.buttons("Bubbles").first).to_be_attached(timeout=90_000)


def test_debugging_an_extraction(reef, demo):
    doubt = ("assistant", "Maybe the parcel went to Zofia?", datetime.now(ZONE))
    Workspace(demo, "sample").remember([doubt])
    reef.view("Traces")
    reef.page.get_by_role("combobox", name="Organism").select_option(label="Mindscape's own")
    reef.page.get_by_role("searchbox").fill("Zofia")
    expect(reef.traces).to_have_count(1)
    expect(reef.waterfall).to_contain_text("Weigh what was found")
    reef.press("Open all")
    reef.spans.filter(has_text=re.compile(r"Skipped Zofia: confidence 0\.\d+ under 0\.6")).click()
    expect(reef.details).to_contain_text(re.compile(r"Certainty 0\.\d+, directness 0\.\d+"))


def test_finding_a_bottleneck_and_auditing_an_action(reef):
    reef.travel_to(yesterday(12, 30, 25))
    expect(reef.buttons("Currents").filter(has_text=re.compile("bottleneck", re.IGNORECASE))).to_contain_text(
        ["Speech Queue"]
    )
    reef.open_hour("12:00")
    reef.buttons("Milestones").filter(has_text="Hear a conversation").click()
    expect(reef.waterfall).to_contain_text(re.compile(r"Hold \d+ segments"))

    reef.travel_to(yesterday(15, 6))
    reef.open_hour("15:00")
    reef.buttons("Milestones").filter(has_text="Answer").click()
    reef.buttons("Micro-steps").filter(has_text="Send the reply").click()
    expect(reef.cards).to_contain_text("only the owner sends it")
    expect(
        reef.cards.get_by_role("list", name="Causes").get_by_role("button", name="Origin")
    ).to_contain_text("Check the mail")


def test_axe_finds_nothing_serious_on_any_view(reef):
    page, faults = reef.page, reef.serious_faults
    reef.travel_to(yesterday(10, 15, 20))
    reef.open_hour("10:00")
    reef.buttons("Milestones").first.click()
    expect(reef.spans.first).to_be_visible()
    expect(reef.cards.get_by_role("article")).to_be_visible()
    found = {"Reef": faults()}

    page.keyboard.press("?")
    guide = page.get_by_role("dialog", name="How to read the reef")
    expect(guide.get_by_role("listitem")).to_have_count(18)
    found["Help"] = faults()
    page.keyboard.press("Escape")

    for view, shown in (
        ("Morning", "Yesterday"),
        ("Memory", "Graph"),
        ("Traces", "Waterfall"),
        ("Runs", "sample"),
        ("Cost", "ist prices"),
        ("Audit", "mindscape"),
    ):
        reef.view(view)
        expect(
            page.locator("main").get_by_text(shown).or_(page.get_by_role("region", name=shown)).first
        ).to_be_attached()
        found[view] = faults()
    assert found == {view: [] for view in found}


def test_the_first_page_is_small_and_fits_a_phone(screen, demo):
    page, responses = screen.page, []
    page.on("response", lambda response: responses.append(response))
    page.set_viewport_size({"width": 390, "height": 844})
    screen.open(demo.link)
    expect(screen.organisms.first).to_be_attached()

    fetched = [each.body() for each in responses if each.request.method == "GET"]
    assert 50_000 < sum(len(gzip.compress(body)) for body in fetched) < 200_000
    assert page.evaluate("document.documentElement.scrollWidth") == 390
