"""Erasing, and its preview."""

import asyncio
from typing import Annotated

import strawberry

from mindscape.application.memory.erasing import erase_selection, preview_erasure
from mindscape.application.memory.selecting import Selection, select_erasure
from mindscape.application.services import Services
from mindscape.domain.access import Principal, Right
from mindscape.domain.erasure import Choice
from mindscape.domain.errors import Refused
from mindscape.graphql.caller import caller_of, cause_of
from mindscape.graphql.connections import window
from mindscape.graphql.describing import argument, described, input_type, object_type, resolver
from mindscape.graphql.receipts import Receipt, receipt_for, user_error
from mindscape.graphql.scalars import BigInt
from mindscape.projections.snapshot import Snapshot


@input_type
class EraseInput:
    """What to erase, in one way at a time. With nothing selected, it is refused."""

    scope: str | None = described(
        "Alone, all of this scope. Otherwise where to look: by default `default`, but everywhere for `text`.",
        default=None,
    )
    keys: list[strawberry.ID] | None = described("The messages with these keys.", default=None)
    conversation: str | None = described("The messages of this conversation.", default=None)
    run_id: strawberry.ID | None = described(
        "A run's messages, and the content of all its spans and notes. It takes no scope.", default=None
    )
    entity: strawberry.ID | None = described("An entity's id: the messages that mention it.", default=None)
    text: str | None = described(
        "Every message, span, note or state that has this, in any case.", default=None
    )


@object_type
class ErasureSample:
    """One event whose content would go."""

    position: BigInt = described("Its place in the log.")
    topic: str = described("What kind of event it is.")
    text: str | None = described("The start of its text, or the words around the match.")
    scope: str | None = described("If it is a message, its scope.")
    key: strawberry.ID | None = described("If it is a message, its key.")


@object_type
class ErasurePreview:
    """What `erase` would take if it ran now."""

    messages: BigInt = described("Remembered messages.")
    observations: BigInt = described("Spans, parts of spans and notes. Their timings and totals stay.")
    others: BigInt = described("Other events with content, such as what was understood of the messages.")
    samples: list[ErasureSample] = described("Some of them, messages first.")


async def _select(services: Services, owner: Principal, input: EraseInput) -> tuple[Snapshot, Selection]:
    choice, reader = Choice(**vars(input)), services.reader
    workspace, head = services.workspaces.get(owner.workspace), (await reader.progress(owner.workspace)).head
    snapshot = await reader.snapshot(owner, None, None)
    selection = await select_erasure(workspace, snapshot, choice, owner)
    if selection.is_projected and snapshot.position < head:
        # Better an error than an erasure that misses what the owner has already sent.
        snapshot = await reader.snapshot(owner, None, head)
        selection = await select_erasure(workspace, snapshot, choice, owner)
    return snapshot, selection


@object_type
class EraseQueries:
    @resolver
    async def erasure_preview(
        self,
        info: strawberry.Info,
        input: Annotated[EraseInput, argument("As for `erase`.")],
        samples: Annotated[int, argument("How many samples, at most.")] = 10,
    ) -> ErasurePreview:
        """What `erase` would take. It changes nothing. Owners only."""
        caller = caller_of(info)
        owner = await caller.identify(Right.CURATE)
        most = window(caller.services.settings, samples, None, None, None).size
        found = await preview_erasure(*await _select(caller.services, owner, input), input.text, most)
        return ErasurePreview(
            messages=BigInt(found.messages),
            observations=BigInt(found.observations),
            others=BigInt(found.others),
            samples=[
                ErasureSample(
                    position=BigInt(each.position),
                    topic=each.topic,
                    text=each.text,
                    scope=each.names.scope if each.names else None,
                    key=strawberry.ID(each.names.key) if each.names else None,
                )
                for each in found.samples
            ],
        )


@object_type
class EraseMutations:
    @resolver
    async def erase(
        self, info: strawberry.Info, input: Annotated[EraseInput, argument("What to erase.")]
    ) -> Receipt:
        """Delete text at every instant, with all that came from it. See `backups` too. Owners only."""
        caller = caller_of(info)
        owner = await caller.identify(Right.CURATE)
        try:
            _, selection = await _select(caller.services, owner, input)
        except Refused as refusal:
            return Receipt(position=None, errors=[user_error(refusal)])
        workspace = caller.services.workspaces.get(owner.workspace)
        receipt = await receipt_for(lambda: erase_selection(workspace, selection, cause_of(owner)))
        if bookkeeper := caller.services.bookkeeper:
            await asyncio.to_thread(bookkeeper.turn, workspace)
        return receipt
