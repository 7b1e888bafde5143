"""The whole API on one filled workspace: no query writes, and no input brings an internal error.

The tests share the server, and each finds the workspace as the one before has left it.
"""

import json
import re
from contextlib import closing, contextmanager
from urllib.parse import quote, urlsplit
from uuid import uuid4

import graphql as gql
import psutil
import pytest

from mindscape.entrypoints.http.app import create_app
from mindscape.graphql.talk.fence import WRITING_FIELDS
from mindscape.settings import Settings
from tests.robustness.effort import LONG, ROUNDS, chance, drawn, remarks, tally
from tests.robustness.filling import fill, import_frozen_log
from tests.robustness.mutating import TEXTS, TIMES, as_bytes, garbled, mutated
from tests.robustness.parsers import serialised
from tests.robustness.places import FIXED, HARMLESS, own_places
from tests.robustness.walking import SCHEMA, Walk, has_resolver, reachable
from tests.support.chat import scripted_chat
from tests.support.memory import drained
from tests.support.models import write_model
from tests.support.processes import descendants, eventually
from tests.support.scratch import scratch_folder
from tests.support.server import Server
from tests.support.tenant import Tenant


@pytest.fixture(scope="module")
def places():
    with own_places() as places:
        yield places


@pytest.fixture(scope="module")
def filled(installation, places):
    write_model(model := places.root / "model", "kiln", "bees")
    environment = {
        "MINDSCAPE_DATABASE_URL": installation.url,
        "MINDSCAPE_SPEECH_MODEL": places.folder("none"),
    }
    environment["MINDSCAPE_EMBEDDER"] = model
    name = import_frozen_log(installation)
    with scratch_folder() as home, Server(home, **environment) as server:
        tenant = Tenant(server, name)
        with closing(tenant.http):
            fill(installation, tenant, places)
            yield tenant


@contextmanager
def beside(filled, installation, **environment):
    """A second server on the same database, without a worker."""
    environment |= {"MINDSCAPE_DATABASE_URL": installation.url, "MINDSCAPE_MAX_QUERY_COST": 3 * 10**6}
    environment["MINDSCAPE_EMBEDDER"] = filled.server.environment["MINDSCAPE_EMBEDDER"]
    with scratch_folder() as home:
        server = Server(home, **environment).start(arguments=["--no-worker"])
        try:
            yield Tenant(server, filled.name)
        finally:
            server.stop()


@contextmanager
def read_only(installation, writer):
    """The server that `writer` calls stands still, and Postgres refuses every new session's writes."""
    database = urlsplit(installation.url).path[1:]
    end_sessions = """SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
        WHERE datname = current_database() AND pid <> pg_backend_pid()"""
    processes = [psutil.Process(writer.server.process.pid), *descendants(writer.server.process.pid)]
    for process in processes:
        process.suspend()
    try:
        installation.sql(f"ALTER DATABASE {database} SET default_transaction_read_only = on")
        installation.sql(end_sessions)
        yield
    finally:
        installation.sql(f"BEGIN READ WRITE; ALTER DATABASE {database} RESET ALL; COMMIT")
        installation.sql(end_sessions)
        for process in processes:
            process.resume()


def contents(installation):
    """A digest of every table."""
    tables = installation.sql(
        "SELECT format('%I.%I', schemaname, tablename) FROM pg_tables WHERE schemaname ~ '^mindscape'"
    )
    digests = (f"SELECT '{it}', count(*), sum(hashtext(t::text)) FROM {it} AS t" for (it,) in tables)
    return sorted(installation.sql(" UNION ALL ".join(digests)))


