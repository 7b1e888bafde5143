"""Options and output that the commands share."""

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any

import click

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


def one_line(text: str) -> str:
    """Recorded text may hold line breaks and escape sequences, which must not reach a terminal as such."""
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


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


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[int, int], None]]:
    """Yields a function of the work done and the work in all. It draws on stderr, if a terminal."""
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task(title, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
