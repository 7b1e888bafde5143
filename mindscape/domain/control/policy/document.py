"""One policy file, read whole. A new section is a key in `_SECTIONS`, a field, and a line that reads it."""

from dataclasses import dataclass
from functools import lru_cache

from mindscape.domain.control.policy.budgets import Budget, read_budgets
from mindscape.domain.control.policy.matching import MatchReader
from mindscape.domain.control.policy.rules import (
    Gate,
    Ids,
    TierRule,
    ToolClass,
    checked_id,
    read_classes,
    read_description,
    read_gates,
    read_tier_rules,
)
from mindscape.domain.control.policy.setpoints import Setpoint, read_setpoints
from mindscape.domain.control.policy.source import Entry, Mistake, read_source
from mindscape.domain.masking import mask

_SECTIONS = (
    *("version", "name", "description", "time_zone"),
    *("gates", "hard_gates", "soft_gates", "gate_sequence", "classes"),
    *("tiers", "retry_budget", "expires_in"),
    "budgets",
    "setpoints",
)


@dataclass(frozen=True, eq=False)
class Document:
    name: str | None = None
    description: str | None = None
    gates: tuple[Gate, ...] = ()
    gate_sequence: tuple[str, ...] = ()
    classes: tuple[ToolClass, ...] = ()
    tiers: tuple[TierRule, ...] = ()
    budgets: tuple[Budget, ...] = ()
    setpoints: tuple[Setpoint, ...] = ()


@lru_cache(maxsize=256)
def read_document(text: str) -> Document:
    """Raises `Mistake`."""
    root = read_source(text)
    if root.is_empty:
        raise root.mistake("The policy is empty. `mindscape policy init` writes one to start from.")
    sections, matches, ids = root.mapping(_SECTIONS), MatchReader(), Ids()

    def section(key: str) -> Entry:
        return sections.get(key) or Entry(1, key, "")

    if "version" in sections and sections["version"].text() not in ("1", "1.0"):
        raise sections["version"].mistake("This release reads version 1 of the format.")
    document = Document(
        name=checked_id(sections["name"].text(), sections["name"]) if "name" in sections else None,
        description=read_description(sections.get("description")),
        gates=tuple(read_gates(sections, matches, ids)),
        gate_sequence=tuple(step.text() for step in section("gate_sequence").items()),
        classes=tuple(read_classes(section("classes"), matches)),
        tiers=tuple(read_tier_rules(sections)),
        budgets=tuple(read_budgets(sections, ids)),
        setpoints=tuple(read_setpoints(section("setpoints"), ids)),
    )
    matches.close()
    return document


def read_draft(text: str) -> Document:
    """The same for a text that is to be kept. Masking it would change what it says, so it is refused."""
    document = read_document(text)
    if (masked := mask(text)) != text:
        lines = enumerate(zip(text.split("\n"), masked.split("\n"), strict=False), 1)
        raise Mistake(
            next((number for number, (given, kept) in lines if given != kept), 1),
            "This looks like a secret, and the log keeps none. Match it by a pattern of its shape instead.",
        )
    return document
