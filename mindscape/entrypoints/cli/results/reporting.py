"""What the ways of reporting a result share."""

import subprocess
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import click

from mindscape.domain.control.results import CheckKind
from mindscape.domain.errors import Refused
from mindscape.entrypoints.cli.client import Client
from mindscape.entrypoints.cli.terminal import json_option, one_line, print_json, workspace_option
from mindscape.infrastructure.sources.junit import Counts, count_tests

F = TypeVar("F", bound=Callable[..., Any])

_PATIENCE_SECONDS = 10
"""A git hook waits no longer than this for a server that hangs."""

_OPTIONS = (
    click.option(
        "--kind",
        type=click.Choice([kind.value for kind in CheckKind]),
        help="[default: test with a JUnit report, else other]",
    ),
    click.option("--attempt", type=click.IntRange(1, 10**9), metavar="N", help="1 for a first attempt."),
    click.option("--commit", metavar="HASH", help="[default: git's HEAD]"),
    click.option("--project", metavar="NAME", help="[default: the name of git's top folder]"),
    click.option("--agent", metavar="NAME", help="Whose work was checked.  [default: the token's agent]"),
    click.option("--run", metavar="ID", help="The run that did the work."),
    click.option("--key", help="The same NAME and key again record nothing."),
    workspace_option,
    json_option,
)


def reporter_options(command: F) -> F:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def _git(*arguments: str) -> str | None:
    with suppress(OSError, subprocess.SubprocessError):
        asked = subprocess.run(
            ["git", "rev-parse", *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=True,
            timeout=_PATIENCE_SECONDS,
        )
        return asked.stdout.decode(errors="replace").strip()
    return None


class Reporter:
    def __init__(self, name: str, *, workspace: str | None, as_json: bool, **given: Any) -> None:
        self._workspace, self._as_json = workspace, as_json
        about = given | {
            "name": name,
            "kind": given["kind"] and given["kind"].upper(),
            "commit": given["commit"] or _git("--verify", "HEAD"),
            "project": given["project"] or _git("--show-toplevel"),
        }
        about["runId"] = about.pop("run")
        self._about = {key: value for key, value in about.items() if value}

    def send(self, said: dict[str, Any], *, aside: bool = False) -> None:
        """`aside` leaves stdout to a command's own output."""
        client = Client(self._workspace, seconds=_PATIENCE_SECONDS)
        receipt = client.command("reportResult", said | self._about, "recorded")
        if self._as_json:
            print_json(receipt)
            return
        name = self._about["name"]
        told = (
            f"Reported {name}: {_outcome(said)}." if receipt["recorded"] else f"{name} has that key already."
        )
        click.echo(one_line(told), err=aside)


def _outcome(said: dict[str, Any]) -> str:
    counts = {"passed": said.get("passes"), "failed": said.get("failures"), "skipped": said.get("skips")}
    verdict = {True: "passed", False: "failed", None: None}[said.get("passed")]
    tests = ", ".join(f"{count:,} {how}" for how, count in counts.items() if count)
    return "; ".join(filter(None, (verdict, tests, said.get("value")))) or "no tests"


def read_reports(files: Sequence[Path]) -> dict[str, Any]:
    counts = Counts()
    for file in dict.fromkeys(files):
        try:
            with file.open("rb") as report:
                count_tests(report, counts)
        except OSError as error:
            raise Refused(f"Cannot read {file}: {error.strerror}.") from None
        except Refused as refusal:
            raise Refused(f"{file}: {refusal}") from None
    said = {"kind": "TEST", "passes": counts.passes, "failures": counts.failures, "skips": counts.skips}
    return said | ({"detail": "\n".join(counts.failed)} if counts.failed else {})
