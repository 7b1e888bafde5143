"""`mindscape vault`."""

import time
from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import TypeVar

import click
import msgspec

from mindscape.application.vault.exporting import export_vault
from mindscape.application.vault.filing import Outcome
from mindscape.domain.memory.sensitivity import Sensitivity
from mindscape.domain.vault.drafts import Changes, ChangesWanted, Draft, DraftsWanted, Terms
from mindscape.domain.vault.ledger import Ledger
from mindscape.entrypoints.cli.client import Client
from mindscape.entrypoints.cli.terminal import (
    json_option,
    one_line,
    print_json,
    progress_bar,
    workspace_option,
)
from mindscape.infrastructure.vault.folder import held_folder

T = TypeVar("T")

_MOST_NAMED = 20
_PATIENCE = 600


class ServersPress:
    def __init__(self, client: Client) -> None:
        self._client = client

    def _ask(self, route: str, wanted: msgspec.Struct, answer: type[T]) -> T:
        response = self._client.post(f"/v1/vault/{route}", msgspec.json.encode(wanted), "application/json")
        if response.status_code != 200:
            raise self._client.failure(response)
        try:
            return msgspec.json.decode(response.content, type=answer)
        except msgspec.DecodeError:
            raise self._client.failure(response) from None

    def changes(self, wanted: ChangesWanted) -> Changes:
        return self._ask("changes", wanted, Changes)

    def drafts(self, wanted: DraftsWanted) -> list[Draft]:
        return self._ask("drafts", wanted, list[Draft])


@click.group()
def vault() -> None:
    """Keep an Obsidian vault of runs, entities and dreams."""


@vault.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--ceiling",
    type=click.Choice([level.value for level in Sensitivity]),
    help="The most sensitive that is written.  [default: as last time, at first private]",
)
@click.option(
    "--classified-only/--no-classified-only",
    default=None,
    help="Leave out what has no sensitivity, such as tools' results.  [default: as last time, at first no]",
)
@click.option("--nightly", is_flag=True, help="Also have the server do this each night.")
@click.option("-q", "--quiet", is_flag=True, help="Speak only of failures, and of erased text that stays.")
@workspace_option
@json_option
def export(
    folder: Path,
    ceiling: str | None,
    classified_only: bool | None,
    nightly: bool,
    quiet: bool,
    workspace: str | None,
    as_json: bool,
) -> None:
    """Write what is new or changed to DIR. Your own files and edits are left alone."""
    client = Client(workspace, seconds=_PATIENCE)
    showing = nullcontext(lambda *_: None) if quiet else progress_bar("Exporting")
    with held_folder(folder, time.sleep) as held, showing as progress:
        last = (held.ledger() or Ledger()).terms
        terms = Terms(
            Sensitivity(ceiling or last.ceiling),
            last.classified_only if classified_only is None else classified_only,
        )
        outcome = export_vault(ServersPress(client), held, terms, progress)
    if as_json:
        print_json(asdict(outcome))
    else:
        _tell(outcome, quiet)
    if nightly:
        chosen = {"ceiling": terms.ceiling.name, "classifiedOnly": terms.classified_only}
        client.command("setNightlyVault", {"path": str(folder.resolve()), **chosen})
        if not (quiet or as_json):
            click.echo("The server exports it each night, until `mindscape vault nightly --off`.")


def _tell(outcome: Outcome, quiet: bool) -> None:
    if not quiet:
        click.echo(f"{outcome.summary} The ceiling is {outcome.ceiling}.")
        edited = [path for path in outcome.edited if path not in outcome.suspect]
        for path in edited[:_MOST_NAMED]:
            click.echo(f"  Left alone: {one_line(path)}")
        if len(edited) > _MOST_NAMED:
            click.echo("  --json names them all.")
    if outcome.suspect:
        click.echo("These edited or copied notes MAY STILL HOLD ERASED or withheld text:", err=True)
        for path in outcome.suspect:
            click.echo(f"  {one_line(path)}", err=True)
        click.echo("Copy your own words elsewhere, delete these files, and export again.", err=True)


@vault.command("nightly")
@click.option("--off", is_flag=True, help="Stop. The files stay.")
@workspace_option
@json_option
def nightly_export(off: bool, workspace: str | None, as_json: bool) -> None:
    """Show which folder is exported each night. `vault export DIR --nightly` chooses one."""
    client = Client(workspace)
    if off:
        client.command("setNightlyVault", {"path": None})
    chosen = client.ask("{ nightlyVault { path ceiling classifiedOnly } }")["nightlyVault"]
    if as_json:
        print_json(chosen)
    elif chosen:
        click.echo(f"Each night exports to {one_line(chosen['path'])}, up to {chosen['ceiling'].lower()}.")
    else:
        click.echo("No vault is exported at night.")
