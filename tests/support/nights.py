"""Nights in the test's own process, with no worker."""

import threading
from contextlib import contextmanager

import psycopg

from mindscape.application.night.commands import request_night
from mindscape.application.night.gardener import Gardener
from mindscape.domain.night.garden import Ending
from mindscape.infrastructure.postgres.appending import CHANNEL
from tests.support.installation import CAUSE


@contextmanager
def projecting(installation, workspace):
    """Steps wait for projections, which a worker would fold meanwhile."""
    done, projector = threading.Event(), installation.projector()

    def fold():
        with psycopg.connect(installation.url, autocommit=True) as listener:
            listener.execute(f"LISTEN {CHANNEL}")
            while not done.is_set():
                while projector.step(workspace.name) and not done.is_set():
                    pass
                while not (done.is_set() or list(listener.notifies(timeout=0.02, stop_after=1))):
                    pass

    thread = threading.Thread(target=fold)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def run_night(installation, workspace, *steps, at=None, may_fail=False):
    """At the instant `at`, or now. The lane must have nothing left to read. Returns the round."""
    before = workspace.garden().last
    request_night(workspace, CAUSE, at)
    with projecting(installation, workspace):
        Gardener(installation.storage.views, steps, threading.Event(), by_the_clock=False).visit(workspace)
    installation.project(workspace)
    round = workspace.garden().last
    assert round != before, "No night ran."
    assert may_fail or Ending.FAILED not in round.endings.values(), round.endings
    return round
