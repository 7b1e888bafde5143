"""Remembering, with the lane run in the test's own process or awaited on a server."""

from datetime import timedelta

import psycopg

from mindscape.application.memory.remembering import messages_keyed, remember
from mindscape.bootstrap import make_lane
from mindscape.domain.access import Principal, Role
from mindscape.domain.memory.messages import Message
from mindscape.projections.packing import unpack
from mindscape.settings import Settings
from tests.support.otlp import NOON
from tests.support.processes import eventually


def said(text, key=None, speaker=None, minutes=0, at=None, **more):
    return Message(text=text, key=key, speaker=speaker, at=at or NOON + timedelta(minutes=minutes), **more)


class Memory:
    """A new workspace of an `installation`. Nothing happens in it until the test says so."""

    def __init__(self, installation, lane=None, workspace=None):
        self.installation = installation
        self.workspace = workspace or installation.workspace()
        self.owner = Principal("owner", Role.OWNER, self.workspace.name)
        self.lane = lane or make_lane(installation.storage, Settings())

    def remember(self, *messages, scope=None, conversation=None, now=NOON, **options):
        return remember(self.workspace, scope, conversation, messages, self.owner, now, 2**20, **options)

    def position(self, key, scope="default"):
        return messages_keyed(self.workspace, scope, [key])[key]

    def work(self):
        """Run the lane and the projections until they have nothing left."""
        while self.lane.turn(self.workspace, calm=True):
            pass
        self.installation.project(self.workspace)

    def mind(self, selection, at=None, position=None):
        self.installation.project(self.workspace)
        query = f"query($at: DateTime, $p: BigInt) {{ mind(at: $at, position: $p) {{ {selection} }} }}"
        return self.installation.ask(self.workspace, query, {"at": at, "p": position})["mind"]

    def command(self, name, fields="", /, **input):
        self.installation.project(self.workspace)
        kind = f"{name[0].upper()}{name[1:]}Input"
        selection = f"{{ position errors {{ field message }} {fields} }}"
        query = f"mutation($i: {kind}!) {{ {name}(input: $i) {selection} }}"
        return self.installation.ask(self.workspace, query, {"i": input})[name]


def drained(tenant):
    """Wait for a server's lane, and then for its projections."""
    eventually(lambda: tenant.ask("{ status { backlog } }")["status"]["backlog"] == 0)
    return tenant.settle()


def tables_holding(installation, text):
    """The tables of every schema in which any column holds the text, whatever its case."""
    tables = installation.sql(
        "SELECT format('%I.%I', schemaname, tablename) FROM pg_tables "
        "WHERE schemaname NOT IN ('pg_catalog', 'information_schema')"
    )
    holds = "strpos(lower(t::text), lower(%s)) > 0 OR strpos(t::text, %s) > 0"
    searches = ", ".join(f"EXISTS (SELECT FROM {table} AS t WHERE {holds})" for (table,) in tables)
    [found] = installation.sql(f"SELECT {searches}", *[text, text.encode().hex()] * len(tables))
    is_packed = any(text.lower() in kept.lower() for kept in content_in(installation.url))
    return [
        table
        for (table,), is_there in zip(tables, found, strict=True)
        if is_there or (is_packed and table == "mindscape.content")
    ]


def content_in(database_url, workspace=None):
    """Every label and body, unpacked, as no statement can see them."""
    with psycopg.connect(database_url) as database:
        own = "SELECT label, body FROM mindscape.content WHERE workspace = coalesce(%s, workspace)"
        return [text for row in database.execute(own, [workspace]) for text in unpack(*row) if text]
