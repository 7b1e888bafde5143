"""The worker carries out what the assistant asked for, once the owner has approved it."""

import asyncio
import logging
from typing import Any
from weakref import WeakKeyDictionary

import msgspec
from sqlalchemy import Engine

from mindscape.application.clock import now
from mindscape.application.control.actions import Made, Making, carry_out_action, load_action
from mindscape.application.outages import is_circumstance
from mindscape.application.talk.tools.table import WORKS
from mindscape.application.talk.tools.work import Bench, assistant_in
from mindscape.application.workspaces import Workspace
from mindscape.domain.control.rulings import Deed
from mindscape.domain.errors import Refused
from mindscape.domain.events import Cause
from mindscape.domain.instants import to_micros
from mindscape.domain.talk.cast import ASSISTANT
from mindscape.projections.blocking import BlockingSnapshot
from mindscape.projections.checkpoints import as_progress, select_progress
from mindscape.projections.control.waiting import select_approved
from mindscape.projections.memory.episodes import EPISODES
from mindscape.projections.memory.graph.fold import GRAPH
from mindscape.projections.traces.fold import TRACES

_WORKS = {work.action: work for work in WORKS}
_READ = (EPISODES.name, GRAPH.name, TRACES.name)

logger = logging.getLogger(__name__)


class Errands:
    """A reactor. What is due is in the log, so a restart loses nothing."""

    def __init__(self, views: Engine, most_bytes: int) -> None:
        self._views, self._most_bytes = views, most_bytes
        self._done_upto: WeakKeyDictionary[Workspace, int] = WeakKeyDictionary()

    def turn(self, workspace: Workspace, calm: bool = True) -> bool:
        name, assistant = workspace.name, assistant_in(workspace)
        with self._views.connect() as connection:
            due = select_approved(name, ASSISTANT.name, self._done_upto.get(workspace, 0))
            if not (approved := connection.execute(due).all()):
                return False
            reached = as_progress(connection.execute(select_progress(name)).all(), _READ).readable
        snapshot = BlockingSnapshot(self._views, name, reached, to_micros(now()))
        bench = Bench(workspace, snapshot, self._most_bytes)
        for position, id in approved:
            if position > reached:
                return False
            loaded = load_action(workspace, id, assistant)
            if loaded.action.asked_by == assistant.actor and loaded.deed.action in _WORKS:
                carry_out_action(workspace, id, _making(bench, loaded.deed), assistant, now())
            self._done_upto[workspace] = position
        return True


def _making(bench: Bench, deed: Deed) -> Making:
    """Whatever keeps it from being done is its outcome, unless that is an outage."""
    work = _WORKS[deed.action]

    async def made(filed: Any, cause: Cause) -> Made:
        return (await work.plan(bench, filed))(cause)

    def make(cause: Cause) -> Made:
        try:
            return asyncio.run(made(msgspec.convert(deed.arguments, work.filed, strict=False), cause))
        except msgspec.ValidationError as error:
            raise Refused(f"The edited arguments do not fit: {error}.") from None
        except Exception as error:
            if isinstance(error, Refused) or is_circumstance(error):
                raise
            logger.exception("The assistant could not carry out %s.", deed.action)
            raise Refused("Something went wrong in the worker. Its log has the details.") from None

    return make
