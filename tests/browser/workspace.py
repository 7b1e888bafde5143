"""A workspace on the real server, and made-up spans to send to it."""

import secrets
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from urllib.parse import quote, urlencode

import httpx

from tests.support.processes import eventually
from tests.support.server import Server

NOON = datetime(2025, 6, 2, 12, tzinfo=UTC)
HTTP = httpx.Client(timeout=60, trust_env=False, headers={"Connection": "close"})
CREATE = "mutation ($name: String!) { createWorkspace(input: {name: $name}) { errors { message } } }"
REMEMBER = "mutation ($input: RememberInput!) { remember(input: $input) { errors { message } } }"


def after(seconds):
    return NOON + timedelta(seconds=seconds)


@dataclass
class Span:
    """Times are seconds after `NOON`."""

    name: str
    start: float = 0
    end: float = 1
    attributes: dict = field(default_factory=dict)
    children: list = field(default_factory=list)
    failed: bool = False

    def flatten(self, trace_id, parent_id):
        span_id = secrets.token_hex(8)
        yield {
            "traceId": trace_id,
            "spanId": span_id,
            "parentSpanId": parent_id,
            "name": self.name,
            "startTimeUnixNano": _nanoseconds(self.start),
            "endTimeUnixNano": _nanoseconds(self.end),
            "attributes": _attributes(self.attributes),
            "status": {"code": 2 if self.failed else 0},
        }
        for child in self.children:
            yield from child.flatten(trace_id, span_id)


@dataclass
class Workspace:
    server: Server
    name: str

    @classmethod
    def create(cls, server, name):
        answer = server.graphql(CREATE, {"name": name})
        assert answer == {"data": {"createWorkspace": {"errors": []}}}, answer
        return cls(server, name)

    def link(self, path="/", token=None, **place):
        query = urlencode({"workspace": self.name, **place}, doseq=True)
        return f"{self.server.url}{path}?{query}#token={quote(token or self.server.token)}"

    def send(self, service, *roots, parent_id=""):
        """Each root becomes a trace of its own. With a `parent_id`, they are traces that lack their root."""
        spans = [span for root in roots for span in root.flatten(secrets.token_hex(16), parent_id)]
        resource = {"attributes": _attributes({"service.name": service})}
        HTTP.post(
            f"{self.server.url}/v1/traces",
            json={"resourceSpans": [{"resource": resource, "scopeSpans": [{"spans": spans}]}]},
            headers={"Authorization": f"Bearer {self.server.token}", "Mindscape-Workspace": self.name},
        ).raise_for_status()

    def ask(self, query, **variables):
        answer = self.server.graphql(query, variables, workspace=self.name)
        assert "errors" not in answer, answer
        return answer["data"]

    def remember(self, messages, scope=None):
        """Each is a speaker, a text and a time. It returns once the lane has read them."""
        said = [{"speaker": speaker, "text": text, "at": at.isoformat()} for speaker, text, at in messages]
        receipt = self.ask(REMEMBER, input={"scope": scope, "conversation": "talk", "messages": said})
        assert receipt == {"remember": {"errors": []}}, receipt
        eventually(lambda: self.ask("{ status { backlog } }")["status"]["backlog"] == 0)


def _nanoseconds(seconds):
    return str(int(NOON.timestamp()) * 10**9 + round(seconds * 10**9))


def _attributes(values):
    return [
        {"key": key, "value": {"intValue" if isinstance(value, int) else "stringValue": str(value)}}
        for key, value in values.items()
    ]
