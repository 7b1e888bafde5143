"""`mindscape status` and `mindscape skip`."""

import sys

import click

from mindscape.entrypoints.cli.client import Client
from mindscape.entrypoints.cli.terminal import json_option, print_json, print_table, workspace_option

_STATUS = """{
    viewer { workspace }
    status { version head projected backlog projections { name position haltedAt reason } }
}"""


@click.command()
@workspace_option
@json_option
def status(workspace: str | None, as_json: bool) -> None:
    """Show how far the log and each projection have come. Exits with 1 if one is halted."""
    client = Client(workspace)
    answer = client.ask(_STATUS)
    facts = {"url": client.url, **answer["viewer"], **answer["status"]}
    if as_json:
        print_json(facts)
    else:
        click.echo("Mindscape {version} at {url}, workspace {workspace}: {head} event(s)\n".format(**facts))
        rows = []
        for each in facts["projections"]:
            behind = facts["head"] - each["position"]
            state = f"{behind} behind" if behind else "up to date"
            if each["haltedAt"]:
                state = (
                    "halted at event {haltedAt} ({reason}); `mindscape skip {name}` passes over it".format(
                        **each
                    )
                )
            rows.append([each["name"], each["position"], state])
        print_table(["projection", "position", "state"], rows)
    sys.exit(int(any(each["haltedAt"] for each in facts["projections"])))


@click.command()
@click.argument("projection")
@workspace_option
@json_option
def skip(projection: str, workspace: str | None, as_json: bool) -> None:
    """Let a halted PROJECTION pass over the event that it cannot fold, now and in every rebuild."""
    receipt = Client(workspace).command("skipEvent", {"projection": projection})
    if as_json:
        print_json({"projection": projection, **receipt})
    else:
        click.echo(f"The {projection} projection goes on without that event.")
