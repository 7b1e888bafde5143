"""The block and the decorator."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from typing import Any, TypeVar, cast

from mindscape_client.gating.arguments import Unfit, snapshot
from mindscape_client.gating.calls import Call, Parameters
from mindscape_client.gating.flows import Flow, arun, run
from mindscape_client.gating.passage import Deed, Passage, Permit

F = TypeVar("F", bound=Callable[..., Any])


class Body:
    """Of a `with` block. It sees the variables around it, which no edit can reach, so it must opt in."""

    def __init__(self, arguments: Mapping[str, Any] | None, takes_edits: bool) -> None:
        self.arguments = arguments
        self._takes_edits = takes_edits

    def shown(self) -> dict[str, Any] | None:
        return None if self.arguments is None else snapshot(self.arguments)

    def adopt(self, edited: dict[str, Any]) -> None:
        if not self._takes_edits:
            raise Unfit("A block takes edits only with `edits=True`, and must then use `permit.arguments`.")


class Block:
    """Its body runs only once the permission has been used. It yields the `Permit`."""

    def __init__(
        self, passage: Callable[[Deed], Passage], way_in: Callable[[Passage], Flow[Permit]], deed: Deed
    ) -> None:
        self._new_passage, self._way_in, self._deed = passage, way_in, deed
        self._vacancy = [True]

    def __enter__(self) -> Permit:
        return run(self._enter())

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        run(self._leave(error))

    async def __aenter__(self) -> Permit:
        return await arun(self._enter())

    async def __aexit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        await arun(self._leave(error))

    def _enter(self) -> Flow[Permit]:
        try:
            self._vacancy.pop()
        except IndexError:
            raise RuntimeError("This block is in use. Make one for each `with`.") from None
        try:
            self._passage = self._new_passage(self._deed)
            self._permit = yield from self._way_in(self._passage)
        except BaseException:
            self._vacancy.append(True)
            raise
        return self._permit

    def _leave(self, error: BaseException | None) -> Flow[None]:
        leaving = self._passage.leave(self._permit, error)
        self._vacancy.append(True)
        return leaving


class Gate(Block):
    """Use it in a `with` or `async with` block, or as a decorator."""

    def __init__(
        self,
        passage: Callable[[Deed], Passage],
        action: str,
        arguments: Mapping[str, Any] | None,
        takes_edits: bool,
        omit: Iterable[str],
        describe: Mapping[str, Callable[[Any], Any]],
    ) -> None:
        body = Body({} if arguments is None else arguments, takes_edits)
        super().__init__(passage, lambda each: each.enter(action), body)
        self._has_arguments, self._omit, self._describe = arguments is not None, omit, describe

    def _enter(self) -> Flow[Permit]:
        if self._omit or self._describe:
            raise TypeError("`omit` and `describe` are for a decorator. A block sends just what it is given.")
        return super()._enter()

    def __call__(self, function: F) -> F:
        """Each call asks with its own arguments, and runs on those that were approved."""
        if isinstance(function, staticmethod | classmethod):
            return cast(F, type(function)(self(function.__func__)))
        if self._has_arguments:
            raise TypeError("A gate that decorates sends the arguments of each call, and takes none itself.")
        forms = (function, type(function).__call__)
        if any(inspect.isgeneratorfunction(each) or inspect.isasyncgenfunction(each) for each in forms):
            raise TypeError(
                "A generator acts bit by bit, long after its call, so a gate cannot decorate it. "
                "Put a `with` block of the gate within it."
            )
        parameters = Parameters(function, self._omit, self._describe)

        def plain(*args: Any, **kwargs: Any) -> Any:
            call = Call(parameters, args, kwargs)
            with Block(self._new_passage, self._way_in, call):
                return function(*call.bound.args, **call.bound.kwargs)

        async def coroutine(*args: Any, **kwargs: Any) -> Any:
            call = Call(parameters, args, kwargs)
            async with Block(self._new_passage, self._way_in, call):
                return await function(*call.bound.args, **call.bound.kwargs)

        return cast(F, wraps(function)(coroutine if any(map(inspect.iscoroutinefunction, forms)) else plain))
