"""Claude Code's hooks: a script in the home, and the entries in the settings that run it.

They are commands, since an HTTP hook shows an error on every call while the server is away, is tied to
one port, and would put the token in the settings.
"""

import os
import secrets
import shlex
import shutil
import socket
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from mindscape.domain.errors import Refused
from mindscape.entrypoints.cli.connect import json_text
from mindscape.entrypoints.cli.connect.connection import HEADERS, Connection, Record
from mindscape.entrypoints.cli.connect.files import content_of
from mindscape.entrypoints.cli.connect.plan import Plan
from mindscape.entrypoints.cli.connect.server import Server
from mindscape.entrypoints.cli.connect.settings_file import SettingsFile
from mindscape.entrypoints.http.site import is_loopback

EVENTS = (
    *("SessionStart", "UserPromptSubmit", "PreToolUse", "PermissionRequest", "PermissionDenied"),
    *("PostToolUse", "PostToolUseFailure", "SubagentStart", "SubagentStop"),
    *("Stop", "StopFailure", "SessionEnd"),
)

_SCRIPT = "mindscape-hook.sh"


def plan_hooks(
    plan: Plan, connection: Connection, server: Server, settings: SettingsFile, chosen: Record
) -> None:
    if not shutil.which("curl"):
        raise Refused("The hooks send with curl, which is not on the PATH. Install it, and run this again.")
    _plan_token(plan, connection, server)
    script, path = _script(connection, server, chosen), connection.folder / _SCRIPT
    if content_of(path) != script:
        plan.add(f"write the hooks' script {path}", lambda: connection.write(_SCRIPT, script))
    text = _with_hooks(settings, {event: _handler(path, event, chosen.hold) for event in EVENTS})

    def add_hooks() -> None:
        if not settings.exists:
            connection.note(made_settings=True)
        settings.write(text)

    if text != settings.text:
        settings.require_writable()
        plan.show_diff(settings.diff(text))
        plan.add(f"add the hooks to {settings.path}", add_hooks)


def plan_unhooking(plan: Plan, connection: Connection, settings: SettingsFile) -> None:
    text = _without_hooks(settings.text)
    if text == settings.text:
        return
    settings.require_writable()
    plan.show_diff(settings.diff(text))
    if connection.record.made_settings and not json_text.parse(text):
        plan.add(f"delete {settings.path}, which holds nothing else", settings.delete)
    else:
        plan.add(f"take the hooks out of {settings.path}", lambda: settings.write(text))


def _plan_token(plan: Plan, connection: Connection, server: Server) -> None:
    stored, path = content_of(connection.folder / HEADERS), connection.folder / HEADERS

    def keep(token: str | None, name: str | None) -> None:
        connection.note(**server.place, token=name)
        connection.write(HEADERS, _headers(token))

    if server.role == "AGENT":
        given = server.client.settings.token
        if stored != _headers(given) or not server.holds(connection):
            plan.add(f"keep your agent token in {path}", lambda: keep(given, None))
    elif not (stored and server.holds(connection) and server.has_token(connection.record.token)):
        name = f"claude-code@{socket.gethostname().partition('.')[0]}-{secrets.token_hex(3)}"
        wanted = {"name": name, "role": "AGENT"}
        plan.add(
            f"make an agent's token, and keep it in {path}",
            lambda: keep(server.client.command("createToken", wanted, "token")["token"], name),
        )


def _headers(token: str | None) -> bytes:
    return f"Authorization: Bearer {token}\nContent-Type: application/json\nExpect:\n".encode()


def _handler(script: Path, event: str, hold: int) -> dict[str, Any]:
    # A hook that times out lets the call through, so the script must always give up first.
    argument, timeout = (" verdict", hold + 20) if event == "PreToolUse" else ("", 5)
    # Some shells exit with 2 for a missing script, which would block the agent.
    command = f"sh {shlex.quote(str(script))}{argument} || true"
    return {"type": "command", "command": command, "timeout": timeout}


def _script(connection: Connection, server: Server, chosen: Record) -> bytes:
    direct = server.is_here or is_loopback(urlsplit(server.client.url).hostname)
    values = {
        "folder": connection.folder,
        "home": connection.home.path,
        "url": server.place["url"] or "",
        "patience": 1 if direct else 3,
        "verdict_patience": 3 if direct else 5,
        "short_patience": 0.5 if direct else 1,
        "hold": chosen.hold,
        "away": chosen.when_away,
        # The server gives a brief up in time to answer within the script's patience.
        "brief": f"?brief={750 if direct else 2000}" if chosen.brief else "",
        "direct": "*" if direct else "",
    }
    lines = "\n".join(f"{name}={shlex.quote(str(value))}" for name, value in values.items())
    return os.fsencode(files(__package__).joinpath(_SCRIPT).read_text().replace("# SETTINGS", lines))


def _with_hooks(settings: SettingsFile, handlers: dict[str, dict[str, Any]]) -> str:
    hooks = settings.values.get("hooks", {})
    if not isinstance(hooks, dict) or not all(isinstance(hooks.get(event, []), list) for event in EVENTS):
        raise Refused(f"`hooks` in {settings.path} is not an object of lists. Mend it, and run this again.")
    ours = [(event, handler) for (_, event, *_), handler in _ours(settings.text)]
    if len(ours) == len(handlers) and dict(ours) == handlers:
        return settings.text
    text = _without_hooks(settings.text)
    if "hooks" not in json_text.parse(text):
        text = json_text.append(text, (), {}, "hooks")
    for event, handler in handlers.items():
        group = {"hooks": [handler]}
        if event in json_text.parse(text)["hooks"]:
            text = json_text.append(text, ("hooks", event), group)
        else:
            text = json_text.append(text, ("hooks",), [group], event)
    return text


def _without_hooks(text: str) -> str:
    while found := next(_ours(text), None):
        path = found[0]
        # Up from the handler, for as long as it is all that there is: its group, its event, `hooks`.
        for container, whole in ((path[:4], path[:3]), (path[:2], path[:2]), (path[:1], path[:1])):
            if len(json_text.value_at(text, container)) > 1:
                break
            path = whole
        text = json_text.remove(text, path)
    return text


def _ours(text: str) -> Iterator[tuple[json_text.Steps, Any]]:
    hooks = json_text.parse(text).get("hooks")
    for event, groups in hooks.items() if isinstance(hooks, dict) else ():
        for number, group in enumerate(groups if isinstance(groups, list) else ()):
            handlers = group.get("hooks") if isinstance(group, dict) else None
            for index, handler in enumerate(handlers if isinstance(handlers, list) else ()):
                if isinstance(handler, dict) and f"/{_SCRIPT}" in str(handler.get("command")):
                    yield ("hooks", event, number, "hooks", index), handler
