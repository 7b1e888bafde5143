"""Lessons, with their occurrences."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated

import strawberry

from mindscape.domain.instants import from_micros
from mindscape.domain.meditation.findings import Finding as Found
from mindscape.domain.meditation.lessons import lesson as domain
from mindscape.domain.meditation.lessons.ladder import checked_file, invariant_patch
from mindscape.domain.meditation.report import wording_of
from mindscape.graphql.connections import DEFAULT_PAGE
from mindscape.graphql.describing import argument, described, object_type, resolver
from mindscape.graphql.meditation.enums import Origin, Rung
from mindscape.graphql.meditation.findings import Finding, finding_type, optional_id
from mindscape.graphql.meditation.proposals import (
    HowMany,
    Proposal,
    checked_count,
    number_in,
    proposal_type,
    records,
)
from mindscape.graphql.scalars import BigInt
from mindscape.graphql.view import View
from mindscape.projections.meditation.records import Records


@object_type
class Occurrence:
    """One time that a mistake was made."""

    position: BigInt = described("Of its event.")
    at: datetime = described("When.")
    run_id: strawberry.ID = described("Its run, or what stands for one.")
    trace_id: strawberry.ID | None = described("Of its span, if it is one.")
    span_id: strawberry.ID | None = described("Of its span, if it is one.")


@object_type
class Lesson:
    """A failure or a correction that recurs across runs."""

    view: strawberry.Private[View]
    lesson: strawberry.Private[domain.Lesson]

    id: strawberry.ID = described("A number, from 1.")
    origin: Origin = described("What it was learnt from.")
    organism: strawberry.ID = described("Who makes the mistake.")
    rule: str | None = described("As it was approved, or else as it is suggested. Null if that is erased.")
    finding: Finding | None = described("The latest that tells of it.")
    projects: list[str] = described("Where it holds. Without any, it holds everywhere.")
    rung: Rung | None = described("Null until the owner has approved it.")
    gate_command: str | None = described("What a gate would catch. Null if no one command is to blame.")
    gate_replay: str | None = described("What that gate would have caught.")
    times: int = described("How often the mistake was made.")
    came_back: int | None = described("How often since it last climbed. Null until it has.")

    @resolver
    def occurrences(self, first: HowMany = 20) -> list[Occurrence]:
        """The latest first."""
        latest = sorted(self.lesson.occurrences, key=lambda it: (-it.at_us, -it.position))
        return [
            Occurrence(
                position=BigInt(it.position),
                at=from_micros(it.at_us),
                run_id=strawberry.ID(it.run),
                trace_id=optional_id(it.trace),
                span_id=optional_id(it.span),
            )
            for it in latest[: checked_count(self.view, first)]
        ]

    @resolver
    async def climbs(self) -> list[Proposal]:
        """Its proposals, the oldest first."""
        known = await records(self.view)
        own = [it for it in known.changes.proposals.values() if it.made.lesson == self.lesson.number]
        return [proposal_type(self.view, it) for it in await known.told(own)]

    @resolver
    def patch(
        self,
        file: Annotated[str, argument("The file's path within its repository.")] = "CLAUDE.md",
        current: Annotated[str | None, argument("Its text. Null if there is no such file.")] = None,
    ) -> str | None:
        """For `git apply`. Null until it is an invariant, and empty if the file has the rule."""
        name = checked_file(file)
        return (
            invariant_patch(self.rule, name, current) if self.rule and self.rung is Rung.INVARIANT else None
        )


async def _lesson_types(view: View, known: Records, lessons: Sequence[domain.Lesson]) -> list[Lesson]:
    changes = known.changes
    words = await known.lessons([it.number for it in lessons])
    enacted = await known.enacted(rung for it in lessons for rung in changes.climbed(it.number))

    def lesson_type(it: domain.Lesson, found: tuple[int, Found] | None) -> Lesson:
        teaching, climbed = found[1].teaching if found else None, changes.climbed(it.number)
        return Lesson(
            view=view,
            lesson=it,
            id=strawberry.ID(str(it.number)),
            origin=it.noted.origin,
            organism=strawberry.ID(it.noted.agent),
            rule=wording_of(changes, it.number, enacted) if climbed else teaching.rule if teaching else None,
            finding=finding_type(*found) if found else None,
            projects=list(teaching.paths) if teaching else [],
            rung=changes.rung(it.number),
            gate_command=teaching.gate.runs if teaching and teaching.gate else None,
            gate_replay=teaching.replay if teaching else None,
            times=len(it.occurrences),
            came_back=len(it.since(climbed[-1].applied_us or 0)) if climbed else None,
        )

    return [lesson_type(it, words.get(it.number)) for it in lessons]


@object_type
class LessonReads:
    view: strawberry.Private[View]

    @resolver
    async def lessons(self, first: HowMany = DEFAULT_PAGE) -> list[Lesson]:
        """The one that was last noted first."""
        known = await records(self.view)
        latest = sorted(known.changes.lessons.values(), key=lambda it: -it.noted.finding)
        return await _lesson_types(self.view, known, latest[: checked_count(self.view, first)])

    @resolver
    async def lesson(self, id: Annotated[strawberry.ID, argument("Its number.")]) -> Lesson | None:
        """One lesson."""
        known = await records(self.view)
        found = known.changes.lessons.get(number_in(id))
        return (await _lesson_types(self.view, known, [found]))[0] if found else None
