"""`mindscape proposals`."""

from typing import Any

import click

from mindscape.domain.errors import NotFound, Refused
from mindscape.entrypoints.cli.client import Client
from mindscape.entrypoints.cli.meditation import links_option, print_markdown
from mindscape.entrypoints.cli.terminal import (
    json_option,
    one_line,
    print_json,
    print_table,
    workspace_option,
)

_LINE = "id kind gate status organism what held heldUntil verification { outcome text }"
_WHOLE = f"{_LINE} meditationId name value against replay effect reversal diff digest markdown"

wording_option = click.option("--wording", metavar="TEXT", help="Your own words for the rule.")


@click.group()
def proposals() -> None:
    """Read, approve and revert the changes that meditations propose."""


def _proposal(client: Client, id: str) -> Any:
    query = f"query($id: ID!) {{ mind {{ proposal(id: $id) {{ {_WHOLE} }} }} }}"
    if (found := client.ask(query, id=id)["mind"]["proposal"]) is None:
        raise NotFound("No proposal has that number. `mindscape proposals list` shows them.")
    return found


@proposals.command("list")
@click.option("--all", "every", is_flag=True, help="Also those that were declined, reverted or have lapsed.")
@workspace_option
@json_option
def list_proposals(every: bool, workspace: str | None, as_json: bool) -> None:
    """List the proposals that are open or in force."""
    query = f"query($s: [ProposalStatus!]) {{ mind {{ proposals(status: $s, first: 200) {{ {_LINE} }} }} }}"
    found = Client(workspace).ask(query, s=None if every else ["OPEN", "APPLIED"])["mind"]["proposals"]
    if as_json:
        print_json(found)
    elif found:
        rows = [
            [it["id"], it["kind"].lower().replace("_", " "), _standing(it), it["organism"], it["what"]]
            for it in found
        ]
        print_table(["id", "kind", "status", "agent", "what"], rows)
    else:
        click.echo("Nothing is proposed. `mindscape meditate` looks at what is new.")


def _standing(it: Any) -> str:
    verdict = it["status"] == "APPLIED" and it["verification"] and it["verification"]["outcome"]
    words = {"KEPT": "kept", "NO_EFFECT": "no effect", "REVERT": "should be reverted"}
    return words.get(verdict) or (
        f"held until {it['heldUntil'][:10]}" if it["held"] else str(it["status"].lower())
    )


@proposals.command()
@click.argument("id")
@links_option
@workspace_option
@json_option
def show(id: str, links: bool, workspace: str | None, as_json: bool) -> None:
    """Print one, with its evidence and the arguments against it."""
    client = Client(workspace)
    found = _proposal(client, id)
    if as_json:
        print_json(found)
    else:
        print_markdown(client, found["markdown"], links)


@proposals.command()
@click.argument("id")
@wording_option
@click.option("--consent", metavar="DIGEST", help="For Soul.md: the digest of the diff that you have read.")
@workspace_option
@json_option
def approve(id: str, wording: str | None, consent: str | None, workspace: str | None, as_json: bool) -> None:
    """Put one in force. A change to Soul.md is first shown."""
    client = Client(workspace)
    found = _proposal(client, id)
    if found["digest"] and found["status"] == "OPEN" and consent is None:
        if not as_json:
            print_markdown(client, found["markdown"], False)
        raise Refused(f"This changes Soul.md. If you agree with its diff, add --consent {found['digest']}.")
    given = {"id": id, "approve": True, "wording": wording, "consent": consent}
    tell(client.command("decideProposal", given), as_json, f"Approved proposal {id}. {found['effect']}")


@proposals.command()
@click.argument("id")
@workspace_option
@json_option
def decline(id: str, workspace: str | None, as_json: bool) -> None:
    """Say no to one. Its matter rests for 30 days."""
    tell(
        Client(workspace).command("decideProposal", {"id": id, "approve": False}),
        as_json,
        f"Declined proposal {id}.",
    )


@proposals.command()
@click.argument("id")
@workspace_option
@json_option
def revert(id: str, workspace: str | None, as_json: bool) -> None:
    """Take back one that is in force."""
    tell(Client(workspace).command("revertProposal", {"id": id}), as_json, f"Reverted proposal {id}.")


def tell(receipt: Any, as_json: bool, words: str) -> None:
    if as_json:
        print_json(receipt)
    else:
        click.echo(one_line(words))
