"""`mindscape connect`."""

import os
import re
from functools import partial
from pathlib import Path

import click
import msgspec

from mindscape.domain.control.tool_calls import LONGEST_HOLD
from mindscape.domain.errors import Refused
from mindscape.entrypoints.cli.channels import CONNECTING
from mindscape.entrypoints.cli.client import Client
from mindscape.entrypoints.cli.connect.connection import Connection, Record
from mindscape.entrypoints.cli.connect.hooks import plan_hooks, plan_unhooking
from mindscape.entrypoints.cli.connect.login import offer_login, plan_login, plan_no_login
from mindscape.entrypoints.cli.connect.mcp import Registration
from mindscape.entrypoints.cli.connect.plan import Plan
from mindscape.entrypoints.cli.connect.server import Server, plan_following, plan_leaving
from mindscape.entrypoints.cli.connect.settings_file import SettingsFile
from mindscape.entrypoints.cli.terminal import json_option, workspace_option
from mindscape.infrastructure.home import Home
from mindscape.settings import Settings

_LONGEST_FOLDER_NAME = 200
_WHEN_AWAY = {"proceed": "let tool calls pass", "ask": "ask about each tool call", "deny": "deny tool calls"}

_yes = click.option("-y", "--yes", is_flag=True, help="Make the changes, and ask nothing.")
_remove = click.option("--remove", is_flag=True, help="Undo it. What was recorded stays.")
_history = click.option(
    "--history/--no-history", default=None, help="Import past conversations too.  [default: ask, else no]"
)
_at_login = click.option(
    "--at-login/--no-at-login", default=None, help="Start Mindscape at login.  [default: ask, else no]"
)


@click.group(commands=CONNECTING)
def connect() -> None:
    """Follow an agent as it works, or listen to a channel. Nothing is changed without your consent."""


@connect.command("claude-code")
@click.option(
    "--project",
    is_flag=False,
    flag_value=".",
    metavar="[FOLDER]",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="Connect only this project, by default the current folder, and not all of yours.",
)
@click.option(
    "--mcp/--no-mcp", default=None, help="Give it memory as MCP tools.  [default: as before, else yes]"
)
@click.option(
    "--brief/--no-brief",
    default=None,
    help="Tell each new run of the project's relevant earlier ones.  [default: as before, else no]",
)
@click.option(
    "--hold",
    metavar="SECONDS",
    type=click.IntRange(0, LONGEST_HOLD),
    help="How long a tool call waits for approval, before Claude Code asks.  [default: as before, else 120]",
)
@click.option(
    "--when-away",
    type=click.Choice(list(_WHEN_AWAY)),
    help="What becomes of tool calls while Mindscape is down.  [default: as before, else proceed]",
)
@_history
@_at_login
@_remove
@_yes
@workspace_option
@json_option
def claude_code(
    project: Path | None,
    mcp: bool | None,
    brief: bool | None,
    hold: int | None,
    when_away: str | None,
    history: bool | None,
    at_login: bool | None,
    remove: bool,
    yes: bool,
    workspace: str | None,
    as_json: bool,
) -> None:
    """Add hooks and the MCP server to Claude Code's settings, and have the server follow its transcripts."""
    config = _folder("CLAUDE_CONFIG_DIR", ".claude")
    # A project's settings.json is committed, and the hooks name a path of this machine.
    settings = SettingsFile(project / ".claude/settings.local.json" if project else config / "settings.json")
    connection, plan = Connection(_home(), "claude-code", settings.path), Plan(yes, as_json)
    plan.facts["settings"] = str(settings.path)
    registration = Registration(connection, _folder("CLAUDE_CONFIG_DIR", "") / ".claude.json", project)
    if remove:
        plan_unhooking(plan, connection, settings)
        registration.plan_removing(plan)
        _plan_removal(plan, connection)
    else:
        server = Server.reach(Client(workspace), connection.home)
        folders = [_transcripts(config, project)]
        plan_leaving(plan, connection, staying=server)
        given = {"mcp": mcp, "brief": brief, "hold": hold, "when_away": when_away}
        choices = {name: value for name, value in given.items() if value is not None}
        chosen = msgspec.structs.replace(connection.record, **choices)
        plan_hooks(plan, connection, server, settings, chosen)
        (registration.plan_adding if chosen.mcp else registration.plan_removing)(plan)
        _plan_choices(plan, connection, chosen)
        plan.warn(_retention(config))
        plan_following(plan, connection, server, folders, history)
        offer_login(plan, connection.home, server.is_here, at_login)
        plan.advise("The hooks need Claude Code 2.1.101 or later, and apply to sessions started from now on.")
    plan.carry_out()


