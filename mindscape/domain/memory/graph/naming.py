"""Names as keys. Two names can be compared by their keys alone, so no table needs to hold one."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from mindscape.domain.memory.readings import SINGLE_VALUED, EntityKind
from mindscape.domain.text import MAX_NAME, storable
from mindscape.domain.workspaces import keyed_id

_ACCENTS = re.compile("[\u0300-\u036f]")
_EDGES = ",;:!?\"'()[]{}<>`*“”«»，。！？"  # noqa: RUF001
_GAP = re.compile(r"(?<!\d)[-_ ]+|[-_ ]+(?!\d)")
_PLAIN_PLURAL = re.compile(r"[a-z ]{4,}[^su]s")
_TITLES = frozenset({"mr", "mrs", "ms", "miss", "dr", "prof", "sir", "aunt", "uncle", "grandma", "grandpa"})


class Role(StrEnum):
    """What a key is to the mention that it is filed under."""

    NAME = "name"
    SHORT = "short"
    """Its name, but taken for a first name, which holds only while one person has it."""
    PLACED = "placed"
    """Its name, but it went elsewhere for a reason that holds for this mention only."""
    ALIAS = "alias"
    LOOSE = "loose"
    FIRST = "first"


@dataclass(frozen=True)
class Keys:
    name: str
    """The id that an entity of this kind and name has."""
    loose: str | None
    """The same without hyphens, spaces or a plural, if that differs. Numbers stay apart."""
    first: str | None
    """Of a person's first name."""
    aliases: tuple[str, ...]
    namesakes: tuple[str, ...] = ()
    """If its kind is only a guess: the ids of a person and of a place with its name."""


def shown(name: str) -> str:
    """On one line, and no longer than a name may be."""
    return " ".join(storable(name[: 4 * MAX_NAME]).split())[:MAX_NAME]


def normalised(name: str) -> str:
    folded = _ACCENTS.sub("", unicodedata.normalize("NFKD", name.casefold())).replace("\u2019", "'")
    words = [bare for word in folded.split() if (bare := word.lstrip(_EDGES).rstrip(f"{_EDGES}."))]
    return " ".join(words[1:] if len(words) > 1 and words[0] == "the" else words).removesuffix("'s")


@dataclass(frozen=True)
class Namer:
    key: bytes
    scope: str
    """Its id."""

    def id(self, kind: EntityKind, name: str) -> str:
        return self._keyed(kind, normalised(name))

    def ids(self, name: str, kinds: Iterable[EntityKind] = EntityKind) -> list[str]:
        plain = normalised(name)
        return [self._keyed(kind, plain) for kind in kinds]

    def keys(
        self, kind: EntityKind, name: str, aliases: Iterable[str] = (), *, guessed: bool = False
    ) -> Keys:
        plain = normalised(name)
        own = self._keyed(kind, plain)
        singular = plain[:-1] if kind is EntityKind.TOPIC and _PLAIN_PLURAL.fullmatch(name) else plain
        loose = _GAP.sub("", singular)
        first = _first_name(name, plain) if kind is EntityKind.PERSON else None
        return Keys(
            own,
            self._keyed(kind, loose) if loose and loose != plain else None,
            first and self._keyed(kind, first),
            tuple(sorted({self.id(kind, alias) for alias in aliases} - {own})),
            tuple(self.ids(name, (EntityKind.PERSON, EntityKind.PLACE))) if guessed else (),
        )

    def relation(self, words: str) -> str:
        """A model may make up a relation of a message's words, so all but the fixed ones are keyed."""
        return words if words in SINGLE_VALUED else self._keyed("relation", words)

    def _keyed(self, kind: str, plain: str) -> str:
        return keyed_id(self.key, "entity", f"{self.scope}\0{kind}\0{plain}")[:16]


def _first_name(name: str, plain: str) -> str | None:
    """Of "Ines de Varga", but not of "Ines's mother", "Aunt Ines" or "Agent 7"."""
    written, words = name.split(), plain.split()
    if len(words) < 2 or len(written) != len(words) or words[0] in _TITLES:
        return None
    if any(word.endswith("'s") or word == "and" or any(map(str.isdigit, word)) for word in words):
        return None
    return words[0] if written[-1][0].isupper() else None
