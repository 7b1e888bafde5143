"""How an organism within Mindscape's own processes obeys: as any other does, without the network."""

import logging
from collections.abc import Callable, Mapping

from mindscape.application.clock import now
from mindscape.application.control.overrides import acknowledge_override, answer_override, opened
from mindscape.application.workspaces import Workspace
from mindscape.domain.control.overrides import Answer, Override
from mindscape.domain.errors import Refused
from mindscape.domain.events import SYSTEM, Cause
from mindscape.domain.instants import to_micros
from mindscape.domain.reports import Registration, Voice

Duty = Callable[[Workspace, Override], Answer]
"""Carries an override out. A pause needs only words: the organism asks `is_paused` before it works."""

logger = logging.getLogger(__name__)


def introduce(workspace: Workspace, *organisms: Registration) -> None:
    """A registration with a key is recorded only once."""
    cause, key = Cause(SYSTEM, now()), workspace.store.key
    workspace.observe(Voice(each.name, cause, key, own=True).register(each) for each in organisms)


class Obedience:
    """A reactor. It takes its turn between two batches, so a pause is answered when work has stopped."""

    def __init__(self, duties: Mapping[str, Duty]) -> None:
        self._duties = duties

    def turn(self, workspace: Workspace, calm: bool = True) -> bool:
        owed = workspace.steering().owed(self._duties, to_micros(now()))
        for each in owed:
            name, id = each.sent.organism, each.sent.id
            override = opened(workspace, each)
            try:
                acknowledge_override(workspace, name, id, None, Cause(SYSTEM, now()))
            except Refused:
                continue
            answer_override(workspace, name, id, self._carry_out(workspace, override), Cause(SYSTEM, now()))
        return bool(owed)

    def _carry_out(self, workspace: Workspace, override: Override) -> Answer:
        sent = override.sent
        try:
            return self._duties[sent.organism](workspace, override)
        except Exception as error:
            logger.exception("%s could not %s in workspace %s.", sent.organism, sent.kind, workspace.name)
            return Answer(False, f"It failed with {type(error).__name__}. The server's log has the details.")
