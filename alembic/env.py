"""Run by Mindscape at start, on a connection and in a transaction of its own."""

from alembic import context

connection = context.config.attributes["connection"]
if connection.exec_driver_sql("SELECT to_regnamespace('mindscape')").scalar() is None:
    connection.exec_driver_sql("CREATE SCHEMA mindscape")
context.configure(connection=connection, version_table_schema="mindscape")
with context.begin_transaction():
    context.run_migrations()