@pytest.fixture(scope="module")
def reading(installation, filled):
    """What came of asking for every field, with a language model on, from a database that takes no write."""
    failures = []

    def ask(query):
        answer = reader.execute(query).json()
        failures.extend(it for it in answer.get("errors", ()) if it["extensions"]["code"] not in REFUSALS)
        return answer.get("data")

    with scripted_chat() as chat, beside(filled, installation, **chat.environment) as reader:
        reader.command("submitTurn", thread="porch", text="I am so worried about the leeks. Why is Ana late?")
        eventually(
            lambda: reader.ask('{ sharedContext(thread: "porch") { settled } }')["sharedContext"]["settled"]
        )
        drained(filled)
        with read_only(installation, filled):
            before = contents(installation)
            walk = Walk(ask, WRITING_FIELDS)
            after = contents(installation)
        yield {"walk": walk, "reader": reader, "failures": failures, "tables": (before, after)}


REFUSALS = ("BAD_INPUT", "NOT_FOUND", "LIMIT_EXCEEDED", "FORBIDDEN")


def test_every_query_field_answers_from_a_database_that_takes_no_write(reading):
    """But for those in `fence.py`, whose writes the tests of reminders and of the diary show."""
    before, after = reading["tables"]
    assert (reading["failures"], after) == ([], before)
    assert "Traceback" not in reading["reader"].server.stderr
    offered, walk = {(kind.name, name) for kind in reachable() for name in kind.fields}, reading["walk"]
    # A field without a resolver runs no code: it is a value that the field above it has made.
    missing = sorted(it for it in offered - walk.answered - WRITING_FIELDS if has_resolver(*it))
    assert not missing, f"`filling.py` must make something for {missing}."
    remarks.append(f"{len(walk.answered):,} of {len(offered):,} query fields answered without a write.")


@contextmanager
def watched(tenant):
    """Yields a place for faults. Afterwards the server must have logged none, and projected everything."""
    faults, logged = {}, len(tenant.server.stderr)
    yield faults

    def has_settled():
        status = tenant.ask("{ status { head projected projections { name reason } } }")["status"]
        assert [it for it in status["projections"] if it["reason"]] == []
        return status["projected"] >= status["head"]

    eventually(has_settled)
    log = tenant.server.stderr[logged:]
    assert not faults and "Traceback" not in log, "\n".join([*faults.values(), log])  # noqa: PT018


def test_every_argument_that_names_a_place_is_confined():
    def names(arguments):
        for name, it in arguments.items():
            inner = gql.get_named_type(it.type)
            yield from names(inner.fields) if gql.is_input_object_type(inner) else [name]

    named = {
        (field, name)
        for kind in (*reachable(), SCHEMA.mutation_type, SCHEMA.subscription_type)
        for field, it in kind.fields.items()
        for name in names(it.args)
        if re.search(r"(?i)path|ur[li]|host|address|folder|director|file", name)
    }
    assert named - HARMLESS <= {(field, name) for field in FIXED for name in FIXED[field]}


