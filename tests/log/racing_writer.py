"""Appends its own spans, and some that every writer sends, as soon as standard input says go."""

import sys
from datetime import UTC, datetime

from mindscape.application.ports import Record
from mindscape.bootstrap import open_storage
from mindscape.domain.events import stream_id

url, workspace, writer, rounds = sys.argv[1:]


def record(group, item):
    return Record(
        stream_id("race", group, item), 0, "race", f"{group}/{item}".encode(), 1, datetime.now(UTC), writer
    )


with open_storage(url) as storage:
    log = storage.workspaces.get(workspace).store
    print("ready", flush=True)
    input()
    for number in range(int(rounds)):
        log.insert_events([record(writer, f"{number}.{part}") for part in range(3)])
        log.append_new([record("all", str(number)), record(writer, f"{number}.3")])
