import os
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.workspace import Span
from tests.support.scratch import clean_environment


def test_the_command_that_an_empty_workspace_shows_sends_a_trace(screen, workspace):
    screen.open(workspace.link())
    expect(screen.welcome).to_contain_text(f"mindscape connect claude-code -w {workspace.name}")
    screen.press("One span")
    command = screen.welcome.get_by_role("figure", name="send one span").locator("pre").inner_text()
    make_token = screen.welcome.get_by_text("TOKEN=$(").inner_text()

    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = clean_environment(workspace.server.home, PATH=path, no_proxy="*")
    subprocess.run(
        ["sh", "-ec", f"{make_token}\n{command}"], env=environment, check=True, capture_output=True
    )

    expect(screen.organisms).to_contain_text(["my-agent"])
    expect(screen.welcome).to_have_count(0)


def test_an_arrival_lights_its_organism_which_then_rests_and_all_without_polling(screen, workspace):
    workspace.send("courier", Span("first"))
    screen.open(workspace.link())
    expect(screen.organisms).to_have_count(1)
    # All that follows must come by subscription.
    screen.page.route("**/graphql", lambda route: None)
    # Renewed for as long as it takes to be seen, since the glow is brief.
    for _ in range(100):
        workspace.send("courier", Span("later", 5, 6))
        screen.page.wait_for_timeout(300)
        if screen.organisms.text_content().startswith("courier, active"):
            break
    else:
        raise AssertionError("the organism never lit up")

    expect(screen.organisms).to_contain_text(["courier, idle"])
    expect(screen.page.get_by_role("region", name="Activity")).to_have_text("0 active1 idle")


def test_a_lost_connection_is_shown_and_recovers_by_itself(screen, workspace):
    server = workspace.server
    workspace.send("courier", Span("before the restart"))
    screen.open(workspace.link())
    screen.view("Traces")
    expect(screen.traces).to_have_count(1)

    server.stop()
    try:
        expect(screen.alerts.filter(has_text="Reconnecting")).to_be_visible()
        expect(screen.tense).to_have_text("Not live")
    finally:
        server.start(server.port)
    workspace.send("courier", Span("after the restart", 5, 6))

    expect(screen.traces).to_contain_text(["after the restart", "before the restart"])
    expect(screen.alerts).to_have_count(0)
    screen.expect_live()
    expect(screen.usage).to_contain_text("Spans2")
