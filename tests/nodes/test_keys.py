"""What would let the tables be spread over machines by workspace, as Postgres's own catalogue has it."""

from mindscape.projections.catalogue import PROJECTIONS

NO_WORKSPACES_DATA = {
    "mindscape.alembic_version": "the version of the log's schema",
    "mindscape.installation": "one row, with the id that marks backups",
    "mindscape_views.layouts": "a fingerprint of each projection's tables",
}

_OURS = "relnamespace::regnamespace::text IN ('mindscape', 'mindscape_views')"
_TABLES = f"""
    SELECT relnamespace::regnamespace || '.' || relname,
        EXISTS (SELECT FROM pg_attribute WHERE attrelid = c.oid AND attname = 'workspace')
    FROM pg_class c WHERE {_OURS} AND relkind IN ('r', 'p')
"""
# Primary keys and unique constraints have an index too. An expression leads with no column.
_UNIQUE = f"""
    SELECT relnamespace::regnamespace || '.' || relname,
        (SELECT relname FROM pg_class WHERE oid = indexrelid), attname
    FROM pg_index JOIN pg_class c ON c.oid = indrelid
    LEFT JOIN pg_attribute ON attrelid = indrelid AND attnum = indkey[0]
    WHERE {_OURS} AND (indisunique OR indisexclusion)
"""
_FOREIGN = f"""
    SELECT conname, own.attname, other.attname FROM pg_constraint JOIN pg_class c ON c.oid = conrelid
    JOIN pg_attribute own ON own.attrelid = conrelid AND own.attnum = conkey[1]
    JOIN pg_attribute other ON other.attrelid = confrelid AND other.attnum = confkey[1]
    WHERE {_OURS} AND contype = 'f'
"""


def _strays(installation):
    keys = installation.sql(_UNIQUE)
    return [key for table, key, first in keys if first != "workspace" and table not in NO_WORKSPACES_DATA]


def test_every_table_has_a_workspace_but_for_the_installations_own(installation):
    tables = dict(installation.sql(_TABLES))
    declared = {table.fullname for each in PROJECTIONS for table in each.metadata.sorted_tables}
    assert declared | {"mindscape.events", "mindscape.content"} <= tables.keys()
    assert {name for name, has_one in tables.items() if not has_one} == NO_WORKSPACES_DATA.keys()


def test_every_unique_key_and_every_foreign_key_leads_with_the_workspace(installation):
    assert _strays(installation) == []
    assert {tuple(columns) for _, *columns in installation.sql(_FOREIGN)} == {("workspace", "workspace")}

    installation.sql("CREATE UNIQUE INDEX stray ON mindscape.content (position, workspace)")
    assert _strays(installation) == ["stray"]
    installation.sql("DROP INDEX mindscape.stray")
