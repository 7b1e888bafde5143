"""Telling a vault from other folders, and listing its notes."""

import os
import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from stat import S_ISDIR

from mindscape.domain.vault.pages.places import is_note

_LOGS = (".jsonl", ".ndjson", ".json", ".log", ".gz", ".zst", ".pb", ".binpb", ".bin")
_TRANSCRIPT = re.compile(r"(.*[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|agent-\w+|full)\.jsonl")


@dataclass
class Listing:
    """What lies at or below one path. Like Obsidian, it looks at nothing whose name starts with a dot."""

    target: Path
    root: Path | None
    """The folder at or above it that has `.obsidian`."""
    notes: dict[Path, os.stat_result] = field(default_factory=dict)
    logs: list[Path] = field(default_factory=list)
    """Files that another reader may understand."""
    vaults: list[Path] = field(default_factory=list)
    """Folders within it that have an `.obsidian` of their own."""
    unreadable: dict[Path, str] = field(default_factory=dict)
    outside: list[Path] = field(default_factory=list)
    """Symbolic links that lead out of the vault."""
    skipped: Counter[str] = field(default_factory=Counter)

    @property
    def has_transcripts(self) -> bool:
        return self.root is None and any(_TRANSCRIPT.match(path.name) for path in self.logs)

    @property
    def is_vault(self) -> bool:
        """A README beside logs is no vault, nor is the Markdown that an agent keeps beside its transcripts.

        Neither is a folder without notes or `.obsidian`, which is how an unmounted one looks.
        """
        if self.root is not None:
            return self.target not in self.unreadable
        return len(self.notes) > len(self.logs) and not self.has_transcripts


def list_notes(path: Path) -> Listing:
    """Of a folder, or of one Markdown file."""
    target = Path(os.path.realpath(path))
    root = next((each for each in (target, *target.parents) if _is_marked(each)), None)
    if root and any(part.startswith(".") for part in target.relative_to(root).parts):
        root = None
    listing = Listing(target, root)
    try:
        if S_ISDIR(target.stat().st_mode):
            _descend(listing)
        elif is_note(target.name) and target.is_file():
            listing.notes[target] = target.stat()
        else:
            listing.root = None
    except OSError as error:
        listing.unreadable[target] = str(error.strerror)
    return listing


def _is_marked(folder: Path) -> bool:
    return os.path.isdir(folder / ".obsidian")  # noqa: PTH112 (Path.is_dir raises where it may not look)


def _descend(listing: Listing) -> None:
    folders = [listing.target]
    while folders:
        folder = folders.pop()
        try:
            with os.scandir(folder) as found:
                entries = sorted(found, key=lambda entry: entry.name)
        except OSError as error:
            listing.unreadable[folder] = str(error.strerror)
            continue
        for entry in entries:
            if not entry.name.startswith(".") and entry.name != "node_modules":
                try:
                    _sort_in(listing, entry, folders)
                except OSError as error:
                    listing.unreadable[Path(entry)] = str(error.strerror)


def _sort_in(listing: Listing, entry: os.DirEntry[str], folders: list[Path]) -> None:
    path = Path(entry)
    if entry.name.endswith(_LOGS) and entry.is_file():
        listing.logs.append(path)
    elif entry.is_symlink():
        if Path(os.path.realpath(path)).is_relative_to(listing.root or listing.target):
            listing.skipped["symbolic links within the vault"] += 1
        else:
            listing.outside.append(path)
    elif entry.is_dir():
        (listing.vaults if _is_marked(path) else folders).append(path)
    elif is_note(entry.name) and entry.is_file():
        listing.notes[path] = entry.stat()
    else:
        listing.skipped["files of a vault that are no notes"] += 1
