"""Options and output that the commands share."""

import json
import os
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

import click

from mindscape.domain.errors import Refused

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
workspace_option = click.option(
    "-w",
    "--workspace",
    metavar="NAME",
    help="The workspace.  [default: MINDSCAPE_WORKSPACE, else the token's]",
)


class Instant(click.ParamType):  # type: ignore[type-arg]
    """ISO 8601. At a terminal, a time without an offset can only mean local time."""

    name = "time"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> datetime:
        try:
            return datetime.fromisoformat(value).astimezone()
        except (ValueError, OverflowError):
            self.fail(
                f"{value!r} is not a date or time such as 2026-03-01 or 2026-03-01T14:30:00Z.", param, ctx
            )


def local_time_zone(given: str | None = None) -> ZoneInfo:
    """The zone of that name, or else this machine's. It has a name, which a server can be told."""
    unknown = (ZoneInfoNotFoundError, ValueError, OSError)
    if given is not None:
        try:
            return ZoneInfo(given)
        except unknown:
            raise click.UsageError(f"{given!r} is not a time zone such as Europe/Lisbon or UTC.") from None
    setting = os.environ.get("TZ", "").removeprefix(":") or "/etc/localtime"
    with suppress(*unknown):
        path = str(Path(setting).resolve()) if setting.startswith("/") else setting
        return ZoneInfo(path.rpartition("/zoneinfo/")[2])
    # The setting is a rule or a copied file, so any zone that keeps the same time this year will do.
    months = [datetime.now().astimezone().replace(month=month, day=15) for month in range(1, 13)]
    offsets = [month.astimezone().utcoffset() for month in months]
    zones = map(ZoneInfo, ["UTC", *sorted(available_timezones())])
    alike = (zone for zone in zones if [month.astimezone(zone).utcoffset() for month in months] == offsets)
    return next(alike, ZoneInfo("UTC"))


def current_project() -> str | None:
    folder = Path(os.environ.get("CLAUDE_PROJECT_DIR") or Path.cwd())
    # Desktop applications start their servers at the root, which is no project.
    return None if folder == folder.parent else str(folder)


def text_given(words: tuple[str, ...], what: str) -> str:
    if words not in ((), ("-",)):
        return " ".join(words)
    if sys.stdin is None or (sys.stdin.isatty() and not words):
        raise click.UsageError(f"Give {what}, as arguments or on standard input.")
    try:
        return sys.stdin.buffer.read().decode("utf-8-sig").removesuffix("\n")
    except UnicodeDecodeError:
        raise Refused("Standard input is not UTF-8 text.") from None


def iso(instant: datetime | None) -> str | None:
    return None if instant is None else instant.isoformat()


def local_time(instant: str) -> str:
    return f"{datetime.fromisoformat(instant).astimezone():%Y-%m-%d %H:%M}"


def one_line(text: str) -> str:
    """Recorded text may hold line breaks and escape sequences, which must not reach a terminal as such."""
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def prose(text: str) -> str:
    """As safe as `one_line`, but it keeps its lines, and the spaces and joiners that some scripts need."""
    return "".join(c if c in "\n\t\u00a0\u200c\u200d\u202f\u3000" else one_line(c) for c in text)


def print_json(value: Any, *, indent: int | None = None) -> None:
    text = json.dumps(value, indent=indent, ensure_ascii=False)
    if not text.replace("\n", "").isprintable():
        text = json.dumps(value, indent=indent)
    click.echo(text)


def print_table(headings: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    lines = [[heading.upper() for heading in headings]]
    lines += [["-" if cell is None else one_line(str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        click.echo("  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip())


def print_fitted(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """After an empty line: figures aligned to the right, then a text that is cut at a terminal's edge."""
    from rich.cells import cell_len, set_cell_size

    lines = [[one_line(cell) for cell in row] for row in (headings, *rows)]
    widths = [max(8, *map(len, column)) for column in zip(*lines, strict=True)][:-1]
    room = max(20, shutil.get_terminal_size((1000, 0)).columns - sum(widths) - 2 * len(widths))
    click.echo()
    for index, (*figures, text) in enumerate(lines):
        cells = [cell.rjust(width) for cell, width in zip(figures, widths, strict=True)]
        cells.append(text if cell_len(text) <= room else f"{set_cell_size(text, room - 1)}…")
        click.secho("  ".join(cells), bold=index == 0 or None)


def print_wrapped(text: str) -> None:
    click.echo(textwrap.fill(text, shutil.get_terminal_size((1000, 0)).columns, break_on_hyphens=False))


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[int, int], None]]:
    """Yields a function of the work done and the work in all. It draws on stderr, if a terminal."""
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task(title, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
