"""A meditation and a proposal with their words, as a reader gets them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256

from mindscape.domain.meditation.changes import Changes, Enacted, Proposal, ProposalVerified, Status
from mindscape.domain.meditation.findings import Finding, Suggestion
from mindscape.domain.meditation.gauges import Comparison, Measure, Outcome
from mindscape.domain.meditation.guards import Hold
from mindscape.domain.meditation.kinds import RULES, SETTINGS, ChangeKind, Layer, Rung
from mindscape.domain.meditation.lessons.ladder import difference, suggestion_for
from mindscape.domain.meditation.practice import MeditationBegun, MeditationEnded, Remarks
from mindscape.domain.wording import counted

NO_EVIDENCE = {
    Layer.PERFORMANCE: "No evidence: no agent's work was recorded.",
    Layer.KNOWLEDGE: "No evidence: memory has found no entity.",
    Layer.BEHAVIOUR: "No evidence: no tool was called, and no action was answered.",
    Layer.TRUST: "No evidence: no agent has asked before acting.",
    Layer.IDENTITY: "No evidence: no model has written a reply of the assistant's.",
    Layer.HELPFULNESS: "No evidence: no agent's work was recorded.",
}

_REVERSALS = {
    ChangeKind.SOUL: "Revert it, and the earlier Soul.md comes back. What was said meanwhile stays said.",
    ChangeKind.TRUST: "Revert it, and the earlier tier comes back.",
    ChangeKind.SKILL: "Revert it, and the skill is withdrawn. Delete any copy that you have written to disk.",
    ChangeKind.ADVICE: "It is yours to do, and to stop doing. Revert it to say that you have stopped.",
    ChangeKind.ENTITY_SCHEMA: "Revert it, and `reprocess` the messages that were read meanwhile.",
}
_VERDICTS = {Outcome.KEPT: "Kept", Outcome.NO_EFFECT: "No effect", Outcome.REVERT: "Should be reverted"}


@dataclass(frozen=True)
class Told:
    proposal: Proposal
    finding: Finding | None
    """None if it is erased, or beyond the reader."""
    enacted: Enacted | None
    hold: Hold | None
    wording: str | None = None
    """A lesson's rule, as its lower rungs have it."""

    @property
    def suggestion(self) -> Suggestion | None:
        rung, teaching = self.proposal.made.rung, self.finding and self.finding.teaching
        if rung and teaching:
            return suggestion_for(teaching, rung, self.wording or teaching.rule)
        return self.finding.suggestion if self.finding else None

    @property
    def value(self) -> str | None:
        words = self.enacted or self.suggestion
        return words.value if words else None

    @property
    def diff(self) -> str | None:
        if (it := self.suggestion) is None or it.kind is not ChangeKind.SOUL:
            return None
        return difference(it.before or "", it.value or "", "Soul.md")

    @property
    def digest(self) -> str | None:
        return self.diff and sha256(self.diff.encode()).hexdigest()[:16]

    @property
    def reversal(self) -> str:
        made = self.proposal.made
        if made.rung is Rung.INVARIANT:
            return "Revert it, and take the line out of the file."
        if made.kind in RULES:
            gated = self.suggestion and self.suggestion.gate
            return (
                "Revert it, and its gate is withdrawn."
                if gated
                else "Revert it, and later runs are not told."
            )
        return _REVERSALS.get(made.kind, "Revert it, and the earlier value holds again.")

    @property
    def effect(self) -> str:
        """How it reaches the agent."""
        made = self.proposal.made
        if made.kind in SETTINGS and not made.dial:
            return "It is a setting, which takes effect when the agent reads its guidance."
        if made.kind in RULES:
            return "It goes into the agent's brief and guidance."
        return {
            ChangeKind.ADVICE: "It is yours to do. A week after you approve it, it is checked.",
            ChangeKind.SKILL: "Agents can then ask to use it, through the trust gate.",
        }.get(made.kind, "It takes effect at once.")


@dataclass(frozen=True)
class Report:
    begun: MeditationBegun
    began_us: int
    ended: MeditationEnded | None
    remarks: Remarks
    findings: Mapping[int, Finding]
    """By their positions, the weightiest first."""
    proposals: Sequence[Told]
    verified: Sequence[tuple[ProposalVerified, Told]]

    @property
    def hidden(self) -> int:
        return len(self.ended.findings) - len(self.findings) if self.ended else 0

    @property
    def standing(self) -> dict[int, Finding]:
        return {position: it for position, it in self.findings.items() if not it.deferred}

    @property
    def uncomfortable(self) -> int | None:
        return next((position for position, it in self.standing.items() if it.uncomfortable), None)

    @property
    def summary(self) -> str:
        counts = ((self.standing, "finding"), (self.proposals, "proposal"), (self.verified, "verdict"))
        said = [counted(len(items), noun) for items, noun in counts if items]
        said += [f"{counted(self.hidden, 'finding')} erased or not for this token"] * bool(self.hidden)
        return f"{', '.join(said)}." if said else "Nothing new stands out."


def told(
    changes: Changes,
    proposal: Proposal,
    findings: Mapping[int, Finding],
    enacted: Mapping[int, Enacted],
    now: int,
) -> Told:
    """`enacted` goes by the proposals' numbers."""
    made = proposal.made
    hold = changes.hold(proposal, now) if proposal.status is Status.OPEN else None
    wording = wording_of(changes, made.lesson, enacted) if made.lesson else None
    return Told(proposal, findings.get(made.finding), enacted.get(made.number), hold, wording)


def wording_of(changes: Changes, lesson: int, enacted: Mapping[int, Enacted]) -> str | None:
    """As it was last approved."""
    words = (enacted.get(it.number) for it in reversed(changes.climbed(lesson)))
    return next((it.value for it in words if it), None)


def verdict_in_words(verified: ProposalVerified, measure: Measure) -> str:
    if not verified.aim.is_sound and verified.outcome is Outcome.NO_EFFECT:
        return (
            "No effect can be seen yet: there have been only "
            f"{counted(verified.aim.after.cases, 'case')} since."
        )
    harm = f" But {_moved(verified.harm, Measure.HARM)}." if verified.harm.direction > 0 else ""
    return f"{_VERDICTS[verified.outcome]}: {_moved(verified.aim, measure)}.{harm}"


def _moved(it: Comparison, measure: Measure) -> str:
    before, after = (f"{measure.worded(each.mean)} (of {each.cases:,})" for each in (it.before, it.after))
    return f"{measure.heading} went from {before} to {after}"
