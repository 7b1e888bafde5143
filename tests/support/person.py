"""Someone who connects Claude Code, and whose hooks are run as it would run them."""

import json
import os
import shutil
import subprocess

from click.testing import CliRunner

from mindscape.domain.errors import MindscapeError
from mindscape.entrypoints.cli import mindscape
from tests.support.scratch import clean_environment


class Person:
    """Has a scratch HOME, and a PATH with no service manager but a fake one."""

    def __init__(self, tenant, folder):
        self.home, self.programs = folder / "it's my home", folder / "bin"
        self.settings = self.home / ".claude/settings.json"
        self.settings.parent.mkdir(parents=True)
        self.programs.mkdir()
        for name in ("sh", "cat", "curl"):
            (self.programs / name).symlink_to(shutil.which(name))
        self.environment = clean_environment(
            self.home, MINDSCAPE_HOME=tenant.server.home, MINDSCAPE_WORKSPACE=tenant.name, PATH=self.programs
        )

    def fake(self, name, status=0):
        (self.programs / name).write_text(
            f'#!/bin/sh\necho "$*" >>"$0.log"\necho no bus >&2\nexit {status}\n'
        )
        (self.programs / name).chmod(0o755)
        return lambda: (self.programs / f"{name}.log").read_text().splitlines()

    def connect(self, *arguments, status=0):
        """Its JSON, or the text of its refusal."""
        environment = dict.fromkeys(os.environ) | self.environment
        result = CliRunner().invoke(mindscape, ["connect", *map(str, arguments), "--json"], env=environment)
        assert result.exit_code == status, (result.output, result.exception)
        return (
            str(result.exception)
            if isinstance(result.exception, MindscapeError)
            else json.loads(result.stdout)
        )

    def handler(self, event):
        return json.loads(self.settings.read_text())["hooks"][event][-1]["hooks"][0]

    def hook(self, event, session="s1", **fields):
        """What Claude Code would show."""
        return self.answer(event, session, **fields).get("systemMessage")

    def answer(self, event, session, **fields):
        """Runs a hook as Claude Code would."""
        command = self.handler(event)["command"]
        said = json.dumps({"session_id": session, "hook_event_name": event, **fields}, separators=(",", ":"))
        done = subprocess.run(
            command, shell=True, input=said, env=self.environment, capture_output=True, text=True
        )
        assert done.returncode == 0
        return json.loads(done.stdout or "{}")


def followed(tenant):
    return {
        each["path"]: each["since"]
        for each in tenant.ask("{ watchedFolders { path since } }")["watchedFolders"]
    }
