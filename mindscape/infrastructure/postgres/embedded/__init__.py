"""The private Postgres of a home."""

from mindscape.infrastructure.postgres.embedded.server import EmbeddedPostgres

__all__ = ["EmbeddedPostgres"]
