import pytest

from mindscape.domain.testimony import Glimpse, Note
from mindscape.infrastructure.sources.transcripts.reading import Source
from mindscape.infrastructure.sources.transcripts.tail import Tail, Unread


@pytest.fixture
def take(tenant):
    """Reads what is new in files, as an import that watches them would. Returns what it could not read."""
    tails, shared = {}, {}

    def take(*paths):
        found = [
            each
            for path in paths
            for each in tails.setdefault(path, Tail(Source(path, 5000, shared))).advance()
        ]
        tenant.testify(*(each for each in found if isinstance(each, Glimpse | Note)))
        return [each.text for each in found if isinstance(each, Unread)]

    return take


@pytest.fixture
def turns(tenant):
    """A run's traces, oldest first, each as its spans."""

    def turns(run_id, selection="depth kind name", **when):
        spans = f"spans(first: 50) {{ nodes {{ {selection} }} }}"
        found = tenant.mind(
            f'traces(filter: {{runId: "{run_id}"}}, first: 20) {{ nodes {{ {spans} }} }}', **when
        )
        return [
            [tuple(span.values()) for span in trace["spans"]["nodes"]] for trace in found["traces"]["nodes"]
        ][::-1]

    return turns
