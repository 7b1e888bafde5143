import pytest

from mindscape.application.reading import now_micros
from mindscape.domain.instants import to_micros
from tests.support import reports
from tests.support.otlp import export, instant

LATER = 10**6


class Reef:
    """A workspace in the test's own process, projected whenever it is asked."""

    def __init__(self, installation):
        self.installation = installation
        self.workspace = installation.workspace()

    def say(self, *said, now=LATER, **options):
        for each in said:
            reports.say(self.installation, self.workspace, each, now, **options)

    def send(self, *spans, **options):
        self.installation.record(self.workspace, export(*spans, **options))

    def testify(self, *testimony):
        self.installation.testify(self.workspace, *testimony)

    def mind(self, selection, at=None, now=None):
        """`now` sets the server's clock, for a view of the present."""
        self.installation.project(self.workspace)
        query = f"query($at: DateTime) {{ mind(at: $at) {{ {selection} }} }}"
        clock = now_micros if now is None else lambda: to_micros(reports.time(now))
        variables = {"at": None if at is None else instant(at)}
        return self.installation.ask(self.workspace, query, variables, clock=clock)["mind"]

    def organism(self, name, fields, **when):
        found = self.mind(f'organism(id: "{name}") {{ {fields} }}', **when)["organism"]
        return found and tuple(found.values())


@pytest.fixture
def reef(installation):
    return Reef(installation)
