"""Whether a span's content has the attributes and the text that are looked for."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from mindscape.domain.traces import Criteria

Test = Callable[[str | None, str | None], bool]
"""Of a label and a body. A span that has not ended is given without its body, which holds its result."""

_UNSAID = ("resource", "scope", "input", "output")


def tests_of(criteria: Criteria) -> list[Test]:
    """Different spans may pass them. That of the text, if there is one, comes first."""
    of_text = [_has_text(criteria.text)] if criteria.text else []
    return of_text + [_has_attribute(key, value) for key, value in criteria.attributes]


def _escaped(text: str, *, ascii: bool = False) -> str:
    return json.dumps(text, ensure_ascii=ascii)[1:-1]


def _has_attribute(key: str, value: str | None) -> Test:
    named = f'"{_escaped(key)}":'

    def is_sought(found: Any) -> bool:
        if value is None or (isinstance(found, list) and value in found):
            return True
        return value == (found if isinstance(found, str | None) else json.dumps(found, ensure_ascii=False))

    def test(label: str | None, body: str | None) -> bool:
        # Looking through the text first spares parsing nearly every body.
        if body is None or named not in body:
            return False
        parsed = json.loads(body)
        parts = (parsed.get(part, {}) for part in ("attributes", "resource"))
        return any(key in part and is_sought(part[key]) for part in parts)

    return test


def _has_text(text: str) -> Test:
    """In any text value, though not in keys. Many values are JSON themselves, with their own escapes."""
    spellings = {each.lower() for each in (text, _escaped(text), _escaped(text, ascii=True))}
    stored = {_escaped(each) for each in spellings}

    def test(label: str | None, body: str | None) -> bool:
        if body is None:
            return text.lower() in json.loads(label or "{}").get("name", "").lower()
        lowered = body.lower()
        if not any(each in lowered for each in stored):
            return False
        said = [value for part, value in json.loads(body).items() if part not in _UNSAID]
        return any(each in found.lower() for found in _strings(said) for each in spellings)

    return test


def _strings(pending: list[Any]) -> Iterator[str]:
    while pending:
        value = pending.pop()
        if isinstance(value, str):
            yield value
        elif isinstance(value, dict | list):
            pending += value.values() if isinstance(value, dict) else value
