import re

from playwright.sync_api import expect

from tests.browser.workspace import Span
from tests.support.scratch import CHECKOUT

EXAMPLES = [
    re.search(r"^(query|subscription|mutation) (\w+)", path.read_text(), re.MULTILINE).groups()
    for path in sorted(
        (CHECKOUT / "graphql" / "examples").glob("*.graphql"),
        key=lambda path: int(re.match(r"\d+", path.name)[0]),
    )
]


def tabs(page):
    return page.get_by_role("list", name="Select active operation").get_by_role("listitem")


def run(page, operation):
    tabs(page).get_by_role("button", name=operation, exact=True).click()
    expect(page.get_by_role("region", name="Operation Editor")).to_contain_text(operation)
    page.get_by_role("button", name="Run operation").click()
    return page.get_by_role("region", name="Result Window")


def first(kind):
    return next(name for found, name in EXAMPLES if found == kind)


def test_it_works_offline_with_the_pages_sign_in_and_workspace(screen, workspace):
    page = screen.page
    workspace.send("courier", Span("deliver"))
    screen.open(workspace.link())
    requests, errors = [], []
    page.context.on("request", lambda request: requests.append(request))
    page.context.on("console", lambda line: line.type in ("error", "warning") and errors.append(line.text))

    with page.expect_worker():
        page.get_by_role("link", name="Playground").click()

    expect(screen.workspace).to_have_value(workspace.name)
    expect(tabs(page)).to_contain_text([name for _, name in EXAMPLES])
    result = run(page, first("query"))
    expect(result).to_contain_text('"data"')
    expect(result).not_to_contain_text('"errors"')
    assert {r.headers["mindscape-workspace"] for r in requests if r.method == "POST"} == {workspace.name}
    assert [
        r.url for r in requests if not r.url.startswith((f"{workspace.server.url}/", "data:", "blob:"))
    ] == []
    assert errors == []


def test_a_subscription_runs_over_the_websocket(page, workspace):
    workspace.send("courier", Span("deliver"))
    page.goto(workspace.link("/playground"))

    with page.expect_websocket():
        result = run(page, first("subscription"))

    expect(result).to_contain_text('"data"')
    expect(result).not_to_contain_text('"errors"')
