import signal

pytest_plugins = ["tests.support.postgres", "tests.support.fixtures"]


LONGEST = ("test_installing.py", "test_first_run.py", "test_time_travel_law.py", "test_scenarios.py")


def pytest_collection_modifyitems(items):
    """The longest files go first, so that no worker is left with one of them at the end."""
    items.sort(key=lambda item: item.path.name not in LONGEST)


def pytest_configure():
    """Under nohup, or as a background job, these are ignored, and would be in every server started."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGHUP, signal.SIG_DFL)
