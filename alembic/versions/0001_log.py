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
            body bytea,
            PRIMARY KEY (workspace, position)
        );

        -- The content of `holder` may hold text of `origin`: it is as guarded, and is erased with it.
        CREATE TABLE mindscape.links (
            holder bigint NOT NULL,
            origin bigint NOT NULL,
            workspace text COLLATE "C" NOT NULL,
            PRIMARY KEY (workspace, holder, origin)
        );
        CREATE INDEX links_by_origin ON mindscape.links (workspace, origin);

        -- Today's sensitivity of each message; null until it is classified.
        CREATE TABLE mindscape.levels (
            position bigint NOT NULL,
            level smallint,
            corrected boolean NOT NULL DEFAULT false,
            workspace text COLLATE "C" NOT NULL,
            scope text COLLATE "C" NOT NULL,
            conversation text COLLATE "C" NOT NULL,
            actor text NOT NULL,
            PRIMARY KEY (workspace, position),
            FOREIGN KEY (workspace, position) REFERENCES mindscape.content ON DELETE CASCADE
        );
        CREATE INDEX guarded_levels ON mindscape.levels (workspace, scope, coalesce(level, 9))
        INCLUDE (position, level, actor) WHERE coalesce(level, 9) > 0;
        CREATE INDEX levels_by_conversation ON mindscape.levels (workspace, conversation);

        CREATE TABLE mindscape.jobs (
            position bigint NOT NULL,
            round bigint NOT NULL DEFAULT 0,
            stage smallint NOT NULL DEFAULT 0,
            bulk boolean NOT NULL,
            blocked boolean NOT NULL DEFAULT false,
            workspace text COLLATE "C" NOT NULL,
            conversation text COLLATE "C" NOT NULL,
            PRIMARY KEY (workspace, position),
            FOREIGN KEY (workspace, position) REFERENCES mindscape.content ON DELETE CASCADE
        );
        CREATE INDEX live_jobs ON mindscape.jobs (workspace, position) WHERE NOT bulk;
        CREATE INDEX bulk_jobs ON mindscape.jobs (workspace, stage, blocked, position) WHERE bulk;
        CREATE INDEX jobs_by_conversation ON mindscape.jobs (workspace, conversation)
        WHERE bulk AND stage < 2;

        -- A cache: each passage of each message, as one model sees it.
        CREATE TABLE mindscape.vectors (
            position bigint NOT NULL,
            passage smallint NOT NULL,
            workspace text COLLATE "C" NOT NULL,
            scope text COLLATE "C" NOT NULL,
            model text COLLATE "C" NOT NULL,
            embedding halfvec NOT NULL,
            PRIMARY KEY (workspace, position, passage),
            FOREIGN KEY (workspace, position) REFERENCES mindscape.content ON DELETE CASCADE
        );
        CREATE INDEX vectors_by_scope ON mindscape.vectors (workspace, scope);
        ALTER TABLE mindscape.vectors ALTER workspace SET STATISTICS 0, ALTER embedding SET STATISTICS 0;

        -- A cache: the examples of patterns. Those that are shipped have an empty workspace and no position.
        CREATE TABLE mindscape.pattern_vectors (
            position bigint,
            example smallint NOT NULL,
            workspace text COLLATE "C" NOT NULL,
            digest text COLLATE "C" NOT NULL,
            embedding halfvec NOT NULL,
            PRIMARY KEY (workspace, digest, example),
            FOREIGN KEY (workspace, position) REFERENCES mindscape.content ON DELETE CASCADE
        );
        CREATE INDEX pattern_vectors_by_event ON mindscape.pattern_vectors (workspace, position);
        ALTER TABLE mindscape.pattern_vectors
        ALTER workspace SET STATISTICS 0, ALTER embedding SET STATISTICS 0;

        -- Statistics keep samples of values, which an erasure would not reach.
        ALTER TABLE mindscape.content ALTER label SET STATISTICS 0, ALTER body SET STATISTICS 0;

        -- Statistics would have a new workspace hold no rows, and so make every index on it look as good.
        ALTER TABLE mindscape.events ALTER workspace SET STATISTICS 0;
        ALTER TABLE mindscape.content ALTER workspace SET STATISTICS 0;
        ALTER TABLE mindscape.links ALTER workspace SET STATISTICS 0;
        ALTER TABLE mindscape.levels ALTER workspace SET STATISTICS 0;
        ALTER TABLE mindscape.jobs ALTER workspace SET STATISTICS 0;

        -- One row. Its id tells this installation's backups from others in the same folder.
        CREATE TABLE mindscape.installation (
            id uuid NOT NULL DEFAULT gen_random_uuid(),
            restoring boolean NOT NULL DEFAULT false
        );
        INSERT INTO mindscape.installation DEFAULT VALUES;

        CREATE FUNCTION mindscape.refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN
            -- An imported log takes the place of an empty workspace's own few events.
            IF TG_OP = 'DELETE' AND current_setting('mindscape.replacing', true) = 'on' THEN
                RETURN NULL;
            END IF;
            RAISE EXCEPTION 'The log is append-only: % is refused.', TG_OP;
        END $$;

        CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON mindscape.events
        FOR EACH STATEMENT EXECUTE FUNCTION mindscape.refuse_change();
    """)
    # An approximate index serves vectors of one size. Those of the sizes not in use stay empty.
    for size in (384, 512, 768, 1024):
        op.execute(f"""
            CREATE INDEX vectors_of_{size} ON mindscape.vectors
            USING hnsw ((embedding::halfvec({size})) halfvec_ip_ops) WHERE vector_dims(embedding) = {size}
        """)
