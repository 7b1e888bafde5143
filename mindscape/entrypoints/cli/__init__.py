"""The `mindscape` command. Each subcommand imports what it needs when it runs, so that `--help` is quick."""

import sys

import click

from mindscape.domain.errors import MindscapeError
from mindscape.entrypoints.cli.access import token, workspace
from mindscape.entrypoints.cli.events import events
from mindscape.entrypoints.cli.importing import import_files
from mindscape.entrypoints.cli.prices import price
from mindscape.entrypoints.cli.query import query
from mindscape.entrypoints.cli.rebuild import rebuild, verify
from mindscape.entrypoints.cli.serve import serve
from mindscape.entrypoints.cli.status import skip, status
from mindscape.entrypoints.cli.terminal import one_line
from mindscape.entrypoints.cli.worker import worker


@click.group(
    commands=[
        serve,
        worker,
        import_files,
        query,
        status,
        events,
        rebuild,
        verify,
        skip,
        workspace,
        token,
        price,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="mindscape")
def mindscape() -> None:
    """A glass mind for AI agents: what they did and what it cost, at any past instant.

    Commands find the server of MINDSCAPE_HOME by themselves. For another, set MINDSCAPE_URL and
    MINDSCAPE_TOKEN.
    """


def main() -> None:
    try:
        mindscape(prog_name="mindscape")
    except MindscapeError as error:
        click.echo(one_line(str(error)), err=True)
        sys.exit(1)
