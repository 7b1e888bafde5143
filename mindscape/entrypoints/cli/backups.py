"""`mindscape backup` and `mindscape restore`, which work on the database and the files themselves."""

import sys
import time
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import click

from mindscape.domain.errors import NotFound, Refused
from mindscape.domain.wording import counted, sized
from mindscape.entrypoints.cli.rebuild import local_storage
from mindscape.entrypoints.cli.terminal import json_option, one_line, print_json, print_table, progress_bar
from mindscape.infrastructure.home import Home
from mindscape.settings import Settings

_FOLDER = click.Path(file_okay=False, resolve_path=True, path_type=Path)
_to = click.option("--to", type=_FOLDER, metavar="DIR", help="Another folder than the usual one.")


def _settings(folder: Path | None = None) -> Settings:
    """The running server's folder counts, even where this shell does not name it."""
    settings = Settings.from_environment()
    if folder := folder or settings.backup_dir:
        return replace(settings, backup_dir=folder)
    server = Home(settings.home).server()
    return replace(settings, backup_dir=Path(server.backups)) if server and server.backups else settings


@click.group(invoke_without_command=True)
@_to
@json_option
@click.pass_context
def backup(context: click.Context, to: Path | None, as_json: bool) -> None:
    """Back up the whole installation. Alone, it is `backup make`."""
    if context.invoked_subcommand is None:
        context.invoke(make, to=to, as_json=as_json)
    elif to or as_json:
        raise click.UsageError(f"Options go after `{context.invoked_subcommand}`.")


@backup.command()
@_to
@json_option
def make(to: Path | None, as_json: bool) -> None:
    """Make a backup now, check it, and rotate the oldest away. The server may be running or stopped."""
    from mindscape.application.backups.making import back_up
    from mindscape.application.clock import now
    from mindscape.bootstrap import make_shelf

    settings = _settings(to)
    with local_storage() as storage, progress_bar("Backing up"):
        shelf = make_shelf(storage, settings)
        with shelf.turn(time.sleep):
            made, gone = back_up(shelf, storage.workspaces, now())
    if as_json:
        print_json(_entry(made.path) | {"rotated": list(map(str, gone))})
        return
    held = f"{counted(sum(made.heads.values()), 'event')} of {counted(len(made.heads), 'workspace')}"
    click.echo(one_line(f"Wrote and checked {made.path}: {held}, in {sized(made.size)}."))
    if gone:
        click.echo(f"Deleted {counted(len(gone), 'older backup')}, to keep {settings.backup_keep}.")


def _entry(path: Path, *, check: bool = False) -> dict[str, Any]:
    from mindscape.infrastructure.backups.archive import opened
    from mindscape.infrastructure.backups.shelf import described

    try:
        found = described(path)
        if check:
            with opened(path) as archive:
                archive.check()
    except Refused as refusal:
        return {"path": str(path), "problem": str(refusal)}
    times = {"made_at": found.made_at.isoformat(), "night": found.night and found.night.isoformat()}
    return {"path": str(path), "problem": None, "bytes": found.size, "events": found.heads, **times}


def _files(*places: Path) -> list[Path]:
    from mindscape.infrastructure.backups.shelf import files_in

    return [file for place in places for file in (files_in(place) if place.is_dir() else [place])]


@backup.command("list")
@click.argument("folder", required=False, type=_FOLDER)
@json_option
def list_backups(folder: Path | None, as_json: bool) -> None:
    """List the backups in FOLDER, or else in the usual one, newest first."""
    folder = _settings(folder).backup_folder
    entries = [_entry(path) for path in _files(folder)] if folder.is_dir() else []
    if as_json:
        print_json(entries)
    elif not entries:
        click.echo(one_line(f"There is no backup in {folder}. `mindscape backup` makes one."))
    else:
        print_table(["made", "by", "events", "size", "file"], [_row(entry) for entry in entries])


def _row(entry: dict[str, Any]) -> list[str | None]:
    if entry["problem"]:
        return ["unreadable", None, None, None, entry["path"]]
    made, by = entry["made_at"][:16].replace("T", " "), "the night" if entry["night"] else "hand"
    return [made, by, f"{sum(entry['events'].values()):,}", sized(entry["bytes"]), entry["path"]]


@backup.command()
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(exists=True, path_type=Path))
@json_option
def check(paths: tuple[Path, ...], as_json: bool) -> None:
    """Read these backups, or all in the usual folder, against their checksums. Exits with 1 on damage."""
    places = paths or [_settings().backup_folder]
    if not (files := _files(*(place for place in places if place.exists()))):
        raise NotFound(f"There is no backup in {places[0]}. `mindscape backup` makes one.")
    with progress_bar("Checking"):
        entries = [_entry(path, check=True) for path in files]
    if as_json:
        print_json(entries)
    else:
        for entry in entries:
            click.echo(one_line(entry["problem"] or f"{entry['path']} is whole."))
    sys.exit(int(any(entry["problem"] for entry in entries)))


@click.command()
@click.argument("source", required=False, metavar="[BACKUP]", type=click.Path(path_type=Path))
@click.option(
    "--ledger",
    "ledgers",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A further erasures.jsonl, besides the one next to the backup. Repeatable.",
)
@json_option
def restore(source: Path | None, ledgers: tuple[Path, ...], as_json: bool) -> None:
    """Bring an installation back on an empty home, and erase again what was erased since.

    BACKUP is a file, or a folder whose newest is taken: by default the usual one. It goes into the database
    of MINDSCAPE_HOME or MINDSCAPE_DATABASE_URL, which must never have been served.

    \b
    MINDSCAPE_HOME=~/restored mindscape restore /mnt/usb/mindscape
    """
    from mindscape.bootstrap import collect_garbage_rarely
    from mindscape.entrypoints import restoring

    settings = Settings.from_environment()
    collect_garbage_rarely()
    done = restoring.restore(settings, source or settings.backup_folder, ledgers, progress_bar)
    if as_json:
        print_json(asdict(done) | {"made_at": done.made_at.isoformat()})
    else:
        held = f"{counted(sum(done.events.values()), 'event')} of {counted(len(done.events), 'workspace')}"
        click.echo(one_line(f"Restored {held}, as of {done.made_at:%Y-%m-%d %H:%M %z}, from {done.backup}."))
        if done.erased or done.reserved or done.revoked:
            click.echo(
                f"As the ledger says, {counted(done.erased, 'event')} lost their text again, "
                f"{counted(done.reserved, 'later one')} cannot be imported again, "
                f"and {counted(done.revoked, 'token')} stay revoked."
            )
        for remark in (*done.notes, *done.faults):
            click.echo(one_line(remark), err=True)
        click.echo("`mindscape serve` starts it.")
    sys.exit(int(bool(done.faults)))