def test_no_graphql_operation_meets_an_internal_error(filled, reading, places):
    from schemathesis import GenerationMode

    from tests.robustness import generating

    found, random = generating.targets(reading["walk"]), chance("graphql")
    operations, mixer = (
        generating.flattened(found)["Query"],
        generating.Mixer(reading["walk"], places, random),
    )
    agent, granted = filled.token("AGENT", uuid4().hex), set()

    def send(name, query, variables):
        if found[name].operation != "subscription":
            headers = filled.headers | {"Content-Type": "application/json"}
            headers |= {"Authorization": f"Bearer {agent}"} if random.random() < 0.03 else {}
            body = json.dumps({"query": query, "variables": variables})
            return filled.http.post("/graphql", content=body, headers=headers).json()
        with filled.socket() as socket:
            message = {"type": "subscribe", "id": "1", "payload": {"query": query, "variables": variables}}
            socket.connection.send(json.dumps(message))
            # One that has nothing to say yet is waited for no longer than this takes.
            answer = socket.subscribe("{ mind { usage { spans } } }", "2").receive()["payload"]
        return {"errors": answer} if isinstance(answer, list) else answer

    def attempt(name, case, valid):
        query, variables = mixer.request(found[name], generating.arguments_in(case), valid)
        answer = send(name, query, variables)
        tally["GraphQL requests"] += 1
        if any(
            it["extensions"]["code"] in ("INTERNAL", "PROJECTION_HALTED") for it in answer.get("errors", ())
        ):
            faults.setdefault(name, f"{name}: {json.dumps(variables)[:1000]}")
        elif "errors" not in answer and '"position": null, "errors": [{' not in json.dumps(answer):
            granted.add(name)

    with watched(filled) as faults:
        for name, target in found.items():
            for case in drawn(operations[name].as_strategy(), ROUNDS):
                for _ in range(2 if target.field.args else 1):
                    attempt(name, case, valid=True)
            if LONG and target.field.args:
                wrong = operations[name].as_strategy(generation_mode=GenerationMode.NEGATIVE)
                for case in drawn(wrong, 1 + ROUNDS // 8):
                    attempt(name, case, valid=False)
    assert len(granted) > len(found) / 2, "Most must get past their checks."
    remarks.append(f"{len(found)} GraphQL fields. Always refused: {' '.join(sorted(found.keys() - granted))}")


def test_the_document_for_schemathesis_has_every_route():
    from tests.robustness.routes import ROUTES

    served = {
        f"{method} {route.path_format}"
        for route in create_app(Settings()).routes
        for method in route.methods or ()
        if method != "OPTIONS"
    }
    assert served == ROUTES.keys()


def test_no_http_request_meets_an_internal_error(filled, places):
    import schemathesis

    from tests.robustness.routes import ROUTES, document

    operations, random = schemathesis.openapi.from_dict(document()), chance("routes")
    tokens = {}
    for kind, part in (("WEBHOOK", "inbound"), ("OMI", "omi")):
        path = filled.command("connectChannel", "routes { path }", kind=kind, name=part)["routes"][0]["path"]
        tokens[part] = path.split("/")[3]

    def attempt(label, case, spoiling):
        method, path = label.split()
        given = {name: quote(as_bytes(str(it)), safe="") for name, it in (case.path_parameters or {}).items()}
        if "{token}" in path and (spoiling or random.random() < 0.5):
            given["token"] = tokens[path.split("/")[2]]
        query = dict(case.query or {})
        if spoiling and query:
            name = random.choice(list(query))
            if name not in ("hold", "brief"):
                query[name] = random.choice(TIMES if name in ("began", "ended") else TEXTS)[:2000]
        headers = filled.headers | {"Content-Type": "application/json", "Accept": "application/json"}
        if random.random() < 0.3:
            headers |= {name: str(it).strip().encode() for name, it in (case.headers or {}).items()}
        if random.random() < 0.1:
            name = random.choice(["Authorization", "Mindscape-Workspace", "Content-Type", "Accept", "Origin"])
            headers[name] = re.sub(rb"[\0-\x20\x7f]", b"", as_bytes(random.choice(TEXTS)[:2000]))
        body = None
        if valid := ROUTES[label].valid:
            body = random.choice(valid(random.randrange(2, 10**6))) if spoiling else case.body
            if isinstance(body, bytes) or random.random() < 0.1:
                body = garbled(serialised(body), random)
            else:
                body = json.dumps(mutated(body, random) if spoiling else body)
        asked = "&".join(f"{name}={quote(as_bytes(str(it)))}" for name, it in query.items())
        address = f"{path.format_map(given)}?{asked}"
        with filled.http.stream(method, address, content=body, headers=headers) as response:
            tally["HTTP requests"] += 1
            is_deliberate = response.status_code == 503 and "Retry-After" in response.headers
            # Without `make run`, the pages say that they are not built.
            if response.status_code >= 500 and not is_deliberate and b"not built" not in response.read():
                faults.setdefault(
                    label, f"{response.status_code} for {method} {address[:300]} {body!r:.1000}"
                )

    with watched(filled) as faults:
        for label, route in ROUTES.items():
            (method, path), takes_input = label.split(), bool(route.valid or route.query)
            for case in drawn(operations[path][method].as_strategy(), 2 * ROUNDS if takes_input else 2):
                for spoiling in (False, *[True] * 2 * takes_input):
                    attempt(label, case, spoiling)
