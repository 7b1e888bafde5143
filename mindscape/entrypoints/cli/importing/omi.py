"""Sending files of what an Omi wearable has heard."""

import json
from pathlib import Path
from urllib.parse import urlencode

from mindscape.domain.errors import Refused
from mindscape.entrypoints.cli.client import Client
from mindscape.entrypoints.cli.importing.sending import post_patiently
from mindscape.entrypoints.cli.importing.summary import Summary
from mindscape.infrastructure.sources.omi import omi_deliveries


def send_omi_file(client: Client, path: Path, name: Path, scope: str | None, summary: Summary) -> bool:
    """False if it is of another format."""
    try:
        deliveries = omi_deliveries(path, client.settings.max_line_bytes)
    except Refused as refusal:
        summary.problem(name, str(refusal))
        return True
    if deliveries is None:
        return False
    query = urlencode({"written": max(0, int(path.stat().st_mtime))} | ({"scope": scope} if scope else {}))
    for number, delivery in enumerate(deliveries, 1):
        body = json.dumps(delivery).encode()
        response = post_patiently(client, f"/v1/omi-files?{query}", body, "application/json")
        if response.status_code in (400, 413):
            summary.problem(name, f"{f'item {number}: ' * (len(deliveries) > 1)}{client.failure(response)}")
            continue
        if response.status_code != 200:
            raise client.failure(response)
        reply = response.json()
        summary.position = max(summary.position or 0, reply["position"])
        summary.added += reply["added"]
        summary.messages += reply["added"]
        summary.known += reply["known"]
        if reply["discarded"]:
            summary.skipped["conversations that Omi has discarded"] += 1
    summary.files["Omi"] += 1
    return True
