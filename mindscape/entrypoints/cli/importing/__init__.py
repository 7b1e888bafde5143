"""`mindscape import`."""

import sys
from pathlib import Path

import click

from mindscape.entrypoints.cli.client import Client
from mindscape.entrypoints.cli.terminal import json_option, progress_bar, workspace_option


@click.command("import")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--watch", is_flag=True, help="Then follow them as they grow, until Ctrl-C.")
@click.option(
    "--scope",
    metavar="NAME",
    help="For notes, speech, and chat logs' lines that name none.  [default: default]",
)
@workspace_option
@json_option
def import_files(
    paths: tuple[Path, ...], watch: bool, scope: str | None, workspace: str | None, as_json: bool
) -> None:
    """Record files and folders: Claude Code transcripts, Codex rollouts, Entire logs, OTLP traces, chat logs.

    An Obsidian vault, a folder of Markdown notes or one such note is read into memory. So are recordings
    (wav, mp3, m4a, ogg) and subtitles (SRT, WebVTT).

    The format is told by content; - is standard input. A bad line costs only itself, and a second
    import adds only what is new. Exits with 1 if a line, or a file that you named, could not be read.

    \b
    mindscape import ~/.claude/projects ~/.codex/sessions
    """
    from mindscape.entrypoints.cli.importing.importer import Importer

    if watch and Path("-") in paths:
        raise click.UsageError("Standard input cannot be watched.")
    if scope is not None and not scope.strip():
        raise click.UsageError("--scope needs a name.")
    importer = Importer(Client(workspace), scope)
    with progress_bar("Importing") as report:
        summary = importer.take(paths, report, watching=watch)
    summary.show(as_json)
    if watch:
        click.echo("Watching for more. Ctrl-C stops.", err=True)
        try:
            for news in importer.watch():
                news.show(as_json, briefly=True)
        except KeyboardInterrupt:
            return
    sys.exit(int(bool(summary.problems)))
