"""The official MCP client, connected to a tenant."""

import json
from contextlib import asynccontextmanager

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client


class Tools:
    def __init__(self, client):
        self.client = client

    async def call(self, name, /, **arguments):
        result = await self.client.call_tool(name, arguments)
        assert not result.is_error, result.content
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content

    async def refusal(self, name, /, **arguments):
        result = await self.client.call_tool(name, arguments)
        assert result.is_error
        return result.content[0].text

    async def texts(self, query, **arguments):
        return [each["text"] for each in (await self.call("recall", query=query, **arguments))["results"]]


def recalled(text):
    return f"<mindscape-recall>{text}</mindscape-recall>"


@asynccontextmanager
async def over_http(tenant, token=None, query="", **options):
    headers = {"Authorization": f"Bearer {token}"} if token else tenant.headers
    async with httpx2.AsyncClient(headers=headers, trust_env=False, timeout=120) as http:
        transport = streamable_http_client(f"{tenant.server.url}/mcp{query}", http_client=http)
        async with Client(transport, **options) as client:
            yield Tools(client)


@asynccontextmanager
async def over_stdio(parameters):
    async with Client(parameters) as client:
        yield Tools(client)


def hook(tenant, event, run, folder="/work/shop", query="", headers=None, **fields):
    said = {"hook_event_name": event, "session_id": run, "cwd": str(folder), **fields}
    response = tenant.http.post(f"/v1/hooks/claude-code{query}", json=said, headers=headers or tenant.headers)
    assert response.status_code == 200
    return response.json()


def hooked_turn(tenant, run, prompt, reply, folder="/work/shop"):
    hook(tenant, "UserPromptSubmit", run, folder, prompt=prompt)
    hook(tenant, "Stop", run, folder, last_assistant_message=reply)


def recalls(tenant):
    """The spans of recalls, the earliest first."""
    tenant.settle()
    selection = "runId spans { nodes { name service parentId input output startedAt } }"
    traces = tenant.mind(f"traces(first: 50) {{ nodes {{ {selection} }} }}")["traces"]["nodes"]
    spans = [span | {"run": trace["runId"]} for trace in traces for span in trace["spans"]["nodes"]]
    return sorted((span for span in spans if span["name"] == "recall"), key=lambda span: span["startedAt"])
