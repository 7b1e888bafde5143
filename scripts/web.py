"""Run npm in web/, with the Node on PATH or else with conda-forge's.

`python -m scripts.web` builds the bundle if its sources changed, after running any npm scripts named.
"""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from scripts.stamps import ROOT, Stamp

__all__ = ["ROOT", "WEB", "build", "install_packages", "node_on_path", "path_with_node", "run_npm", "sources"]

WEB = ROOT / "web"
BUNDLE = ROOT / "mindscape" / "static"
CHECKS = ("lint", "typecheck", "test")
FETCHED_NODE = "nodejs 24.*"


def node_on_path() -> bool:
    """Whether there is a Node that Vite accepts, with its npm."""
    if not (shutil.which("node") and shutil.which("npm")):
        return False
    answer = subprocess.run(["node", "--version"], capture_output=True, text=True).stdout
    version = tuple(map(int, re.findall(r"\d+", answer)[:2]))
    return (20, 19) <= version < (21, 0) or version >= (22, 12)


def sources() -> Iterator[Path]:
    yield from (ROOT / "graphql").rglob("*.graphql")
    for folder, subfolders, names in os.walk(WEB):
        subfolders[:] = [name for name in subfolders if name != "node_modules"]
        yield from (Path(folder, name) for name in names)


def build() -> None:
    stamp = Stamp.of(BUNDLE / ".sources", sources())
    if not stamp.is_fresh():
        install_packages()
        _say("Building the page.")
        run_npm("run", "--silent", "build", quiet=True)
        stamp.write()


def check(script: str) -> None:
    """Unless it has passed on these very files. The tests read the frozen events too."""
    inputs = [*sources(), *(ROOT / "tests" / "domain" / "frozen").glob("*.json")]
    stamp = Stamp.of(WEB / "node_modules" / f".passed-{script}", inputs)
    if stamp.is_fresh():
        _say(f"The page is as it was when `npm run {script}` passed.")
    else:
        run_npm("run", "--silent", script)
        stamp.write()


def install_packages(folder: Path = WEB, whose: str = "the page's") -> None:
    recipes = [folder / "package.json", folder / "package-lock.json"]
    stamp = Stamp.of(folder / "node_modules" / ".sources", recipes)
    if not stamp.is_fresh():
        _say(f"Installing {whose} packages.")
        run_npm("ci", "--include=dev", "--no-audit", "--no-fund", folder=folder, quiet=True)
        stamp.write()


def run_npm(*arguments: str, folder: Path = WEB, quiet: bool = False) -> None:
    environment = {**os.environ, "PATH": path_with_node(), "npm_config_update_notifier": "false"}
    output = subprocess.PIPE if quiet else None
    npm = subprocess.run(
        ["npm", *arguments], cwd=folder, env=environment, stdout=output, stderr=output, text=True
    )
    if npm.returncode:
        sys.exit(f"{npm.stdout or ''}{npm.stderr or ''}`npm {' '.join(arguments)}` failed in {folder}.")


@cache
def path_with_node() -> str:
    path = os.environ.get("PATH", os.defpath)
    if node_on_path():
        return path
    # Imported late: a build has these modules' dependencies only when it lacks Node.
    from mindscape.domain.errors import MindscapeError
    from mindscape.infrastructure.conda import ensure_prefix

    prefix = ROOT / ".tools" / "node"
    try:
        ensure_prefix(prefix, [FETCHED_NODE], "Node", os.environ.get("MINDSCAPE_CONDA_CHANNEL"))
    except MindscapeError as cause:
        sys.exit(
            f"Cannot download Node from conda-forge: {str(cause).rstrip('.')}. "
            "Put Node 22.12 or later on PATH, or set MINDSCAPE_CONDA_CHANNEL to a mirror."
        )
    return f"{prefix / 'bin'}{os.pathsep}{path}"


def _say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


def main(scripts: list[str]) -> None:
    for script in scripts:
        install_packages()
        if script in CHECKS:
            check(script)
        else:
            run_npm("run", "--silent", script)
    build()


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
