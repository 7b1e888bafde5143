"""See to a browser for the tests. Without one they skip and say so, so a failure here is not fatal."""

import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "google-chrome-stable")


def browser_is_at_hand() -> bool:
    if any(map(shutil.which, NAMES)):
        return True
    with sync_playwright() as playwright:
        return Path(playwright.chromium.executable_path).exists()


def install_browser() -> bool:
    command = [sys.executable, "-m", "playwright", "install", "chromium"]
    try:
        return subprocess.run(command, capture_output=True, timeout=600).returncode == 0
    except subprocess.TimeoutExpired:
        return False


if __name__ == "__main__" and not browser_is_at_hand():
    print("There is no Chromium on PATH. Downloading Playwright's.", file=sys.stderr, flush=True)
    if not install_browser():
        print("The download failed. Put Chromium on PATH to run the browser tests.", file=sys.stderr)
