"""Changing cards. Each command prints the card as it leaves it."""

from collections.abc import Callable
from typing import Any

import click

from mindscape.domain.board.cards import Column
from mindscape.domain.board.hand import LONGEST_LEASE, USUAL_LEASE
from mindscape.domain.errors import NotFound
from mindscape.entrypoints.cli.board.showing import CARD, NUMBER, summary
from mindscape.entrypoints.cli.client import Client
from mindscape.entrypoints.cli.terminal import current_project, json_option, print_json, workspace_option

COMMANDS: list[click.Command] = []

_COLUMN = click.Choice([column.name for column in Column], case_sensitive=False)

_number = click.argument("number", type=NUMBER)
_board = click.option("-b", "--board", metavar="NAME", help="The board.  [default: this project's]")
_note = click.option("-m", "--note", help="A note to leave with it.")
_claim = click.option(
    "--claim", type=NUMBER, metavar="ID", help="Only if this claim has not been replaced or ended."
)
_description = click.option("-d", "--description", help="What is to be done, in full.")
_minutes = click.option(
    "--minutes",
    type=click.IntRange(1, LONGEST_LEASE // 60),
    default=USUAL_LEASE // 60,
    show_default=True,
    help="How long from now the claim lasts.",
)


def _command(function: Callable[..., None]) -> click.Command:
    agent = click.option(
        "--as", "agent", metavar="AGENT", help="Who does it.  [default: the token's agent or name]"
    )
    COMMANDS.append(command := click.command()(agent(workspace_option(json_option(function)))))
    return command


def _send(mutation: str, workspace: str | None, as_json: bool, **input: Any) -> None:
    given = {name: value for name, value in input.items() if value is not None}
    receipt = Client(workspace).command(mutation, given, f"number card {{ {CARD} }}")
    if receipt["number"] is None:
        raise NotFound("No card is free there.")
    if as_json:
        print_json(receipt)
    elif receipt["card"]:
        click.echo(summary(receipt["card"]))
    else:
        click.echo(f"#{receipt['number']} {'is deleted' if mutation == 'deleteCard' else 'is recorded'}.")


@_command
@click.argument("title", nargs=-1, required=True)
@_description
@_board
@click.option("--column", type=_COLUMN, help="Where it goes.  [default: todo]")
def add(title: tuple[str, ...], board: str | None, **options: Any) -> None:
    """Add a card. A new board's name makes that board."""
    _send("addCard", title=" ".join(title), board=board or current_project(), **options)


@_command
@_number
@click.option("-t", "--title", help="Its new title.")
@_description
@_claim
def edit(**options: Any) -> None:
    """Replace a card's title or description."""
    _send("editCard", **options)


@_command
@_number
@click.argument("column", type=_COLUMN, required=False)
@click.option("-b", "--board", metavar="NAME", help="Its new board.")
@click.option("--before", type=NUMBER, metavar="NUMBER", help="Put it just above this card.")
@click.option("--after", type=NUMBER, metavar="NUMBER", help="Put it just below this card.")
@_note
@_claim
def move(**options: Any) -> None:
    """Move a card to another column, board or place."""
    if not any(options[name] for name in ("column", "board", "before", "after")):
        raise click.UsageError("Say where to: a column, --board, --before or --after.")
    _send("moveCard", **options)


@_command
@_number
@click.argument("text", nargs=-1, required=True)
def note(text: tuple[str, ...], **options: Any) -> None:
    """Leave a hand-off note on a card."""
    _send("noteCard", note=" ".join(text), **options)


@_command
@click.argument("number", type=NUMBER, required=False)
@_board
@click.option("--column", type=_COLUMN, help="Where to take the next from.  [default: todo]")
@_minutes
def claim(number: int | None, board: str | None, column: str | None, minutes: int, **options: Any) -> None:
    """Claim the card NUMBER, or else the next free one. Exits with 1 if it is held, or none is free."""
    if number is None:
        board = board or current_project()
        _send("claimNextCard", board=board, column=column, leaseSeconds=minutes * 60, **options)
    else:
        _send("claimCard", number=number, leaseSeconds=minutes * 60, **options)


@_command
@_number
@_minutes
@_claim
def renew(minutes: int, **options: Any) -> None:
    """Give a claim a new end."""
    _send("renewCard", leaseSeconds=minutes * 60, **options)


@_command
@_number
@_note
@_claim
def release(**options: Any) -> None:
    """End a claim, so that another can take the card."""
    _send("releaseCard", **options)


@_command
@_number
@_note
@_claim
def close(**options: Any) -> None:
    """Move a card to Done."""
    _send("closeCard", **options)


@_command
@_number
@_note
def reopen(**options: Any) -> None:
    """Move a card from Done back to To do."""
    _send("reopenCard", **options)


@_command
@_number
@_claim
def delete(**options: Any) -> None:
    """Take a card off its board. It stays in the past."""
    _send("deleteCard", **options)
