"""Many rows of numbers as one value, which is many times quicker to fetch than the rows."""

from collections.abc import Sequence
from functools import reduce
from typing import TYPE_CHECKING, Any

from sqlalchemy import REAL, BigInteger, Boolean, ColumnElement, Integer, SmallInteger, func

if TYPE_CHECKING:
    from mindscape.domain.memory.recall.roster import Column

_FORMS: dict[type, tuple[str, str]] = {
    BigInteger: ("int8send", "i8"),
    Integer: ("int4send", "i4"),
    SmallInteger: ("int2send", "i2"),
    Boolean: ("boolsend", "?"),
    REAL: ("float4send", "f4"),
}


def packed(columns: Sequence[ColumnElement[Any]]) -> ColumnElement[bytes]:
    """An aggregate. None of the columns may be null."""
    sent: list[ColumnElement[Any]] = [getattr(func, _FORMS[type(c.type)][0])(c) for c in columns]
    return func.coalesce(func.string_agg(reduce(lambda row, more: row.op("||")(more), sent), b""), b"")


def unpacked(data: bytes, columns: Sequence[ColumnElement[Any]]) -> "dict[str, Column]":
    import numpy as np

    forms = {column.name: _FORMS[type(column.type)][1] for column in columns}
    rows = np.frombuffer(data, [(name, f">{form}") for name, form in forms.items()])
    return {name: rows[name].astype(form) for name, form in forms.items()}
