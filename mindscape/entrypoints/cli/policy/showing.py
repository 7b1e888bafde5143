"""`mindscape policy show`."""

from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal
from typing import Any

import click

from mindscape.domain.control.policy.budgets import dollars
from mindscape.domain.control.policy.document import Document
from mindscape.domain.errors import NotFound
from mindscape.domain.wording import counted
from mindscape.entrypoints.cli.client import Client
from mindscape.entrypoints.cli.terminal import (
    Instant,
    json_option,
    one_line,
    print_json,
    print_table,
    workspace_option,
)

_POLICIES = """query($at: DateTime) { mind(at: $at) { policies {
    name text description appliedAt appliedBy gateSequence
    gates { id effect description conditions }
    classes { action conditions }
    tiers { agent action start ceiling retryBudget expiresInSeconds }
    budgets { id limitUsd per agent action effect spending { runId spentUsd unpricedCalls exhausted } }
} } }"""


def summary(document: Document) -> str:
    classes = len({each.action for each in document.classes})
    parts = (
        counted(len(document.gates), "gate"),
        f"{classes} {'class' if classes == 1 else 'classes'}",
        counted(len(document.tiers), "tier rule"),
        counted(len(document.budgets), "budget"),
        counted(len(document.setpoints), "setpoint"),
    )
    return ", ".join(parts)


@click.command()
@click.argument("name", required=False)
@click.option("--at", type=Instant(), help="As it stood then.")
@click.option("--yaml", "as_yaml", is_flag=True, help="Print the text that was applied.")
@workspace_option
@json_option
def show(name: str | None, at: datetime | None, as_yaml: bool, workspace: str | None, as_json: bool) -> None:
    """Show the policies that stand, or the one called NAME, with what their budgets have spent."""
    standing = Client(workspace).ask(_POLICIES, at=at and at.isoformat())["mind"]["policies"]
    policies = [policy for policy in standing if name in (None, policy["name"])]
    names = ", ".join(policy["name"] for policy in standing) or "none"
    if name is not None and not policies:
        raise NotFound(f"No policy is named {name!r}. Those that stand: {names}.")
    if as_json:
        print_json(policies)
    elif as_yaml:
        if len(policies) != 1 or policies[0]["text"] is None:
            raise NotFound(f"Name one policy whose text is kept. Those that stand: {names}.")
        # YAML allows no control character, so the text is safe in a terminal.
        click.echo(policies[0]["text"], nl=False)
    elif not policies:
        click.echo("No policy stands. `mindscape policy init` writes one to start from.")
    else:
        for index, policy in enumerate(policies):
            click.echo("\n" * bool(index), nl=False)
            _print(policy)


def _print(policy: Any) -> None:
    applied = datetime.fromisoformat(policy["appliedAt"]).astimezone()
    title = f"{policy['name']}, applied {applied:%Y-%m-%d %H:%M} by {policy['appliedBy']}"
    click.secho(one_line(title), bold=True)
    if (
        about := "Its text is erased, or hidden from this token."
        if policy["text"] is None
        else policy["description"]
    ):
        click.echo(one_line(about))
    if policy["gateSequence"]:
        click.echo(one_line(f"Gate sequence: {' → '.join(policy['gateSequence'])}"))
    gates = [
        [gate["id"], gate["effect"].lower(), "; ".join(gate["conditions"]) or "(in words alone)"]
        for gate in policy["gates"]
    ]
    print_section(["gate", "effect", "when"], gates)
    print_section(
        ["class", "when"], [[it["action"], "; ".join(it["conditions"])] for it in policy["classes"]]
    )
    print_section(
        ["agent", "action", "start", "ceiling", "retries", "waits (s)"],
        [list(rule.values()) for rule in policy["tiers"]],
    )
    print_section(
        ["budget", "agent", "action", "then", "limit", "spent"], list(map(_budget, policy["budgets"]))
    )


def _budget(budget: Any) -> list[str]:
    most = next(iter(budget["spending"]), {"spentUsd": 0})
    spent = dollars(Decimal(most["spentUsd"])) + (" (exhausted)" if most.get("exhausted") else "")
    if most.get("runId"):
        spent += f" by {most['runId']}"
    if most.get("unpricedCalls"):
        spent += f", and {counted(most['unpricedCalls'], 'unpriced call')}"
    limit = f"{dollars(Decimal(budget['limitUsd']))} a {budget['per'].lower()}"
    return [budget["id"], budget["agent"], budget["action"], budget["effect"].lower(), limit, spent]


def print_section(headings: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    if rows:
        click.echo()
        print_table(headings, rows)
