"""Reading `mindscape.*` attributes. OpenTelemetry's are flat, so a structure may also come as JSON text."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

import msgspec

from mindscape.domain.steps import AFTER, BEFORE, CHOSEN, CONSIDERED, DETAIL, REJECTED, Rejected
from mindscape.domain.text import nests_deeper

REJECTED_WHY = "mindscape.rejected_why"

_DEEPEST = 64


@dataclass(frozen=True)
class Decision:
    considered: list[str]
    chosen: str | None
    rejected: list[Rejected]


def text_in(value: Any) -> str | None:
    return value if value is None or isinstance(value, str) else msgspec.json.encode(value).decode()


def texts_in(value: Any) -> list[str]:
    return [text_in(item) or "" for item in _listed(value)]


def decision_in(attributes: Mapping[str, Any]) -> Decision | None:
    chosen, rejected = text_in(attributes.get(CHOSEN)), _rejected(attributes)
    considered = texts_in(attributes.get(CONSIDERED))
    if not considered:
        considered = ([] if chosen is None else [chosen]) + [each.option for each in rejected]
    return Decision(considered, chosen, rejected) if considered else None


def change_in(attributes: Mapping[str, Any]) -> tuple[str | None, str | None]:
    return text_in(attributes.get(BEFORE)), text_in(attributes.get(AFTER))


def detail_in(attributes: Mapping[str, Any]) -> Any:
    return _structure(attributes.get(DETAIL))


def _rejected(attributes: Mapping[str, Any]) -> list[Rejected]:
    given = _structure(attributes.get(REJECTED))
    if isinstance(given, dict):
        return [Rejected(option, text_in(why)) for option, why in given.items()]
    options = _listed(given)
    reasons = texts_in(attributes.get(REJECTED_WHY))[: len(options)]
    return [
        Rejected(text_in(each["option"]) or "", text_in(each.get("why")))
        if isinstance(each, dict) and "option" in each
        else Rejected(text_in(each) or "", why or None)
        for each, why in zip_longest(options, reasons)
    ]


def _listed(value: Any) -> list[Any]:
    value = _structure(value)
    return value if isinstance(value, list) else [] if value is None else [value]


def _structure(value: Any) -> Any:
    if not isinstance(value, str) or not value.lstrip().startswith(("[", "{")):
        return value
    try:
        parsed = msgspec.json.decode(value)
    except (msgspec.DecodeError, RecursionError):
        return value
    return value if nests_deeper(parsed, _DEEPEST) else parsed
