"""The folders of transcripts, and the vaults, that the server itself follows."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from mindscape.domain.errors import NotFound, Refused
from mindscape.domain.events import Cause, Event, Payload, stream_id
from mindscape.domain.memory.messages import checked_label
from mindscape.domain.workspaces import keyed_id

WATCHES_ID = stream_id("watches", "")

_LONGEST_PATH = 4096


class FolderWatched(Payload, frozen=True):
    """Its label is the folder's path, and its body the scope of its notes."""

    topic = "folder.watched"

    key: str
    since_us: int | None = None
    """Files last changed before this are left alone."""


class FolderUnwatched(Payload, frozen=True):
    topic = "folder.unwatched"

    key: str


def checked_folder(path: str) -> str:
    if not path.startswith("/") or not path.isprintable() or len(path) > _LONGEST_PATH:
        raise Refused("Name the folder by its whole path on the server, starting with /.", field="path")
    return path


@dataclass(frozen=True)
class Watch:
    path: str
    since_us: int | None
    scope: str | None = None


@dataclass(frozen=True)
class Watches:
    id: UUID = WATCHES_ID
    version: int = 0
    folders: Mapping[str, Watch] = field(default_factory=dict)

    def watch(self, watch: Watch, workspace_key: bytes, cause: Cause) -> Event[FolderWatched] | None:
        """None if it is watched just so already."""
        if watch.scope is not None:
            checked_label(watch.scope, "scope")
        path = checked_folder(watch.path)
        key = keyed_id(workspace_key, "folder", path)
        if self.folders.get(key) == watch:
            return None
        watched = FolderWatched(key, watch.since_us)
        return Event(self.id, self.version + 1, watched, cause.at, cause.actor, label=path, body=watch.scope)

    def unwatch(self, path: str, workspace_key: bytes, cause: Cause) -> Event[FolderUnwatched]:
        key = keyed_id(workspace_key, "folder", path)
        if key not in self.folders:
            raise NotFound(f"The folder {path[:200]!r} is not watched.", field="path")
        return Event(self.id, self.version + 1, FolderUnwatched(key), cause.at, cause.actor)


def evolve_watches(watches: Watches | None, events: Iterable[Event[Any]]) -> Watches:
    watches = watches or Watches()
    version, folders = watches.version, dict(watches.folders)
    for event in events:
        version = event.originator_version
        if isinstance(event.payload, FolderWatched) and event.label:
            folders[event.payload.key] = Watch(event.label, event.payload.since_us, event.body)
        else:
            folders.pop(event.payload.key, None)
    return Watches(version=version, folders=folders)
