"""Who waits for the owner's decision, and what waits to be done after it."""

from functools import lru_cache, partial

from sqlalchemy import Uuid, cast, exists, func, select
from sqlalchemy.dialects.postgresql import distinct_on

from mindscape.domain.control.actions import ActionEnded
from mindscape.domain.control.verdicts import Verdict
from mindscape.domain.standing import Asking
from mindscape.projections.control.tables import ACTIONS, answers, requests
from mindscape.projections.log import events
from mindscape.projections.prebuilt import Prebuilt, Statement
from mindscape.projections.snapshot import Snapshot


@partial(Prebuilt, projection=ACTIONS.name)
def _select_pending(snapshot: Snapshot) -> Statement:
    r, a = requests.c, answers.c
    answered = exists().where(snapshot.known(answers), a.id == r.id, a.at_us <= snapshot.cut)
    count, soonest = (each.over(partition_by=r.agent) for each in (func.count(), func.min(r.expires_us)))
    return (
        select(r.agent, r.action, r.at_us, r.trace_id, count, soonest)
        .where(snapshot.known(requests), r.at_us <= snapshot.cut, r.expires_us > snapshot.now, ~answered)
        .ext(distinct_on(r.agent))
        .order_by(r.agent, r.at_us, r.position)
    )


async def asking_agents(snapshot: Snapshot) -> dict[str, Asking]:
    return {agent: Asking(*rest) for agent, *rest in await _select_pending.rows(snapshot)}


@lru_cache(maxsize=64)
def select_approved(workspace: str, agent: str, after: int) -> Statement:
    """An agent's actions that have no outcome, each with the position of its approval."""
    r, a, e = requests.c, answers.c, events.c
    ended = exists().where(
        e.workspace == workspace, e.stream_id == cast(r.id, Uuid), e.topic == ActionEnded.topic
    )
    approved = a.workspace == workspace, a.position > after, a.verdict == Verdict.ALLOWED.value
    own = r.workspace == workspace, r.agent == agent, r.id == a.id
    return select(a.position, r.id).where(*approved, *own, ~ended).order_by(a.position)
