"""`mindscape notes`."""

import os
from datetime import datetime
from pathlib import Path
from typing import Any

import click

from mindscape.domain.errors import NotFound
from mindscape.domain.text import storable
from mindscape.domain.vault.pages.walking import DEEPEST, LinkDirection
from mindscape.domain.wording import counted
from mindscape.entrypoints.cli.client import Client
from mindscape.entrypoints.cli.memory import scope_option
from mindscape.entrypoints.cli.terminal import Instant, json_option, one_line, print_json, workspace_option

_WALK = """query(
  $at: DateTime, $note: String!, $scope: String, $depth: Int!, $way: LinkDirection!, $first: Int!
) {
  mind(at: $at) { linkedNotes(note: $note, scope: $scope, depth: $depth, direction: $way, first: $first) {
    start { ...note } notes { ...note depth via direction } truncated
  } }
} fragment note on LinkedNote { entity { id name kind } vault path }"""


@click.group()
def notes() -> None:
    """Walk and follow the notes of a vault. `mindscape import` reads them."""


@notes.command()
@click.argument("words", metavar="NOTE...", nargs=-1, required=True)
@click.option("--depth", type=click.IntRange(1, DEEPEST), default=1, show_default=True, help="So many links.")
@click.option(
    "--direction",
    type=click.Choice(LinkDirection, case_sensitive=False),
    default="outward",
    show_default=True,
    help="Backward is to the notes that link to it.",
)
@click.option(
    "-n", "--first", type=click.IntRange(1, 2**31 - 1), metavar="N", default=100, help="The most notes."
)
@click.option("--at", type=Instant(), help="As the links were then.")
@scope_option
@workspace_option
@json_option
def links(
    words: tuple[str, ...],
    depth: int,
    direction: LinkDirection,
    first: int,
    at: datetime | None,
    scope: str | None,
    workspace: str | None,
    as_json: bool,
) -> None:
    """Print the notes that links lead to from a note's name, path or alias, or from a tag's notes.

    \b
        mindscape notes links Blade Runner --depth 2 --direction both
    """
    name, client = " ".join(words), Client(workspace)
    asked = {"scope": scope, "depth": depth, "way": direction.name, "first": first}
    walk = client.ask(_WALK, at=at and at.isoformat(), note=name, **asked)["mind"]["linkedNotes"]
    if walk is None:
        raise NotFound(
            f"No note or tag is called {name[:80]!r}. After an import, wait for the backlog to end."
        )
    if as_json:
        print_json(walk)
        return
    click.secho(_label(walk["start"]), bold=True)
    _print_beyond(walk["start"], walk["notes"])
    if walk["truncated"] or not walk["notes"]:
        click.echo("There are more. Raise --first." if walk["truncated"] else "No links that way.", err=True)


def _label(note: dict[str, Any]) -> str:
    entity = note["entity"]
    return one_line(note["path"] or entity["name"] + " (unresolved)" * (entity["kind"] == "NOTE"))


def _print_beyond(before: dict[str, Any], reached: list[dict[str, Any]]) -> None:
    for note in reached:
        if note["via"] == before["entity"]["id"]:
            click.echo(
                f"{'  ' * note['depth']}{'→' if note['direction'] == 'OUTWARD' else '←'} {_label(note)}"
            )
            _print_beyond(note, reached)


@notes.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--off", is_flag=True, help="Stop following it. What was imported stays.")
@scope_option
@workspace_option
@json_option
def watch(folder: Path, off: bool, scope: str | None, workspace: str | None, as_json: bool) -> None:
    """Have the server import a vault on its own machine, and follow it from then on."""
    path, client = os.path.realpath(folder), Client(workspace)
    if off:
        receipt = client.command("unwatchFolder", {"path": path})
    else:
        receipt = client.command("watchFolder", {"path": path, "scope": scope})
    if as_json:
        print_json(receipt)
    else:
        missing = " There is no such folder here yet." * (not off and not folder.is_dir())
        click.echo(one_line(f"The server {'no longer follows' if off else 'follows'} {path}.{missing}"))


@notes.command()
@click.argument("path", type=click.Path(readable=False, path_type=Path))
@scope_option
@workspace_option
@json_option
def forget(path: Path, scope: str | None, workspace: str | None, as_json: bool) -> None:
    """Treat the notes that were imported from a folder or file as deleted, as after a vault has moved.

    This is no erasure: the past keeps them, and another import brings them back.
    """
    from mindscape.domain.vault.pages.offers import Survey
    from mindscape.entrypoints.cli.importing.vaults import RemoteShelves

    done = RemoteShelves(Client(workspace)).survey(
        Survey(scope=scope, target=storable(os.path.realpath(path)))
    )
    if as_json:
        print_json({"position": done.position, "removed": done.removed})
    else:
        click.echo(f"Removed {counted(done.removed, 'note')}.")
