"""Starting Mindscape at login, by a systemd user unit or a launchd agent."""

import os
import plistlib
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass, fields
from pathlib import Path

from mindscape.domain.errors import Refused
from mindscape.entrypoints.cli.connect.connection import short_hash
from mindscape.entrypoints.cli.connect.files import content_of, write_whole
from mindscape.entrypoints.cli.connect.plan import Plan
from mindscape.infrastructure.home import Home
from mindscape.settings import Settings, default_home

_SERVE = (sys.executable, "-P", "-m", "mindscape", "serve")
_CARRIED = {f"MINDSCAPE_{setting.name.upper()}" for setting in fields(Settings)} - {
    f"MINDSCAPE_{name}" for name in ("URL", "TOKEN", "WORKSPACE")
}

# The banner holds the owner's token, so it is kept out of the journal.
_UNIT = """\
[Unit]
Description=Mindscape
StartLimitIntervalSec=300
StartLimitBurst=5

[Service]
ExecStart={command}
{environment}
StandardOutput=null
StandardError=journal
KillMode=mixed
Restart=on-failure
RestartSec=10

[Install]
WantedBy=default.target
"""


@dataclass(frozen=True)
class _Service:
    path: Path
    content: bytes
    enable: tuple[tuple[str, ...], ...]
    disable: tuple[tuple[str, ...], ...]


def offer_login(plan: Plan, home: Home, is_here: bool, wanted: bool | None) -> None:
    if not is_here:
        if wanted:
            plan.complain("The server is not that of this home, so it cannot be started at login from here.")
    elif wanted:
        plan_login(plan, home)
    elif wanted is None and (service := _service(home)) and not service.path.exists():
        if plan.choose("Start Mindscape at login, so that it misses nothing?", None):
            plan_login(plan, home)
        else:
            plan.advise("To start Mindscape at login: mindscape connect login")


def plan_login(plan: Plan, home: Home) -> None:
    service = _service(home)
    if service is None:
        plan.complain("Mindscape cannot be started at login here: there is neither systemctl nor launchctl.")
        return
    plan.facts["service"] = str(service.path)
    earlier = content_of(service.path)

    def install() -> None:
        write_whole(service.path, service.content)
        try:
            _run(service.enable)
        except Refused as error:
            if earlier is None:
                service.path.unlink()
            raise Refused(f"Mindscape will not start at login. {error}") from None

    if earlier != service.content:
        plan.add(f"start Mindscape from your next login on, by {service.path}", install, essential=False)


def plan_no_login(plan: Plan, home: Home) -> None:
    service = _service(home)

    def uninstall(service: _Service) -> None:
        try:
            _run(service.disable)
        finally:
            service.path.unlink()

    if service and service.path.exists():
        description = f"no longer start Mindscape at login, and delete {service.path}"
        plan.add(description, lambda: uninstall(service), essential=False)


def _service(home: Home) -> _Service | None:
    name = "mindscape" if home.path == default_home() else f"mindscape-{short_hash(home.path)}"
    if shutil.which("launchctl"):
        return _launchd_agent(f"local.{name}", home)
    return _systemd_unit(f"{name}.service", home) if shutil.which("systemctl") else None


def _launchd_agent(label: str, home: Home) -> _Service:
    agent = {
        "Label": label,
        "ProgramArguments": _SERVE,
        "EnvironmentVariables": _environment(home),
        "RunAtLoad": True,
        "KeepAlive": {"SuccessfulExit": False},
        "ThrottleInterval": 60,
        "StandardErrorPath": str(home.path / "serve.log"),
    }
    path, target = Path.home() / f"Library/LaunchAgents/{label}.plist", f"gui/{os.getuid()}/{label}"
    return _Service(
        path, plistlib.dumps(agent), (("launchctl", "enable", target),), (("launchctl", "disable", target),)
    )


def _systemd_unit(name: str, home: Home) -> _Service:
    settings = (f"Environment={_quoted(f'{key}={value}')}" for key, value in _environment(home).items())
    unit = _UNIT.format(command=" ".join(map(_quoted, _SERVE)), environment="\n".join(settings))
    config, systemctl = os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", ("systemctl", "--user")
    return _Service(
        Path(config, "systemd/user", name),
        os.fsencode(unit),
        ((*systemctl, "daemon-reload"), (*systemctl, "enable", name)),
        ((*systemctl, "disable", name),),
    )


def _quoted(word: str) -> str:
    """systemd reads C's escapes within quotes, and `%` everywhere."""
    word = word.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%")
    return '"' + re.sub("[\0-\x1f]", lambda match: f"\\x{ord(match[0]):02x}", word) + '"'


def _environment(home: Home) -> dict[str, str]:
    """The running server's own settings: without its database's, say, it would come back empty."""
    import psutil

    environment = dict(os.environ)
    with suppress(psutil.Error):
        if pid := home.server_pid():
            server = psutil.Process(pid)
            environment = server.environ()
            options = re.findall(r"\0--(host|port)[\0=]([^\0]+)", "\0".join(server.cmdline()))
            environment |= {f"MINDSCAPE_{option.upper()}": value for option, value in options}
    environment["MINDSCAPE_HOME"] = str(home.path)
    return {name: environment[name] for name in sorted(_CARRIED & environment.keys())}


def _run(commands: tuple[tuple[str, ...], ...]) -> None:
    for command in commands:
        try:
            done = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=30)
        except subprocess.TimeoutExpired:
            raise Refused(f"`{' '.join(command)}` did not finish.") from None
        if done.returncode:
            raise Refused(f"`{' '.join(command)}` failed: {done.stderr.strip().rstrip('.')}.")
