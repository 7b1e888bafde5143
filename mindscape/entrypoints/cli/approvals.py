"""`mindscape approvals`: what waits for the owner, and the owner's word on it."""

import json
from typing import Any

import click

from mindscape.domain.control.actions import action_id
from mindscape.domain.errors import NotFound, Refused
from mindscape.domain.wording import counted
from mindscape.entrypoints.cli.client import Client
from mindscape.entrypoints.cli.terminal import json_option, one_line, print_json, workspace_option

_SHORT = 8
_ACTION = """id agent action verdict tier reason arguments requestedAt expiresAt edited
    reasons { ground effect rule message }"""
_LIST = f"""query($agent: String, $verdicts: [Verdict!], $unreviewed: Boolean!, $after: String) {{
    mind {{
        actions(agent: $agent, verdicts: $verdicts, unreviewed: $unreviewed, after: $after) {{
            nodes {{ {_ACTION} }}
            pageInfo {{ hasNextPage endCursor }}
        }}
    }}
}}"""

reason_option = click.option("--reason", metavar="TEXT", help="Why. It is recorded, and the agent is told.")


@click.group()
def approvals() -> None:
    """List and decide what agents ask to do. An ID may be cut short."""


@approvals.command("list")
@click.option("--agent", metavar="NAME", help="Only this agent's.")
@click.option("--unreviewed", is_flag=True, help="Instead, the told, suggested and withheld ones to review.")
@workspace_option
@json_option
def list_approvals(agent: str | None, unreviewed: bool, workspace: str | None, as_json: bool) -> None:
    """List the actions that wait for a decision, oldest first, with their exact arguments."""
    found = _actions(Client(workspace), unreviewed, agent)[::-1]
    if as_json:
        print_json(found)
    elif not found:
        click.echo("Nothing is left to review." if unreviewed else "Nothing waits for a decision.")
    for action in () if as_json else found:
        click.secho(f"{action['id'][:_SHORT]}  {_title(action)}", bold=True)
        lines = [
            ("arguments", json.dumps(action["arguments"], ensure_ascii=False)),
            ("reason", action["reason"]),
            *((action["verdict"].lower(), each["message"]) for each in action["reasons"]),
            ("expires", action["expiresAt"] and f"{action['expiresAt'][:19]}Z"),
        ]
        for name, text in lines:
            if text:
                click.echo(f"  {name:<10}{one_line(text)}")


@approvals.command()
@click.argument("id")
@click.option("--arguments", metavar="JSON", help="Approve with these arguments in place of the agent's.")
@reason_option
@workspace_option
@json_option
def approve(id: str, arguments: str | None, reason: str | None, workspace: str | None, as_json: bool) -> None:
    """Let the agent do it, once."""
    try:
        edits = None if arguments is None else json.loads(arguments)
    except ValueError as error:
        raise click.BadParameter(f"It is not JSON: {error}.", param_hint="--arguments") from None
    if arguments is not None and edits is None:
        raise click.BadParameter("Give {} for no arguments.", param_hint="--arguments")
    _decide(Client(workspace), id, {"approve": True, "arguments": edits, "reason": reason}, as_json)


@approvals.command()
@click.argument("id")
@reason_option
@workspace_option
@json_option
def reject(id: str, reason: str | None, workspace: str | None, as_json: bool) -> None:
    """Refuse it."""
    _decide(Client(workspace), id, {"approve": False, "reason": reason}, as_json)


@approvals.command()
@click.argument("ids", nargs=-1, required=True)
@reason_option
@workspace_option
@json_option
def endorse(ids: tuple[str, ...], reason: str | None, workspace: str | None, as_json: bool) -> None:
    """Say that told, suggested or withheld actions were right."""
    _review(Client(workspace), ids, True, reason, as_json)


@approvals.command()
@click.argument("ids", nargs=-1, required=True)
@reason_option
@workspace_option
@json_option
def fault(ids: tuple[str, ...], reason: str | None, workspace: str | None, as_json: bool) -> None:
    """Say that told, suggested or withheld actions were wrong."""
    _review(Client(workspace), ids, False, reason, as_json)


def _decide(client: Client, id: str, decision: dict[str, Any], as_json: bool) -> None:
    [id] = _whole_ids(client, (id,))
    receipt = client.command("decideAction", {"id": id} | decision, f"action {{ {_ACTION} }}")
    if as_json:
        print_json(receipt)
        return
    action = receipt["action"]
    word = (
        "Rejected" if not decision["approve"] else "Approved with edits" if action["edited"] else "Approved"
    )
    click.echo(f"{word}: {_title(action)}.")


def _review(client: Client, ids: tuple[str, ...], endorse: bool, note: str | None, as_json: bool) -> None:
    query = """mutation($input: ReviewActionsInput!) {
        reviewActions(input: $input) { position errors { field message } }
    }"""
    review = {"ids": _whole_ids(client, ids), "endorse": endorse, "note": note}
    receipt = client.ask(query, input=review)["reviewActions"]
    errors = receipt["errors"]
    if receipt["position"] is None:
        raise Refused(errors[0]["message"])
    if as_json:
        print_json(receipt)
    else:
        click.echo(f"{'Endorsed' if endorse else 'Faulted'} {counted(len(ids) - len(errors), 'action')}.")
    if errors:
        places = (int(error["field"].removeprefix("ids.")) for error in errors)
        raise Refused(
            " ".join(f"{ids[n]}: {error['message']}" for n, error in zip(places, errors, strict=True))
        )


def _whole_ids(client: Client, ids: tuple[str, ...]) -> list[str]:
    """A short id is looked for among the actions that the lists show."""
    if all(map(action_id, ids)):
        return list(ids)
    listed = [action["id"] for unreviewed in (False, True) for action in _actions(client, unreviewed)]
    whole = []
    for id in ids:
        found = [id] if action_id(id) else [each for each in listed if id and each.startswith(id.lower())]
        if not found:
            raise NotFound(
                f"Nothing that waits for you has the id {id!r}. It may be decided, or have expired."
            )
        if len(found) > 1:
            raise Refused(f"{len(found)} ids begin with {id!r}. Give more of it.")
        whole += found
    return whole


def _actions(client: Client, unreviewed: bool, agent: str | None = None) -> list[Any]:
    found, after, verdicts = [], None, None if unreviewed else ["PENDING"]
    while True:
        mind = client.ask(_LIST, agent=agent, verdicts=verdicts, unreviewed=unreviewed, after=after)["mind"]
        found += mind["actions"]["nodes"]
        if not mind["actions"]["pageInfo"]["hasNextPage"]:
            return found
        after = mind["actions"]["pageInfo"]["endCursor"]


def _title(action: dict[str, Any]) -> str:
    return one_line(f"{action['action']} by {action['agent']}, at {action['tier']}")
