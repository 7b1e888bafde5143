"""What a meditation decides once its findings are in the log: lessons, proposals, changes and verdicts."""

from collections.abc import Iterator, Mapping

from mindscape.domain.events import Cause
from mindscape.domain.meditation.changes import (
    RESPITE,
    Changes,
    Deciding,
    Enacted,
    Proposal,
    ProposalMade,
    Status,
)
from mindscape.domain.meditation.findings import Finding, Suggestion
from mindscape.domain.meditation.gauges import Reading
from mindscape.domain.meditation.history import History
from mindscape.domain.meditation.kinds import ChangeKind, Consent, Rung
from mindscape.domain.meditation.lessons.ladder import RECURRENCE, next_rung
from mindscape.domain.meditation.lessons.learning import Learnt
from mindscape.domain.meditation.lessons.lesson import Lesson, LessonNoted
from mindscape.domain.meditation.phrases import times
from mindscape.domain.meditation.sampling import HARM, read_gauge
from mindscape.domain.wording import counted


def matter_of(lesson: int) -> str:
    return f"lesson {lesson}"


def climbing(lesson: Lesson, rung: Rung, finding: int, meditation: str, harm: Reading) -> ProposalMade:
    noted = lesson.noted
    return ProposalMade(
        number=0,
        meditation=meditation,
        finding=finding,
        kind=ChangeKind.LESSON,
        agent=noted.agent,
        matter=matter_of(noted.number),
        gauge=RECURRENCE,
        baseline=noted.baseline,
        harm=harm,
        projects=noted.projects,
        lesson=noted.number,
        rung=rung,
    )


class Conclusions(Deciding):
    def __init__(self, changes: Changes, history: History, meditation: str, cause: Cause) -> None:
        super().__init__(changes)
        self._history, self._meditation, self._cause = history, meditation, cause

    def clear_away(self, words: Mapping[int, Finding]) -> None:
        """Open proposals that are old, erased or overtaken. `words` are the findings that can be read."""
        history = self._history
        due = {(it.last.agent, it.last.action) for it in history.standings if it.ahead and it.ahead.proposed}
        for proposal in [it for it in self.changes.proposals.values() if it.status is Status.OPEN]:
            made, finding = proposal.made, words.get(proposal.made.finding)
            it = finding.suggestion if finding else None
            is_overtaken = it is not None and (
                (it.kind is ChangeKind.SOUL and it.before != history.soul)
                or (it.kind is ChangeKind.TRUST and (made.agent, it.name) not in due)
            )
            if finding is None or is_overtaken or history.now - proposal.made_us > RESPITE:
                self.take(self.changes.lapse(proposal.number, self._cause))

    def note(self, learnt: Learnt, position: int) -> None:
        """A lesson climbs only if its mistake came back after it last climbed."""
        history, agent, teaching = self._history, learnt.finding.agent, learnt.finding.teaching
        baseline = read_gauge(
            history, RECURRENCE, agent, learnt.projects, 0, {it.run for it in learnt.occurrences}
        )
        noted = LessonNoted(
            learnt.known.number if learnt.known else 0,
            self._meditation,
            position,
            learnt.origin,
            agent,
            tuple(learnt.occurrences),
            baseline,
            learnt.signature,
            learnt.projects,
            bool(teaching and teaching.gate),
        )
        self.take(event := self.changes.note(noted, self._cause))
        self._climb(self.changes.lesson(event.payload.number))

    def climb_where_due(self) -> None:
        for lesson in self.changes.lessons.values():
            if self.changes.climbed(lesson.number):
                self._climb(lesson)

    def _climb(self, lesson: Lesson) -> None:
        changes, noted = self.changes, lesson.noted
        last = max(
            (
                it.last_us
                for it in changes.related(noted.agent, matter_of(noted.number))
                if it.status is not Status.OPEN
            ),
            default=0,
        )
        rung = next_rung(changes.rung(noted.number), noted.gateable)
        if (
            rung
            and lesson.since(last)
            and changes.welcomes(noted.agent, matter_of(noted.number), self._history.now)
        ):
            harm = read_gauge(self._history, HARM, noted.agent)
            self.take(
                changes.propose(climbing(lesson, rung, noted.finding, self._meditation, harm), self._cause)
            )

    def propose(self, agent: str, it: Suggestion, position: int) -> None:
        history, matter = self._history, self._history.keyed(it.matter)
        dial = (it.dial, it.value or "") if it.dial else None
        standing = (
            each.made for each in self.changes.related(agent, matter) if each.status is Status.APPLIED
        )
        if any((each.dial, each.tier, each.gauge) == (dial, it.tier, it.gauge) for each in standing):
            return
        if self.changes.welcomes(agent, matter, history.now):
            made = ProposalMade(
                number=0,
                meditation=self._meditation,
                finding=position,
                kind=it.kind,
                agent=agent,
                matter=matter,
                gauge=it.gauge,
                baseline=read_gauge(history, it.gauge, agent, it.projects),
                harm=read_gauge(history, HARM, agent),
                projects=it.projects,
                dial=dial,
                tier=it.tier,
            )
            self.take(self.changes.propose(made, self._cause))

    def change_by_itself(self, words: Mapping[int, Finding]) -> None:
        for proposal in list(self.changes.proposals.values()):
            finding = words.get(proposal.made.finding)
            is_free = proposal.status is Status.OPEN and proposal.made.kind.consent is Consent.NONE
            if (
                is_free
                and finding
                and (it := finding.suggestion)
                and not self.changes.hold(proposal, self._history.now)
            ):
                self.take(self.changes.apply(proposal.number, Enacted(it.name, it.value), self._cause))

    def verify(self) -> None:
        history = self._history
        for proposal in [it for it in self.changes.standing if it.is_due(history.now)]:
            made, since = proposal.made, proposal.applied_us or 0
            lesson = self.changes.lessons.get(made.lesson or 0)
            mistaken = {it.run for it in lesson.since(since)} if lesson else ()
            aim = read_gauge(history, made.gauge, made.agent, made.projects, since, mistaken)
            harm = read_gauge(history, HARM, made.agent, since=since)
            self.take(self.changes.verify(made.number, self._meditation, aim, harm, self._cause))

    def recurrences(self) -> Iterator[str]:
        """For each lesson that the owner has approved, whether its mistake came back."""
        for number, lesson in self.changes.lessons.items():
            if climbed := self.changes.climbed(number):
                yield self._recurrence(lesson, climbed[-1])

    def _recurrence(self, lesson: Lesson, last: Proposal) -> str:
        noted, since = lesson.noted, last.applied_us or 0
        again = lesson.since(since)
        runs = read_gauge(
            self._history, RECURRENCE, noted.agent, noted.projects, since, {it.run for it in again}
        ).cases
        lead = f"Lesson {lesson.number} is {(last.made.rung or Rung.NOTE).title}."
        if again:
            return f"{lead} Its mistake has come back {times(len(again))} since."
        return (
            f"{lead} Its mistake has not come back in {counted(runs, 'run')}."
            if runs
            else f"{lead} There has been no run since."
        )
