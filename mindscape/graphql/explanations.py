"""What a span or a step says of why it happened."""

import strawberry
from strawberry.scalars import JSON

from mindscape.domain.explanations import change_in, decision_in, detail_in, text_in
from mindscape.domain.spans import SpanBody
from mindscape.domain.steps import REASON
from mindscape.graphql.describing import described, object_type, resolver
from mindscape.graphql.view import View
from mindscape.projections.traces.content import Parts


@object_type
class RejectedOption:
    """An option that was not chosen."""

    option: str = described("Its name.")
    why: str | None = described("Why not.")


@object_type
class Decision:
    """A choice among options."""

    considered: list[str] = described("As reported, or else the chosen and the rejected.")
    chosen: str | None = described("The option taken.")
    rejected: list[RejectedOption] = described("The options turned down.")


@object_type
class ReportedChange:
    """What became different."""

    before: str | None = described("How it was.")
    after: str | None = described("How it is now.")


@object_type
class Explained:
    view: strawberry.Private[View]
    parts: strawberry.Private[Parts]
    ends_later: strawberry.Private[bool]

    async def _body(self) -> SpanBody:
        return await self.view.bodies.load(self.parts)

    async def _results(self) -> dict[str, object]:
        return {} if self.ends_later else (await self._body()).attributes

    @resolver
    async def reason(self) -> str | None:
        """Why it was done, chosen or withheld: `mindscape.reason`."""
        return text_in((await self._body()).attributes.get(REASON))

    @resolver
    async def decision(self) -> Decision | None:
        """What it considered, chose and rejected; null if it names no option."""
        if (decision := decision_in(await self._results())) is None:
            return None
        rejected = [RejectedOption(option=each.option, why=each.why) for each in decision.rejected]
        return Decision(considered=decision.considered, chosen=decision.chosen, rejected=rejected)

    @resolver
    async def change(self) -> ReportedChange | None:
        """What it changed: `mindscape.before` and `mindscape.after`."""
        before, after = change_in(await self._results())
        return None if before is None and after is None else ReportedChange(before=before, after=after)

    @resolver
    async def detail(self) -> JSON | None:
        """Whatever else it reported: `mindscape.detail`."""
        return JSON(detail_in(await self._results()))
