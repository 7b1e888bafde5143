"""Handing what was read to the server."""

import time
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import httpx
import msgspec

from mindscape.domain.errors import Refused
from mindscape.domain.memory.messages import Addressed
from mindscape.domain.text import storable_value
from mindscape.entrypoints.cli.client import Client
from mindscape.entrypoints.cli.importing.summary import Summary
from mindscape.infrastructure.sources.otlp.files import Payload
from mindscape.infrastructure.sources.transcripts.batches import Batch

_ATTEMPTS = 8


class Sender:
    """One batch is on its way while the next is read. They go in order."""

    def __init__(self, client: Client, summary: Summary) -> None:
        self._client = client
        self._post = partial(post_patiently, client)
        self._summary = summary
        self._thread = ThreadPoolExecutor(1)
        self._under_way: tuple[Batch, Future[httpx.Response]] | None = None

    def close(self) -> None:
        self._thread.shutdown(wait=False)

    def send(self, batch: Batch) -> None:
        body = _encoded(batch.items)
        self.wait()
        self._under_way = batch, self._thread.submit(self._post, "/v1/glimpses", body, "application/json")

    def wait(self) -> None:
        """Returns once all that was sent is committed."""
        under_way, self._under_way = self._under_way, None
        if under_way is None:
            return
        batch, response, summary = under_way[0], under_way[1].result(), self._summary
        if response.status_code == 413:
            for file in dict.fromkeys(batch.files):
                summary.problem(file, f"Lines of it were refused. {self._client.failure(response)}")
            return
        for file, problem in batch.explain(self._count(response)):
            summary.problem(file, problem)

    def _count(self, response: httpx.Response) -> dict[int, str]:
        """Returns why items were refused, by their places."""
        if response.status_code != 200 or "added" not in (reply := _json(response)):
            raise self._client.failure(response)
        self._summary.position = reply["position"]
        self._summary.added += reply["added"]
        self._summary.known += reply["known"]
        return {int(number): cause for number, cause in reply["rejected"].items()}

    def remember(self, path: Path, batch: Sequence[tuple[int, Addressed]]) -> None:
        """Each message comes with the number of its line."""
        self.wait()
        body, summary = _encoded([message for _, message in batch]), self._summary
        response, before = self._post("/v1/chat-logs", body, "application/json"), summary.added
        if response.status_code == 413 and len(batch) > 1:
            self.remember(path, batch[: len(batch) // 2])
            self.remember(path, batch[len(batch) // 2 :])
        elif response.status_code == 413:
            summary.problem(path, f"line {batch[0][0]}: {self._client.failure(response)}")
        else:
            for place, cause in self._count(response).items():
                summary.problem(path, f"line {batch[place][0]}: {cause}")
            summary.messages += summary.added - before

    def export(self, path: Path, payload: Payload) -> None:
        self.wait()
        response, summary = self._post("/v1/traces", payload.body, payload.content_type), self._summary
        reply = _otlp_reply(response)
        if response.status_code == 200 and "Mindscape-Position" in response.headers:
            summary.position = int(response.headers["Mindscape-Position"])
            summary.added += int(response.headers["Mindscape-Spans-Added"])
            summary.known += int(response.headers["Mindscape-Spans-Known"])
            if partial := reply.get("partialSuccess"):
                summary.problem(path, payload.about(partial["errorMessage"]))
        elif "message" not in reply:
            raise self._client.failure(response)
        elif response.status_code in (400, 413):
            summary.problem(path, payload.about(reply["message"]))
        else:
            raise Refused(f"{reply['message']} What was imported so far is kept.")


def post_patiently(client: Client, route: str, body: bytes, content_type: str) -> httpx.Response:
    for _ in range(_ATTEMPTS):
        response = client.post(route, body, content_type)
        if response.status_code not in (429, 503):
            break
        wait = response.headers.get("Retry-After", "")
        time.sleep(min(int(wait), 30) if wait.isdecimal() else 1)
    return response


def _encoded(items: Sequence[Any]) -> bytes:
    try:
        return msgspec.json.encode(items)
    except UnicodeError:
        return msgspec.json.encode(storable_value(msgspec.to_builtins(items)))


def _json(response: httpx.Response) -> dict[str, Any]:
    with suppress(ValueError, TypeError):
        return dict(response.json())
    return {}


def _otlp_reply(response: httpx.Response) -> dict[str, Any]:
    """In either encoding, as its JSON."""
    from google.protobuf.json_format import MessageToDict
    from google.protobuf.message import DecodeError
    from google.rpc.status_pb2 import Status
    from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceResponse

    if "protobuf" not in response.headers.get("Content-Type", ""):
        return _json(response)
    with suppress(DecodeError):
        kind = ExportTraceServiceResponse if response.status_code == 200 else Status
        return MessageToDict(kind.FromString(response.content))
    return {}
