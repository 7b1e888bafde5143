"""How long the Trust page's queries take for one agent with a year of actions."""

import argparse
import statistics
import time
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import islice
from typing import Any
from uuid import uuid4

from benchmarks.scratch import scratch_installation
from mindscape.bootstrap import collect_garbage_rarely
from mindscape.domain.control.actions import Action
from mindscape.domain.control.reputation import Word
from mindscape.domain.control.requests import Request
from mindscape.domain.control.rulings import Deed, Ruling, Terms
from mindscape.domain.control.trust import Trust
from mindscape.domain.control.verdicts import judge
from mindscape.domain.events import Cause, Event
from mindscape.domain.instants import to_micros
from tests.support.installation import Installation

YEAR = timedelta(days=365)
PAIR = "ada", "email.send"
QUERIES = {
    "Twelve values": 'dimensions(agent: "ada") { value }',
    "With 40 changes each": 'dimensions(agent: "ada") { value changes(first: 40) { nodes { value } } }',
    "A plot of 200 changes": """trust(agent: "ada", action: "email.send") {
        curve(first: 200) { at score } history(first: 200) { nodes { at score word action { id } } } }""",
}


def actions(count: int, withdrawn: bool) -> Iterator[Event[Any]]:
    """One in ten is rejected. Withdrawing all is the worst case: each leaves a lapse to be passed over."""
    trust, start = Trust.after(None, *PAIR, Terms()), datetime.now(UTC) - YEAR
    for number in range(count):
        id, cause = uuid4(), Cause("owner", start + YEAR * number / count)
        if started := trust.start(str(id), cause):
            trust = Trust.after(started[-1], *PAIR, Terms())
        asked = Request(Deed(*PAIR, {"to": number})).event(id, "", judge(trust, Ruling()), 3600, cause)
        action, approved = Action(asked.payload, "owner", 1, to_micros(cause.at)), number % 10 > 0
        yield from (*started, asked)
        if withdrawn:
            yield from filter(None, [action.withdraw(cause)])
            continue
        weighed = trust.weigh(str(id), Word.APPROVED if approved else Word.REJECTED, None, False, cause)
        trust = Trust.after(weighed[-1], *PAIR, Terms())
        yield from (action.decide(approved, None, None, None, cause), *weighed)


def measure(installation: Installation, events: Iterator[Event[Any]]) -> None:
    workspace = installation.workspace()
    while batch := list(islice(events, 1000)):
        workspace.decide_all(batch.copy)
    began = time.perf_counter()
    installation.project(workspace)
    print(f"  Folded into all projections in {time.perf_counter() - began:.0f} s")
    installation.sql("ANALYZE")
    for name, selection in QUERIES.items():
        for when, at in (("now", None), ("half a year ago", (datetime.now(UTC) - YEAR / 2).isoformat())):
            seconds = []
            for _ in range(15):
                began = time.perf_counter()
                installation.ask(
                    workspace, f"query($at: DateTime) {{ mind(at: $at) {{ {selection} }} }}", {"at": at}
                )
                seconds.append(time.perf_counter() - began)
            print(f"  {name}, {when}: median {statistics.median(seconds) * 1000:.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--actions", type=int, default=100_000)
    count = parser.parse_args().actions
    collect_garbage_rarely()
    with scratch_installation() as installation:
        for withdrawn in (False, True):
            print(f"{count:,} actions, all {'withdrawn' if withdrawn else 'decided'}")
            measure(installation, actions(count, withdrawn))


if __name__ == "__main__":
    main()
