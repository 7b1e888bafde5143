"""What meditation asks of an agent. It can work without that, so a failure gives the last, and is logged."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias, overload

from mindscape_client import encoding, transport
from mindscape_client.errors import Complaints, MindscapeError, Unavailable
from mindscape_client.finding import Finder

Project: TypeAlias = "str | os.PathLike[str] | None"

_GUIDANCE = """query($agent: String!, $project: String) { guidance(agent: $agent, project: $project) {
  version text settings { name value } rules { text } skills { name description }
} }"""


@dataclass(frozen=True)
class Guidance:
    """The changes that stand for one agent."""

    version: int = 0
    """It rises with each change, and with each that is reverted."""
    settings: Mapping[str, str] = field(default_factory=dict)
    rules: tuple[str, ...] = ()
    skills: Mapping[str, str] = field(default_factory=dict)
    """When each applies, by its name."""
    text: str = ""
    """The rules and the skills, for a prompt."""

    @overload
    def setting(self, name: str, default: str) -> str: ...
    @overload
    def setting(self, name: str, default: float) -> float: ...
    @overload
    def setting(self, name: str, default: None = None) -> str | None: ...
    def setting(self, name: str, default: str | float | None = None) -> str | float | None:
        """Its value, or else the default. It is a number if the default is one."""
        value = self.settings.get(name)
        if value is None or not isinstance(default, int | float):
            return default if value is None else value
        try:
            return int(value) if value.isdecimal() else float(value)
        except ValueError:
            return default


class Guide:
    def __init__(self, finder: Finder, complaints: Complaints) -> None:
        self._finder = finder
        self._complaints = complaints
        self._last: dict[tuple[str, str | None], Guidance] = {}

    def read(self, agent: str, project: Project, timeout: object) -> Guidance:
        whose = None
        try:
            whose = agent.strip(), path_of(project)
            given = json.dumps({"agent": whose[0], "project": whose[1]}).encode()
            seconds = encoding.number(timeout, 0.001, 86_400) or 10
            told = transport.execute(self._finder.address(), _GUIDANCE, [given], seconds)["guidance"]
            self._last[whose] = guidance = _guidance(told)
            return guidance
        except Exception as error:
            known = isinstance(error, MindscapeError)
            why = str(error) if known else f"{type(error).__name__}: {encoding.printed(error)}"
            kind = "away" if isinstance(error, Unavailable) else getattr(error, "code", "failed")
            last = self._last.get(whose) if whose else None
            outcome = "The last guidance still holds." if last else "There is no guidance."
            self._complaints.once(f"guidance {kind}", f"{outcome} {why}")
            return last or Guidance()


def path_of(project: Project) -> str | None:
    return None if project is None else os.fsdecode(project)


def _guidance(told: dict[str, Any]) -> Guidance:
    return Guidance(
        version=told["version"],
        settings={it["name"]: it["value"] for it in told["settings"]},
        rules=tuple(it["text"] for it in told["rules"]),
        skills={it["name"]: it["description"] for it in told["skills"]},
        text=told["text"],
    )
