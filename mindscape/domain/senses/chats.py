"""A message of a chat service, whichever that is, and whose words it is."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from mindscape.domain.memory.messages import Author, author_named
from mindscape.domain.text import preview, storable


@dataclass(frozen=True, kw_only=True)
class Chatted:
    chat: str
    id: str | None
    """Within its chat."""
    text: str
    """An edit that leaves none is a deletion."""
    sender: str | None = None
    """The service's id for whoever wrote these words. None for a bot, and for what was forwarded."""
    name: str | None = None
    at: datetime | None = None
    edit: int | None = None
    """Of a message's edits, the one with the highest number stands."""

    @property
    def is_deletion(self) -> bool:
        return self.edit is not None and not self.text.strip()


def listed(option: str) -> list[str]:
    return option.replace(",", " ").split()


def names_in(option: str) -> Mapping[str, str]:
    pairs = (each.partition("=") for each in option.split(","))
    return {id.strip(): name.strip() for id, _, name in pairs if name.strip()}


def voice_of(chatted: Chatted, me: str, names: Mapping[str, str]) -> tuple[str, Author]:
    """Only an id makes someone the owner, since people choose their own names."""
    if chatted.sender and chatted.sender in (it.removeprefix("+") for it in listed(me)):
        return "user", Author.PERSON
    name = preview(names.get(chatted.sender or "") or chatted.name or chatted.sender) or "someone"
    is_role = name.strip().casefold() in ("user", "human") or author_named(name.strip()) is not Author.PERSON
    return f"{name} (guest)" if is_role else name, Author.STRANGER


def cut(text: str, most_bytes: int) -> str:
    return storable(text).strip().encode()[:most_bytes].decode(errors="ignore")
