"""Text as the log can keep it."""

from typing import Any

from mindscape.domain.errors import Refused

MAX_NAME = 256
PREVIEW = 120


def checked_name(name: str, field: str) -> str:
    name = name.strip()
    if not 0 < len(name) <= MAX_NAME or not name.isprintable():
        raise Refused(f"The {field} must have 1 to {MAX_NAME} printable characters.", field=field)
    return name


def storable(text: str) -> str:
    """Postgres holds neither NUL nor half a surrogate pair."""
    if "\0" in text:
        text = text.replace("\0", "\u2400")
    if not text.isascii():
        try:
            text.encode()
        except UnicodeEncodeError:
            return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text


def storable_value(value: Any) -> Any:
    """The same, for each text within a JSON value."""
    if isinstance(value, str):
        return storable(value)
    if isinstance(value, list | tuple):
        return type(value)(map(storable_value, value))
    if isinstance(value, dict):
        return {storable(key): storable_value(item) for key, item in value.items()}
    return value


def nests_deeper(value: Any, limit: int) -> bool:
    level = [value]
    for _ in range(limit):
        inner = (each.values() if isinstance(each, dict) else each for each in level)
        level = [item for items in inner for item in items if isinstance(item, dict | list)]
        if not level:
            return False
    return True


def preview(text: str | None, most: int = PREVIEW) -> str | None:
    """The start of a text, on one line."""
    if not text:
        return None
    short = text[: most + 1]
    if "  " in short or not short.isprintable():
        short = " ".join(text[: 4 * most].split())
    return storable(short if len(short) <= most else f"{short[: most - 1]}…") or None
