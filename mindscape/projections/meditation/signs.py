"""All else that a meditation reads: the owner's words, trust, memory's record and the nights."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any

import msgspec
from sqlalchemy import exists, func, or_, select

from mindscape.domain.control.actions import ActionDecided, ActionReviewed
from mindscape.domain.control.trust import Shift, TierChanged, TrustWeighed
from mindscape.domain.events import Payload
from mindscape.domain.instants import SECOND, from_micros
from mindscape.domain.meditation.commands import was_refused
from mindscape.domain.meditation.feedback import FeedbackGiven
from mindscape.domain.meditation.history import (
    Act,
    Answered,
    Extracted,
    Fault,
    NightTaken,
    Revival,
    Said,
    Spoken,
)
from mindscape.domain.memory.graph.confidence import SCORE_BITS
from mindscape.domain.memory.graph.curation import Action, GraphCorrected
from mindscape.domain.memory.readings import EntityKind
from mindscape.domain.night.cast import BACKUP
from mindscape.domain.night.garden import NightBegun, NightStepBegun
from mindscape.domain.night.salience import MessagesArchived, MessagesRenewed
from mindscape.domain.talk.cast import ASSISTANT
from mindscape.domain.talk.replies import Reply
from mindscape.domain.talk.turns import TurnAnswered, TurnAsked
from mindscape.projections.control.tables import ACTIONS, answers, requests
from mindscape.projections.events import bodies_at, labels_at
from mindscape.projections.folding import Logged
from mindscape.projections.log import among, as_logged, events, select_logged
from mindscape.projections.memory.episodes import episodes_at
from mindscape.projections.memory.graph.fold import GRAPH
from mindscape.projections.memory.graph.tables import Standing, is_own, mentions
from mindscape.projections.snapshot import Snapshot

_MOST = 20_000
_MOST_TURNS = 2000
_REASON = re.compile(r"the user said:\s*(.+)", re.DOTALL)
_AMENDING = (Action.RENAME, Action.RETYPE, Action.SPLIT, Action.UNMERGE, Action.RETRACT, Action.REPLACE)


class Signs:
    """Of the events beyond a position, and those since an instant."""

    def __init__(self, snapshot: Snapshot, after: int, since: int) -> None:
        self._snapshot, self._after, self._since = snapshot, after, since

    async def logged(self, *kinds: type[Payload], most: int = _MOST, ever: bool = False) -> list[Logged]:
        e, snapshot = events.c, self._snapshot
        chosen = select_logged(snapshot.workspace).where(
            snapshot.known(events), e.topic.in_([it.topic for it in kinds])
        )
        if not ever:
            chosen = chosen.where(or_(e.position > self._after, e.occurred_at >= from_micros(self._since)))
        return as_logged(await snapshot.rows(chosen.order_by(None).order_by(e.position.desc()).limit(most)))[
            ::-1
        ]

    async def said(self, acts: Sequence[Act]) -> list[Said]:
        found = [*_prompts(acts), *await self._turns(), *await self._feedback(), *await self._rejections()]
        return sorted(found, key=lambda it: it.at)

    async def _turns(self) -> Iterator[Said]:
        asked, threads = await self.logged(TurnAsked, most=_MOST_TURNS), dict[str, int]()
        kept = await episodes_at(self._snapshot, [it.payload.message for it in asked])
        return (
            Said(
                parts=(it.payload.message,),
                at=it.occurred_us,
                agent=ASSISTANT.name,
                run=it.payload.thread,
                text=said.episode.text,
                opens=threads.setdefault(it.payload.thread, it.position) == it.position,
            )
            for it, said in zip(asked, kept, strict=True)
            if said
        )

    async def _with_labels(self, logged: Sequence[Logged]) -> Iterator[tuple[Logged, str]]:
        labels = await labels_at(self._snapshot, [it.position for it in logged])
        return zip(logged, (it or "" for it in labels), strict=True)

    async def _feedback(self) -> Iterator[Said]:
        return (
            Said(
                parts=(it.position,),
                at=it.occurred_us,
                agent=it.payload.agent,
                run=it.payload.run_id or f"event {it.position}",
                text=text,
                helpful=it.payload.helpful,
            )
            for it, text in await self._with_labels(await self.logged(FeedbackGiven))
        )

    async def _rejections(self) -> Iterator[Said]:
        turns = await self.logged(ActionDecided, ActionReviewed)
        against = [
            it for it in turns if not getattr(it.payload, "approved", getattr(it.payload, "endorsed", None))
        ]
        asked = await self._requests([it.payload.id for it in against])
        return (
            Said(
                parts=(it.position,),
                at=it.occurred_us,
                agent=row.agent,
                run=row.run_id or row.id,
                text=text,
                helpful=False,
                action=row.action,
            )
            for it, text in await self._with_labels(against)
            if (row := asked.get(it.payload.id))
        )

    async def _requests(self, ids: Collection[str]) -> dict[str, Any]:
        own = select(requests).where(self._snapshot.known(requests), among(requests.c.id, ids))
        return {row.id: row for row in await self._snapshot.rows(own, ACTIONS.name)}

    async def answered(self) -> list[Answered]:
        """Each action once, by the last word on it."""
        snapshot, r = self._snapshot, requests.c
        words = {it.payload.action_id: it for it in await self.logged(TrustWeighed)}
        found = [
            Answered(it.position, it.occurred_us, it.payload.agent, it.payload.action, it.payload.word)
            for it in words.values()
        ]
        unanswered = ~exists().where(snapshot.known(answers), answers.c.id == r.id)
        expired = select(r.position, r.expires_us, r.agent, r.action).where(
            snapshot.known(requests), r.expires_us.between(self._since, snapshot.now), unanswered
        )
        rows = await snapshot.rows(expired.limit(_MOST), ACTIONS.name)
        return sorted([*found, *(Answered._make((*row, None)) for row in rows)], key=lambda it: it.at)

    async def demotions(self) -> list[Answered]:
        changes = (it for it in await self.logged(TierChanged) if it.payload.standing.shift is Shift.DEMOTED)
        return [
            Answered(it.position, it.occurred_us, it.payload.agent, it.payload.action, None) for it in changes
        ]

    async def spoken(self) -> list[Spoken]:
        written = [it for it in await self.logged(TurnAnswered, most=_MOST_TURNS) if it.payload.model]
        bodies = await bodies_at(self._snapshot, [it.position for it in written])
        replies = (
            (it, msgspec.json.decode(body, type=Reply))
            for it, body in zip(written, bodies, strict=True)
            if body
        )
        return [
            Spoken(it.position, it.occurred_us, reply.words, any(part.invented for part in reply.parts))
            for it, reply in replies
        ]

    async def extracted(self) -> list[Extracted]:
        snapshot, m = self._snapshot, mentions.c
        corrections = await self.logged(GraphCorrected, ever=True)
        undone = {it.payload.undone for it in corrections}
        standing = [it for it in corrections if it.position not in undone]
        faults = {
            it.payload.entity: (Fault.AMENDED, it.position)
            for it in standing
            if it.payload.action in _AMENDING
        }
        faults |= {
            it.payload.entity: (Fault.WRONG, it.position)
            for it in standing
            if it.payload.action is Action.DISMISS
        }
        seen = select(
            m.entity, func.min(m.position), func.min(m.occurred_us), func.min(m.kind), func.max(m.factors)
        ).where(
            snapshot.known(mentions),
            m.standing > Standing.SKIPPED,
            is_own(m.factors),
            or_(m.position > self._after, m.occurred_us >= self._since),
        )
        return [
            Extracted(
                position, at, EntityKind(kind), factors >> SCORE_BITS, *faults.get(entity, (None, None))
            )
            for entity, position, at, kind, factors in await snapshot.rows(
                seen.group_by(m.entity).order_by(func.min(m.position)), GRAPH.name
            )
        ]

    async def archived(self) -> list[Revival]:
        found: dict[int, Revival] = {}
        for it in await self.logged(MessagesArchived, MessagesRenewed):
            for message in it.payload.messages:
                if it.topic == MessagesArchived.topic:
                    found[message] = Revival(it.position, it.occurred_us, None, None)
                elif message in found and not found[message].used:
                    found[message] = found[message]._replace(used=it.position, used_at=it.occurred_us)
        return list(found.values())

    async def nights(self) -> list[NightTaken]:
        found, begun = [], None
        for it in await self.logged(NightBegun, NightStepBegun):
            if it.topic == NightBegun.topic:
                begun = it
            elif begun and it.payload.organism == BACKUP.name:
                found.append(
                    NightTaken(it.position, begun.occurred_us, (it.occurred_us - begun.occurred_us) / SECOND)
                )
                begun = None
        return found


def _prompts(acts: Sequence[Act]) -> Iterator[Said]:
    """With what the user said on stopping a tool call."""
    runs: set[str] = set()
    for act in acts:
        reason = was_refused(act) and _REASON.search(act.error)
        if reason or (act.is_request and act.given and not act.given.startswith(("{", "[{"))):
            yield Said(
                parts=act.parts,
                at=act.start,
                agent=act.agent,
                run=act.run,
                text=reason[1] if reason else act.given,
                project=act.project,
                act=act,
                opens=act.run not in runs,
                helpful=False if reason else None,
            )
            runs.add(act.run)
