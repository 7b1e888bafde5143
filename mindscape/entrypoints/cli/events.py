"""`mindscape events`."""

import json
import re
import time
from base64 import urlsafe_b64encode
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any

import click

from mindscape.domain.errors import Unavailable
from mindscape.entrypoints.cli.client import Client, data_of
from mindscape.entrypoints.cli.terminal import Instant, json_option, one_line, print_json, workspace_option

_FIELDS = "position topic occurredAt recordedAt actor sources payload label hash body @include(if: $bodies)"
_PAGE = f"""
query(
    $topics: [String!], $bodies: Boolean!, $at: DateTime,
    $first: Int, $after: String, $last: Int, $before: String
) {{
    mind(at: $at) {{ events(topics: $topics, first: $first, after: $after, last: $last, before: $before) {{
        nodes {{ {_FIELDS} }} pageInfo {{ hasNextPage hasPreviousPage }}
    }} }}
}}"""
_FOLLOW = f"""
subscription($topics: [String!], $bodies: Boolean!, $after: BigInt) {{
    events(topics: $topics, after: $after) {{ {_FIELDS} }}
}}"""
_PLAIN = re.compile(r"[\w./:@+-]+")


@click.command()
@click.option("-f", "--follow", is_flag=True, help="Go on printing events as they are recorded.")
@click.option(
    "--after",
    type=click.IntRange(0, 2**63 - 1),
    default=0,
    metavar="POSITION",
    help="Start after this event.",
)
@click.option(
    "-n", "--last", type=click.IntRange(0), metavar="COUNT", help="Start with only the last COUNT events."
)
@click.option("--topic", "topics", multiple=True, metavar="TOPIC", help="Only this topic. May be repeated.")
@click.option("--at", type=Instant(), help="Only events that had happened by then.")
@click.option("--bodies", is_flag=True, help="Print long content too, such as spans' attributes.")
@workspace_option
@json_option
def events(
    follow: bool,
    after: int,
    last: int | None,
    topics: tuple[str, ...],
    at: datetime | None,
    bodies: bool,
    workspace: str | None,
    as_json: bool,
) -> None:
    """Print the log, one line for each event: position, time, topic, actor, then KEY=VALUE pairs."""
    if follow and at:
        raise click.UsageError("--follow shows the present, so it cannot go with --at.")
    trail = _Trail(Client(workspace), {"topics": list(topics) or None, "bodies": bodies}, after)
    with suppress(KeyboardInterrupt):
        if last is not None:
            trail.keep_last(last, at)
        for event in trail.live() if follow else trail.recorded(at):
            if as_json:
                print_json(event)
            else:
                click.echo(_line(event))


class _Trail:
    def __init__(self, client: Client, choice: dict[str, Any], after: int) -> None:
        self._client = client
        self._choice = choice
        self._after = after
        self._size = min(client.settings.max_page_size, 50 if choice["bodies"] else 500)

    def _page(self, at: datetime | None, **window: Any) -> Any:
        variables = self._choice | {"at": at and at.isoformat(), "after": _cursor(self._after)} | window
        return self._client.ask(_PAGE, **variables)["mind"]["events"]

    def keep_last(self, count: int, at: datetime | None) -> None:
        before = None
        # One more than is wanted: the trail starts after that one.
        while page := self._page(at, last=min(count + 1, self._size), before=before, bodies=False)["nodes"]:
            count -= len(page)
            if count < 0:
                self._after = page[0]["position"]
                return
            before = _cursor(page[0]["position"])

    def recorded(self, at: datetime | None) -> Iterator[Any]:
        while True:
            page = self._page(at, first=self._size)
            yield from page["nodes"]
            if not page["pageInfo"]["hasNextPage"]:
                return
            self._after = page["nodes"][-1]["position"]

    def live(self) -> Iterator[Any]:
        """Outlives a restart of the server, with no gap and no repeat."""
        self._client.ask("{ status { head } }")
        lost = False
        while True:
            try:
                for response in self._client.subscribe(_FOLLOW, self._choice | {"after": self._after}):
                    event = data_of(response)["events"]
                    self._after, lost = event["position"], False
                    yield event
            except Unavailable as error:
                if not lost:
                    click.echo(one_line(f"{error} Waiting for it."), err=True)
                lost = True
            time.sleep(1)


def _cursor(position: int) -> str:
    return urlsafe_b64encode(f"{position}:".encode()).decode()


def _line(event: dict[str, Any]) -> str:
    parts = [str(event["position"]), event["occurredAt"], event["topic"], _quoted(event["actor"])]
    for key, prefix in (("label", ""), ("payload", ""), ("body", "body")):
        parts.extend(_pairs(prefix, event.get(key)))
    return one_line(" ".join(parts))


def _pairs(prefix: str, value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _pairs(f"{prefix}.{key}" if prefix else key, inner)
    elif value is not None:
        yield f"{_quoted(prefix or 'value')}={_quoted(value)}"


def _quoted(value: Any) -> str:
    if isinstance(value, str) and _PLAIN.fullmatch(value):
        return value
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
