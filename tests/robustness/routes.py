"""Every HTTP route as an OpenAPI document for Schemathesis, with valid bodies to spoil."""

from dataclasses import dataclass, field

import msgspec

from mindscape.domain.memory.messages import Addressed
from mindscape.domain.vault.drafts import ChangesWanted, DraftsWanted
from mindscape.domain.vault.pages.offers import Delivery, Survey
from mindscape.entrypoints.mcp.tools import TOOLS, schema_of
from tests.robustness import samples
from tests.support.otlp import instant

_TEXT = {"type": "string"}
_TIME = {"type": "string", "format": "date-time"}
_SHORT = {"type": "string", "enum": ["0", "00", "-1", "", "\u0660", "\u00b2", "1e3", "9" * 10]}
"""For a wait, which must not be long."""


@dataclass
class Route:
    valid: object = None
    """From a number to bodies. None if the route takes none."""
    shape: object = dict
    """The type that its body is decoded to."""
    query: dict = field(default_factory=dict)
    headers: tuple = ()


def _sound(_):
    return [bytes(range(256)) * 8]


def _graphql(_):
    query = "query Q($p: BigInt) { mind(position: $p) { position } }"
    return [{"query": query, "variables": {"p": 1}, "operationName": "Q", "extensions": {}}]


def _example(schema):
    kinds = [schema, *schema.get("anyOf", ())]
    if listed := next((it["enum"] for it in kinds if "enum" in it), None):
        return listed[0]
    usual = {"string": "leeks", "integer": 1, "number": 1, "boolean": True, "array": [], "object": {}}
    return next((usual[it["type"]] for it in kinds if it.get("type") in usual), None)


def _mcp(number):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "a", "version": "1"}}
    calls = [("initialize", hello), ("tools/list", {})]
    for name, tool in TOOLS.items():
        schema = schema_of(tool)
        wanted = [
            it
            for at, it in enumerate(schema["properties"])
            if it in schema.get("required", ()) or number >> at & 1
        ]
        given = {it: _example(schema["properties"][it]) for it in wanted}
        calls.append(("tools/call", {"name": name, "arguments": given}))
    return [{"jsonrpc": "2.0", "id": 1, "method": method, "params": given} for method, given in calls]


def _delivery(number):
    """The server opens no path that it is told of here."""
    note = {"path": "/made/up/A.md", "digest": str(number), "text": samples.NOTE, "changed_at": instant(0)}
    return [{"scope": "notes", "root": "/made/up", "notes": [note]}]


_CURSOR = {"position": 9, "hash": "ab", "terms": {"ceiling": "private"}, "zone": "UTC", "edition": 1}
_KEYS = ["run/a", "entity/ab/cd", "dream/2026-03-02", "lesson/1", "community/ab/1", "index/run"]
_SURVEY = {"scope": "notes", "target": "/made/up", "root": "/made/up", "notes": {"/made/up/A.md": "1"}}
_OTLP = {"headers": ("Content-Encoding",)}
_HOOK = {"brief": _SHORT, "hold": _SHORT, "late": _TEXT}
_RECORDING = dict.fromkeys(("scope", "conversation", "name"), _TEXT) | {"began": _TIME, "ended": _TIME}
_MCP = {"query": dict.fromkeys(("agent", "scope", "project"), _TEXT), "headers": ("MCP-Protocol-Version",)}

ROUTES = {
    "GET /": Route(),
    "GET /playground": Route(),
    "GET /assets/{file_path}": Route(headers=("Range", "If-None-Match")),
    "HEAD /assets/{file_path}": Route(),
    "GET /health": Route(),
    "GET /metrics": Route(),
    "HEAD /health": Route(),
    "GET /graphql": Route(query=dict.fromkeys(("query", "variables", "operationName", "extensions"), _TEXT)),
    "POST /graphql": Route(_graphql),
    "POST /mcp": Route(_mcp, **_MCP),
    "GET /mcp": Route(**_MCP),
    "DELETE /mcp": Route(**_MCP),
    "POST /v1/traces": Route(samples.traces, **_OTLP),
    "POST /v1/logs": Route(samples.log_exports, **_OTLP),
    "POST /v1/metrics": Route(samples.metrics, **_OTLP),
    "POST /v1/glimpses": Route(
        lambda number: msgspec.json.decode(msgspec.json.encode(samples.testimony(number)))
    ),
    "POST /v1/hooks/claude-code": Route(samples.hooks, query=_HOOK),
    "POST /v1/chat-logs": Route(lambda number: [samples.chat_log(number)[:1]], list[Addressed]),
    "POST /v1/vault-surveys": Route(lambda _: [_SURVEY], Survey),
    "POST /v1/vault-notes": Route(_delivery, Delivery),
    "POST /v1/vault/changes": Route(lambda _: [{"terms": {}, "since": _CURSOR}], ChangesWanted),
    "POST /v1/vault/drafts": Route(lambda _: [{"cursor": _CURSOR, "keys": _KEYS}], DraftsWanted),
    "GET /v1/log": Route(),
    "POST /v1/log": Route(lambda _: [{"format": "mindscape.export", "version": 1, "head": 1}]),
    "POST /v1/recordings": Route(_sound, query=_RECORDING),
    "POST /v1/dictation": Route(_sound),
    "GET /v1/inbound/{token}": Route(query={"hub.mode": {"enum": ["subscribe"]}, "hub.challenge": _TEXT}),
    "POST /v1/inbound/{token}": Route(samples.webhooks),
    "POST /v1/omi/{token}/transcript": Route(lambda number: samples.omi(number)[:1]),
    "POST /v1/omi/{token}/memory": Route(lambda number: samples.omi(number)[1:]),
    "POST /v1/omi/{token}/audio": Route(
        _sound, query={"sample_rate": {"enum": [16000, 0, 1, 8000, 999999]}}, headers=("Idempotency-Key",)
    ),
    "POST /v1/omi-files": Route(samples.omi, query={"scope": _TEXT, "written": {"type": "integer"}}),
}


def document():
    shapes = [route.shape for route in ROUTES.values()]
    bodies, components = msgspec.json.schema_components(shapes, ref_template="#/components/schemas/{name}")
    paths = {}
    for (label, route), body in zip(ROUTES.items(), bodies, strict=True):
        method, path = label.split()
        names = [part[1:-1] for part in path.split("/") if part.startswith("{")]
        parameters = [
            *({"in": "path", "name": name, "required": True, "schema": _TEXT} for name in names),
            *({"in": "query", "name": name, "schema": schema} for name, schema in route.query.items()),
            *({"in": "header", "name": name, "schema": _TEXT} for name in route.headers),
        ]
        operation = {"parameters": parameters, "responses": {"default": {"description": "Any"}}}
        if route.valid:
            operation["requestBody"] = {"required": True, "content": {"application/json": {"schema": body}}}
        paths.setdefault(path, {})[method.lower()] = operation
    about = {"title": "Mindscape", "version": "1"}
    return {"openapi": "3.1.0", "info": about, "paths": paths, "components": {"schemas": components}}
