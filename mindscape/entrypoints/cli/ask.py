"""`mindscape ask`."""

import secrets
import shlex
import sys
from datetime import UTC, datetime
from typing import Any

import click

from mindscape.domain.talk.selection import FORMS, Kind, key_of
from mindscape.entrypoints.cli.client import Client
from mindscape.entrypoints.cli.memory import scope_option
from mindscape.entrypoints.cli.replies import Printer, said
from mindscape.entrypoints.cli.terminal import (
    Instant,
    iso,
    json_option,
    one_line,
    print_json,
    text_given,
    workspace_option,
)

_THREAD = "query($id: ID, $about: [String!]) { mind { thread(id: $id, about: $about) { id about } } }"
_COMING = "query($about: [String!], $at: DateTime) { contextBundle(about: $about, at: $at) }"
_GIVEN = """query($id: ID, $position: BigInt) {
  mind(position: $position) { thread(id: $id) { turns(first: 5) { id bundle } } }
}"""
_INTERRUPTED = 130


@click.command()
@click.argument("words", metavar="[TEXT]...", nargs=-1)
@click.option(
    "--thread", metavar="NAME", help="Its id, or any name.  [default: the selection's, else a new one]"
)
@click.option("--about", metavar="KEY", multiple=True, help=f"Selects {FORMS}. It may be repeated.")
@click.option("--since", type=Instant(), help="Selects the period from then on.")
@click.option("--until", type=Instant(), help="The end of that period.  [default: --at, else now]")
@scope_option
@click.option("--at", type=Instant(), help="The instant that the question is about.  [default: now]")
@click.option("--bundle", is_flag=True, help="Print the context bundle too. Without TEXT, ask nothing.")
@workspace_option
@json_option
def ask(
    words: tuple[str, ...],
    thread: str | None,
    about: tuple[str, ...],
    since: datetime | None,
    until: datetime | None,
    scope: str | None,
    at: datetime | None,
    bundle: bool,
    workspace: str | None,
    as_json: bool,
) -> None:
    """Say something to the assistant: the arguments, or else all of standard input.

    The reply goes to standard output as it is written, and all else to standard error. Ctrl-C stops it.

    \b
        mindscape ask what is running now
        mindscape ask --about organism:shop why is this slow
        mindscape ask --since 2026-03-01T14:00 anything unusual
    """
    keys = [*about, *_period(since, until, at)]
    if bundle and not words:
        client = Client(workspace, patient=True)
        if thread and not keys:
            keys = client.ask(_THREAD, id=thread)["mind"]["thread"]["about"]
        print_json(
            client.ask(_COMING, about=keys, at=iso(at))["contextBundle"], indent=None if as_json else 2
        )
        return
    text, client = text_given(words, "a question"), Client(workspace, patient=True)
    if thread is None:  # A reply can be followed and stopped only by its thread.
        thread = client.ask(_THREAD, about=keys)["mind"]["thread"]["id"] if keys else secrets.token_hex(16)
    printer = None if as_json else Printer()
    turn = {"text": text, "thread": thread, "about": keys, "scope": scope, "at": iso(at)}
    receipt, stopped = said(client, turn, printer)
    if printer:
        printer.finish(receipt["reply"])
    if bundle:
        turns = client.ask(_GIVEN, id=thread, position=receipt["position"])["mind"]["thread"]["turns"]
        receipt["bundle"] = next((it["bundle"] for it in turns if it["id"] == receipt["turn"]), None)
    if as_json:
        print_json(receipt)
    else:
        _print_after(receipt, ["-w", workspace] if workspace else [])
    if stopped:
        sys.exit(_INTERRUPTED)


def _period(since: datetime | None, until: datetime | None, at: datetime | None) -> list[str]:
    if since is None:
        if until:
            raise click.UsageError("--until needs --since.")
        return []
    start, end = (int(it.timestamp() * 1000) for it in (since, until or at or datetime.now(UTC)))
    if not 0 <= start < end:
        raise click.UsageError("--since must lie before the period's end, and not before 1970.")
    return [key_of(Kind.PERIOD, start, end)]


def _print_after(receipt: dict[str, Any], options: list[str]) -> None:
    reply = receipt["reply"]
    cited = {part["about"]: part["text"] for part in reply["parts"] if part["about"]}
    lines = [f"{words}: --about {shlex.quote(key)}" for key, words in cited.items()]
    lines += [
        f"Tool {use['name']}: {use['status'].lower().replace('_', ' ')}. {use['summary']}".strip()
        for use in reply["tools"]
    ]
    lines += reply["notices"]
    lines.append(f"To go on: mindscape ask {shlex.join([*options, '--thread', receipt['thread']])} TEXT")
    for line in ("", *lines):
        click.secho(one_line(line), err=True, dim=True)
    if "bundle" in receipt:
        print_json(receipt["bundle"], indent=2)
