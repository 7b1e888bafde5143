"""`mindscape dream`, `mindscape dreams` and `mindscape timezone`."""

import time
from typing import Any

import click

from mindscape.domain.errors import Refused, Unavailable
from mindscape.domain.wording import counted
from mindscape.entrypoints.cli.client import Client
from mindscape.entrypoints.cli.terminal import json_option, one_line, print_json, workspace_option

_PROGRESS = "{ garden { paused requested running step failed } status { backlog head } }"
_DREAMS = """query($days: Int!, $position: BigInt) { mind(position: $position) { dreams(days: $days) {
    day summary narrative quiet counts { kind count } rounds { traceId startedAt endedAt } } } }"""
_FAILURE = "query($id: ID!) { mind { organism(id: $id) { label reasoning } } }"

_GLANCE = 0.2
_LONG_WAIT = 15


@click.command()
@workspace_option
@json_option
def dream(workspace: str | None, as_json: bool) -> None:
    """Run the Nightly Garden now, and print the day's entry of the dream diary.

    It does only what is left to do. If you stop waiting, the night goes on.
    """
    client = Client(workspace)
    if errors := client.ask("mutation { dream { errors { message } } }")["dream"]["errors"]:
        raise Refused(errors[0]["message"])
    ended = _await_the_night(client)
    [entry] = client.ask(_DREAMS, days=1, position=ended["status"]["head"])["mind"]["dreams"]
    if as_json:
        print_json(entry | {"failed": ended["garden"]["failed"]})
    else:
        _print_entry(entry)
    for name in ended["garden"]["failed"]:
        step = client.ask(_FAILURE, id=name)["mind"]["organism"]
        click.echo(one_line(f"{step['label']} failed: {step['reasoning']}"), err=True)
    if ended["garden"]["failed"]:
        raise SystemExit(1)


def _await_the_night(client: Client) -> Any:
    said, began = "", time.monotonic()
    while True:
        progress = client.ask(_PROGRESS)
        garden, backlog = progress["garden"], progress["status"]["backlog"]
        if not (garden["requested"] or garden["running"]):
            # Fields are read side by side, so only now is the head sure to be past the night's end.
            return progress | client.ask("{ status { head } }")
        if garden["paused"]:
            raise Unavailable("The Nightly Garden was paused. The night goes on when it is resumed.")
        if garden["running"]:
            waits_for = garden["step"] and f"{garden['step']}…"
        elif backlog:
            waits_for = None if said else f"Waiting until {counted(backlog, 'message')} have been read…"
        else:
            is_late = not said and time.monotonic() > began + _LONG_WAIT
            waits_for = "Waiting for a worker. It may be busy with another night…" if is_late else None
        if waits_for and waits_for != said and time.monotonic() > began + 2:
            said = waits_for
            click.echo(said, err=True)
        time.sleep(_GLANCE)


@click.command()
@click.option("--days", type=int, default=7, show_default=True, help="So many, ending with the latest entry.")
@workspace_option
@json_option
def dreams(days: int, workspace: str | None, as_json: bool) -> None:
    """Print the dream diary, newest first."""
    entries = Client(workspace).ask(_DREAMS, days=max(0, min(days, 2**31 - 1)))["mind"]["dreams"]
    if as_json:
        print_json(entries)
    elif not entries:
        click.echo("There has been no night yet. `mindscape dream` runs one now.")
    else:
        for entry in entries:
            _print_entry(entry)


def _print_entry(entry: Any) -> None:
    click.echo(f"{entry['day']}  {entry['summary']}")
    if entry["narrative"]:
        click.echo(f"{'':12}{one_line(entry['narrative'])}")


@click.command()
@click.argument("name", required=False)
@click.option("--machine", is_flag=True, help="Go by the server's machine again.")
@workspace_option
@json_option
def timezone(name: str | None, machine: bool, workspace: str | None, as_json: bool) -> None:
    """Choose the time zone of nights and mornings, such as Europe/Lisbon. Without NAME, it shows it."""
    if name is not None and machine:
        raise click.UsageError("Give NAME or --machine, not both.")
    client = Client(workspace)
    if name is not None or machine:
        client.command("setTimeZone", {"timeZone": name})
    garden = client.ask("{ garden { timeZone timeZoneChosen nextNightAt } }")["garden"]
    if as_json:
        print_json(garden)
        return
    whose = "" if garden["timeZoneChosen"] else ", as does its machine"
    due = garden["nextNightAt"]
    night = f"The next night is on {due[:10]} at {due[11:16]}." if due else "No night begins by itself."
    click.echo(f"The workspace keeps the time of {garden['timeZone']}{whose}. {night}")
