"""`mindscape result`."""

import sys
from decimal import Decimal
from pathlib import Path
from typing import Any

import click

from mindscape.domain.control.policy.source import as_number
from mindscape.domain.errors import Refused
from mindscape.entrypoints.cli.results.reporting import Reporter, read_reports, reporter_options
from mindscape.entrypoints.cli.results.running import changed_at, run_command
from mindscape.entrypoints.cli.terminal import one_line

_FILE = click.Path(dir_okay=False, path_type=Path)
_COUNT = click.IntRange(0, 10**9)


def _number(_: click.Context, __: click.Parameter, text: str | None) -> Decimal | None:
    if text is not None and as_number(text.strip()) is None:
        raise click.BadParameter(f"{text!r} is not a number such as 87.5.")
    return None if text is None else as_number(text.strip())


@click.group()
def result() -> None:
    """Report how a test, a CI job or another check went, for setpoints to measure."""


@result.command()
@click.argument("name")
@click.option("--passed/--failed", default=None, help="How it went.")
@click.option("--passes", type=_COUNT, metavar="N", help="Tests that passed.")
@click.option("--failures", type=_COUNT, metavar="N", help="Tests that failed.")
@click.option("--value", callback=_number, metavar="NUMBER", help="What it measured.")
@click.option("--detail", help="What failed.")
@reporter_options
def report(
    name: str,
    passed: bool | None,
    passes: int | None,
    failures: int | None,
    value: Decimal | None,
    detail: str | None,
    **options: Any,
) -> None:
    """Report that the check NAME passed or failed, or a number that it measured."""
    said = {
        "passed": passed,
        "passes": passes,
        "failures": failures,
        "value": None if value is None else str(value),
    }
    if all(each is None for each in said.values()):
        raise click.UsageError("Give --passed, --failed, counts or a --value.")
    Reporter(name, **options).send(said | {"detail": detail})


@result.command()
@click.argument("name")
@click.argument("files", nargs=-1, required=True, type=_FILE)
@reporter_options
def junit(name: str, files: tuple[Path, ...], **options: Any) -> None:
    """Report the tests in JUnit XML FILES as one result of the check NAME."""
    Reporter(name, **options).send(read_reports(files))


@result.command()
@click.argument("name")
@click.argument("command", nargs=-1, required=True)
@click.option("--junit", "files", multiple=True, type=_FILE, help="A report that the command writes.")
@reporter_options
def run(name: str, command: tuple[str, ...], files: tuple[Path, ...], **options: Any) -> None:
    """Run COMMAND, report it as the check NAME, and exit as it did, even if the server is away.

    Put -- before COMMAND. No shell reads it.
    """
    # Both before the command, which may commit, and may fail without touching yesterday's report.
    reporter, earlier = Reporter(name, **options), list(map(changed_at, files))
    status, finished = run_command(command)
    if not finished:
        sys.exit(status)
    said = {"kind": "TEST" if files else None, "detail": f"Exit status {status}." if status else None}
    try:
        for file, before in zip(files, earlier, strict=True):
            if changed_at(file) in (None, before):
                raise Refused(f"The command did not write {file}.")
        said |= read_reports(files) if files else {}
    except Refused as refusal:
        click.echo(one_line(f"Tests were not counted. {refusal}"), err=True)
    try:
        reporter.send(said | {"passed": status == 0 and not said.get("failures")}, aside=True)
    except Exception as error:
        # Whatever it is, it must not turn a green step red.
        click.echo(one_line(f"The result of {name} was not reported. {error}"), err=True)
    sys.exit(status)
