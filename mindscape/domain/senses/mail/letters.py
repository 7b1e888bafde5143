"""A mail as it is read, and what of it is kept."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from hashlib import sha256

from msgspec import Struct

from mindscape.domain.masking import mask
from mindscape.domain.text import storable

LONGEST_SUBJECT = 200

_ADDRESS = re.compile(r"[A-Za-z0-9_+'=#&-]+(\.[A-Za-z0-9_+'=#&-]+)*@[A-Za-z0-9-]+(\.[A-Za-z0-9-]+)*")
_ID = re.compile(r"<[\w.+=$%#&*/!~-]{1,150}@[\w.-]{1,100}>", re.ASCII)


class Envelope(Struct, frozen=True, omit_defaults=True):
    """Its addresses and ids are checked, and each text is one line."""

    name: str = ""
    sender: str | None = None
    reply_to: str | None = None
    subject: str = ""
    id: str | None = None
    references: tuple[str, ...] = ()
    """The thread's first mail leads."""
    attachments: tuple[str, ...] = ()
    reason: str = ""
    """For its triage."""

    @property
    def who(self) -> str:
        return self.name or self.sender or "Unknown sender"


@dataclass(frozen=True, kw_only=True)
class Letter:
    uid: int
    fingerprint: str
    """The same under any UID."""
    arrived: datetime
    envelope: Envelope
    text: str
    """Without quotes and signature."""
    to: tuple[str, ...] = ()
    copied: tuple[str, ...] = ()
    marks: Mapping[str, str] = field(default_factory=dict)
    """The headers by which lists and robots make themselves known, in lower case."""
    answered: bool = False
    flaw: str | None = None
    """Why not all of it was read."""

    @property
    def conversation(self) -> str:
        first = next(iter(self.envelope.references), self.envelope.id) or self.fingerprint
        return f"mail {sha256(first.encode()).hexdigest()[:12]}"

    def words(self, most_bytes: int) -> str:
        """As it is remembered."""
        names = ", ".join(self.envelope.attachments)
        parts = (self.envelope.subject, self.text, names and f"Attached: {names}", self.flaw)
        whole = storable("\n\n".join(filter(None, parts))).strip() or "(empty)"
        return whole.encode()[:most_bytes].decode(errors="ignore")


def is_address(text: str) -> bool:
    """Narrower than the standard: it admits nothing that a header or an SMTP command would read as syntax."""
    return len(text) <= 254 and bool(_ADDRESS.fullmatch(text))


def ids_in(header: str) -> list[str]:
    return _ID.findall(header)


def single_line(text: str, most: int = LONGEST_SUBJECT) -> str:
    plain = "".join(c if c.isprintable() else " " for c in text[: 10 * most])
    masked: str = mask(" ".join(plain.split()))
    return masked[:most].strip()
