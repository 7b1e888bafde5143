"""Whatever the agent hands over, as JSON that the server takes.

It is encoded during the call, since the agent may change the value afterwards. Most functions here return
members of an object, each with a comma in front, and nothing for a value of None.
"""

import dataclasses
import json
import math
from collections.abc import Iterable, Mapping
from datetime import date
from itertools import islice
from json.encoder import encode_basestring as quote
from typing import Any

MAX_TEXT = 250_000
MAX_SHORT_TEXT = 4_000
MAX_ENTRIES = 100
MAX_DEPTH = 32
_MAX_COUNT = 2**31 - 1
_JSON_TYPES = frozenset((dict, list, tuple, int, float, bool))
_CONTROLS_TO_NUL = bytes(32) + bytes(range(32, 256))


def text(value: object, limit: int = MAX_TEXT) -> str:
    """Text stays as it is; data becomes JSON; any other object, what `str` makes of it."""
    if type(value) is not str:
        try:
            plain = _plain(value)
            value = str.__str__(plain) if isinstance(plain, str) else _json(plain)
        except Exception:
            value = printed(value)
    if len(value) <= limit:
        return value
    return f"{value[: limit - 40]}… [{len(value) - limit + 40:,} characters cut]"


def quoted(value: object, limit: int = MAX_SHORT_TEXT) -> str:
    """The same, as a JSON string."""
    if type(value) is not str:
        value = _json(value) if type(value) in _JSON_TYPES else text(value, limit)
    if len(value) < 100:
        return quote(value)
    if len(value) > limit:
        value = text(value, limit)
    # For long text, this takes a third of the time.
    escaped = utf8(value.replace("\\", "\\\\") if "\\" in value else value)
    escaped = escaped.replace(b'"', b'\\"').replace(b"\n", b"\\n").replace(b"\t", b"\\t")
    return quote(value) if 0 in escaped.translate(_CONTROLS_TO_NUL) else f'"{escaped.decode()}"'


def member(name: str, value: object) -> str:
    return "" if value is None else f',"{name}":{quoted(value, MAX_TEXT)}'


def short(name: str, value: object) -> str:
    return "" if value is None else f',"{name}":{quoted(value)}'


def texts(name: str, values: object) -> str:
    return "" if values is None else f',"{name}":[{",".join([quoted(each) for each in entries(values)])}]'


def entries(values: Any) -> list[Any]:
    """One value stands for a list of one."""
    if values is None:
        return []
    if isinstance(values, (str, bytes)) or not hasattr(values, "__iter__"):
        return [values]
    return list(islice(values, MAX_ENTRIES))


def choice(chosen: object, rejected: Any, considered: object) -> str:
    """`rejected` holds options with their reasons, or options alone."""
    said, options, objects = "", [], []
    if chosen is not None:
        options.append(quoted(chosen))
        said = f',"chosen":{options[0]}'
    if type(rejected) is not dict and not isinstance(rejected, Mapping):
        pairs: Iterable[tuple[object, object]] = [(option, None) for option in entries(rejected)]
    else:
        pairs = islice(rejected.items(), MAX_ENTRIES)
    for option, why in pairs:
        options.append(quoted(option))
        objects.append(f'{{"option":{options[-1]},"why":{"null" if why is None else quoted(why)}}}')
    weighed = texts("considered", considered) or f',"considered":[{",".join(options)}]'
    return f'{said}{weighed},"rejected":[{",".join(objects)}]'


def as_object(value: object) -> dict[str, Any]:
    """A copy, which a step may add to."""
    if value is None:
        return {}
    plain = _plain(value)
    return plain if type(plain) is dict else {"value": value}


def detail(value: object) -> str:
    if not isinstance(value, dict):
        value = as_object(value)
    return data("detail", value) if value else ""


def data(name: str, value: object) -> str:
    if value is None:
        return ""
    encoded = _json(value)
    if len(encoded) <= MAX_TEXT and encoded.count("{") + encoded.count("[") > MAX_DEPTH:
        encoded = _json(_mended(value, []))
    if len(encoded) > MAX_TEXT:
        encoded = f'{{"cut":{quote(text(encoded))}}}'
    return f',"{name}":{encoded}'


def number(value: Any, lowest: float, highest: float) -> float | None:
    """The nearest within these bounds, or None for what is no number."""
    try:
        real = float(value)
    except Exception:
        return None
    if lowest <= real <= highest:
        return real
    return None if math.isnan(real) else min(max(real, lowest), highest)


def count(value: Any) -> int:
    if type(value) is int and 0 <= value <= _MAX_COUNT:
        return value
    return 0 if value is None else int(number(value, 0, _MAX_COUNT) or 0)


def utf8(encoded: str) -> bytes:
    """Half a surrogate pair becomes a JSON escape, which the server mends as it does NUL."""
    return encoded.encode("utf-8", "backslashreplace")


def printed(value: object) -> str:
    try:
        return str(value)
    except Exception:
        return f"<{type(value).__name__}>"


def described(error: BaseException) -> str:
    return f"{type(error).__name__}: {printed(error)}".removesuffix(": ")


def _plain(value: Any) -> Any:
    """One step towards JSON. Iterators are left unread, since they are the agent's."""
    try:
        if value is None or isinstance(value, (str, int, float, list, tuple)):
            return value
        if isinstance(value, (dict, Mapping)):
            return dict(value)
        if isinstance(value, set | frozenset):
            return list(value)
        if isinstance(value, bytes | bytearray):
            return value.decode(errors="backslashreplace")
        if isinstance(value, date):
            return value.isoformat()
        if dataclasses.is_dataclass(type(value)):
            # A field that is kept out of the repr is often a secret.
            return {each.name: getattr(value, each.name) for each in dataclasses.fields(value) if each.repr}
        if hasattr(type(value), "model_dump"):
            return dict(value.model_dump())
    except Exception:
        pass
    return printed(value)


def _encoder() -> Any:
    """`json` builds its C encoder anew for each value, which takes longer than most values do."""
    try:
        make = json.encoder.c_make_encoder  # type: ignore[attr-defined]
        return make(None, _plain, quote, None, ":", ",", False, False, False)
    except (AttributeError, TypeError):
        usual = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":"), default=_plain)
        return lambda value, _: usual.iterencode(value)


_encode = _encoder()


def _json(value: object) -> str:
    try:
        return "".join(_encode(value, 0))
    except Exception:
        try:
            return "".join(_encode(_mended(value, []), 0))
        except Exception:
            return f'{{"unreadable":{quote(type(value).__name__)}}}'


def _mended(value: Any, within: list[int]) -> Any:
    """Without what JSON or the server has no room for: loops, great depth, odd keys and odd numbers."""
    if id(value) in within or len(within) > MAX_DEPTH:
        return "…"
    plain = _plain(value)
    if isinstance(plain, float) and not math.isfinite(plain):
        return json.dumps(plain)
    if isinstance(plain, int) and plain.bit_length() > 1000:
        return printed(plain)
    if not isinstance(plain, dict | list | tuple):
        return plain
    within = [*within, id(value)]
    if isinstance(plain, dict):
        return {printed(key): _mended(item, within) for key, item in list(plain.items())}
    return [_mended(item, within) for item in plain]
