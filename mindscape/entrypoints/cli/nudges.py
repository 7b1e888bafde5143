"""`mindscape nudges`."""

from datetime import datetime
from typing import Any

import click

from mindscape.domain.errors import NotFound, Refused
from mindscape.domain.wording import counted
from mindscape.entrypoints.cli.client import Client
from mindscape.entrypoints.cli.terminal import (
    json_option,
    one_line,
    print_json,
    print_table,
    workspace_option,
)

_SETTINGS = "nudgeSettings { quietFrom quietUntil cooldownMinutes dailyCap scopes speaker }"
_AGENDA = """{ mind {
    nudges(states: [RAISED, HELD, SNOOZED]) { id about name why state hold reason until }
    promises(first: 100) { id name by own due daysLeft }
    habits(first: 100) { id name by own unit streak bestStreak doneToday }
} }"""
_COLUMNS = {
    "nudges": ("state", "why"),
    "promises": ("by", "due"),
    "habits": ("by", "streak", "best", "today"),
}
_SHORT = 8
_HOUR = click.DateTime(["%H:%M"])


@click.group(invoke_without_command=True)
@workspace_option
@json_option
@click.pass_context
def nudges(context: click.Context, workspace: str | None, as_json: bool) -> None:
    """Show nudges, their ghosts, open promises and habits, and answer them."""
    if context.invoked_subcommand:
        if workspace or as_json:
            raise click.UsageError(f"Put options after `{context.invoked_subcommand}`.")
        return
    mind = Client(workspace).ask(_AGENDA)["mind"]
    if as_json:
        print_json(mind)
        return
    for place, kind in enumerate(kind for kind in _COLUMNS if mind[kind]):
        click.echo("\n" * bool(place), nl=False)
        rows = [[it["id"][:_SHORT], it["name"], *_cells(kind, it)] for it in mind[kind]]
        print_table(["id", kind, *_COLUMNS[kind]], rows)
    if not any(mind.values()):
        click.echo("Nothing is open. Remember “I'll call Ana on Friday” or “I swim every morning” to begin.")
    if any(it["hold"] == "TIER" for it in mind["nudges"]):
        click.echo(
            "\nAnswers earn it trust. To let it speak now: mindscape trust set mindscape.nudges nudge.send T3"
        )


@nudges.command()
@click.argument("id")
@click.option(
    "--day", type=click.DateTime(["%Y-%m-%d"]), metavar="DATE", help="Of a habit.  [default: today]"
)
@workspace_option
@json_option
def done(id: str, day: datetime | None, workspace: str | None, as_json: bool) -> None:
    """Mark a promise or a habit done, which also answers its nudge. The start of an ID will do."""
    client = Client(workspace)
    kind, it = _find(client, id, *(["habits"] if day else ["nudges", "promises", "habits"]))
    if kind == "nudges":
        receipt = client.command("answerNudge", {"id": it["id"], "answer": "DONE"})
    elif kind == "promises":
        receipt = client.command("markPromise", {"id": it["id"]})
    else:
        receipt = client.command("markHabit", {"id": it["id"], "day": day and f"{day:%Y-%m-%d}"})
    _tell(receipt, "Done", it, as_json)


@nudges.command()
@click.argument("id")
@click.option("--minutes", type=int, default=60, show_default=True, help="For how long.")
@workspace_option
@json_option
def snooze(id: str, minutes: int, workspace: str | None, as_json: bool) -> None:
    """Have a nudge raised again later."""
    client = Client(workspace)
    _, it = _find(client, id, "nudges")
    receipt = client.command("answerNudge", {"id": it["id"], "answer": "SNOOZE", "minutes": minutes})
    _tell(receipt, f"Snoozed for {counted(minutes, 'minute')}", it, as_json)


