"""`mindscape meditate`, `mindscape meditations` and `mindscape feedback`."""

import re
import sys
import time
from typing import Any

import click

from mindscape.domain.errors import NotFound, Refused, Unavailable
from mindscape.entrypoints.cli.client import Client
from mindscape.entrypoints.cli.terminal import (
    json_option,
    local_time,
    print_json,
    print_table,
    prose,
    workspace_option,
)

_FINDING = (
    "id layer topic organism title detail savingUsd estimateBasis cases evidence { position "
    "traceId spanId text }"
)
_LINE = "id occasion startedAt ending summary"
_WHOLE = (
    f"{_LINE} markdown findings {{ {_FINDING} }} proposed {{ id kind gate status what }} verified "
    f"{{ proposalId outcome text }}"
)
_LATEST = """query($first: Int!, $quiet: Boolean! = false, $position: BigInt) {
    mind(position: $position) { meditations(first: $first, quiet: $quiet) { %s } } }"""
_LINK = re.compile(r"(`[^`\n]*`)|\[([^\[\]]*)\]\((\?[^()\s]*)\)")
_GLANCE, _LONG_WAIT = 0.2, 15

links_option = click.option("--links", is_flag=True, help="Keep the addresses of the evidence.")


def print_markdown(client: Client, text: str, links: bool) -> None:
    """Its links are relative to the page, and too long for a terminal."""

    workspace = links and client.ask("{ viewer { workspace } }")["viewer"]["workspace"]
    page = f"{client.url.rstrip('/')}/?workspace={workspace}&"

    def linked(found: re.Match[str]) -> str:
        return found[1] or (f"[{found[2]}]({page}{found[3][1:]})" if links else found[2])

    for line in prose(_LINK.sub(linked, text)).splitlines():
        click.secho(line, bold=line.startswith("#") or None)


@click.command()
@links_option
@workspace_option
@json_option
def meditate(links: bool, workspace: str | None, as_json: bool) -> None:
    """Review what is new in the log, and print the report as Markdown.

    The first meditation covers all that was ever recorded or imported.
    """
    client = Client(workspace)
    if errors := client.ask("mutation { meditate { errors { message } } }")["meditate"]["errors"]:
        raise Refused(errors[0]["message"])
    _await_its_end(client)
    head = client.ask("{ status { head } }")["status"]["head"]
    [latest] = client.ask(_LATEST % _WHOLE, first=1, quiet=True, position=head)["mind"]["meditations"]
    if as_json:
        print_json(latest)
    else:
        print_markdown(client, latest["markdown"], links)
        if not latest["findings"]:
            click.echo("\n`mindscape meditations` lists the earlier reports.", err=True)
    if latest["ending"] in ("CUT", "FAILED"):
        sys.exit(1)


def _await_its_end(client: Client) -> None:
    began, said = time.monotonic(), False
    while (state := client.ask("{ meditating { requested running paused secondsLeft } }")["meditating"])[
        "running"
    ] or state["requested"]:
        if not state["running"] and (state["paused"] or not state["secondsLeft"]):
            raise Unavailable("Meditation was paused, or has used up the day's time. It goes on when it may.")
        if not said and time.monotonic() > began + (2 if state["running"] else _LONG_WAIT):
            said = True
            click.echo(
                "Meditating…" if state["running"] else "Waiting for a worker. It may be busy…", err=True
            )
        time.sleep(_GLANCE)


@click.command()
@click.argument("id", required=False)
@click.option("--first", type=click.IntRange(1, 100), default=10, show_default=True, help="How many to list.")
@links_option
@workspace_option
@json_option
def meditations(id: str | None, first: int, links: bool, workspace: str | None, as_json: bool) -> None:
    """List the latest meditations, or print the report of the one whose id begins with ID."""
    client = Client(workspace)
    found: Any = client.ask(_LATEST % ("id" if id else _LINE), first=500 if id else first)["mind"][
        "meditations"
    ]
    if id:
        whole = next((it["id"] for it in found if it["id"].startswith(id.lower())), id)
        query = f"query($id: ID!) {{ mind {{ meditation(id: $id) {{ {_WHOLE} }} }} }}"
        if (found := client.ask(query, id=whole)["mind"]["meditation"]) is None:
            raise NotFound("No meditation has that id. `mindscape meditations` lists them.")
    if as_json:
        print_json(found)
    elif id:
        print_markdown(client, found["markdown"], links)
    elif found:
        rows = [
            [it["id"][:8], local_time(it["startedAt"]), it["occasion"].lower(), it["summary"]] for it in found
        ]
        print_table(["id", "began", "occasion", "summary"], rows)
    else:
        click.echo("There has been no meditation yet. `mindscape meditate` holds one now.")


@click.command()
@click.argument("agent")
@click.argument("verdict", type=click.Choice(["good", "bad"]))
@click.argument("words", nargs=-1)
@click.option("--run", "run_id", metavar="ID", help="The run that it is about.")
@workspace_option
@json_option
def feedback(
    agent: str, verdict: str, words: tuple[str, ...], run_id: str | None, workspace: str | None, as_json: bool
) -> None:
    """Say how AGENT did, and why. A complaint that recurs becomes a lesson."""
    given = {"agent": agent, "helpful": verdict == "good", "text": " ".join(words) or None, "runId": run_id}
    client = Client(workspace)
    # Nothing takes feedback back, so a slip of the finger must not become a finding.
    if (
        client.ask("query($id: ID!) { mind { organism(id: $id) { id } } }", id=agent)["mind"]["organism"]
        is None
    ):
        raise NotFound("No agent has that name. Give it as the reef shows it, such as claude-code.")
    receipt = client.command("giveFeedback", given)
    if as_json:
        print_json(receipt)
    else:
        click.echo("Noted. The next meditation weighs it.")
