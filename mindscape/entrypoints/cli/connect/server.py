"""The server's side of a connection: its token, and the folders that it follows."""

import shlex
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

from mindscape.domain.errors import MindscapeError, Refused
from mindscape.entrypoints.cli.client import Client, is_same_server
from mindscape.entrypoints.cli.connect.connection import Connection
from mindscape.entrypoints.cli.connect.plan import Plan
from mindscape.infrastructure.home import Home


@dataclass(frozen=True)
class Server:
    client: Client
    is_here: bool
    """It runs on this home, and so can read this user's files."""
    workspace: str
    role: str
    reads_files: bool

    @classmethod
    def reach(cls, client: Client, home: Home) -> "Server":
        local = home.server()
        is_here = local is not None and is_same_server(client.url, local.url)
        viewer = client.ask("{ viewer { name role workspace } }")["viewer"]
        return cls(
            client, is_here, viewer["workspace"], viewer["role"], is_here and viewer["name"] == "owner"
        )

    @property
    def place(self) -> dict[str, Any]:
        """As a connection's record has it."""
        return {"url": None if self.is_here else self.client.url, "workspace": self.workspace}

    def holds(self, connection: Connection) -> bool:
        return self.place == {"url": connection.record.url, "workspace": connection.record.workspace}

    def has_token(self, name: str | None) -> bool:
        return {"name": name, "revokedAt": None} in self.client.ask("{ tokens { name revokedAt } }")["tokens"]

    def followed(self) -> dict[str, str | None]:
        found = self.client.ask("{ watchedFolders { path since } }")["watchedFolders"]
        return {each["path"]: each["since"] for each in found}


def plan_following(
    plan: Plan, connection: Connection, server: Server, folders: list[Path], history: bool | None
) -> None:
    paths = tuple(map(str, folders))
    plan.facts |= {"url": server.client.url, "workspace": server.workspace}
    plan.facts["following"] = paths if server.reads_files else ()
    if not server.reads_files:
        cause = "This token may not have it" if server.is_here else "From where it runs, the server cannot"
        plan.advise(
            f"{cause} read your transcripts, which hold the tokens and costs. To send them, past ones too, "
            f"keep this running: mindscape import --watch -w {server.workspace} {shlex.join(paths)}"
        )
        return
    followed = server.followed()
    lacking = [path for path in paths if followed.get(path, "") is not None]
    files = sum(1 for path in lacking for _ in Path(path).rglob("*.jsonl*"))
    if files:
        history = plan.choose(f"Import the history too ({files} file(s))?", history)
    if files and not history:
        plan.advise(f"The {files} file(s) of history are not imported. To take them, add --history.")
    since = None if history else datetime.now(UTC).isoformat()

    def follow(path: str) -> None:
        connection.note(**server.place, folders=paths)
        server.client.command("watchFolder", {"path": path, "since": since})

    recorded = connection.record.folders if server.holds(connection) else ()
    for path in paths:
        if path not in followed or (history and path in lacking):
            extent = "with its history" if history else "from now on"
            plan.add(f"follow {path} {extent}, into the workspace {server.workspace}", partial(follow, path))
        elif path not in recorded:
            plan.add(f"go on following {path}", lambda: connection.note(**server.place, folders=paths))


def plan_leaving(plan: Plan, connection: Connection, staying: Server | None = None) -> None:
    """Undo what was set up on a server, unless the connection is `staying` in that same workspace."""
    record = connection.record
    if not connection.folder.exists() or (staying and staying.holds(connection)):
        return
    if record.token or record.folders:
        try:
            server = Server.reach(Client(record.workspace), connection.home)
            if not server.holds(connection):
                raise Refused(f"It was made with {record.url or 'the server of this home'}.")
            folders = [path for path in server.followed() if path in record.folders]
            has_token = server.has_token(record.token)
        except MindscapeError as error:
            left = [f"the token {record.token}"] * bool(record.token)
            left += [f"the following of {path}" for path in record.folders]
            problem = f"Cannot end {' and '.join(left)} in the workspace {record.workspace}. {error}"
            if staying:
                plan.warn(problem)
                plan.add("forget the earlier connection", lambda: connection.note(token=None, folders=()))
            else:
                plan.complain(f"{problem} Then run this again.")
            return
        command = server.client.command
        for path in folders:
            description = f"stop following {path} into the workspace {record.workspace}"
            plan.add(description, partial(command, "unwatchFolder", {"path": path}))
        if has_token:
            description = f"revoke the token {record.token} of the workspace {record.workspace}"
            plan.add(description, partial(command, "revokeToken", {"name": record.token}))
    if staying:
        plan.add("forget the earlier connection", lambda: connection.note(token=None, folders=()))
    else:
        plan.add(f"delete {connection.folder}", connection.forget)