@nudges.command("not-helpful")
@click.argument("id")
@workspace_option
@json_option
def not_helpful(id: str, workspace: str | None, as_json: bool) -> None:
    """End a nudge that did not help."""
    client = Client(workspace)
    _, it = _find(client, id, "nudges")
    _tell(
        client.command("answerNudge", {"id": it["id"], "answer": "NOT_HELPFUL"}), "Not helpful", it, as_json
    )


@nudges.command()
@click.argument("id")
@workspace_option
@json_option
def drop(id: str, workspace: str | None, as_json: bool) -> None:
    """Let a promise go."""
    client = Client(workspace)
    _, it = _find(client, id, "promises")
    _tell(client.command("markPromise", {"id": it["id"], "mark": "DROPPED"}), "Dropped", it, as_json)


@nudges.command("set")
@click.option("--quiet", type=(_HOUR, _HOUR), metavar="FROM UNTIL", help="Quiet hours, such as 22:00 08:00.")
@click.option("--cooldown", type=int, metavar="MINUTES", help="The least time between two nudges.")
@click.option("--cap", type=int, help="The most nudges in a day.")
@click.option("--scope", "scopes", multiple=True, metavar="NAME", help="Your own memory scopes. Repeat it.")
@click.option("--speaker", metavar="NAME", help="Your name in them. An empty one clears it.")
@workspace_option
@json_option
def set_nudges(
    quiet: tuple[datetime, datetime] | None,
    cooldown: int | None,
    cap: int | None,
    scopes: tuple[str, ...],
    speaker: str | None,
    workspace: str | None,
    as_json: bool,
) -> None:
    """Change when nudges come, and whose words are yours. Without options, it shows that."""
    client = Client(workspace)
    changes = {
        "cooldownMinutes": cooldown,
        "dailyCap": cap,
        "scopes": list(scopes) or None,
        "speaker": speaker,
    }
    if quiet:
        changes |= {"quietFrom": f"{quiet[0]:%H:%M}", "quietUntil": f"{quiet[1]:%H:%M}"}
    if any(value is not None for value in changes.values()):
        client.command("setNudges", changes)
    now = client.ask(f"{{ mind {{ {_SETTINGS} }} }}")["mind"]["nudgeSettings"]
    if as_json:
        print_json(now)
        return
    begins, ends = now["quietFrom"][:5], now["quietUntil"][:5]
    most, apart = counted(now["dailyCap"], "nudge"), counted(now["cooldownMinutes"], "minute")
    quiet_hours = "" if begins == ends else f", and none from {begins} to {ends}"
    who, where = now["speaker"] or "whoever speaks", ", ".join(now["scopes"]) or "no scope"
    click.echo(f"At most {most} a day, {apart} apart{quiet_hours}.")
    click.echo(one_line(f"You are {who} in: {where}."))


def _cells(kind: str, it: Any) -> list[Any]:
    if kind == "nudges":
        return [it["state"].lower(), it["reason"] or it["why"]]
    if kind == "promises":
        return [it["by"], it["due"]]
    return [
        it["by"],
        counted(it["streak"], it["unit"].lower()),
        it["bestStreak"],
        "done" * it["doneToday"] or None,
    ]


def _find(client: Client, id: str, *kinds: str) -> tuple[str, Any]:
    """A nudge's id begins with that of its promise or habit."""
    mind = client.ask(_AGENDA)["mind"]
    found = [(kind, it) for kind in kinds for it in mind[kind] if id and it["id"].startswith(id.lower())]
    if len({it["id"].partition("-")[0] for _, it in found}) > 1:
        raise Refused("Several ids begin so. Give more of it.")
    if not found:
        raise NotFound(f"None of the open {' or '.join(kinds)} has that id. `mindscape nudges` lists them.")
    return found[0]


def _tell(receipt: dict[str, Any], what: str, it: Any, as_json: bool) -> None:
    if as_json:
        print_json({"id": it["id"], **receipt})
    else:
        click.echo(one_line(f"{what}: {it['name']}."))
