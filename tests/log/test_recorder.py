"""`eventsourcing`'s own test cases for recorders."""

import uuid
from dataclasses import astuple
from types import SimpleNamespace

import pytest
from eventsourcing.persistence import StoredEvent
from eventsourcing.tests import persistence

from mindscape.infrastructure.postgres.recorder import PostgresLogs


@pytest.fixture(autouse=True)
def empty_logs(request, installation):
    def create_recorder():
        name = uuid.uuid4().hex
        installation.sql(
            "INSERT INTO mindscape.workspaces (workspace, hash, key) VALUES (%s, %s, %s)",
            name,
            bytes(32),
            b"key",
        )
        return PostgresLogs(installation.storage.views).open(name)

    request.instance.new_recorder = create_recorder


class OnPostgres:
    def create_recorder(self):
        return self.new_recorder()


class TestAggregateRecorder(OnPostgres, persistence.AggregateRecorderTestCase):
    def create_recorder(self):
        """These cases are for recorders without positions or envelopes, so both are taken off."""
        log = self.new_recorder()

        def insert_events(events):
            log.insert_events(events)

        def select_events(*stream, **bounds):
            return [StoredEvent(*astuple(each)[:4]) for each in log.select_events(*stream, **bounds)]

        return SimpleNamespace(insert_events=insert_events, select_events=select_events)


class TestApplicationRecorder(OnPostgres, persistence.ApplicationRecorderTestCase):
    def test_insert_subscribe(self):
        self.optional_test_insert_subscribe()


class TestNonInterleaving(OnPostgres, persistence.NonInterleavingNotificationIDsBaseCase):
    pass
