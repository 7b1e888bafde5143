"""The first page, found the way a screen reader finds it: by roles and labels."""

from playwright.sync_api import expect

from tests.support.scratch import CHECKOUT


class Screen:
    def __init__(self, page):
        self.page = page
        self.reef = page.get_by_role("region", name="Organisms")
        self.organisms = self.reef.get_by_role("listitem")
        self.trace_list = page.get_by_role("region", name="Traces", exact=True)
        self.traces = self.trace_list.get_by_role("listitem")
        self.waterfall = page.get_by_role("region", name="Waterfall")
        self.spans = self.waterfall.get_by_role("list", name="Spans").get_by_role("listitem")
        self.details = page.get_by_role("complementary", name="Span details")
        self.usage = page.get_by_role("region", name="Usage")
        self.welcome = page.get_by_role("region", name="Connect an agent")
        self.cards = page.get_by_role("complementary", name="Selection")
        self.sample = page.get_by_role("complementary", name="Sample data")
        self.scrubber = page.get_by_role("slider", name="Scrubber")
        self.instant = page.get_by_role("textbox", name="Instant")
        self.tense = page.get_by_role("status", name="Time in view")
        self.workspace = page.get_by_role("combobox", name="Workspace")
        self.alerts = page.get_by_role("alert")

    def open(self, link):
        self.page.goto(link)
        self.expect_live()

    def expect_live(self):
        expect(self.tense).to_have_text("Live")
        expect(self.page.locator("[aria-busy=true]")).to_have_count(0)

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def view(self, name):
        self.page.get_by_role("navigation", name="Pages").get_by_role("link", name=name).click()

    def buttons(self, list_name):
        return self.page.get_by_role("list", name=list_name, exact=True).get_by_role("button")

    def region(self, name):
        return self.page.get_by_role("region", name=name, exact=True)

    def card(self, name):
        return self.page.get_by_role("article", name=name)

    def serious_faults(self):
        """What axe finds, once all has loaded."""
        expect(self.page.locator("[aria-busy=true]")).to_have_count(0)
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate((CHECKOUT / "web/node_modules/axe-core/axe.min.js").read_text())
        found = self.page.evaluate("axe.run({ resultTypes: ['violations'] })")["violations"]
        return [(f["id"], f["nodes"][0]["html"]) for f in found if f["impact"] in ("serious", "critical")]

    def open_hour(self, hour):
        """From whichever level of its day the navigator is at."""
        self.buttons("Path").nth(3).click()
        self.buttons("Hours").filter(has_text=hour).click()

    def travel_to(self, moment):
        self.instant.fill(moment.isoformat())
        self.instant.press("Enter")
