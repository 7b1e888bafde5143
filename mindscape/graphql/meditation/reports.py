"""Meditations and their reports."""

from datetime import datetime
from typing import Annotated

import strawberry

from mindscape.application.morning.zones import zone_at
from mindscape.domain.instants import SECOND, from_micros
from mindscape.domain.meditation.markdown import ENDINGS, as_markdown, deferred_lines
from mindscape.domain.meditation.report import NO_EVIDENCE, Report
from mindscape.graphql.describing import argument, described, object_type, resolver
from mindscape.graphql.meditation.enums import Ending, Layer, Occasion
from mindscape.graphql.meditation.findings import CODE, Finding, finding_type
from mindscape.graphql.meditation.proposals import (
    HowMany,
    Proposal,
    Verification,
    checked_count,
    proposal_type,
    records,
    verification_type,
)
from mindscape.graphql.scalars import BigInt
from mindscape.graphql.view import View
from mindscape.projections.meditation.records import Sitting, sittings


@object_type
class MeditationSection:
    """One layer of a report."""

    layer: Layer = described("Which.")
    title: str = described("Its heading.")
    has_evidence: bool = described("If not, its one remark says why.")
    remarks: list[str] = described(f"Its figures. {CODE}")
    findings: list[Finding] = described("The weightiest first.")


@object_type
class Meditation:
    """One review of the log."""

    view: strawberry.Private[View]
    sitting: strawberry.Private[Sitting]

    id: strawberry.ID = described("Also that of its trace. A quiet one has no trace.")
    occasion: Occasion = described("Why it took place.")
    started_at: datetime = described("When it began.")
    seconds: float | None = described("How long it took. Null while it is under way.")
    ending: Ending | None = described("Null while it is under way.")
    after: BigInt = described("The events beyond this position were new to it.")
    audited: bool = described("Whether it held the monthly audit against the first Soul.md.")

    async def _report(self) -> Report:
        known = await records(self.view)
        return await self.view.once(("report", self.id), lambda: known.report(self.sitting))

    @resolver
    async def markdown(self) -> str:
        """The whole report. Its links are relative to the page."""
        return as_markdown(await self._report(), await zone_at(self.view.snapshot))

    @resolver
    async def summary(self) -> str:
        """In one line."""
        if self.ending is None:
            return "It is under way."
        return ENDINGS.get(self.ending) or (await self._report()).summary

    @resolver
    async def findings(self) -> list[Finding]:
        """Of all layers, the weightiest first."""
        return [finding_type(*it) for it in (await self._report()).standing.items()]

    @resolver
    async def sections(self) -> list[MeditationSection]:
        """The six layers. None unless it ended whole."""
        report, sections = await self._report(), []
        for layer in Layer if self.ending is Ending.WHOLE else ():
            own = [finding_type(at, it) for at, it in report.standing.items() if it.layer is layer]
            remarks = report.remarks.get(layer, [])
            sections.append(
                MeditationSection(
                    layer=layer,
                    title=layer.heading,
                    has_evidence=bool(own or remarks),
                    remarks=remarks if own or remarks else [NO_EVIDENCE[layer]],
                    findings=own,
                )
            )
        return sections

    @resolver
    async def proposed(self) -> list[Proposal]:
        """The proposals that it gave rise to, as they stand now."""
        return [proposal_type(self.view, it) for it in (await self._report()).proposals]

    @resolver
    async def verified(self) -> list[Verification]:
        """The earlier changes that it checked."""
        checked = (await self._report()).verified
        return [verification_type(it, told.proposal.made.gauge.measure) for it, told in checked]

    @resolver
    async def deferred(self) -> list[str]:
        """What had no room in the report, and what a guard holds back."""
        return deferred_lines(await self._report())


def _meditation_type(view: View, sitting: Sitting) -> Meditation:
    begun, ended = sitting.begun, sitting.ended
    return Meditation(
        view=view,
        sitting=sitting,
        id=strawberry.ID(begun.id),
        occasion=begun.occasion,
        started_at=from_micros(sitting.began_us),
        seconds=ended.micros / SECOND if ended else None,
        ending=ended.ending if ended else None,
        after=BigInt(begun.after),
        audited=begun.audits,
    )


@object_type
class MeditationReads:
    view: strawberry.Private[View]

    @resolver
    async def meditations(
        self,
        first: HowMany = 10,
        quiet: Annotated[bool, argument("Also those that had nothing new to read.")] = False,
    ) -> list[Meditation]:
        """Newest first."""
        found = await sittings(self.view.snapshot, checked_count(self.view, first), quiet=quiet)
        return [_meditation_type(self.view, it) for it in found]

    @resolver
    async def meditation(self, id: Annotated[strawberry.ID, argument("Its id.")]) -> Meditation | None:
        """One meditation."""
        found = await sittings(self.view.snapshot, 1, id=id.lower())
        return _meditation_type(self.view, found[0]) if found else None
