import gc
import os
import signal

import pytest

from mindscape.bootstrap import collect_garbage_rarely

# Before numpy is loaded. Its threads wait for each other busily, on cores that other tests need.
for _library in ("OPENBLAS", "OMP"):
    os.environ.setdefault(f"{_library}_NUM_THREADS", "1")

pytest_plugins = ["tests.support.postgres", "tests.support.fixtures"]


LONGEST = (
    "test_installing.py",
    "test_faults.py",
    "test_first_run.py",
    "test_time_travel_law.py",
    "test_scenarios.py",
)


def pytest_addoption(parser):
    parser.addoption("--installs", action="store_true", help="also install Mindscape from scratch")


def turn_of(item):
    """The longest files go first, so that no worker is left with one of them at the end.

    Those that need a shared server go last, one server after another, since each idles on once started.
    """
    if item.path.name in LONGEST:
        return 0
    if item.path.parent.name == "browser":
        return 5
    if "chat" in item.fixturenames:
        return 4
    if item.get_closest_marker("remembers_runs"):
        return 3
    return 2 if {"tenant", "shared_server"} & set(item.fixturenames) else 1


def pytest_collection_modifyitems(config, items):
    turns = {item.path: turn_of(item) for item in sorted(items, key=turn_of)}  # Each file's latest.
    items.sort(key=lambda item: turns[item.path])
    for item in items:
        if item.get_closest_marker("installs") and not config.getoption("installs"):
            item.add_marker(pytest.mark.skip("It installs everything anew: `make test ARGS=--installs`."))


def pytest_collection():
    gc.disable()  # It imports everything, and makes next to no garbage.


def pytest_collection_finish():
    collect_garbage_rarely()
    gc.enable()


def pytest_configure():
    """Under nohup, or as a background job, these are ignored, and would be in every server started."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGHUP, signal.SIG_DFL)
