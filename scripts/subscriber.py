"""Lint the TypeScript example, and build it against the schema: `python -m scripts.subscriber`."""

import os
import subprocess
import sys

from scripts import web
from scripts.stamps import ROOT, Stamp

SUBSCRIBER = ROOT / "examples" / "subscriber"


def build() -> None:
    web.install_packages(SUBSCRIBER, "the example subscriber's")
    sources = [ROOT / "graphql" / "schema.graphql", SUBSCRIBER / "subscriber.ts", *SUBSCRIBER.glob("*.json")]
    stamp = Stamp.of(SUBSCRIBER / "dist" / ".sources", sources)
    if not stamp.is_fresh():
        web.run_npm("run", "--silent", "build", folder=SUBSCRIBER, quiet=True)
        stamp.write()


def lint() -> None:
    """With the page's Biome, which would more than double the example's own install."""
    web.install_packages()
    command = [str(web.WEB / "node_modules" / ".bin" / "biome"), "check", "--error-on-warnings"]
    if subprocess.run(command, cwd=SUBSCRIBER, env={**os.environ, "PATH": web.path_with_node()}).returncode:
        sys.exit(f"Biome failed in {SUBSCRIBER}.")


if __name__ == "__main__":
    try:
        lint()
        build()
    except KeyboardInterrupt:
        sys.exit(130)
