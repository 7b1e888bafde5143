"""`mindscape override` and `mindscape overrides`."""

import json
import sys
import time
from typing import Any

import click

from mindscape.domain.control.overrides import LIFETIME, OverrideKind
from mindscape.domain.errors import Unavailable
from mindscape.entrypoints.cli.client import Client
from mindscape.entrypoints.cli.terminal import (
    json_option,
    one_line,
    print_json,
    print_table,
    workspace_option,
)

_FIELDS = """id organism kind target note value status sentBy sentAt expiresAt acknowledgedAt endedAt
    result before after"""
_ONE = f"""query($id: ID!, $position: BigInt) {{
    mind(position: $position) {{ override(id: $id) {{ {_FIELDS} }} }}
}}"""
_MANY = f"""query($organism: String, $first: Int) {{
    mind {{
        organisms {{ name paused }}
        overrides(organism: $organism, first: $first) {{ nodes {{ {_FIELDS} }} }}
    }}
}}"""

_OPEN = ("SENT", "ACKNOWLEDGED")
_STANDINGS = {
    "SENT": "Sent, and not acknowledged yet.",
    "ACKNOWLEDGED": "Acknowledged, and not answered yet.",
    "DONE": "Done.",
    "COULD_NOT": "It could not.",
    "EXPIRED": "It expired before anyone took it.",
    "SUPERSEDED": "Its opposite was sent before it was answered.",
}


@click.command()
@click.argument("organism")
@click.argument("kind", type=click.Choice([kind.value for kind in OverrideKind]), metavar="KIND")
@click.option("--target", metavar="TEXT", help="Which piece of its work is meant.")
@click.option("--note", metavar="TEXT", help="Why.")
@click.option("--value", metavar="JSON", help="The new value, of an edit. What is not JSON is sent as text.")
@click.option("--expires", type=int, metavar="SECONDS", help=f"How long it may wait.  [default: {LIFETIME}]")
@click.option(
    "--wait",
    type=click.FloatRange(min=0),
    default=10,
    show_default=True,
    metavar="SECONDS",
    help="For the answer.",
)
@workspace_option
@json_option
def override(
    organism: str,
    kind: str,
    target: str | None,
    note: str | None,
    value: str | None,
    expires: int | None,
    wait: float,
    workspace: str | None,
    as_json: bool,
) -> None:
    """Tell a running ORGANISM to approve, reject, skip, retry, edit, pause or resume, and show what changed.

    The exit status is 1 if it was refused, could not be done, or expired.
    """
    client = Client(workspace)
    order = {"organism": organism, "kind": kind.upper(), "target": target, "note": note}
    receipt = client.command(
        "sendOverride", order | {"value": _parsed(value), "expiresInSeconds": expires}, "id"
    )
    deadline = time.monotonic() + wait
    try:
        while (sent := client.ask(_ONE, **receipt)["mind"]["override"])["status"] in _OPEN:
            if time.monotonic() >= deadline:
                break
            receipt["position"] = None
            time.sleep(0.1)
    except Unavailable as error:
        raise Unavailable(
            f"Override {receipt['id']} was sent, but its progress cannot be read. {error}"
        ) from None
    if as_json:
        print_json(sent)
    else:
        _tell(sent)
    sys.exit(sent["status"] in ("COULD_NOT", "EXPIRED"))


def _parsed(value: str | None) -> Any:
    try:
        return None if value is None else json.loads(value, parse_constant=str)
    except ValueError:
        return value


def _tell(sent: dict[str, Any]) -> None:
    words = [_STANDINGS[sent["status"]], sent["result"]]
    if sent["status"] in _OPEN and sent["expiresAt"] is None:
        words.append(f"The {sent['kind'].lower()} is in force all the same.")
    elif sent["status"] == "SENT":
        words.append(f"It expires at {sent['expiresAt']}.")
    click.echo(one_line(" ".join(filter(None, words))))
    for part in ("before", "after"):
        if sent[part] is not None:
            click.echo(f"  {part:<6}  {one_line(json.dumps(sent[part], ensure_ascii=False))}")


@click.command()
@click.argument("organism", required=False)
@click.option("-n", "--limit", type=click.IntRange(min=1), default=20, show_default=True, help="How many.")
@workspace_option
@json_option
def overrides(organism: str | None, limit: int, workspace: str | None, as_json: bool) -> None:
    """List the latest overrides, of all organisms or of one, and who is paused."""
    mind = Client(workspace).ask(_MANY, organism=organism, first=limit)["mind"]
    paused = [
        each["name"] for each in mind["organisms"] if each["paused"] and organism in (None, each["name"])
    ]
    sent = mind["overrides"]["nodes"]
    if as_json:
        print_json({"paused": paused, "overrides": sent})
        return
    if not sent:
        click.echo("No override has been sent.")
        return
    rows = [
        [e["id"], e["sentAt"][:19], e["organism"], e["kind"].lower(), e["status"].lower(), e["result"]]
        for e in sent
    ]
    print_table(["id", "sent (utc)", "organism", "kind", "status", "result"], rows)
    if paused:
        click.echo(one_line(f"Paused: {', '.join(paused)}"))
