"""`mindscape rebuild` and `mindscape verify`, which work on the database itself."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from datetime import datetime
from itertools import islice
from typing import TYPE_CHECKING

import click

from mindscape.domain.errors import Refused
from mindscape.domain.instants import to_micros
from mindscape.entrypoints.cli.client import is_same_server
from mindscape.entrypoints.cli.terminal import Instant, json_option, one_line, print_json, progress_bar
from mindscape.infrastructure.home import Home
from mindscape.settings import Settings

if TYPE_CHECKING:
    from mindscape.bootstrap import Storage

_MOST_FINDINGS = 100

_only_workspace = click.option(
    "-w", "--workspace", metavar="NAME", help="Only this workspace.  [default: all]"
)


@contextmanager
def local_storage() -> Iterator["Storage"]:
    from mindscape.bootstrap import open_storage, prepare_database
    from mindscape.entrypoints.database import reach_database

    settings = Settings.from_environment()
    if settings.url and not settings.database_url:
        local = Home(settings.home).server()
        if local is None or not is_same_server(settings.url, local.url):
            raise Refused(
                f"This command works on the database of {settings.url}, not through its API. "
                "Run it with that server's MINDSCAPE_HOME or MINDSCAPE_DATABASE_URL."
            )
    with reach_database(settings) as url:
        prepare_database(url)
        with open_storage(url) as storage:
            yield storage


def _heads(storage: "Storage", workspace: str | None) -> dict[str, int]:
    heads = storage.workspaces.heads()
    return heads if workspace is None else {workspace: heads[storage.workspaces.get(workspace).name]}


@click.command()
@click.argument("projection", required=False)
@click.option("--into", metavar="SCHEMA", help="Fill a new Postgres schema, and leave the live tables alone.")
@click.option("--at", type=Instant(), help="With --into: only events that had happened by then.")
@click.option("--position", type=click.IntRange(0), help="With --into: only events up to this one.")
@_only_workspace
@json_option
def rebuild(
    projection: str | None,
    into: str | None,
    at: datetime | None,
    position: int | None,
    workspace: str | None,
    as_json: bool,
) -> None:
    """Build PROJECTION, or all projections, anew from the log. The old tables serve meanwhile.

    \b
        mindscape rebuild traces
        mindscape rebuild --at 2026-03-01T14:30:00Z --into march
    """
    from mindscape.application.rebuild import Rebuilder
    from mindscape.projections.catalogue import PROJECTIONS, projection_named

    if into is None and (at, position, workspace) != (None, None, None):
        raise click.UsageError("--at, --position and --workspace go with --into SCHEMA.")
    chosen = PROJECTIONS if projection is None else [projection_named(projection)]
    with local_storage() as storage, progress_bar("Rebuilding") as report:
        rebuilder = Rebuilder(storage.views, storage.workspaces)
        if into is None:
            reached = rebuilder.replace(chosen, report)
        else:
            heads = _heads(storage, workspace)
            if position is not None and position > max(heads.values()):
                raise Refused(f"There is no event {position}: the log ends at {max(heads.values())}.")
            reached = (
                heads if position is None else {name: min(head, position) for name, head in heads.items()}
            )
            rebuilder.copy_past(into, chosen, reached, None if at is None else to_micros(at), report)
    names = [each.name for each in chosen]
    if as_json:
        print_json({"projections": names, "positions": reached, "schema": into, "at": at and at.isoformat()})
    else:
        where = (f" as of {at.isoformat()}" if at else "") + (f" into the schema {into}" if into else "")
        click.echo(f"Rebuilt {', '.join(names)}{where}, from a log of {sum(reached.values())} event(s).")


@click.command()
@_only_workspace
@json_option
def verify(workspace: str | None, as_json: bool) -> None:
    """Check the hash chain, and compare the live tables with a rebuild. Exits with 1 on a difference."""
    from mindscape.application.verify import check_chains, check_projections
    from mindscape.projections.catalogue import PROJECTIONS

    with local_storage() as storage:
        heads = _heads(storage, workspace)
        with progress_bar("Checking the chain") as report:
            findings = list(islice(check_chains(storage.views, heads, report), _MOST_FINDINGS))
        with progress_bar("Comparing with a rebuild") as report:
            findings += check_projections(storage.views, storage.workspaces, list(heads), PROJECTIONS, report)
    if as_json:
        print_json({"ok": not findings, "events": heads, "findings": [asdict(each) for each in findings]})
    elif findings:
        for each in findings:
            click.echo(one_line(f"{each.workspace}: {each.subject}, event {each.position}: {each.problem}"))
    else:
        click.echo(
            f"The chain of {sum(heads.values())} event(s) is whole, and every projection equals its rebuild."
        )
    sys.exit(int(bool(findings)))
