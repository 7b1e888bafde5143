"""Messages by the shape of their keys, for sources that edit and delete what they have said."""

from typing import Any

from sqlalchemy import ColumnElement, Select, and_, func, select

from mindscape.projections.log import content, levels


def message_key() -> ColumnElement[str]:
    """As the label's JSON spells it. A pattern, since a cast would fail on labels of other events."""
    return func.substring(content.c.label, r'"key":"((?:[^"\\]|\\.)*)"')


def select_said(workspace: str, scope: str, conversation: str, actor: str) -> Select[*tuple[Any, ...]]:
    """From the log, so that it never lags. Erased messages have no row; withdrawn ones do."""
    own = levels.c
    beside = and_(content.c.workspace == workspace, content.c.position == own.position)
    return (
        select(own.position, message_key().label("key"), content.c.body)
        .join_from(levels, content, beside)
        .where(own.workspace == workspace, own.scope == scope, own.conversation == conversation)
        .where(own.actor == actor)
        .order_by(own.position)
    )
