"""Making each call of a function a step, whether it is plain, async or a generator of either kind."""

from __future__ import annotations

import inspect
import sys
from collections.abc import AsyncGenerator, Awaitable, Callable, Generator
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeVar, cast

from mindscape_client import telemetry
from mindscape_client.context import FRAME

if TYPE_CHECKING:
    from mindscape_client.steps import Step

F = TypeVar("F", bound=Callable[..., Any])

# The object that a method belongs to, and the contexts that frameworks pass, are no part of what was asked.
_UNSAID = ("self", "cls", "ctx")


def name_of(function: Any) -> str:
    function = getattr(function, "func", function)
    return str(getattr(function, "__name__", type(function).__name__))


def decorate(function: F, make: Callable[[object], Step], capture: bool) -> F:
    """`make` gives a step, from the arguments if they are captured."""
    if isinstance(function, staticmethod | classmethod):
        return cast(F, type(function)(decorate(function.__func__, make, capture)))
    names = _positional_names(function) if capture else []
    unsaid = [name for name in names if name in _UNSAID]

    def begin(args: tuple[Any, ...], kwargs: dict[str, Any]) -> Step:
        if not capture:
            return make(None)
        given = dict(zip(names, args))  # noqa: B905  A keyword would double the time.
        if kwargs:
            given.update(kwargs)
        if len(args) > len(names):
            given["args"] = args[len(names) :]
        for name in unsaid:
            given.pop(name, None)
        return make(given)

    def keep(step: Step, result: Any) -> Any:
        if capture and step.output is None:
            step.output = result
        return result

    def plain(*args: Any, **kwargs: Any) -> Any:
        with begin(args, kwargs) as step:
            return keep(step, function(*args, **kwargs))

    async def coroutine(*args: Any, **kwargs: Any) -> Any:
        with begin(args, kwargs) as step:
            return keep(step, await function(*args, **kwargs))

    def generator(*args: Any, **kwargs: Any) -> Generator[Any, Any, Any]:
        step = begin(args, kwargs)
        turns = _Turns(step)
        with step:
            inner = function(*args, **kwargs)
            resume, value = inner.send, None
            while True:
                try:
                    item = resume(value)
                except StopIteration as stop:
                    return keep(step, stop.value)
                try:
                    with turns:
                        resume, value = inner.send, (yield item)
                except GeneratorExit:
                    inner.close()
                    raise
                except BaseException as error:
                    resume, value = inner.throw, error

    async def async_generator(*args: Any, **kwargs: Any) -> AsyncGenerator[Any, Any]:
        step = begin(args, kwargs)
        turns = _Turns(step)
        with step:
            inner = function(*args, **kwargs)
            turn = _first_turn(inner)
            while True:
                try:
                    item = await turn
                except StopAsyncIteration:
                    return
                try:
                    with turns:
                        turn = inner.asend((yield item))
                except GeneratorExit:
                    await inner.aclose()
                    raise
                except BaseException as error:
                    turn = inner.athrow(error)

    kinds = (
        (inspect.iscoroutinefunction, coroutine),
        (inspect.isasyncgenfunction, async_generator),
        (inspect.isgeneratorfunction, generator),
    )
    call = type(function).__call__
    wrapper: Any = next((each for is_kind, each in kinds if is_kind(function) or is_kind(call)), plain)
    return cast(F, wraps(function)(wrapper))


class _Turns:
    """Around a `yield`: the consumer runs in its own step, and the generator then goes on in its own."""

    def __init__(self, step: Step) -> None:
        self._step = step

    def __enter__(self) -> None:
        self._frame = FRAME.get()
        if own := self._step._frame:
            FRAME.set(own.outer)
        if self._step._outer_context is not None:
            self._context = telemetry.switch(self._step._outer_context)

    def __exit__(self, *_: object) -> None:
        if own := self._step._frame:
            own.outer = FRAME.get()
        FRAME.set(self._frame)
        if self._step._outer_context is not None:
            self._step._outer_context = telemetry.switch(self._context)


def _first_turn(inner: AsyncGenerator[Any, Any]) -> Awaitable[Any]:
    """Hidden from the event loop, which would otherwise close it while its wrapper is doing so too."""
    hooks = sys.get_asyncgen_hooks()
    sys.set_asyncgen_hooks(None, lambda _: None)
    try:
        return inner.asend(None)
    finally:
        sys.set_asyncgen_hooks(*hooks)


def _positional_names(function: Callable[..., Any]) -> list[str]:
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return []
    return [each.name for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD]
