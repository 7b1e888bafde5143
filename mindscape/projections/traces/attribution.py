"""Shares under the agents that they belong to. An adoption stands for two rows of each that it moves."""

from typing import Any

from sqlalchemy import ColumnElement, Subquery, any_, case, func, literal_column, select, true, union_all

from mindscape.projections.traces.tables import COUNTS, TOKENS, adoptions, shares


def _attributed() -> Subquery:
    a, origin = adoptions.c, shares.alias("origin")
    own = select(origin).where(origin.c.workspace == a.workspace, origin.c.position == any_(a.origins))
    moved = own.offset(0).lateral("moved")
    signs = func.unnest(literal_column("ARRAY[-1, 1]")).table_valued("sign").render_derived("signs")

    def column(name: str) -> ColumnElement[Any]:
        if name == "agent":
            return case((signs.c.sign > 0, a.agent))
        if name in COUNTS + TOKENS:
            return moved.c[name] * signs.c.sign
        return a[name] if name in a else moved.c[name]

    moves = select(*(column(each.name).label(each.name) for each in shares.c), a.earliest_us)
    moves = moves.select_from(adoptions.join(moved, true()).join(signs, true()))
    return union_all(select(shares, shares.c.begun_us.label("earliest_us")), moves).subquery("attributed")


attributed = _attributed()
"""Has the columns of `shares`, and the same sums wherever agents are not told apart.

No row counts before its `earliest_us`. A condition on that spares looking up what later adoptions moved.
"""
