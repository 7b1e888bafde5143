"""Postgres: the log, its migrations, and the private server."""