@connect.command()
@_history
@_at_login
@_remove
@_yes
@workspace_option
@json_option
def codex(
    history: bool | None, at_login: bool | None, remove: bool, yes: bool, workspace: str | None, as_json: bool
) -> None:
    """Have the server follow Codex's rollouts. Codex's own settings are not changed."""
    root = _folder("CODEX_HOME", ".codex")
    connection, plan = Connection(_home(), "codex", root), Plan(yes, as_json)
    if remove:
        _plan_removal(plan, connection)
    else:
        server = Server.reach(Client(workspace), connection.home)
        if not root.is_dir():
            plan.warn(f"{root} does not exist yet. If Codex keeps its files elsewhere, set CODEX_HOME.")
        plan_leaving(plan, connection, staying=server)
        plan_following(plan, connection, server, [root / "sessions", root / "archived_sessions"], history)
        offer_login(plan, connection.home, server.is_here, at_login)
    plan.carry_out()


@connect.command()
@_remove
@_yes
@json_option
def login(remove: bool, yes: bool, as_json: bool) -> None:
    """Start Mindscape at login, with the settings of the server that is running now."""
    plan = Plan(yes, as_json)
    (plan_no_login if remove else plan_login)(plan, _home())
    plan.carry_out()


def _plan_choices(plan: Plan, connection: Connection, chosen: Record) -> None:
    """They are kept, so that connecting again does not undo them."""
    briefing = "add a brief of the project's earlier runs to each new run's first prompt"
    steps = {
        "mcp": "offer the MCP tools" if chosen.mcp else "offer no MCP tools",
        "brief": briefing if chosen.brief else "give no briefs",
        "hold": f"hold a tool call for up to {chosen.hold} s for approval",
        "when_away": f"{_WHEN_AWAY[chosen.when_away]} while Mindscape is down",
    }
    for name, step in steps.items():
        if (choice := getattr(chosen, name)) != getattr(connection.record, name):
            plan.add(step, partial(connection.note, **{name: choice}))


def _plan_removal(plan: Plan, connection: Connection) -> None:
    if connection.is_last():
        plan_no_login(plan, connection.home)
    plan_leaving(plan, connection)


def _home() -> Home:
    return Home(Settings.from_environment().home)


def _folder(variable: str, usual: str) -> Path:
    named = os.environ.get(variable, "").strip()
    return Path(os.path.normpath((Path(named).expanduser() if named else Path.home() / usual).absolute()))


def _transcripts(config: Path, project: Path | None) -> Path:
    projects = config / "projects"
    if project is None:
        return projects
    # Claude Code replaces each UTF-16 unit, and ends a long name with a hash of its own.
    name = re.sub("[^a-zA-Z0-9]", lambda match: "--" if ord(match[0]) > 0xFFFF else "-", str(project))
    if len(name) <= _LONGEST_FOLDER_NAME:
        return projects / name
    found = list(projects.glob(f"{name[:_LONGEST_FOLDER_NAME]}*"))
    if len(found) != 1:
        raise Refused(
            "This project's path is too long to tell which transcripts are its own. "
            "Run Claude Code in it once, or connect without --project."
        )
    return found[0]


def _retention(config: Path) -> str:
    try:
        days = SettingsFile(config / "settings.json").values.get("cleanupPeriodDays", 30)
    except Refused:
        days = 30
    return (
        f"Claude Code deletes transcripts after {days} days (its setting cleanupPeriodDays). "
        "What Mindscape has not read by then is lost."
    )
