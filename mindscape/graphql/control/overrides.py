"""Overrides, as they are read."""

from datetime import datetime
from functools import partial
from typing import Annotated

import strawberry
from strawberry.scalars import JSON

from mindscape.domain.control import overrides as domain
from mindscape.domain.control.overrides import OverrideKind, OverrideStatus
from mindscape.domain.errors import NotFound
from mindscape.domain.instants import from_micros
from mindscape.graphql.connections import After, Before, Connection, First, Last, connection, window
from mindscape.graphql.describing import argument, describe_enum, described, object_type, resolver
from mindscape.graphql.view import View
from mindscape.projections.control.overrides import override_count, override_numbered, override_page

describe_enum(
    OverrideKind,
    "What a person can tell a running organism.",
    APPROVE="Go ahead with what you wait for.",
    REJECT="Do not go ahead with it.",
    SKIP="Leave this piece of work out.",
    RETRY="Try again what failed.",
    EDIT="Use this value instead.",
    PAUSE="Stop until resumed. Any organism can be paused: its actions then wait for the owner.",
    RESUME="Go on.",
)
describe_enum(
    OverrideStatus,
    "How far an override has come.",
    SENT="The organism has not taken it yet. A pause or a resume is in force all the same.",
    ACKNOWLEDGED="The organism has taken it, and has not said what came of it.",
    DONE="It was carried out.",
    COULD_NOT="The organism could not carry it out.",
    EXPIRED="Nobody took it in time, and nobody can any more.",
    SUPERSEDED="A pause or a resume that was followed by its opposite before it was answered.",
)

TARGET = "Which piece of work it is about, in the organism's own terms."
NOTE = "Why it was sent, such as the reason for a rejection."
VALUE = "The new value, of an edit."
RESULT = "What changed, or why nothing could, in a sentence."
BEFORE, AFTER = "How the thing that changed was before.", "How it is now."


@object_type
class Override:
    """Something that a person told a running organism, and what came of it."""

    id: strawberry.ID = described("Unique within the workspace.")
    organism: str = described("The name of the one that was told.")
    kind: OverrideKind = described("What it was told.")
    target: str | None = described(TARGET)
    note: str | None = described(NOTE)
    value: JSON | None = described(VALUE)
    status: OverrideStatus = described("How far it has come.")
    sent_by: str = described("`owner`, or `token:` and a token's name.")
    sent_at: datetime = described("When it was sent.")
    expires_at: datetime | None = described("It must be acknowledged by then. Null for a pause or a resume.")
    acknowledged_at: datetime | None = described("When the organism took it.")
    ended_at: datetime | None = described("When it was answered, expired or was superseded.")
    result: str | None = described(RESULT)
    before: JSON | None = described(BEFORE)
    after: JSON | None = described(AFTER)


def override_type(override: domain.Override) -> Override:
    sent, remarks, values = override.sent, override.remarks, override.values
    expires, acknowledged, ended = (
        None if each is None else from_micros(each)
        for each in (sent.expires_us, override.acknowledged_at, override.ended_at)
    )
    return Override(
        id=strawberry.ID(str(sent.id)),
        organism=sent.organism,
        kind=sent.kind,
        target=remarks.target,
        note=remarks.note,
        value=values.value,
        status=override.status,
        sent_by=override.sent_by,
        sent_at=from_micros(override.sent_at),
        expires_at=expires,
        acknowledged_at=acknowledged,
        ended_at=ended,
        result=remarks.result,
        before=values.before,
        after=values.after,
    )


def number_of(id: str) -> int:
    if not (id.isascii() and id.isdecimal() and len(id) < 19):
        raise NotFound("That is not the id of an override.", field="id")
    return int(id)


@object_type
class OverrideReads:
    view: strawberry.Private[View]

    @resolver
    async def overrides(
        self,
        organism: Annotated[str | None, argument("Only those sent to the organism of this name.")] = None,
        first: First = None,
        after: After = None,
        last: Last = None,
        before: Before = None,
    ) -> Connection[Override]:
        """The overrides that were sent, newest first."""
        snapshot = self.view.snapshot
        page = await override_page(snapshot, organism, window(self.view.settings, first, after, last, before))
        nodes = [override_type(each) for _, each in page.entries]
        return connection(page, nodes, partial(override_count, snapshot, organism))

    @resolver
    async def override(self, id: Annotated[strawberry.ID, argument("Its id.")]) -> Override | None:
        """One override; null if it has not been sent."""
        found = await override_numbered(self.view.snapshot, number_of(id))
        return None if found is None else override_type(found)
