"""`mindscape trust`."""

from typing import Any

import click

from mindscape.domain.control.tiers import Tier
from mindscape.domain.errors import Refused
from mindscape.domain.wording import counted
from mindscape.entrypoints.cli.client import Client
from mindscape.entrypoints.cli.terminal import (
    json_option,
    one_line,
    print_json,
    print_table,
    workspace_option,
)

_TRUST = "agent action tier heldTier ceiling shift score good bad next { tier mark approvalsNeeded proposed }"
_LIST = f"query($agent: String) {{ mind {{ trusts(agent: $agent) {{ {_TRUST} }} }} }}"
_ONE = """query($agent: String!, $action: String!) {
    mind { trust(agent: $agent, action: $action) { tier next { tier } } }
}"""

reason_option = click.option("--reason", metavar="TEXT", help="Why. It is recorded.")


@click.group()
def trust() -> None:
    """Show scores and tiers, and decide promotions."""


@trust.command("list")
@click.option("--agent", metavar="NAME", help="Only this agent's.")
@workspace_option
@json_option
def list_trust(agent: str | None, workspace: str | None, as_json: bool) -> None:
    """List each agent's classes of action, with tier, score and the way up."""
    found = Client(workspace).ask(_LIST, agent=agent)["mind"]["trusts"]
    if as_json:
        print_json(found)
    elif found:
        rows = [[t["agent"], t["action"], t["tier"], f"{t['score']:.3f}", _way_up(t)] for t in found]
        print_table(["agent", "action", "tier", "score", "next"], rows)
    else:
        click.echo("No agent has asked to act yet.")


@trust.command()
@click.argument("agent")
@click.argument("action")
@click.option("--decline", is_flag=True, help="Say no, until there is new good evidence.")
@reason_option
@workspace_option
@json_option
def promote(
    agent: str, action: str, decline: bool, reason: str | None, workspace: str | None, as_json: bool
) -> None:
    """Grant the promotion that AGENT has earned for ACTION."""
    client, pair = Client(workspace), {"agent": agent, "action": action}
    now = client.ask(_ONE, **pair)["mind"]["trust"]
    if now["next"] is None:
        raise Refused(f"It is at {now['tier']}, the highest that it may reach.")
    decision = pair | {"tier": now["next"]["tier"], "grant": not decline, "reason": reason}
    receipt = client.command("decidePromotion", decision)
    state = f"stays at {now['tier']}" if decline else f"is at {decision['tier']}"
    _tell(decision | receipt, state, as_json)


@trust.command("set")
@click.argument("agent")
@click.argument("action")
@click.argument("tier", type=click.Choice([tier.name for tier in Tier], case_sensitive=False), metavar="TIER")
@reason_option
@workspace_option
@json_option
def set_tier(
    agent: str, action: str, tier: str, reason: str | None, workspace: str | None, as_json: bool
) -> None:
    """Put AGENT at TIER, T0 to T4, for ACTION, whatever its score."""
    choice = {"agent": agent, "action": action, "tier": tier, "reason": reason}
    _tell(choice | Client(workspace).command("setTier", choice), f"is at {tier}", as_json)


def _tell(done: dict[str, Any], state: str, as_json: bool) -> None:
    if as_json:
        print_json(done)
    else:
        click.echo(one_line(f"{done['agent']} {state} for {done['action']}."))


def _way_up(found: dict[str, Any]) -> str | None:
    if (ahead := found["next"]) is None:
        return None if found["tier"] == Tier.T4.name else "at the policy's ceiling"
    if not ahead["approvalsNeeded"]:
        return f"{ahead['tier']} {'is proposed' if ahead['proposed'] else 'was declined'}"
    back = "back to " if found["shift"] == "DEMOTED" else ""
    return f"{back}{ahead['tier']} after {counted(ahead['approvalsNeeded'], 'approval')}"
