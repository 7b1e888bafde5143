"""What backups and imported logs need."""

from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.execute("""
        -- One row. Its id tells this installation's backups from others in the same folder.
        CREATE TABLE mindscape.installation (
            id uuid NOT NULL DEFAULT gen_random_uuid(),
            restoring boolean NOT NULL DEFAULT false
        );
        INSERT INTO mindscape.installation DEFAULT VALUES;

        -- An imported log takes the place of an empty workspace's own few events.
        CREATE OR REPLACE FUNCTION mindscape.refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN
            IF TG_OP = 'DELETE' AND current_setting('mindscape.replacing', true) = 'on' THEN
                RETURN NULL;
            END IF;
            RAISE EXCEPTION 'The log is append-only: % is refused.', TG_OP;
        END $$;
    """)
