import os
import shutil
import uuid
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.screen import Screen
from tests.browser.workspace import Workspace
from tests.support.postgres import scratch_database
from tests.support.scratch import scratch_folder
from tests.support.server import Server

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
SHELL = "chromium-headless-shell"
"""The same engine without the browser around it, which opens a profile at a fraction of the cost."""
UNWANTED = (
    # Every window would load its address bar as a web page, which costs more than most tests do.
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI,PreloadTopChromeWebUI",
    "SpareRendererForSitePerProcess",
    # This list takes the place of Playwright's, which has these.
    "AimEnabled,AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,HttpsUpgrades,LensOverlay",
    "MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,PaintHolding,PreconnectToSearch",
)
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
QUIET += [f"--disable-features={','.join(UNWANTED)}"]
# Only a failing test waits this long.
PATIENCE_MS = 30_000

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def browser_arguments():
    return []


class Browsers:
    """One for each list of arguments, kept from module to module."""

    def __init__(self):
        self._running, self._playwright, self._launched = ExitStack(), None, {}

    def get(self, *arguments):
        """None if the machine has no browser."""
        self._playwright = self._playwright or self._running.enter_context(sync_playwright())
        chromium, known = self._playwright.chromium, self._launched.get(arguments)
        if known and known.is_connected():
            return known
        candidates = [*map(shutil.which, (SHELL, *BROWSERS)), chromium.executable_path]
        if program := next((path for path in candidates if path and Path(path).exists()), None):
            browser = chromium.launch(executable_path=program, args=[*QUIET, *arguments])
            self._launched[arguments] = self._running.enter_context(browser)
            return browser
        return None

    def close(self):
        self._playwright, self._launched = None, {}
        self._running.close()


_browsers = Browsers()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_teardown(item, nextitem):
    """Playwright's event loop would get in the way of other folders' loops."""
    try:
        return (yield)
    finally:
        if nextitem is None or nextitem.path.parent != item.path.parent:
            _browsers.close()


@pytest.fixture(scope="module")
def browser(browser_arguments):
    if browser := _browsers.get(*browser_arguments):
        return browser
    reason = (
        "NO BROWSER, SO THE PAGES ARE UNTESTED: put chromium on PATH, or run `playwright install chromium`"
    )
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture
def page(browser):
    """A fresh profile. An uncaught error or a breach of the content security policy fails the test.

    Motion is reduced, since drawing without a graphics card would take a whole core.
    """
    faults = []
    viewport = {"width": 1440, "height": 900}
    with browser.new_context(
        viewport=viewport, locale="en-US", timezone_id="Asia/Kolkata", reduced_motion="reduce"
    ) as context:
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda event: faults.append(event.error))
        context.on(
            "console", lambda line: "Content Security Policy" in line.text and faults.append(line.text)
        )
        yield context.new_page()
    assert faults == []


@pytest.fixture
def screen(page):
    return Screen(page)


@pytest.fixture(scope="session")
def server(postgres_url, prepared_database):
    """It has no sentence model, which would be slow to load. Keywords and rules work without one."""
    with (
        scratch_folder() as folder,
        scratch_database(postgres_url, prepared_database) as url,
        Server(folder / "home", MINDSCAPE_DATABASE_URL=url, MINDSCAPE_EMBEDDER=folder) as server,
    ):
        yield server


@pytest.fixture
def workspace(server):
    """An empty workspace, which lets tests share one server."""
    return Workspace.create(server, f"test-{uuid.uuid4().hex[:8]}")
