"""The archive on the Memory page."""

from datetime import UTC, datetime

from playwright.sync_api import expect

from tests.browser.workspace import after
from tests.support.processes import eventually


def test_the_archive_is_counted_listed_and_left_by_reactivating(screen, workspace):
    lately = ("Ilya", "I live in Bergen.", datetime.now(UTC))
    workspace.remember([("Noor", "I live in Lisbon.", after(0)), lately])
    workspace.ask("mutation { dream { position } }")
    eventually(lambda: workspace.ask("{ mind { archive { entities } } }")["mind"]["archive"]["entities"])
    page = screen.page
    screen.open(workspace.link(view="memory"))
    expect(screen.region("Archived")).to_contain_text("Messages1Entities2")
    page.get_by_role("combobox", name="Archive").select_option("only")
    rows = screen.region("Entities").get_by_role("listitem")
    expect(rows).to_have_count(2)
    rows.filter(has_text="Lisbon").click()
    expect(screen.region("Salience")).to_contain_text("Archived0.00")
    assert screen.serious_faults() == []
    page.get_by_role("button", name="Reactivate").click()
    expect(screen.region("Salience")).to_contain_text("In use1.00")
    expect(rows).to_have_count(0)
