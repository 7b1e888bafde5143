"""Where a link leads, as Obsidian decides it, though by the keyed ids of paths."""

import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from mindscape.domain.errors import Refused
from mindscape.domain.vault.pages.places import Link, bare
from mindscape.domain.vault.pages.shelf import PageFound
from mindscape.domain.workspaces import keyed_id

_ATTACHMENT = re.compile(
    r"\.(avif|bmp|gif|jpe?g|png|svg|webp|flac|m4a|mp3|ogg|wav|3gp|mkv|mov|mp4|ogv|webm|pdf|base|canvas)$",
    re.IGNORECASE,
)


def folders_above(path: str) -> list[str]:
    """The nearest first."""
    parts = path.rstrip("/").split("/")
    return ["/".join(parts[:count]) or "/" for count in range(len(parts) - 1, 0, -1)]


def within(root: str, file: str) -> str:
    if file == root or file != posixpath.normpath(file) or not file.startswith(f"{root.rstrip('/')}/"):
        raise Refused(f"The note {file[:200]!r} does not lie within its vault.")
    return file[len(root) :].lstrip("/")


@dataclass(frozen=True)
class Ids:
    key: bytes
    scope: str
    writer: str
    """Empty for owners. Any other token has vaults of its own, so that it cannot withdraw their notes."""

    def of(self, kind: str, text: str) -> str:
        whole = unicodedata.normalize("NFC", f"{self.scope}\0{self.writer}\0{text}")
        return keyed_id(self.key, f"page {kind}", whole)[:16]

    def file(self, path: str) -> str:
        return self.of("file", path)

    def ending(self, vault: str, path: str) -> str:
        return self.of("ending", f"{vault}\0{bare(path).casefold()}")

    def name(self, vault: str, target: str) -> str:
        return self.ending(vault, posixpath.basename(target))

    def found(self, root: str, file: str, *, alone: bool) -> PageFound:
        vault, parts = self.file(root), within(root, file).split("/")
        endings = tuple(self.ending(vault, "/".join(parts[-count:])) for count in range(1, len(parts) + 1))
        return PageFound(self.file(file), vault, tuple(map(self.file, folders_above(file))), endings, alone)


class Resolver:
    def __init__(self, ids: Ids, pages: Iterable[PageFound]) -> None:
        self._ids = ids
        self._ending_in: defaultdict[str, list[PageFound]] = defaultdict(list)
        for page in pages:
            for ending in page.endings:
                self._ending_in[ending].append(page)

    def link(self, page: PageFound, path: str, written: str) -> Link | None:
        """From the page at `path`. None if it leads to an attachment, or names no note."""
        target = written.partition("#")[0].strip()
        if not bare(target).strip("./") or target.startswith("|"):
            return None
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(path), target)).lstrip("/")
        is_exact = target.startswith(("./", "../", "/"))
        entity = self._ids.ending(page.vault, beside if is_exact else target)
        fitting = self._ending_in.get(entity, [])
        if any(each.endings[-1] == entity for each in fitting):
            return Link(target, entity)
        if fitting and not is_exact:
            # Those in or below the linking note's folder come first, and then the least deep.
            best = min(fitting, key=lambda p: (page.folders[0] not in p.folders, len(p.endings), p.page))
            return Link(target, best.endings[-1])
        return None if _ATTACHMENT.search(target) else Link(target, entity, resolved=False)
