"""The `mindscape` command. A subcommand's module is imported only when it is asked for."""

import atexit
import gc
import sys
from importlib import import_module

import click

from mindscape.domain.errors import MindscapeError
from mindscape.entrypoints.cli.terminal import one_line
from mindscape.infrastructure.room import disk_full, is_out_of_room

_COMMANDS = {
    "serve": "serve.serve",
    "import": "importing.import_files",
    "connect": "connect.connect",
    "channels": "channels.channels",
    "mail": "mail.mail",
    "cost": "cost.cost",
    "ask": "ask.ask",
    "soul": "soul.soul",
    "remember": "memory.remember",
    "recall": "memory.recall",
    "dream": "night.dream",
    "dreams": "night.dreams",
    "timezone": "night.timezone",
    "meditate": "meditation.meditate",
    "meditations": "meditation.meditations",
    "proposals": "proposals.proposals",
    "lessons": "lessons.lessons",
    "skills": "lessons.skills",
    "feedback": "meditation.feedback",
    "notes": "notes.notes",
    "nudges": "nudges.nudges",
    "patterns": "patterns.patterns",
    "board": "board.board",
    "briefing": "briefing.briefing",
    "mcp": "mcp.mcp",
    "vault": "vault.vault",
    "erase": "erase.erase",
    "listen": "keeping.listen",
    "retention": "keeping.retention",
    "approvals": "approvals.approvals",
    "trust": "trust.trust",
    "notify": "notify.notify",
    "override": "overrides.override",
    "overrides": "overrides.overrides",
    "policy": "policy.policy",
    "result": "results.result",
    "query": "query.query",
    "recordings": "recordings.recordings",
    "speakers": "recordings.speakers",
    "models": "models.models",
    "status": "status.status",
    "events": "events.events",
    "price": "prices.price",
    "workspace": "access.workspace",
    "token": "access.token",
    "backup": "backups.backup",
    "restore": "backups.restore",
    "export": "export.export",
    "rebuild": "rebuild.rebuild",
    "verify": "rebuild.verify",
    "skip": "status.skip",
    "worker": "worker.worker",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module, name = _COMMANDS[cmd_name].split(".")
        command: click.Command = getattr(import_module(f"{__name__}.{module}"), name)
        return command


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(package_name="mindscape")
def mindscape() -> None:
    """A glass mind for AI agents: what they did and what it cost, at any past instant.

    Commands find the server of MINDSCAPE_HOME by themselves. For another, set MINDSCAPE_URL and
    MINDSCAPE_TOKEN.
    """


def main() -> None:
    # httpx loads its own command line whenever it can, which is a third of the time that most commands take.
    sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
    # Imports make many objects and no garbage. The collector would walk them again and again, and at exit.
    gc.set_threshold(200_000, 10, 10)
    atexit.register(gc.freeze)
    try:
        mindscape(prog_name="mindscape")
    except (MindscapeError, OSError) as error:
        if isinstance(error, OSError) and not is_out_of_room(error):
            raise
        click.echo(one_line(str(disk_full("The disk") if is_out_of_room(error) else error)), err=True)
        sys.exit(1)
