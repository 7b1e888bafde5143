"""The log. Projections' tables are derived from it, so they are rebuilt rather than migrated."""

from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.execute("""
        CREATE TABLE mindscape.workspaces (
            workspace text COLLATE "C" PRIMARY KEY,
            head bigint NOT NULL DEFAULT 0,
            hash bytea NOT NULL,
            recorded_at timestamptz,
            key bytea NOT NULL
        );

        CREATE TABLE mindscape.events (
            position bigint NOT NULL,
            stream_version bigint NOT NULL,
            occurred_at timestamptz NOT NULL,
            recorded_at timestamptz NOT NULL,
            stream_id uuid NOT NULL,
            utc_offset integer NOT NULL,
            topic_version integer NOT NULL,
            workspace text COLLATE "C" NOT NULL,
            topic text COLLATE "C" NOT NULL,
            actor text NOT NULL,
            sources bigint[],
            label_digest bytea,
            body_digest bytea,
            hash bytea NOT NULL,
            payload bytea NOT NULL,
            PRIMARY KEY (workspace, position),
            UNIQUE (workspace, stream_id, stream_version)
        );
        CREATE INDEX events_by_topic ON mindscape.events (workspace, topic, position);

        CREATE TABLE mindscape.content (
            position bigint NOT NULL,
            workspace text COLLATE "C" NOT NULL,
            label_salt bytea,
            body_salt bytea,
            label text,
            body text,
            PRIMARY KEY (workspace, position)
        );

        -- Statistics would have a new workspace hold no rows, and so make every index on it look as good.
        ALTER TABLE mindscape.events ALTER workspace SET STATISTICS 0;
        ALTER TABLE mindscape.content ALTER workspace SET STATISTICS 0;

        CREATE FUNCTION mindscape.refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN
            RAISE EXCEPTION 'The log is append-only: % is refused.', TG_OP;
        END $$;

        CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON mindscape.events
        FOR EACH STATEMENT EXECUTE FUNCTION mindscape.refuse_change();
    """)
