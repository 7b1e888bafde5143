import signal

pytest_plugins = ["tests.support.postgres", "tests.support.fixtures"]


def pytest_configure():
    """Under nohup, or as a background job, these are ignored, and would be in every server started."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGHUP, signal.SIG_DFL)
