"""One way through a gate: asking, waiting, using the permission, and saying how it went."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from copy import deepcopy
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

from mindscape_client import encoding, stamps
from mindscape_client.blocks import Wait
from mindscape_client.errors import MindscapeError
from mindscape_client.gating.arguments import Unfit, could_show_as, holds_mask, restored, same
from mindscape_client.gating.desk import Desk
from mindscape_client.gating.flows import Flow
from mindscape_client.gating.tracing import ActionStep
from mindscape_client.gating.verdicts import Action, Blocked, Edited, NotAllowed
from mindscape_client.steps import Context, is_pause

if TYPE_CHECKING:
    from mindscape_client.reporter import Reporter

_LONGEST_LIFE = 30 * 24 * 3600
_GRACE = 5
_COMPUTED = ("reason", "key", "cost_usd")

# How LangGraph and pydantic-ai pass control on, or end a run.
_STEERING = ("GraphBubbleUp", "SkipToolExecution", "SkipModelRequest", "RunCancelled")


@dataclass(frozen=True)
class Permit:
    """The permission is used up. Act on `arguments`: the owner's after an edit, with their secrets."""

    action: Action
    arguments: dict[str, Any]


class Deed(Protocol):
    """The code behind a gate."""

    def shown(self) -> dict[str, Any] | None:
        """Its arguments as JSON, as they are now. None if it takes whichever were approved."""

    def adopt(self, edited: dict[str, Any]) -> None:
        """Has it run on the owner's arguments, or raises `Unfit`."""


class Passage:
    """Its flows run in the caller's context, so that its step is the parent of what the body does."""

    def __init__(self, reporter: Reporter, desk: Desk, options: Mapping[str, Any], deed: Deed) -> None:
        self._reporter, self._desk, self._deed = reporter, desk, deed
        self._sent = deed.shown()
        self._options = {
            name: value(deepcopy(self._sent)) if name in _COMPUTED and callable(value) else value
            for name, value in options.items()
        }

    def ask(self, name: str) -> Flow[Action]:
        """Only asks."""
        self._open(f"Ask for {name}")
        with self._closed_on_error():
            action = yield from self._desk.request(self._input(name, self._options.get("expires_in")))
        self._step.note(action)
        self._close(action.refusal)
        return action

    def enter(self, name: str) -> Flow[Permit]:
        """Asks, waits and begins."""
        self._open(name)
        with self._closed_on_error():
            return (yield from self._begin((yield from self._obtain(name))))

    def resume(self, id: str) -> Flow[Permit]:
        """Begins what was asked for earlier."""
        action = yield from self._desk.read(id)
        self._open(action.action)
        with self._closed_on_error():
            return (yield from self._begin(action))

    def leave(self, permit: Permit, error: BaseException | None) -> Flow[None]:
        """Whatever becomes of the report, the body's own result or exception stands."""
        self._step.__exit__(None, error, None)
        if error is not None and not _is_failure(error):
            return
        failure = None if error is None else encoding.text(encoding.described(error), encoding.MAX_SHORT_TEXT)
        try:
            trouble = (yield from self._desk.report(permit.action.id, failure)).refusal
        except Exception as loss:
            trouble = str(loss)
        if trouble is not None:
            self._reporter.complain("outcome", f"The outcome of {permit.action.action} is lost. {trouble}")

    def _obtain(self, name: str) -> Flow[Action]:
        timeout, life = self._options.get("timeout"), self._options.get("expires_in")
        if timeout is not None:
            # So that the request also ends if this process is killed.
            life = min(life or math.inf, timeout + _GRACE)
        input, action = self._input(name, life), None
        try:
            action = yield from self._desk.request(input)
            if action.verdict == "pending":
                with Wait(self._reporter, f"the owner's approval of {name}", self._options.get("reason")):
                    action = yield from self._desk.wait(action, timeout)
            return (yield from self._desk.withdraw(action.id)) if action.verdict == "pending" else action
        except GeneratorExit:
            raise
        except BaseException as error:
            if action is not None or not isinstance(error, Exception):
                with suppress(MindscapeError):
                    desk = self._desk.hurried()
                    # If it was interrupted before the reply, the key finds the id.
                    action = action or (yield from desk.request(input))
                    self._step.note((yield from desk.withdraw(action.id)))
            raise

    def _begin(self, action: Action) -> Flow[Permit]:
        self._step.note(action)
        if action.refusal is not None:
            raise action.refusal
        if not same(self._deed.shown(), self._sent):
            raise action.refuse(Blocked, "covers arguments that the program has changed since. Ask again.")
        real = self._real_arguments(action)
        try:
            arguments = self._adopted(action, real) if action.edited else real
        except Unfit as unfit:
            raise action.refuse(Edited, f"was approved with edits. {unfit}") from None
        # The server knows an edit as the owner wrote it, masks and all.
        covered, requested = (action.arguments, self._sent) if action.edited else (real, None)
        action, refusal = yield from self._desk.begin(action.id, covered, requested)
        if refusal is not None:
            raise action.refusal or action.refuse(Blocked, f"cannot be used. {refusal}")
        return Permit(action, deepcopy(arguments))

    def _real_arguments(self, action: Action) -> dict[str, Any]:
        shown = action.requested_arguments
        if self._sent is None:
            if holds_mask(action.arguments):
                raise action.refuse(Blocked, "holds secrets. Give the arguments that were asked with.")
            if not isinstance(shown, dict):
                raise action.refuse(Blocked, "has arguments that are not a JSON object.")
            return shown
        if action.edited and not could_show_as(self._sent, shown):
            raise action.refuse(Blocked, "was made with other arguments. Use those, or ask again.")
        return self._sent

    def _adopted(self, action: Action, real: dict[str, Any]) -> dict[str, Any]:
        if not isinstance(action.arguments, dict):
            raise Unfit("They are not a JSON object.")
        edited: dict[str, Any] = restored(action.arguments, action.requested_arguments, real)
        self._deed.adopt(edited)
        return edited

    def _input(self, name: str, life: float | None) -> dict[str, Any]:
        options, step = self._options, self._step
        reason, key, cost = (options.get(each) for each in ("reason", "key", "cost_usd"))
        return {
            "action": name,
            "arguments": self._sent,
            "reason": None if reason is None else encoding.text(reason, encoding.MAX_SHORT_TEXT),
            "key": stamps.long_id() if key in (None, "") else encoding.text(key),
            "expiresInSeconds": None if life is None else max(1, math.ceil(min(life, _LONGEST_LIFE))),
            "costUsd": None if cost is None else str(cost),
            "runId": step.run_id,
            "traceId": step.ref.trace_id if step.ref else None,
        }

    def _open(self, name: str) -> None:
        context: Any = {each: self._options[each] for each in self._options.keys() & Context.__annotations__}
        self._step = ActionStep(self._reporter, name, context)
        self._step.__enter__()

    def _close(self, error: BaseException | None) -> None:
        if isinstance(error, NotAllowed):
            self._step.hold(error)
            error = None
        self._step.__exit__(None, error, None)

    @contextmanager
    def _closed_on_error(self) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            self._close(error)
            raise


def _is_failure(error: BaseException) -> bool:
    """A failure costs the agent dearly, so being stopped or steered from outside must not count as one."""
    kinds = {each.__name__ for each in type(error).__mro__}
    if "BaseExceptionGroup" in kinds:
        return any(map(_is_failure, getattr(error, "exceptions", ())))
    if isinstance(error, SystemExit):
        return error.code not in (None, 0)
    return isinstance(error, Exception) and not is_pause(error) and kinds.isdisjoint(_STEERING)
