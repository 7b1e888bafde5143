"""`mindscape models`."""

import sys
from typing import Any

import click

from mindscape.application.memory.ports import ModelMissing
from mindscape.bootstrap import configured_models
from mindscape.entrypoints.cli.terminal import json_option, one_line, print_json, print_table
from mindscape.infrastructure.models.hub import Model
from mindscape.infrastructure.speech.models import convert, speech_model
from mindscape.settings import Settings


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def models(context: click.Context, as_json: bool) -> None:
    """Show which models are present on this machine. Exits with 1 if one is missing.

    MINDSCAPE_EMBEDDER, MINDSCAPE_RERANKER, MINDSCAPE_EXTRACTOR, MINDSCAPE_SPEECH_MODEL and
    MINDSCAPE_SPEAKER_MODEL each take an id on the model hub, or a folder.
    """
    if context.invoked_subcommand is None:
        _show(as_json)


@models.command()
@click.option("--speech", is_flag=True, help="The default model for speech too, before it is needed.")
@json_option
def fetch(speech: bool, as_json: bool) -> None:
    """Download the models that are missing. A running server takes them up by itself."""
    settings, has_failed = Settings.from_environment(), False
    wanted = configured_models(settings) | ({"speech": speech_model(settings.speech_model)} if speech else {})
    for model in filter(None, wanted.values()):
        try:
            model.fetch(quiet=as_json or not sys.stderr.isatty())
        except ModelMissing as error:
            click.echo(one_line(str(error)), err=True)
            has_failed = True
    _show(as_json, has_failed)


@models.command("convert")
@click.argument("checkpoint")
@json_option
def convert_checkpoint(checkpoint: str, as_json: bool) -> None:
    """Download a checkpoint such as openai/whisper-base, and convert it for faster-whisper.

    It needs torch and transformers. Using the result needs neither.
    """
    folder = convert(checkpoint, quiet=as_json or not sys.stderr.isatty()).folder
    if as_json:
        print_json({"model": checkpoint, "folder": str(folder)})
    else:
        click.echo(f"It is in {folder}. To use it, set MINDSCAPE_SPEECH_MODEL={checkpoint}")


def _show(as_json: bool, has_failed: bool = False) -> None:
    configured = configured_models(Settings.from_environment())
    rows = [_state(role, model) for role, model in configured.items()]
    if as_json:
        print_json(rows)
    else:
        cells = [[row["role"], row["model"], row["state"], row["folder"] or row["remedy"]] for row in rows]
        print_table(["role", "model", "state", "folder or remedy"], cells)
    sys.exit(int(has_failed or any(row["state"] == "missing" for row in rows)))


def _state(role: str, model: Model | None) -> dict[str, Any]:
    found = model.find() if model else None
    return {
        "role": role,
        "model": model.name if model else None,
        "state": "present" if found else "missing" if model else "off",
        "folder": str(found.folder) if found else None,
        "remedy": model.remedy if model and not found else None,
    }
