"""`mindscape channels feeds`."""

import click

from mindscape.entrypoints.cli.client import Client
from mindscape.entrypoints.cli.terminal import (
    json_option,
    one_line,
    print_json,
    print_table,
    workspace_option,
)

_STAGES = ["fetched", "unseen", "relevant", "new", "kept"]
_FUNNEL = f"funnel {{ {' '.join(_STAGES)} dropped {{ reason why count }} }}"
_FEEDS = f"{{ feeds {{ name scope topics {_FUNNEL} looks {{ at traceId byMeaning {_FUNNEL} }} }} }}"


@click.command()
@workspace_option
@json_option
def feeds(workspace: str | None, as_json: bool) -> None:
    """Show how many items of each feed were kept, and why the others were dropped."""
    found = Client(workspace).ask(_FEEDS)["feeds"]
    if as_json:
        print_json(found)
    elif found:
        print_table(["name", *_STAGES], [[it["name"], *map(it["funnel"].get, _STAGES)] for it in found])
        for it in found:
            for drop in it["funnel"]["dropped"]:
                click.echo(one_line(f"{it['name']}: {drop['count']:,} dropped. {drop['why']}"))
    else:
        click.echo("No feed is set up. Run `mindscape connect feed URL`.")
