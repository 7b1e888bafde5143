"""Reading boards and cards."""

from contextlib import suppress
from datetime import datetime
from typing import Any

import click

from mindscape.domain.errors import NotFound
from mindscape.entrypoints.cli.client import Client, data_of
from mindscape.entrypoints.cli.terminal import (
    Instant,
    current_project,
    json_option,
    local_time,
    one_line,
    print_json,
    print_table,
    workspace_option,
)

NUMBER = click.IntRange(1, 2**31 - 1)

_HOLDING = "claim { id holder until } lapsedClaim { holder until }"
_BOARD = f"""board(name: $name) {{ name columns {{ column cards(first: $first) {{
  totalCount nodes {{ number title noteCount {_HOLDING} }}
}} }} }}"""
_SHOW = f"query($name: String, $first: Int, $at: DateTime) {{ mind(at: $at) {{ {_BOARD} }} }}"
_WATCH = f"subscription($name: String, $first: Int) {{ {_BOARD} }}"
_LIST = "query($at: DateTime) { mind(at: $at) { boards { name openCards } } }"
CARD = f"""number title description board column {_HOLDING}
  history(last: 100) {{ totalCount nodes {{ kind at by board column text }} }}"""
_CARD = f"query($number: Int!, $at: DateTime) {{ mind(at: $at) {{ card(number: $number) {{ {CARD} }} }} }}"

_at_option = click.option("--at", type=Instant(), help="As of this past instant.")


@click.command()
@click.argument("name", required=False)
@click.option(
    "-n", "first", type=click.IntRange(min=1), default=20, show_default=True, help="Cards a column."
)
@click.option("--watch", is_flag=True, help="Show it again at each change, until Ctrl-C.")
@_at_option
@workspace_option
@json_option
def show(
    name: str | None, first: int, watch: bool, at: datetime | None, workspace: str | None, as_json: bool
) -> None:
    """Show the board NAME, or else this project's."""
    if watch and at:
        raise click.UsageError("The past does not change. Give --watch or --at, not both.")
    client, variables = Client(workspace, patient=watch), {"name": name or current_project(), "first": first}
    tell = print_json if as_json else _print_board
    if not watch:
        tell(client.ask(_SHOW, at=at and at.isoformat(), **variables)["mind"]["board"])
        return
    shown = None
    with suppress(KeyboardInterrupt):
        for response in client.subscribe(_WATCH, variables):
            if (board := data_of(response)["board"]) != shown:
                tell(shown := board)


@click.command("list")
@_at_option
@workspace_option
@json_option
def list_boards(at: datetime | None, workspace: str | None, as_json: bool) -> None:
    """List the boards that have cards."""
    boards = Client(workspace).ask(_LIST, at=at and at.isoformat())["mind"]["boards"]
    if as_json:
        print_json(boards)
    else:
        print_table(["board", "open cards"], [list(each.values()) for each in boards])


@click.command()
@click.argument("number", type=NUMBER)
@_at_option
@workspace_option
@json_option
def card(number: int, at: datetime | None, workspace: str | None, as_json: bool) -> None:
    """Show a card with its notes and history."""
    found = Client(workspace).ask(_CARD, number=number, at=at and at.isoformat())["mind"]["card"]
    if found is None:
        raise NotFound(
            f"There is no card #{number}{' at that time' if at else '. Try --at for a deleted one'}."
        )
    if as_json:
        print_json(found)
        return
    click.echo(summary(found))
    if found["description"]:
        click.echo()
        _print_text(found["description"])
    click.echo()
    history = found["history"]
    if earlier := history["totalCount"] - len(history["nodes"]):
        click.echo(f"… {earlier} earlier")
    for step in history["nodes"]:
        place = f" to {step['board']}, {step['column'].lower()}" if step["kind"] in ("ADDED", "MOVED") else ""
        click.echo(one_line(f"{local_time(step['at'])}  {step['by']} {step['kind'].lower()}{place}"))
        if step["kind"] == "NOTED":
            _print_text(step["text"])


def summary(card: Any) -> str:
    facts = [card["board"], card["column"].lower(), *_holding(card)]
    return one_line(f"#{card['number']} {card['title']}  ({', '.join(facts)})")


def _print_board(board: Any) -> None:
    click.secho(one_line(board["name"]), bold=True)
    filled = [each for each in board["columns"] if each["cards"]["totalCount"]]
    if not filled:
        click.echo(
            "No cards. `mindscape board add TITLE` adds one, and `mindscape board list` shows other boards."
        )
    for each in filled:
        cards = each["cards"]
        click.echo(f"\n{each['column']} ({cards['totalCount']})")
        for card in cards["nodes"]:
            facts = "".join(f"  ({fact})" for fact in _holding(card))
            click.echo(one_line(f"  #{card['number']} {card['title']}{facts}"))
        if more := cards["totalCount"] - len(cards["nodes"]):
            click.echo(f"  … {more} more")
    click.echo()


def _holding(card: Any) -> list[str]:
    if claim := card["claim"]:
        return [f"held by {claim['holder']} until {local_time(claim['until'])}"]
    lapsed = card["lapsedClaim"]
    return [f"the claim of {lapsed['holder']} lapsed at {local_time(lapsed['until'])}"] if lapsed else []


def _print_text(text: str) -> None:
    for line in text.splitlines():
        click.echo(f"    {one_line(line.expandtabs(4))}")


COMMANDS = [show, list_boards, card]
