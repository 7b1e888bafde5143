"""Names of files that Linux, macOS, Windows and Obsidian all take."""

import re
import unicodedata
from collections.abc import Iterator
from hashlib import sha256

from pathvalidate import is_valid_filename

_MOST_BYTES = 80
_UNFIT = re.compile(r'[\\/:*?"<>|#^\[\]%`$={}]')
# Coding agents take files of these names for instructions, and a vault may lie in a repository.
_INSTRUCTIONS = frozenset({"agents", "agents.override", "claude", "claude.local", "gemini", "skill"})
_SUFFIX = re.compile(r" \([0-9a-f]{4,}\)$")


def stem_of(name: str) -> str:
    spaced = _UNFIT.sub(" ", unicodedata.normalize("NFKC", name))
    words = "".join(each if each.isprintable() else " " for each in spaced).split()
    stem = " ".join(words).encode()[:_MOST_BYTES].decode(errors="ignore").strip(". ") or "Unnamed"
    # Windows looks no further than the first dot for the name of a device.
    first = stem.partition(".")[0].strip()
    fit = is_valid_filename(first, platform="universal") and stem.casefold() not in _INSTRUCTIONS
    return stem if fit else f"_{stem}"


def folder_of(name: str) -> str:
    """Of a scope, which is often a path. In lower case, so that no two folders differ by case alone."""
    return stem_of(folded(re.split(r"[/\\]", name.rstrip("/\\"))[-1]))


def folded(path: str) -> str:
    """Equal for names that some file system takes for one."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKD", path).upper().casefold())


def is_named(stem: str, names: list[str]) -> bool:
    return not {folded(stem), folded(_SUFFIX.sub("", stem))}.isdisjoint(folded(stem_of(n)) for n in names)


def short_id(key: str, digits: int = 8) -> str:
    return sha256(key.encode()).hexdigest()[:digits]


def paths_for(folder: str, name: str, key: str) -> Iterator[str]:
    """The best first."""
    start = f"{folder}/{stem_of(name)}".removeprefix("/")
    yield f"{start}.md"
    yield from (f"{start} ({short_id(key, digits)}).md" for digits in range(4, 65))


def wikilink(path: str, label: str) -> str:
    """By its whole path, so that no note of the same name elsewhere in the vault can take its place."""
    bare = path.removesuffix(".md")
    return f"[[{path if '.' in bare.rpartition('/')[2] else bare}|{label}]]"


def is_linkable(path: str) -> bool:
    return path.isprintable() and not re.search(r"[#^|\[\]]|%%", path)
