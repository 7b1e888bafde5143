"""What a long log changes, brought about in a short one: searches go by stretches, and totals by eras."""

from datetime import datetime
from decimal import Decimal
from unittest.mock import patch

import pytest

from mindscape.application.prices import set_price
from mindscape.domain.prices import Rate
from mindscape.projections.traces import rollups, sifting
from tests.support.installation import CAUSE
from tests.support.otlp import agent, chat, conversation, export, instant, span, trace_id

HOUR = 3600


@pytest.fixture(autouse=True)
def short_stretches():
    with (
        patch.multiple(sifting, _FIRST_STRETCH=2, _STRETCH=3),
        patch.multiple(rollups, BLOCK=4, FANOUT=2),
    ):
        yield


@pytest.fixture(scope="module")
def hours(installation):
    """A trace in each of 24 hours, whose agent's span comes last. Two traces make a run."""
    workspace = installation.workspace()
    for n in range(24):
        said = {"note": "A HERON stood" if n % 5 == 0 else "nothing", "odd": n % 2, "long": "x" * 1000 * n}
        call = span(2, chat(1_000_000, 0, model="own") | said, parent=1, trace=n + 1, start=n * HOUR + 1)
        root = span(1, agent(f"agent-{n % 2}") | conversation(f"run-{n // 2}"), trace=n + 1, start=n * HOUR)
        installation.record(workspace, export(call, root))
    for dollars, hour in ((1, 0), (3, 10)):
        effective = datetime.fromisoformat(instant(hour * HOUR))
        set_price(workspace, "own", None, Rate(Decimal(dollars), Decimal(0)), effective, CAUSE)
    with patch.multiple(rollups, BLOCK=4, FANOUT=2):
        installation.project(workspace)
    return lambda selection, at=None: installation.ask(
        workspace, f"query ($at: DateTime) {{ mind(at: $at) {{ {selection} }} }}", {"at": at}
    )["mind"]


@pytest.mark.parametrize(("size", "cursor", "side"), [("first", "after", "end"), ("last", "before", "start")])
def test_a_search_pages_through_all_its_matches_in_either_direction(hours, size, cursor, side):
    found, place, more = [], "", "hasNextPage" if side == "end" else "hasPreviousPage"
    while True:
        page = hours(
            f'traces(filter: {{text: "heron"}}, {size}: 2 {place}) '
            f"{{ totalCount nodes {{ id }} pageInfo {{ more: {more} cursor: {side}Cursor }} }}"
        )["traces"]
        ids = [node["id"] for node in page["nodes"]]
        found = found + ids if side == "end" else ids + found
        if not page["pageInfo"]["more"]:
            break
        place = f'{cursor}: "{page["pageInfo"]["cursor"]}"'
    assert (found, page["totalCount"]) == ([trace_id(n + 1) for n in (20, 15, 10, 5, 0)], 5)


def test_the_criteria_of_a_run_may_be_met_by_different_traces(hours):
    sought = 'filter: {text: "heron", attributes: [{key: "odd", value: "1"}]}'
    found = hours(f"traces({sought}) {{ totalCount }} runs({sought}) {{ totalCount }}")
    assert found == {"traces": {"totalCount": 2}, "runs": {"totalCount": 5}}


def test_totals_from_eras_follow_a_change_of_price_and_a_late_agent(hours):
    for since, until in ((0, 24), (0, 11), (3, 23), (13, 14)):
        period = f'since: "{instant(since * HOUR)}"'
        found = hours(
            f"usage({period}) {{ spans costUsd }} usageBy(by: AGENT, {period}) {{ key usage {{ spans }} }}",
            instant(until * HOUR - 1),
        )
        within = range(since, until)
        cost = sum(1 if hour < 10 else 3 for hour in within)
        assert found["usage"] == {"spans": 2 * len(within), "costUsd": str(cost)}
        assert {group["key"]: group["usage"]["spans"] for group in found["usageBy"]} == {
            f"agent-{hour % 2}": 2 * len([it for it in within if it % 2 == hour % 2]) for hour in within
        }
