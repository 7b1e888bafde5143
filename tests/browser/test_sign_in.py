import pytest
from playwright.sync_api import expect

from tests.browser.workspace import Span


def sign_in(page, text):
    page.get_by_label("Token or sign-in link").fill(text)
    page.get_by_role("button", name="Sign in").click()


def test_without_a_token_the_page_says_where_to_get_one_and_takes_it(screen, server):
    screen.page.goto(server.url)
    expect(screen.page.get_by_role("main")).to_contain_text("mindscape serve")

    sign_in(screen.page, server.token)

    screen.expect_live()


@pytest.mark.parametrize("token", ["not-a-token", "not even ☃ ASCII"])
def test_a_bad_token_is_refused_and_a_pasted_link_then_works(screen, server, token):
    screen.page.goto(server.url)
    sign_in(screen.page, token)
    expect(screen.alerts).to_contain_text("not accepted")

    sign_in(screen.page, server.link)

    screen.expect_live()


def test_the_link_signs_in_for_good_and_leaves_no_token_in_the_address(screen, server):
    screen.page.goto(server.url)
    screen.open(server.link)
    expect(screen.page).to_have_url(f"{server.url}/")

    screen.page.reload()
    screen.expect_live()

    screen.press("Sign out")
    screen.page.reload()
    expect(screen.page.get_by_role("heading", name="Sign in")).to_be_visible()


def test_revoking_a_token_signs_its_open_page_out(screen, workspace):
    def token(*arguments):
        return workspace.server.cli("token", *arguments, "--workspace", workspace.name, check=True).stdout

    screen.open(workspace.link(token=token("create", "guest", "--role", "viewer").strip()))

    token("revoke", "guest")

    expect(screen.alerts).to_contain_text("not accepted")


def test_the_switcher_changes_workspace_and_back_returns(screen, workspace):
    workspace.send("courier", Span("only here"))
    screen.open(workspace.server.link)

    screen.workspace.select_option(workspace.name)
    expect(screen.organisms).to_contain_text(["courier"])

    screen.page.go_back()
    expect(screen.workspace).to_have_value("default")
    expect(screen.organisms.filter(has_text="courier")).to_have_count(0)


def test_an_unknown_workspace_is_named_and_offers_a_way_out(screen, server):
    screen.page.goto(f"{server.url}/?workspace=atlantis&token={server.token}")
    expect(screen.alerts).to_contain_text("atlantis")

    screen.press("Open my workspace")

    expect(screen.workspace).to_have_value("default")
