"""The policies that stood at a snapshot. They are few, so they are read from the log itself."""

import asyncio
from collections.abc import Callable
from copy import copy
from typing import Any

from sqlalchemy import select

from mindscape.domain.control.policy.policies import POLICIES_ID, Policies, Policy, PolicyApplied
from mindscape.domain.control.rulings import Terms
from mindscape.domain.instants import from_micros
from mindscape.domain.memory.sensitivity import FULL
from mindscape.domain.topics import decode_payload
from mindscape.projections.events import bodies_at
from mindscape.projections.log import events
from mindscape.projections.snapshot import AnyRow, Snapshot


async def policies_at(snapshot: Snapshot) -> Policies:
    e = events.c
    statement = select(events).where(snapshot.known(events), e.stream_id == POLICIES_ID)
    if snapshot.at is not None:
        statement = statement.where(e.occurred_at <= from_micros(snapshot.at))
    last: dict[str, AnyRow] = {}
    for row in await snapshot.rows(statement.order_by(e.stream_version)):
        payload: Any = decode_payload(row.topic, row.topic_version, row.payload)
        last[payload.name] = row
    applied = {name: last[name] for name in sorted(last) if last[name].topic == PolicyApplied.topic}
    texts = await bodies_at(snapshot, [row.position for row in applied.values()])
    policies = Policies(
        standing={
            name: Policy(name, row.stream_version, text, row.occurred_at, row.actor)
            for (name, row), text in zip(applied.items(), texts, strict=True)
        }
    )
    if applied:
        # A text that this process has not read yet takes too long for the event loop.
        await asyncio.to_thread(lambda: policies.rulebook)
    return policies


async def terms_at(snapshot: Snapshot) -> Callable[[str, str], Terms]:
    """By agent and class of action. They are the same for a token that may not read the policies' text."""
    cleared = copy(snapshot)
    cleared.clearance = FULL
    return (await policies_at(cleared)).rulebook.terms
