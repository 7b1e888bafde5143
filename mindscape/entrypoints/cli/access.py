"""`mindscape workspace` and `mindscape token`."""

import click

from mindscape.domain.access import Role
from mindscape.domain.memory.sensitivity import Sensitivity
from mindscape.entrypoints.cli.client import Client
from mindscape.entrypoints.cli.terminal import json_option, print_json, print_table, workspace_option


@click.group()
def workspace() -> None:
    """Create and list workspaces: separate logs, each with its own tokens and prices."""


@workspace.command("create")
@click.argument("name")
@json_option
def create_workspace(name: str, as_json: bool) -> None:
    """Start an empty workspace."""
    receipt = Client().command("createWorkspace", {"name": name})
    if as_json:
        print_json({"name": name, **receipt})
    else:
        click.echo(f"Created {name}. For a token of it: mindscape token create NAME --role agent -w {name}")


@workspace.command("list")
@json_option
def list_workspaces(as_json: bool) -> None:
    """List the workspaces that your token opens."""
    found = Client().ask("{ workspaces { name head } }")["workspaces"]
    if as_json:
        print_json(found)
    else:
        print_table(["name", "events"], [list(each.values()) for each in found])


@click.group()
def token() -> None:
    """Create, list and revoke a workspace's tokens."""


@token.command("create")
@click.argument("name")
@click.option(
    "--role",
    type=click.Choice([role.value for role in Role], case_sensitive=False),
    default=Role.AGENT.value,
    show_default=True,
    help="An agent records, remembers and recalls, a viewer or approver reads, an owner does everything.",
)
@click.option("--agent", metavar="NAME", help="File all its spans under this agent.")
@click.option("--scope", metavar="NAME", help="Let an agent remember and recall in this scope only.")
@click.option(
    "--ceiling",
    type=click.Choice([level.value for level in Sensitivity], case_sensitive=False),
    help="The most guarded content that it may read. An agent's is sensitive unless given.",
)
@workspace_option
@json_option
def create_token(
    name: str,
    role: str,
    agent: str | None,
    scope: str | None,
    ceiling: str | None,
    workspace: str | None,
    as_json: bool,
) -> None:
    """Make a token, and print it. It cannot be shown again."""
    asked = {"name": name, "role": role.upper(), "agent": agent}
    bounds = {"scope": scope, "ceiling": ceiling and ceiling.upper()}
    receipt = Client(workspace).command("createToken", asked | bounds, "token")
    if as_json:
        print_json(asked | receipt)
    else:
        click.echo(receipt["token"])
        click.echo(
            "Keep it now: it is stored only as a hash. Send it as `Authorization: Bearer TOKEN`.", err=True
        )


@token.command("list")
@workspace_option
@json_option
def list_tokens(workspace: str | None, as_json: bool) -> None:
    """List tokens, without their secrets."""
    found = Client(workspace).ask("{ tokens { name role agent scope ceiling issuedAt revokedAt } }")["tokens"]
    if as_json:
        print_json(found)
    else:
        print_table(
            ["name", "role", "agent", "scope", "ceiling", "issued", "revoked"],
            [list(each.values()) for each in found],
        )


@token.command("revoke")
@click.argument("name")
@workspace_option
@json_option
def revoke_token(name: str, workspace: str | None, as_json: bool) -> None:
    """End a token at once, along with its open subscriptions."""
    receipt = Client(workspace).command("revokeToken", {"name": name})
    if as_json:
        print_json({"name": name, **receipt})
    else:
        click.echo(f"Revoked {name}.")
