"""Mindscape in the test's own process, on a real database, for tests that reach behind the API."""

import json
import uuid
from datetime import UTC, datetime

import psycopg
import uvloop

from mindscape.application.access import Authenticator, Credentials
from mindscape.application.following import Follower
from mindscape.application.projector import Projector
from mindscape.application.reading import Reader, now_micros
from mindscape.application.rebuild import fill
from mindscape.application.services import Services
from mindscape.application.spans import record_spans
from mindscape.application.testimony import record_testimony
from mindscape.bootstrap import make_credentials, make_recall, make_spool
from mindscape.domain.access import Principal, Role
from mindscape.domain.events import Cause
from mindscape.graphql.caller import Caller
from mindscape.graphql.schema import schema
from mindscape.infrastructure.postgres.engines import read_engine
from mindscape.infrastructure.postgres.pulse import PostgresPulse
from mindscape.infrastructure.sources.otlp.export import read_export
from mindscape.projections.catalogue import PROJECTIONS
from mindscape.projections.folding import LIVE
from mindscape.settings import Settings

CAUSE = Cause("owner", datetime(2026, 3, 2, tzinfo=UTC))


class Installation:
    def __init__(self, url, storage):
        self.url = url
        self.storage = storage
        self.engine = read_engine(url, 60)
        self.loop = uvloop.new_event_loop()  # As the server has.

    def close(self):
        self.loop.run_until_complete(self.engine.dispose())
        self.loop.close()

    def workspace(self):
        name = f"w{uuid.uuid4().hex[:12]}"
        self.storage.workspaces.create(name, CAUSE)
        return self.storage.workspaces.get(name)

    def record(self, workspace, export, rates=None):
        spans = read_export(json.dumps(export).encode(), is_json=True, nesting=64).spans
        sender = Principal("owner", Role.OWNER, workspace.name)
        return record_spans(workspace, rates or self.storage.rates, spans, sender).position

    def testify(self, workspace, *testimony):
        sender = Principal("owner", Role.OWNER, workspace.name)
        recorded = record_testimony(workspace, self.storage.rates, testimony, sender, 64)
        assert not recorded.rejected
        return recorded.position

    def projector(self, **options):
        return Projector(self.storage.views, self.storage.workspaces, PROJECTIONS, **options)

    def project(self, workspace, **options):
        fill(self.projector(**options), {workspace.name: workspace.store.max_notification_id()})

    def services(self, tables=LIVE, clock=now_micros, **settings):
        engine = self.engine.execution_options(schema_translate_map={LIVE: tables})
        reader = Reader(engine, PostgresPulse(self.url), PROJECTIONS, clock)
        workspaces, rates = self.storage.workspaces, self.storage.rates
        chosen, authenticator = (
            Settings(**{"remember_runs": False} | settings),
            Authenticator(workspaces, "t"),
        )
        return Services(
            chosen,
            workspaces,
            authenticator,
            rates,
            reader,
            Follower(reader),
            make_recall(chosen),
            make_credentials(chosen),
            make_spool(chosen),
        )

    def execute(self, workspace, query, variables=None, **options):
        context = {"caller": Caller(self.services(**options), Credentials("t", workspace.name))}
        return self.loop.run_until_complete(schema.execute(query, variables, context))

    def ask(self, workspace, query, variables=None, **options):
        result = self.execute(workspace, query, variables, **options)
        assert not result.errors, result.errors
        return result.data

    def sql(self, statement, *parameters):
        with psycopg.connect(self.url, autocommit=True) as connection:
            cursor = connection.execute(statement, parameters or None)
            return cursor.fetchall() if cursor.description else None
