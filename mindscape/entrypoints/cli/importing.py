"""`mindscape import`."""

import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import httpx

from mindscape.domain.errors import Refused
from mindscape.entrypoints.cli.client import Client
from mindscape.entrypoints.cli.terminal import (
    json_option,
    one_line,
    print_json,
    progress_bar,
    workspace_option,
)

if TYPE_CHECKING:
    from mindscape.infrastructure.sources.otlp.files import Payload

_ATTEMPTS = 8
_PROBLEMS_SHOWN = 20


@dataclass
class _Outcome:
    file: str
    added: int = 0
    known: int = 0
    rejected: int = 0
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@click.command("import")
@click.argument("paths", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path))
@workspace_option
@json_option
def import_files(paths: tuple[Path, ...], workspace: str | None, as_json: bool) -> None:
    """Record the spans in OTLP files: protobuf, JSON or a collector's JSON lines, gzipped or not.

    The format is told by content; - is standard input. A bad line costs only itself,
    and a second import adds nothing. Exits with 1 if anything could not be read.
    """
    importer, outcomes = _Importer(Client(workspace)), []
    sizes = [path.stat().st_size if path.is_file() else 0 for path in paths]
    with progress_bar("Importing") as report:
        for number, path in enumerate(paths):
            before = sum(sizes[:number])
            outcomes.append(importer.take(path, lambda read: report(before + read, sum(sizes))))  # noqa: B023
    if as_json:
        totals = {
            name: sum(getattr(each, name) for each in outcomes) for name in ("added", "known", "rejected")
        }
        print_json(totals | {"position": importer.position, "files": [asdict(each) for each in outcomes]})
    else:
        for each in outcomes:
            _print(each)
    sys.exit(int(any(each.problems for each in outcomes)))


def _print(outcome: _Outcome) -> None:
    if outcome.added or outcome.known or not outcome.problems:
        rejected = f", {outcome.rejected} rejected" if outcome.rejected else ""
        click.echo(
            one_line(
                f"{outcome.file}: {outcome.added} span(s) added, {outcome.known} already known{rejected}"
            )
        )
    remarks = outcome.problems + outcome.notes
    for remark in remarks[:_PROBLEMS_SHOWN]:
        click.echo(one_line(f"{outcome.file}: {remark}"), err=True)
    if len(remarks) > _PROBLEMS_SHOWN:
        click.echo(f"… and {len(remarks) - _PROBLEMS_SHOWN} more; --json lists them all.", err=True)


class _Importer:
    def __init__(self, client: Client) -> None:
        self._client = client
        self.position: int | None = None

    def take(self, path: Path, report: Callable[[int], None]) -> _Outcome:
        from mindscape.infrastructure.sources.otlp.files import Payload, Problem, read_file

        outcome = _Outcome(str(path))
        for item in read_file(path, report):
            if isinstance(item, Payload):
                self._send(item, outcome)
            else:
                (outcome.problems if isinstance(item, Problem) else outcome.notes).append(item.text)
        return outcome

    def _send(self, payload: "Payload", outcome: _Outcome) -> None:
        response = self._post(payload)
        reply = _reply(response)
        if response.status_code == 200 and "Mindscape-Position" in response.headers:
            self.position = int(response.headers["Mindscape-Position"])
            outcome.added += int(response.headers["Mindscape-Spans-Added"])
            outcome.known += int(response.headers["Mindscape-Spans-Known"])
            if partial := reply.get("partialSuccess"):
                outcome.rejected += int(partial["rejectedSpans"])
                outcome.problems.append(payload.about(partial["errorMessage"]))
        elif "message" not in reply:
            raise self._client.failure(response)
        elif response.status_code in (400, 413):
            outcome.problems.append(payload.about(reply["message"]))
        else:
            raise Refused(f"{reply['message']} What was imported so far is kept.")

    def _post(self, payload: "Payload") -> httpx.Response:
        for _ in range(_ATTEMPTS):
            response = self._client.post("/v1/traces", payload.body, payload.content_type)
            if response.status_code not in (429, 503):
                break
            wait = response.headers.get("Retry-After", "")
            time.sleep(min(int(wait), 30) if wait.isdecimal() else 1)
        return response


def _reply(response: httpx.Response) -> dict[str, Any]:
    """An OTLP response, in either encoding, as its JSON."""
    from google.protobuf.json_format import MessageToDict
    from google.protobuf.message import DecodeError
    from google.rpc.status_pb2 import Status
    from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceResponse

    with suppress(ValueError, TypeError, DecodeError):
        if "protobuf" not in response.headers.get("Content-Type", ""):
            return dict(response.json())
        kind = ExportTraceServiceResponse if response.status_code == 200 else Status
        return MessageToDict(kind.FromString(response.content))
    return {}
