"""`mindscape board`."""

import click

from mindscape.entrypoints.cli.board import changing, showing


@click.group(commands=[*showing.COMMANDS, *changing.COMMANDS], invoke_without_command=True)
@click.pass_context
def board(context: click.Context) -> None:
    """Work the kanban boards that people and agents share. Alone, it shows this project's.

    The project is CLAUDE_PROJECT_DIR, or else the current folder, and its board goes by the folder's name.
    """
    if context.invoked_subcommand is None:
        context.invoke(showing.show)
