"""Exports of copied runs and LoCoMo: the first, with nothing new, with a new run, and after an erasure."""

import argparse
import json
import os
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.conversations import conversations, drain, remember
from benchmarks.transcripts import time_import, write_copy
from tests.support.exported_vaults import read_vault
from tests.support.hearing import transcript
from tests.support.scratch import scratch_folder
from tests.support.server import Server
from tests.support.tenant import Tenant
from tests.support.transcripts import write

_MB = 10**6


def export(server: Server, folder: Path, name: str) -> None:
    command = [sys.executable, "-m", "mindscape", "vault", "export", str(folder), "--json"]
    began = time.perf_counter()
    with subprocess.Popen(command, env=server.environment, stdout=subprocess.PIPE) as cli:
        assert cli.stdout is not None
        outcome = json.load(cli.stdout)
    seconds = time.perf_counter() - began
    print(
        f"{name}: {seconds:.1f} s, {outcome['written']:,} of {outcome['notes']:,} notes written", flush=True
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--copies", type=int, default=10, help="of the sample transcripts")
    parser.add_argument("--conversations", type=int, default=10, help="of LoCoMo")
    options = parser.parse_args()
    if not (samples := os.environ.get("MINDSCAPE_SAMPLES")):
        print("Skipped: MINDSCAPE_SAMPLES does not name a folder of samples.")
        return
    with (
        scratch_folder() as work,
        scratch_folder() as home,
        Server(home, MINDSCAPE_REMEMBER_RUNS="on") as server,
    ):
        tenant, vault = Tenant(server, "default"), work / "vault"
        for number in range(options.copies):
            write_copy(Path(samples), work / "runs", number)
        time_import(server, work / "runs")
        for scope, conversation in enumerate(conversations()[: options.conversations]):
            for number, session in enumerate(conversation.sessions):
                remember(tenant, f"locomo {scope}", str(number), session)
        drain(tenant)
        export(server, vault, "First")
        export(server, vault, "Nothing new")
        write(work / "new" / "s1.jsonl", *transcript([("Ines lives in Porto.", "Noted.")]))
        time_import(server, work / "new")
        drain(tenant)
        export(server, vault, "One new run")
        tenant.command("erase", runId="s1")
        export(server, vault, "After an erasure")
        notes, size = read_vault(vault), sum(path.stat().st_size for path in vault.rglob("*.md"))
        links = sum(len(note.links) for note in notes.values())
        print(f"{size / _MB:.1f} MB. All {links:,} links resolve, and no text acts.")


if __name__ == "__main__":
    main()
