"""`mindscape erase`."""

import sys
from typing import Any

import click

from mindscape.domain.errors import Refused
from mindscape.domain.wording import counted
from mindscape.entrypoints.cli.client import Client
from mindscape.entrypoints.cli.terminal import json_option, one_line, print_json, workspace_option

_PREVIEW = """query($input: EraseInput!) {
    erasurePreview(input: $input) { messages observations others samples { position topic text scope key } }
}"""
_BACKUPS = "{ backups { count elsewhere keep nightly } }"


@click.command()
@click.option("--key", "keys", multiple=True, metavar="KEY", help="The message with this key. Repeatable.")
@click.option("--conversation", metavar="NAME", help="The messages of this conversation.")
@click.option("--run", metavar="ID", help="A run's messages, and the content of all its spans and notes.")
@click.option("--entity", metavar="ID", help="The messages that mention this entity.")
@click.option("--text", metavar="TEXT", help="Every message, span, note or state that has this, in any case.")
@click.option(
    "--scope",
    metavar="NAME",
    help="Alone, all of this scope. Otherwise where to look.  [default: default; everywhere for --text]",
)
@click.option("-y", "--yes", is_flag=True, help="Do not ask.")
@click.option("--dry-run", is_flag=True, help="Only show what would go.")
@workspace_option
@json_option
def erase(
    keys: tuple[str, ...],
    run: str | None,
    yes: bool,
    dry_run: bool,
    workspace: str | None,
    as_json: bool,
    **ways: str | None,
) -> None:
    """Delete text for good, at every instant and with all that came from it. Timings and totals stay.

    It shows what would go, and asks.

    \b
    mindscape erase --text "4111 1111"
    mindscape erase --scope ana --key m17 --key m18
    """
    chosen = {"keys": list(keys) or None, "runId": run, **ways}
    if all(value is None for value in chosen.values()):
        raise click.UsageError(
            "Say what to erase: --key, --conversation, --run, --entity, --scope or --text."
        )
    client = Client(workspace, patient=True)
    preview = client.ask(_PREVIEW, input=chosen)["erasurePreview"]
    found = any(preview[name] for name in ("messages", "observations", "others"))
    asks = found and not yes and not dry_run
    if asks or not as_json:
        _show(preview, found, err=as_json)
    if asks:
        _confirm()
    receipt = client.command("erase", chosen) if found and not dry_run else {"position": None}
    erased = receipt["position"] is not None
    if as_json:
        print_json({**preview, "erased": erased, **receipt})
    if erased:
        click.echo(f"Erased. {_remains(**client.ask(_BACKUPS)['backups'])}", err=as_json)


def _remains(count: int, elsewhere: int, keep: int, nightly: bool) -> str:
    when = f"takes {counted(keep, 'day')}" if nightly else f"takes {counted(keep, 'more backup')} by hand"
    said = [f"Backups keep the text until they rotate, which {when}. You have {counted(count, 'backup')}."]
    if elsewhere:
        said.append(f"Other folders hold {elsewhere} more, until you delete them.")
    if count or elsewhere:
        said.append("A restore erases it again.")
    return " ".join([*said, "Exports, and the files that it came from, are left as they are."])


def _show(preview: Any, found: bool, *, err: bool) -> None:
    if not found:
        click.echo("Nothing matches, or it is erased already.", err=err)
        return
    click.echo(
        f"This takes the text of {counted(preview['messages'], 'message')}, "
        f"{counted(preview['observations'], 'observation')} of spans and notes, "
        f"and {counted(preview['others'], 'other event')}, such as:",
        err=err,
    )
    for sample in preview["samples"]:
        where = sample["scope"] or sample["topic"]
        click.echo(one_line(f"{sample['position']:>9}  {where}  {sample['text']}"), err=err)


def _confirm() -> None:
    try:
        agreed = click.confirm("Erase it? This cannot be undone.", err=True)
    except click.Abort:
        agreed = False
        click.echo(err=True)
    if not agreed:
        raise Refused(f"Nothing was erased.{'' if sys.stdin.isatty() else ' To erase unasked, pass --yes.'}")
