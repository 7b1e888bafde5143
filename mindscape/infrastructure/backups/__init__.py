"""The files of backups and exports, and the way between them and Postgres."""
