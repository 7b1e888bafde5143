"""Proposals, and what became of them."""

from datetime import datetime
from typing import Annotated

import strawberry

from mindscape.application.morning.zones import zone_at
from mindscape.domain.instants import from_micros
from mindscape.domain.meditation.changes import ProposalVerified
from mindscape.domain.meditation.gauges import Measure
from mindscape.domain.meditation.markdown import proposal_blocks
from mindscape.domain.meditation.report import Told, verdict_in_words
from mindscape.graphql.connections import DEFAULT_PAGE, window
from mindscape.graphql.describing import argument, described, object_type, resolver
from mindscape.graphql.meditation.enums import ChangeKind, Consent, Outcome, Rung, Status
from mindscape.graphql.meditation.findings import CODE, Finding, finding_type, optional_id
from mindscape.graphql.view import View
from mindscape.projections.meditation.records import Records, records_of

_HIDDEN = "Null if its evidence is erased, or beyond the token."

HowMany = Annotated[int, argument("How many.")]


async def records(view: View) -> Records:
    snapshot = view.snapshot
    return await view.once("meditation", lambda: records_of(snapshot))


def checked_count(view: View, first: int) -> int:
    return window(view.settings, first, None, None, None).size


def number_in(id: str) -> int:
    """0 for what can be no proposal's or lesson's."""
    return int(id) if id.isascii() and id.isdecimal() and len(id) < 10 else 0


@object_type
class Verification:
    """A change, compared with the time before it."""

    proposal_id: strawberry.ID = described("The change.")
    meditation_id: strawberry.ID = described("The meditation that compared.")
    outcome: Outcome = described("The verdict.")
    text: str = described("The verdict, with its figures.")
    before: float = described("The mean of its measure, for which less is better.")
    after: float = described("The same, since the change.")
    cases: int = described("Since the change. With under five, it is compared again later.")


def verification_type(it: ProposalVerified, measure: Measure) -> Verification:
    return Verification(
        proposal_id=strawberry.ID(str(it.number)),
        meditation_id=strawberry.ID(it.meditation),
        outcome=it.outcome,
        text=verdict_in_words(it, measure),
        before=it.aim.before.mean,
        after=it.aim.after.mean,
        cases=it.aim.after.cases,
    )


@object_type
class Proposal:
    """A change that a meditation suggests, or has made."""

    view: strawberry.Private[View]
    told: strawberry.Private[Told]

    id: strawberry.ID = described("A number, from 1.")
    meditation_id: strawberry.ID = described("The report that gave rise to it.")
    kind: ChangeKind = described("What it changes.")
    gate: Consent = described("Whose word it takes.")
    status: Status = described("How it stands.")
    organism: strawberry.ID = described("Whom it changes.")
    what: str | None = described(f"In one sentence. {CODE} {_HIDDEN}")
    why: Finding | None = described(f"With the evidence. {_HIDDEN}")
    against: str | None = described(f"The arguments against it. {_HIDDEN}")
    replay: str | None = described("What would have been different, where the past can be replayed.")
    effect: str = described("How it reaches the agent.")
    reversal: str = described("How to reverse it.")
    name: str | None = described("Of the setting, the skill or the class of action.")
    value: str | None = described("The setting's new value, the rule, the SKILL.md or the Soul.md.")
    diff: str | None = described("Of Soul.md.")
    digest: str | None = described("Of that diff. Send it with the approval.")
    lesson_id: strawberry.ID | None = described("The lesson that it raises.")
    rung: Rung | None = described("To which it raises that.")
    held: str | None = described("The guard that keeps it from being applied now.")
    held_until: datetime | None = described("When that guard lets go.")
    made_at: datetime = described("When it was proposed.")
    applied_at: datetime | None = described("When it took effect.")
    changed_at: datetime = described("When it came to its status.")
    changed_by: str | None = described("Who brought it there. `mindscape` for a change by itself.")
    verification: Verification | None = described("Null until it has been in force for a week.")

    @resolver
    async def markdown(self) -> str:
        """All of it, as its report has it."""
        return "\n\n".join(proposal_blocks(self.told, await zone_at(self.view.snapshot))) + "\n"


def proposal_type(view: View, told: Told) -> Proposal:
    proposal, it, hold = told.proposal, told.suggestion, told.hold
    made = proposal.made
    return Proposal(
        view=view,
        told=told,
        id=strawberry.ID(str(made.number)),
        meditation_id=strawberry.ID(made.meditation),
        kind=made.kind,
        gate=made.kind.consent,
        status=proposal.status,
        organism=strawberry.ID(made.agent),
        what=it.what if it else None,
        why=finding_type(made.finding, told.finding) if told.finding else None,
        against=it.against if it else None,
        replay=it.replay if it else None,
        effect=told.effect,
        reversal=told.reversal,
        name=it.name if it else None,
        value=told.value,
        diff=told.diff,
        digest=told.digest,
        lesson_id=optional_id(made.lesson),
        rung=made.rung,
        held=hold.reason if hold else None,
        held_until=from_micros(hold.until_us) if hold else None,
        made_at=from_micros(proposal.made_us),
        applied_at=None if proposal.applied_us is None else from_micros(proposal.applied_us),
        changed_at=from_micros(proposal.last_us),
        changed_by=proposal.by,
        verification=verification_type(proposal.verified, made.gauge.measure) if proposal.verified else None,
    )


@object_type
class ProposalReads:
    view: strawberry.Private[View]

    @resolver
    async def proposals(
        self,
        status: Annotated[list[Status] | None, argument("Only those of these.")] = None,
        first: HowMany = DEFAULT_PAGE,
    ) -> list[Proposal]:
        """The one that last changed its status first."""
        known = await records(self.view)
        chosen = (it for it in known.changes.proposals.values() if status is None or it.status in status)
        latest = sorted(chosen, key=lambda it: (-it.last_us, it.number))[: checked_count(self.view, first)]
        return [proposal_type(self.view, it) for it in await known.told(latest)]

    @resolver
    async def proposal(self, id: Annotated[strawberry.ID, argument("Its number.")]) -> Proposal | None:
        """One proposal."""
        known = await records(self.view)
        found = known.changes.proposals.get(number_in(id))
        return proposal_type(self.view, (await known.told([found]))[0]) if found else None
