"""Sending a vault's notes."""

from collections.abc import Callable
from typing import TypeVar

import msgspec

from mindscape.domain.vault.pages.offers import Delivered, Delivery, Survey, Surveyed
from mindscape.entrypoints.cli.client import Client
from mindscape.entrypoints.cli.importing.sending import post_patiently
from mindscape.entrypoints.cli.importing.summary import Summary
from mindscape.infrastructure.sources.vaults.following import Follower

T = TypeVar("T")


class RemoteShelves:
    def __init__(self, client: Client) -> None:
        self._client = client

    def survey(self, survey: Survey) -> Surveyed:
        return self._ask("/v1/vault-surveys", survey, Surveyed)

    def deliver(self, delivery: Delivery) -> Delivered:
        return self._ask("/v1/vault-notes", delivery, Delivered)

    def _ask(self, route: str, request: Survey | Delivery, answer: type[T]) -> T:
        response = post_patiently(self._client, route, msgspec.json.encode(request), "application/json")
        try:
            if response.status_code == 200:
                return msgspec.json.decode(response.content, type=answer)
        except msgspec.DecodeError:
            pass
        raise self._client.failure(response)


def send_vault(
    follower: Follower, client: Client, summary: Summary, report: Callable[[int, int], None] = lambda *_: None
) -> None:
    outcome = follower.take(RemoteShelves(client), report)
    summary.position = outcome.position or summary.position
    if outcome.notes:
        summary.files["Markdown"] += outcome.notes
    if follower.vaults:
        unchanged = outcome.notes - outcome.read
        summary.vault_notes.update(read=outcome.read, unchanged=unchanged, removed=outcome.removed)
        summary.vault_notes["passages"] += outcome.passages
        summary.added += outcome.passages
        summary.messages += outcome.passages
    summary.skipped += outcome.skipped
    summary.notes += [f"{path}: {remark}" for path, remark in outcome.remarks]
    for path, problem in outcome.problems:
        summary.problem(path, problem)
