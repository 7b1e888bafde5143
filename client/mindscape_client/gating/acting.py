"""The methods by which an organism asks before it acts."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from functools import partial
from typing import TYPE_CHECKING, Any, TypedDict

from mindscape_client.context import Link
from mindscape_client.gating.desk import PATIENCE, Desk, seconds
from mindscape_client.gating.flows import Flow, arun, run
from mindscape_client.gating.gates import Block, Body, Gate
from mindscape_client.gating.passage import Deed, Passage
from mindscape_client.gating.skills import SkillDesk, SkillPassage
from mindscape_client.gating.verdicts import Action
from mindscape_client.guidance import Project, path_of

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from mindscape_client.client import Client
    from mindscape_client.reporter import Reporter


class Using(TypedDict, total=False):
    """`patience` is for how many seconds a server that does not answer is tried again."""

    patience: float
    detail: Mapping[str, Any] | None
    parent: Link
    caused_by: Link


class Asking(Using, total=False):
    """A function among these is called with the arguments. `expires_in` is in seconds."""

    reason: str | Callable[[dict[str, Any]], str] | None
    key: str | Callable[[dict[str, Any]], str] | None
    cost_usd: float | Decimal | Callable[[dict[str, Any]], float | Decimal] | None
    expires_in: float | None


class Following(Using, total=False):
    """`timeout` is for how many seconds it waits for the owner."""

    reason: str | None
    key: str | None
    timeout: float | None
    expires_in: float | None


class Acting:
    """Whatever does not go ahead raises `NotAllowed`. Bad input or a bad token raises `Refused`."""

    name: str
    client: Client
    _reporter: Reporter

    def gate(
        self,
        action: str,
        arguments: Mapping[str, Any] | None = None,
        /,
        *,
        timeout: float | None = None,
        edits: bool = False,
        omit: Iterable[str] = (),
        describe: Mapping[str, Callable[[Any], Any]] | None = None,
        **options: Unpack[Asking],
    ) -> Gate:
        """A decorator or a block that asks, waits up to `timeout` seconds for the owner, and reports back.

        A decorator takes the owner's edits. It hides the parameters in `omit`, and shows those in `describe`
        as their functions make them. A block takes edits only with `edits`, and must then act on the
        `arguments` of the permit that it yields.
        """
        timeout = None if timeout is None else seconds(timeout, "timeout")
        passage = self._passage(options, Asking, timeout=timeout)
        return Gate(passage, _checked_class(action), arguments, edits, omit, describe or {})

    def request_action(
        self, action: str, arguments: Mapping[str, Any] | None = None, /, **options: Unpack[Asking]
    ) -> Action:
        """Ask, and do not wait for the owner. Whatever the verdict, act only within `use_action`."""
        return run(self._request(action, arguments, options))

    def check_action(self, id: str, /, *, wait: float = 0, patience: float = PATIENCE) -> Action:
        """As it stands, once it is decided or after `wait` seconds. It is never withdrawn by this."""
        return run(self._check(id, wait, patience))

    def use_action(
        self,
        id: str,
        arguments: Mapping[str, Any] | None = None,
        /,
        *,
        edits: bool = False,
        **options: Unpack[Using],
    ) -> Block:
        """A block like a gate's, which does not wait. Give the arguments that were asked with, if known."""
        id = _checked_id(id)
        return Block(self._passage(options, Using), lambda each: each.resume(id), Body(arguments, edits))

    def withdraw_action(self, id: str, /, *, patience: float = PATIENCE) -> Action:
        """Take a request back. If a decision came first, it stands."""
        return run(self._withdraw(id, patience))

    def use_skill(self, name: str, /, project: Project = None, **options: Unpack[Following]) -> str:
        """Ask for a skill of its guidance, wait as a gate does, and return the SKILL.md."""
        return run(self._use_skill(name, project, options))

    async def ause_skill(self, name: str, /, project: Project = None, **options: Unpack[Following]) -> str:
        return await arun(self._use_skill(name, project, options))

    async def arequest_action(
        self, action: str, arguments: Mapping[str, Any] | None = None, /, **options: Unpack[Asking]
    ) -> Action:
        return await arun(self._request(action, arguments, options))

    async def acheck_action(self, id: str, /, *, wait: float = 0, patience: float = PATIENCE) -> Action:
        return await arun(self._check(id, wait, patience))

    async def awithdraw_action(self, id: str, /, *, patience: float = PATIENCE) -> Action:
        return await arun(self._withdraw(id, patience))

    def _request(self, action: str, arguments: Mapping[str, Any] | None, options: Asking) -> Flow[Action]:
        body = Body({} if arguments is None else arguments, False)
        return self._passage(options, Asking)(body).ask(_checked_class(action))

    def _check(self, id: str, wait: float, patience: float) -> Flow[Action]:
        deadline = time.monotonic() + seconds(wait, "wait")
        desk = Desk(self.client, self.name, max(seconds(patience, "patience"), wait))
        action = yield from desk.read(_checked_id(id))
        return (yield from desk.wait(action, deadline - time.monotonic()))

    def _withdraw(self, id: str, patience: float) -> Flow[Action]:
        desk = Desk(self.client, self.name, patience)
        # Reading it first shows whether it is this organism's.
        action = yield from desk.read(_checked_id(id))
        return (yield from desk.withdraw(action.id))

    def _use_skill(self, name: object, project: Project, options: Following) -> Flow[str]:
        if not isinstance(name, str):
            raise TypeError(f"Give the skill's name, not a value of type {type(name).__name__}.")
        _check_options(options, Following)
        desk = SkillDesk(self.client, self.name, options.get("patience", PATIENCE))
        return SkillPassage(self._reporter, desk, options, Body({}, False)).use(name, path_of(project))

    def _passage(self, options: Mapping[str, Any], known: type, **more: object) -> Callable[[Deed], Passage]:
        _check_options(options, known, " Arguments go in one mapping.")
        desk = Desk(self.client, self.name, options.get("patience", PATIENCE))
        return partial(Passage, self._reporter, desk, {**options, **more})


def _check_options(options: Mapping[str, Any], known: type, hint: str = "") -> None:
    if unknown := options.keys() - known.__annotations__.keys():
        raise TypeError(f"There is no option named {min(unknown)!r}.{hint}")
    for name in ("timeout", "expires_in"):
        if options.get(name) is not None:
            seconds(options[name], name)


def _checked_class(action: object) -> str:
    if not isinstance(action, str):
        raise TypeError('Name the class of action first, as in `gate("email.send")`.')
    return action


def _checked_id(id: object) -> str:
    if not isinstance(id, str):
        raise TypeError(f"Give the action's `id`, not a value of type {type(id).__name__}.")
    return id
