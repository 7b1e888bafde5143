"""Statements that are built once. Subscribers ask for these ten times a second, and building one takes
longer than running it."""

from collections.abc import Callable
from functools import cache
from typing import Any, cast

from sqlalchemy import BigInteger, ColumnElement, FromClause, Select, and_, bindparam

from mindscape.projections.snapshot import Snapshot

Statement = Select[*tuple[Any, ...]]


class _Blank:
    """Stands in for a snapshot, with a parameter for each of its values."""

    cut = bindparam("cut", type_=BigInteger)
    cut_ns = bindparam("cut_ns", type_=BigInteger)
    now = bindparam("now", type_=BigInteger)

    def __init__(self, present: bool) -> None:
        self.at = None if present else self.cut

    def known(self, table: FromClause) -> ColumnElement[bool]:
        return and_(table.c.workspace == bindparam("in_workspace"), table.c.position <= bindparam("known_by"))


def prepared(build: Callable[[Snapshot], Statement]) -> Callable[[Snapshot], Statement]:
    @cache
    def built(present: bool) -> Statement:
        return build(cast(Snapshot, _Blank(present)))

    def bound(snapshot: Snapshot) -> Statement:
        return built(snapshot.at is None).params(
            in_workspace=snapshot.workspace,
            known_by=snapshot.position,
            cut=snapshot.cut,
            cut_ns=snapshot.cut_ns,
            now=snapshot.now,
        )

    return bound
