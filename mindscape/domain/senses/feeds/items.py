"""An item of a feed, whatever its format, and the message that it becomes."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

_LONGEST_LEAD = 600
_LONGEST_TEXT = 4000
_FOOT = "\n\nSource: "


@dataclass(frozen=True)
class Item:
    title: str
    text: str = ""
    id: str = ""
    link: str = ""
    at: datetime | None = None

    @property
    def identity(self) -> str:
        """Some feeds give all their items one link, or one id, so the title counts too."""
        name = self.id or self.link
        return f"{name}\0{self.title or self.lead}" if name else self.lead

    @property
    def words(self) -> str:
        return "\n\n".join(filter(None, dict.fromkeys((self.title, self.text))))

    @property
    def lead(self) -> str:
        """What it is judged by."""
        return self.words[:_LONGEST_LEAD]


@dataclass(frozen=True)
class Page:
    items: Sequence[Item]
    next: str | None = None


def topics_in(options: Mapping[str, str]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, options.get("topics", "").split(",")))))


def tagged(item: Item, source: str, topics: Sequence[str], most_bytes: int) -> str:
    foot = f"{_FOOT}{source} {item.link}".rstrip() + f"\nTopics: {', '.join(topics)}" * bool(topics)
    room = max(0, most_bytes - len(f"…{foot}".encode()))
    words = item.words[:_LONGEST_TEXT].encode()[:room].decode(errors="ignore")
    whole = words + "…" * (words != item.words) + foot
    return whole.encode()[:most_bytes].decode(errors="ignore")


def lead_of(message: str) -> str:
    """The reverse of `tagged`. Of any other message, its beginning."""
    return (message.rpartition(_FOOT)[0] or message)[:_LONGEST_LEAD]


def without_secrets(text: str, address: str) -> str:
    """A private feed repeats the subscriber's token in its links."""
    tail = re.sub(r"^\w+://([^/@]*@)?[^/?]*", r"\1", address)
    tokens = (it for it in re.findall(r"[\w%-]{12,}", tail) if re.search(r"\d|[a-z][A-Z]", it))
    for secret in tokens:
        text = text.replace(secret, "[masked]")
    return text
