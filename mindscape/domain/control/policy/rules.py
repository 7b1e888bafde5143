"""Gates, classes of tool calls and rules on tiers, each read from its section of the file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from mindscape.domain.control.policy.matching import Match, MatchReader, Names, read_names
from mindscape.domain.control.policy.source import Entry, Fields
from mindscape.domain.control.rulings import LONGEST_WAIT, Effect
from mindscape.domain.control.tiers import Tier

_ID = re.compile(r"[A-Za-z0-9][\w.:/-]{0,99}", re.ASCII)
_LONGEST_DESCRIPTION = 1000

_GATES = {"hard": Effect.BLOCK, "soft": Effect.WARN, "ask": Effect.ASK, "allow": Effect.ALLOW}
_GATE_KEYS = ("id", "description", *MatchReader.KEYS)
_TIERS = {tier.name.lower(): tier for tier in Tier}
_TERMS = ("start", "ceiling", "retry_budget", "expires_in")


def checked_id(id: str, entry: Entry) -> str:
    if not _ID.fullmatch(id):
        raise entry.mistake(f"{id[:40]!r} cannot be an id. Use up to 100 letters, digits and . _ : / -")
    return id


def read_description(entry: Entry | None) -> str | None:
    if entry is not None and len(entry.text()) > _LONGEST_DESCRIPTION:
        raise entry.mistake(f"A description has at most {_LONGEST_DESCRIPTION:,} characters.")
    return None if entry is None else " ".join(entry.text().split())


class Ids:
    """Those that one policy has used."""

    def __init__(self) -> None:
        self._lines: dict[str, int] = {}

    def take(self, entry: Entry) -> str:
        id = checked_id(entry.text(), entry)
        if id in self._lines:
            raise entry.mistake(f"The id {id!r} is used on line {self._lines[id]} already.")
        self._lines[id] = entry.line
        return id


@dataclass(frozen=True, eq=False)
class Gate:
    id: str
    line: int
    effect: Effect
    description: str | None
    match: Match | None
    """None for a gate in words alone, which is shown and never enforced."""


def read_gates(sections: Fields, matches: MatchReader, ids: Ids) -> Iterator[Gate]:
    lists = [(kind, sections[f"{kind}_gates"]) for kind in ("hard", "soft") if f"{kind}_gates" in sections]
    if (gates := sections.get("gates")) and isinstance(gates.value, list):
        for entry in gates.value:
            fields = entry.mapping(["type", *_GATE_KEYS], ["id", "type"])
            yield _gate(fields, fields["type"].choice(_GATES), matches, ids)
    elif gates:
        lists += gates.mapping(_GATES).items()
    for kind, entries in lists:
        for entry in entries.items():
            yield _gate(_gate_fields(entry), _GATES[kind], matches, ids)


def _gate_fields(entry: Entry) -> Fields:
    """An id alone, or `id: description`, is short for a gate in words."""
    if isinstance(entry.value, str):
        return {"id": entry}
    if isinstance(entry.value, dict) and len(entry.value) == 1:
        [(key, said)] = entry.value.items()
        if "-" in key and isinstance(said.value, str):
            return {"id": Entry(entry.line, "id", key), "description": said}
    return entry.mapping(_GATE_KEYS, ["id"])


def _gate(fields: Fields, effect: Effect, matches: MatchReader, ids: Ids) -> Gate:
    id, description = ids.take(fields["id"]), read_description(fields.get("description"))
    match = matches.read(fields) if fields.keys() & MatchReader.KEYS else None
    return Gate(id, fields["id"].line, effect, description, match)


@dataclass(frozen=True, eq=False)
class ToolClass:
    action: str
    line: int
    match: Match


def read_classes(section: Entry, matches: MatchReader) -> Iterator[ToolClass]:
    for action, entry in section.mapping().items():
        if checked_id(action, entry).lower().startswith("tool."):
            raise entry.mistake("Names that start with 'tool.' are kept for calls that have no class.")
        for way in entry.one_or_more():
            fields = way.mapping(["agent", "tool", "arguments"], ["tool"])
            yield ToolClass(action, way.line, matches.read(fields))


@dataclass(frozen=True)
class TierRule:
    line: int
    agent: Names
    action: Names
    start: Tier | None
    ceiling: Tier | None
    retries: int | None
    expires_in_seconds: int | None


def read_tier_rules(sections: Fields) -> Iterator[TierRule]:
    if general := {key: sections[key] for key in _TERMS if key in sections}:
        yield _tier_rule(min(entry.line for entry in general.values()), general)
    for entry in sections["tiers"].items() if "tiers" in sections else ():
        fields = entry.mapping(["agent", "action", *_TERMS])
        if not fields.keys() & _TERMS:
            raise entry.mistake(f"This entry of 'tiers' sets nothing. Give one of: {', '.join(_TERMS)}.")
        yield _tier_rule(entry.line, fields)


def _tier_rule(line: int, fields: Fields) -> TierRule:
    start, ceiling = (fields[key].choice(_TIERS) if key in fields else None for key in ("start", "ceiling"))
    if start is not None and ceiling is not None and start > ceiling:
        raise fields["start"].mistake(f"The start, {start.name}, is above the ceiling, {ceiling.name}.")
    return TierRule(
        line,
        read_names(fields.get("agent")),
        read_names(fields.get("action")),
        start,
        ceiling,
        fields["retry_budget"].whole(0, 100) if "retry_budget" in fields else None,
        fields["expires_in"].seconds(LONGEST_WAIT) if "expires_in" in fields else None,
    )
