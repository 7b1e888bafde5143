"""The entry by which Claude Code starts `mindscape mcp`.

It goes in the user's `.claude.json`, also for one project: that project's `.mcp.json` is committed, and the
entry names paths of this machine.
"""

import json
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mindscape.domain.errors import Refused
from mindscape.entrypoints.cli.connect import json_text
from mindscape.entrypoints.cli.connect.connection import Connection
from mindscape.entrypoints.cli.connect.plan import Plan
from mindscape.entrypoints.cli.connect.settings_file import SettingsFile

_NAME = "mindscape"
_ARGUMENTS = ["-P", "-m", "mindscape", "mcp", "--connection"]
_LOCK_PATIENCE = 3.0


@dataclass(frozen=True)
class Registration:
    connection: Connection
    file: Path
    project: Path | None

    def plan_adding(self, plan: Plan) -> None:
        state = SettingsFile(self.file)
        found = self._along(state)[len(self._path) :]
        if found and _connection_in(found[0]) is None:
            plan.warn(f"{self.file} has an MCP server named {_NAME} already, which is left as it is.")
        elif not found or any(found[0].get(key) != value for key, value in self._entry.items()):
            state.require_writable()
            self._show(plan, "+")
            plan.add(f"register the MCP server in {self.file}", lambda: self._edit(self._add))

    def plan_removing(self, plan: Plan) -> None:
        try:
            if not self._is_in(state := SettingsFile(self.file)):
                return
            state.require_writable()
        except Refused as refusal:
            plan.warn(f"{refusal} If it names the MCP server {_NAME}, run this again then.")
            return
        self._show(plan, "-")
        plan.add(f"take the MCP server out of {self.file}", lambda: self._edit(self._remove))

    @property
    def _path(self) -> tuple[str, ...]:
        if self.project is None:
            return ("mcpServers", _NAME)
        # Claude Code knows a folder within a repository by that repository's root.
        roots = (folder for folder in (self.project, *self.project.parents) if (folder / ".git").exists())
        return ("projects", str(next(roots, self.project)), "mcpServers", _NAME)

    @property
    def _entry(self) -> dict[str, Any]:
        return {
            "type": "stdio",
            "command": sys.executable,
            "args": [*_ARGUMENTS, str(self.connection.folder)],
        }

    def _along(self, state: SettingsFile) -> list[Any]:
        """The file's value, then each on the way to the entry, for as far as they exist."""
        values = [state.values]
        for depth, key in enumerate(self._path):
            if not isinstance(values[-1], dict):
                raise Refused(f"`{self._path[depth - 1]}` in {self.file} is not an object. Mend it first.")
            if key not in values[-1]:
                break
            values.append(values[-1][key])
        return values

    def _is_in(self, state: SettingsFile) -> bool:
        found = self._along(state)[len(self._path) :]
        return bool(found) and _connection_in(found[0]) == str(self.connection.folder)

    def _show(self, plan: Plan, sign: str) -> None:
        """Without the lines around it, which hold other servers' keys."""
        lines = f'"{_NAME}": {json.dumps(self._entry, indent=2)}'.splitlines()
        head = [f"--- {self.file}", f"+++ {self.file}", f"@@ {' > '.join(self._path[:-1])} @@"]
        plan.show_diff("\n".join([*head, *(sign + line for line in lines)]))

    def _add(self, state: SettingsFile) -> None:
        path, text, depth = self._path, state.text, len(self._along(state)) - 1
        if depth == len(path):
            text, depth = json_text.remove(text, path), depth - 1
        else:
            self.connection.note(mcp_found=depth if state.exists else -1)
        value = self._entry
        for key in reversed(path[depth + 1 :]):
            value = {key: value}
        state.write(json_text.append(text, path[:depth], value, path[depth]))

    def _remove(self, state: SettingsFile) -> None:
        if not self._is_in(state):
            return
        path, found, along = self._path, self.connection.record.mcp_found, self._along(state)
        while len(path) - 1 > max(found, 0) and len(along[len(path) - 1]) == 1:
            path = path[:-1]
        text = json_text.remove(state.text, path)
        if found < 0 and not json_text.parse(text):
            state.delete()
        else:
            state.write(text)

    def _edit(self, change: Callable[[SettingsFile], None]) -> None:
        """A running Claude Code rewrites the file often, so it is read anew, under Claude Code's own lock."""
        self.file.parent.mkdir(parents=True, exist_ok=True)
        with _locked(self.file):
            change(SettingsFile(self.file))


def _connection_in(entry: Any) -> Any:
    arguments = entry.get("args") if isinstance(entry, dict) else None
    return arguments[-1] if isinstance(arguments, list) and arguments[:-1] == _ARGUMENTS else None


@contextmanager
def _locked(file: Path) -> Iterator[None]:
    lock, deadline = file.with_name(f"{file.name}.lock"), time.monotonic() + _LOCK_PATIENCE
    while True:
        with suppress(FileExistsError):
            lock.mkdir()
            break
        if time.monotonic() > deadline:
            raise Refused(f"{lock} stays locked. If Claude Code is not running, delete that folder.")
        time.sleep(0.05)
    try:
        yield
    finally:
        lock.rmdir()
