"""A workspace is one log, with its own tokens, prices and views."""

import hmac
import re

from mindscape.domain.errors import Refused
from mindscape.domain.events import OBSERVED, SYSTEM, Cause, Event, Payload, stream_id

DEFAULT_WORKSPACE = "default"
SAMPLE_WORKSPACE = "sample"

_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,62}")


class WorkspaceCreated(Payload, frozen=True):
    topic = "workspace.created"

    name: str


def is_workspace_name(name: str) -> bool:
    return _NAME.fullmatch(name) is not None


def create_workspace(name: str, cause: Cause) -> Event[WorkspaceCreated]:
    if not is_workspace_name(name):
        raise Refused(
            "A workspace's name has 1 to 63 lower-case letters, digits, hyphens or underscores, "
            "and starts with a letter or digit.",
            field="name",
        )
    if name == SAMPLE_WORKSPACE and cause.actor != SYSTEM:
        raise Refused("That name is kept for the data of `mindscape serve --demo`.", field="name")
    return Event(stream_id("workspace", ""), OBSERVED, WorkspaceCreated(name), cause.at, cause.actor)


def keyed_id(key: bytes, kind: str, text: str) -> str:
    """An id for a piece of text that cannot be matched to it without the workspace's key."""
    return hmac.digest(key, f"{kind}\0{text}".encode(errors="replace"), "sha256")[:16].hex()
