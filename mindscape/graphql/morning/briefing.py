"""The Morning Briefing."""

from datetime import date, datetime
from typing import Annotated

import strawberry

from mindscape.application.morning.briefing import morning_of, sections_of, set_briefing_hour
from mindscape.application.morning.sections import PARTS, Morning
from mindscape.domain.access import Right
from mindscape.domain.instants import from_micros
from mindscape.domain.morning.briefing import MOST_LINES, Section
from mindscape.domain.morning.mornings import USUAL_HOUR, BriefingAssembled, BriefingHourSet
from mindscape.graphql.caller import caller_of, cause_of
from mindscape.graphql.describing import argument, described, input_type, object_type, resolver
from mindscape.graphql.receipts import Receipt, receipt_for
from mindscape.graphql.view import View
from mindscape.projections.events import last_of

_LINK = "The query of the page's address, such as `?view=inbox`. It names no workspace."
_HOUR = "Such as `07:30`, in the workspace's time zone."


@object_type
class BriefingLine:
    """One thing to know."""

    text: str = described("Plain text.")
    note: str | None = described("When, where or by whom.")
    link: str = described(f"To its source. {_LINK}")


@object_type
class BriefingSection:
    """Lines of one kind."""

    name: str = described(f"One of {', '.join(f'`{part.name}`' for part in PARTS)}.")
    title: str = described("Its heading.")
    lines: list[BriefingLine] = described(f"1 to {MOST_LINES}, the most pressing first.")
    more: int = described("How many did not fit.")
    link: str = described(f"To the page that has them all. {_LINK}")


@object_type
class BriefingAssembly:
    """The work of the organism `mindscape.briefing`, after which a notification goes out."""

    at: datetime = described("When.")
    trace_id: strawberry.ID = described("Its trace holds how many lines each section had.")


@object_type
class Briefing:
    """Worked out for the reader and the instant viewed. None of its text is stored."""

    view: strawberry.Private[View]
    morning: strawberry.Private[Morning]

    day: date = described("The local day of the instant viewed.")
    time_zone: str = described("The workspace's.")

    @resolver
    async def sections(self) -> list[BriefingSection]:
        """Those that are not empty."""
        return list(map(_section_type, await self.view.once("briefing", lambda: sections_of(self.morning))))

    @resolver
    async def hour(self) -> str:
        """When it is assembled each day, such as `07:00`."""
        chosen = await last_of(self.view.snapshot, BriefingHourSet)
        return f"{chosen.payload.hour if chosen else USUAL_HOUR:%H:%M}"

    @resolver
    async def assembly(self) -> BriefingAssembly | None:
        """The day's last; null before the first."""
        last = await last_of(self.view.snapshot, BriefingAssembled)
        if last is None or last.payload.day != self.day:
            return None
        return BriefingAssembly(at=from_micros(last.occurred_us), trace_id=last.payload.trace_id)


def _section_type(section: Section) -> BriefingSection:
    lines = [BriefingLine(text=line.text, note=line.note, link=line.link) for line in section.lines]
    return BriefingSection(
        name=section.name, title=section.title, lines=lines, more=section.more, link=section.link
    )


@object_type
class BriefingReads:
    view: strawberry.Private[View]

    @resolver
    async def briefing(self) -> Briefing:
        """What is due, what waits, and what happened yesterday and in the night."""
        morning = await morning_of(self.view.snapshot)
        return Briefing(view=self.view, morning=morning, day=morning.day, time_zone=morning.zone.key)


@input_type
class SetBriefingHourInput:
    """When the briefing is assembled."""

    hour: str = described(f"{_HOUR} Not before the night, at 03:00.")


@object_type
class BriefingMutations:
    @resolver
    async def set_briefing_hour(
        self, info: strawberry.Info, input: Annotated[SetBriefingHourInput, argument("The hour.")]
    ) -> Receipt:
        """Choose when the briefing is assembled and sent. Owners only."""
        caller = caller_of(info)
        owner = await caller.identify(Right.CURATE)
        workspace = caller.services.workspaces.get(owner.workspace)
        return await receipt_for(lambda: set_briefing_hour(workspace, input.hour, cause_of(owner)))
