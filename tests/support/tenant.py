"""A workspace of a running server, used from outside."""

import json
import uuid
from contextlib import suppress

import httpx
import msgspec
from websockets.sync.client import connect

from tests.support.otlp import export
from tests.support.processes import eventually
from tests.support.server import PLAIN

USAGE = """spans prompts llmCalls toolCalls errors inputTokens cacheReadTokens cacheWriteTokens outputTokens
    reasoningTokens costUsd unpricedCalls"""


class Tenant:
    def __init__(self, server, existing=None):
        self.server = server
        self.name = existing or f"w{uuid.uuid4().hex[:12]}"
        if existing is None:
            created = server.graphql(
                f'mutation {{ createWorkspace(input: {{name: "{self.name}"}}) {{ position }} }}'
            )
            assert created == {"data": {"createWorkspace": {"position": 1}}}
        self.headers = {"Authorization": f"Bearer {server.token}", "Mindscape-Workspace": self.name}
        self.http = httpx.Client(base_url=server.url, timeout=120, **PLAIN)

    def post(self, body, content_type="application/json", **headers):
        content = json.dumps(body) if isinstance(body, dict) else body
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        headers = self.headers | {"Content-Type": content_type} | headers
        sent = {name: value for name, value in headers.items() if value is not None}
        return self.http.post("/v1/traces", content=content, headers=sent)

    def send(self, *spans, **options):
        """Returns the position, once projections have reached it."""
        response = self.post(export(*spans, **options))
        assert (response.status_code, response.json()) == (200, {})
        return self.settle()

    def testify(self, *testimony):
        """The same, for glimpses and notes."""
        response = self.http.post(
            "/v1/glimpses", content=msgspec.json.encode(testimony), headers=self.headers
        )
        assert (response.status_code, response.json()["rejected"]) == (200, {})
        return self.settle()

    def settle(self):
        head, projected = self.ask("{ status { head projected } }")["status"].values()
        if projected < head:
            # `mind` waits a moment for the worker, which costs the server less than being asked again.
            self.execute("{ mind { position } }")
            eventually(lambda: self.ask("{ status { projected } }")["status"]["projected"] >= head)
        return head

    def execute(self, query, token=None, **variables):
        headers = self.headers if token is None else {"Authorization": f"Bearer {token}"}
        request = json.dumps({"query": query, "variables": variables})
        return self.http.post(
            "/graphql", content=request, headers=headers | {"Content-Type": "application/json"}
        )

    def ask(self, query, **variables):
        response = self.execute(query, **variables).json()
        assert "errors" not in response, response["errors"]
        return response["data"]

    def error(self, query, **variables):
        return self.execute(query, **variables).json()["errors"][0]

    def mind(self, selection, at=None, position=None):
        if position is None:
            self._let_the_worker_catch_up()
        query = f"query($at: DateTime, $p: BigInt) {{ mind(at: $at, position: $p) {{ {selection} }} }}"
        return self.ask(query, at=at, p=position)["mind"]

    def usage(self, arguments="", **when):
        return self.mind(f"usage{arguments and f'({arguments})'} {{ {USAGE} }}", **when)["usage"]

    def trace(self, selection, number=1, **when):
        return self.mind(f'trace(id: "{number:032x}") {{ {selection} }}', **when)["trace"]

    def spans(self, selection, number=1, **when):
        return self.trace(f"spans {{ nodes {{ {selection} }} }}", number, **when)["spans"]["nodes"]

    def command(self, name, fields="", /, **input):
        kind = f"{name[0].upper()}{name[1:]}Input"
        selection = f"{{ position errors {{ field message }} {fields} }}"
        return self.ask(f"mutation($input: {kind}!) {{ {name}(input: $input) {selection} }}", input=input)[
            name
        ]

    def token(self, role, name=None, **input):
        return self.command("createToken", "token", name=name or role, role=role, **input)["token"]

    def cli(self, *arguments, **options):
        environment = self.server.environment | {"MINDSCAPE_WORKSPACE": self.name}
        self._let_the_worker_catch_up()
        return self.server.cli(*arguments, **{"env": environment} | options)

    def _let_the_worker_catch_up(self):
        """A test reads sooner than a person could. Unlike `settle`, this gives up quietly."""
        with suppress(httpx.TransportError):
            if data := self.execute("{ status { head projected } }").json().get("data"):
                head, projected = data["status"].values()
                if projected < head:
                    self.execute(f"{{ mind(position: {head}) {{ position }} }}")

    def socket(self, token=None, **options):
        payload = {"authorization": f"Bearer {token or self.server.token}", "workspace": self.name}
        return Socket(self.server.url, payload, **options)


class Socket:
    """A client of graphql-transport-ws."""

    def __init__(self, url, payload, **options):
        address = url.replace("http", "ws", 1) + "/graphql"
        self.connection = connect(
            address, subprotocols=["graphql-transport-ws"], proxy=None, close_timeout=0.2, **options
        ).__enter__()
        self.connection.send(json.dumps({"type": "connection_init", "payload": payload}))
        assert self.receive() == {"type": "connection_ack"}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.connection.close()

    def subscribe(self, query, id="1"):
        self.connection.send(json.dumps({"type": "subscribe", "id": id, "payload": {"query": query}}))
        return self

    def receive(self):
        return json.loads(self.connection.recv(timeout=60))

    def next(self):
        [value] = self.receive()["payload"]["data"].values()
        return value

    def until(self, condition):
        while not condition(value := self.next()):
            pass
        return value
