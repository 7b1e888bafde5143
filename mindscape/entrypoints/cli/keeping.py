"""`mindscape listen` and `mindscape retention`."""

import click

from mindscape.domain.wording import counted
from mindscape.entrypoints.cli.client import Client
from mindscape.entrypoints.cli.terminal import json_option, print_json, print_table, workspace_option

_LISTENING = "{ keeping { remembersRuns rememberedServices { service since past } } }"


@click.command()
@click.argument("service", required=False)
@click.option("--past", is_flag=True, help="Also read the spans that are recorded already.")
@click.option("--off", is_flag=True, help="Stop. What was remembered stays.")
@workspace_option
@json_option
def listen(service: str | None, past: bool, off: bool, workspace: str | None, as_json: bool) -> None:
    """Remember the conversations that SERVICE sends over OTLP, with a scope for each end user.

    Without SERVICE, it shows what is remembered.
    """
    if service is None and (past or off):
        raise click.UsageError("Name the service.")
    client = Client(workspace)
    if service is not None:
        client.command("switchService", {"service": service, "remember": not off, "past": past})
    keeping = client.ask(_LISTENING)["keeping"]
    if as_json:
        print_json(keeping)
        return
    click.echo(f"Coding agents' runs are {'' if keeping['remembersRuns'] else 'not '}remembered.")
    if services := keeping["rememberedServices"]:
        rows = [[each["service"], "its first span" if each["past"] else each["since"]] for each in services]
        print_table(["service", "remembered from"], rows)
    else:
        click.echo("No service's conversations are remembered.")


@click.command()
@click.argument("days", type=click.IntRange(min=1), required=False)
@click.option("--off", is_flag=True, help="Keep bodies from now on. Those that were dropped stay gone.")
@workspace_option
@json_option
def retention(days: int | None, off: bool, workspace: str | None, as_json: bool) -> None:
    """Drop, for good, the bodies of spans older than DAYS. Labels, totals and remembered messages stay.

    Without DAYS, it shows the period.
    """
    if days and off:
        raise click.UsageError("Give DAYS or --off, not both.")
    client = Client(workspace)
    if days or off:
        client.command("setRetention", {"days": days})
    keeping = client.ask("{ keeping { retentionDays } }")["keeping"]
    if as_json:
        print_json(keeping)
    elif kept := keeping["retentionDays"]:
        click.echo(f"Spans keep their bodies for {counted(kept, 'day')}. Labels, totals and messages stay.")
    else:
        click.echo("Spans keep their bodies for ever.")
