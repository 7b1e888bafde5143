"""A call of a gated function: what the owner is shown of it, and how an edit changes it."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from mindscape_client import encoding
from mindscape_client.gating.arguments import Unfit, same, snapshot


class Parameters:
    def __init__(
        self, function: Callable[..., Any], omit: Iterable[str], describe: Mapping[str, Callable[[Any], Any]]
    ) -> None:
        self.signature = inspect.signature(function)
        self.describe = dict(describe)
        names = list(self.signature.parameters)
        self.omitted = set(encoding.entries(omit))
        if unknown := (self.omitted | self.describe.keys()).difference(names):
            raise TypeError(f"The function has no parameter named {min(unknown)!r} to omit or describe.")
        if names and names[0] in ("self", "cls") and names[0] not in self.describe:
            self.omitted.add(names[0])


class Call:
    """Defaults are filled in, since they are part of what would be done."""

    def __init__(self, parameters: Parameters, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        self._parameters = parameters
        self.bound = parameters.signature.bind(*args, **kwargs)
        self.bound.apply_defaults()

    def shown(self) -> dict[str, Any]:
        omitted, describe = self._parameters.omitted, self._parameters.describe
        told = ((name, value) for name, value in self.bound.arguments.items() if name not in omitted)
        return snapshot({name: describe[name](value) if name in describe else value for name, value in told})

    def adopt(self, edited: dict[str, Any]) -> None:
        """What the owner left alone stays the very object that was passed."""
        shown, parameters = self.shown(), self._parameters.signature.parameters
        if unknown := edited.keys() - shown.keys():
            raise Unfit(f"`{min(unknown)}` is not among the function's arguments that were shown.")
        for name, before in shown.items():
            if name in edited and same(edited[name], before):
                continue
            if name in self._parameters.describe:
                raise Unfit(f"`{name}` only describes an argument, so it cannot be edited.")
            if name in edited:
                self.bound.arguments[name] = self._checked(parameters[name], edited[name])
            elif _is_required(parameters[name]):
                raise Unfit(f"The function cannot do without `{name}`.")
            else:
                del self.bound.arguments[name]
        self.bound.apply_defaults()

    def _checked(self, parameter: inspect.Parameter, value: Any) -> Any:
        if parameter.kind is parameter.VAR_POSITIONAL and not isinstance(value, list):
            raise Unfit(f"`{parameter.name}` must stay a list.")
        if parameter.kind is parameter.VAR_KEYWORD:
            own = self._parameters.signature.parameters.keys() - {parameter.name}
            if not isinstance(value, dict) or not own.isdisjoint(value):
                raise Unfit(f"`{parameter.name}` must stay an object, and name no other parameter.")
        return value


def _is_required(parameter: inspect.Parameter) -> bool:
    gathers = parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
    return parameter.default is parameter.empty and not gathers
