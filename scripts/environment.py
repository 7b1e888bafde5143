"""Make .venv and install the checkout into it: `python -m scripts.environment [dev]`.

Only the standard library is at hand here. Pip reads the user's mirrors and proxies by itself.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

from scripts.stamps import ROOT, Stamp

VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"
CONSTRAINTS = ROOT / "constraints.txt"


def prepare(dev: bool) -> None:
    _create()
    recipes = [ROOT / "pyproject.toml", ROOT / "client" / "pyproject.toml", CONSTRAINTS]
    stamp = Stamp.of(VENV / f".installed{'-dev' if dev else ''}", recipes)
    if stamp.is_fresh():
        return
    print(f"Installing Mindscape{' and its tools' if dev else ''} into .venv.", file=sys.stderr, flush=True)
    # Not --quiet, under which pip says that versions conflict but not which.
    options = ["--disable-pip-version-check", "--progress-bar", "off", "--constraint", CONSTRAINTS.name]
    pip = subprocess.run(
        [*_pip(), "install", *options, "--editable", ".[dev]" if dev else ".", "--editable", "./client"],
        cwd=ROOT,
        # The Makefile builds the page as a step of its own, where pip does not hide its progress.
        env={**os.environ, "HATCH_BUILD_NO_HOOKS": "1", "PIP_USER": "0"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    if pip.returncode:
        ending = "".join(pip.stdout.splitlines(keepends=True)[-20:])
        sys.exit(f"{ending}Pip failed. Check the network and HTTPS_PROXY, or set PIP_INDEX_URL to a mirror.")
    stamp.write()
    Stamp(VENV / ".installed", stamp.digest).write()


def _create() -> None:
    """Anew if the checkout has moved or its Python has gone, since a venv holds the paths of both."""
    place = Stamp(VENV / ".place", str(ROOT))
    moved = place.path.exists() and not place.is_fresh()
    if moved or not PYTHON.exists():
        venv.create(VENV, clear=True, symlinks=True)
    if not place.is_fresh():
        place.write()


def _pip() -> list[str]:
    own = [str(PYTHON), "-m", "pip"]
    if _works(*own, "--version") or _works(PYTHON, "-m", "ensurepip", "--default-pip"):
        return own
    # Debian's Python comes without ensurepip, but any other pip can fill our venv.
    for other in ([sys.executable, "-m", "pip"], ["pip3"], ["pip"]):
        if _works(*other, "--python", PYTHON, "--version"):
            return [*other, "--python", str(PYTHON)]
    sys.exit(
        "This Python has neither ensurepip nor pip. Install one of them "
        "(on Debian and Ubuntu: `apt install python3-venv`), then run make again."
    )


def _works(*command: str | Path) -> bool:
    try:
        return subprocess.run(command, capture_output=True).returncode == 0
    except OSError:
        return False


if __name__ == "__main__":
    try:
        prepare(dev=sys.argv[1:] == ["dev"])
    except KeyboardInterrupt:
        sys.exit(130)
