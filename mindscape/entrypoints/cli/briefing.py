"""`mindscape briefing`."""

from datetime import date, datetime
from typing import Any
from urllib.parse import urlencode

import click

from mindscape.entrypoints.cli.client import Client
from mindscape.entrypoints.cli.terminal import Instant, json_option, one_line, print_json, workspace_option

_BRIEFING = """query($at: DateTime) {
    viewer { workspace }
    mind(at: $at) {
        briefing { day timeZone hour sections { name title more link lines { text note link } } }
    }
}"""


@click.command()
@click.option("--at", type=Instant(), help="As it stood then.")
@click.option("--links", is_flag=True, help="Put the address of its source under each line.")
@click.option("--hour", metavar="HH:MM", help="Set when it is assembled and sent, and print no briefing.")
@workspace_option
@json_option
def briefing(
    at: datetime | None, links: bool, hour: str | None, workspace: str | None, as_json: bool
) -> None:
    """Print the Morning Briefing."""
    if hour is not None and (at or links):
        raise click.UsageError("--hour goes with neither --at nor --links.")
    client = Client(workspace)
    if hour is not None:
        _set_hour(client, hour, as_json)
        return
    answer = client.ask(_BRIEFING, at=at and at.isoformat())
    if as_json:
        print_json(answer["mind"]["briefing"])
        return
    place = {"workspace": answer["viewer"]["workspace"]} | ({"at": at.isoformat()} if at else {})
    _print(answer["mind"]["briefing"], (client.url.rstrip("/"), urlencode(place)) if links else None)


def _set_hour(client: Client, hour: str, as_json: bool) -> None:
    position = client.command("setBriefingHour", {"hour": hour})["position"]
    query = "query($p: BigInt) { mind(position: $p) { briefing { hour timeZone } } }"
    found = client.ask(query, p=position)["mind"]["briefing"]
    if as_json:
        print_json(found | {"position": position})
    else:
        click.echo(f"The briefing is assembled at {found['hour']}, {found['timeZone']} time.")


def _print(found: dict[str, Any], address: tuple[str, str] | None) -> None:
    day = date.fromisoformat(found["day"])
    click.secho(f"{day:%A}, {day.day} {day:%B} {day.year}", bold=True)
    if not found["sections"]:
        click.echo("\nNothing is due, and nothing waits.")
    for section in found["sections"]:
        click.secho(f"\n{section['title']}", bold=True)
        rest = {"text": f"And {section['more']:,} more.", "note": None, "link": section["link"]}
        for line in section["lines"] + [rest] * bool(section["more"]):
            note = click.style(one_line(f" ({line['note']})"), dim=True) if line["note"] else ""
            click.echo(f"  {one_line(line['text'])}{note}")
            if address:
                click.secho(f"    {address[0]}/{line['link']}&{address[1]}", dim=True)
