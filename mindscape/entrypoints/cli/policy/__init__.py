"""`mindscape policy`."""

from importlib.resources import files
from pathlib import Path

import click

from mindscape.domain.errors import Refused
from mindscape.entrypoints.cli.client import Client
from mindscape.entrypoints.cli.policy.drafts import USUAL_PATH, file_argument, name_option, read_file
from mindscape.entrypoints.cli.policy.replaying import test
from mindscape.entrypoints.cli.policy.showing import show, summary
from mindscape.entrypoints.cli.policy.state import state
from mindscape.entrypoints.cli.terminal import json_option, one_line, print_json, workspace_option


@click.group(commands=[show, state, test])
def policy() -> None:
    """Say what agents may do and spend: gates, classes of tool calls, tiers, budgets and setpoints."""


@policy.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path), default=USUAL_PATH)
@json_option
def init(file: Path, as_json: bool) -> None:
    """Write a commented policy to start from. FILE is .control/policy.yaml unless given."""
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("xb") as written:
            written.write((files(__name__) / "starter.yaml").read_bytes())
    except OSError as error:
        problem = "It exists already" if file.exists() else error.strerror
        raise Refused(f"Cannot write {file}: {problem}.") from None
    if as_json:
        print_json({"path": str(file)})
    else:
        click.echo(one_line(f"Wrote {file}. Next: `mindscape policy test`, then `mindscape policy apply`."))


@policy.command()
@file_argument
@name_option
@workspace_option
@json_option
def apply(file: Path | None, name: str | None, workspace: str | None, as_json: bool) -> None:
    """Put FILE in force, in the place of any policy of its name. After a mistake, the old one stays.

    FILE is the nearest .control/policy.yaml unless given, and - is standard input.
    """
    text, document = read_file(file)
    receipt = Client(workspace).command("applyPolicy", {"text": text, "name": name}, "name changed")
    if as_json:
        print_json(receipt)
    elif receipt["changed"]:
        click.echo(f"Applied the policy {receipt['name']}: {summary(document)}.")
        if worded := [gate.id for gate in document.gates if gate.match is None]:
            click.echo(f"These gates have no condition, so they stop nothing: {', '.join(worded)}.")
    else:
        click.echo(f"The policy {receipt['name']} says this already.")


@policy.command()
@click.argument("name")
@workspace_option
@json_option
def withdraw(name: str, workspace: str | None, as_json: bool) -> None:
    """End the policy NAME. The others stay."""
    receipt = Client(workspace).command("withdrawPolicy", {"name": name})
    if as_json:
        print_json(receipt)
    else:
        click.echo(f"Withdrew the policy {name}.")
