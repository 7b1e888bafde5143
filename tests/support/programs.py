"""Programs of the system that some tests need."""

import os
import shutil

import pytest


def installed(name):
    """Its path. Without it the test skips, or fails in CI."""
    if (path := shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin")) is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed.")
    return path
