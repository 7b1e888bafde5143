"""Which followed files have been read to their end. A cache: without it, they are read again."""

from collections.abc import Mapping

from sqlalchemy import BigInteger, Column, Connection, LargeBinary, MetaData, Table, select
from sqlalchemy.dialects.postgresql import insert

from mindscape.projections.folding import LIVE, Name

metadata = MetaData(schema=LIVE)

marks = Table(
    "file_marks",
    metadata,
    Column("workspace", Name, primary_key=True),
    # A digest, since a path is content.
    Column("file", LargeBinary, primary_key=True),
    Column("size", BigInteger, nullable=False),
    Column("changed_ns", BigInteger, nullable=False),
)


def read_marks(connection: Connection, workspace: str) -> dict[bytes, tuple[int, int]]:
    rows = connection.execute(select(marks).where(marks.c.workspace == workspace))
    return {row.file: (row.size, row.changed_ns) for row in rows}


def write_marks(connection: Connection, workspace: str, read: Mapping[bytes, tuple[int, int]]) -> None:
    statement = insert(marks)
    upsert = statement.on_conflict_do_update(
        index_elements=[marks.c.workspace, marks.c.file],
        set_={"size": statement.excluded.size, "changed_ns": statement.excluded.changed_ns},
    )
    rows = [
        {"workspace": workspace, "file": f, "size": size, "changed_ns": ns} for f, (size, ns) in read.items()
    ]
    connection.execute(upsert, rows)
