"""From a mail's bytes to a `Letter`. The lenient parser is used, since much mail breaks the standard."""

import email
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.policy import Compat32
from email.utils import getaddresses
from hashlib import sha256

from mindscape.domain.senses.mail.letters import Envelope, Letter, ids_in, is_address, single_line
from mindscape.domain.senses.mail.triage import MARKS
from mindscape.domain.senses.mail.trimming import trimmed
from mindscape.infrastructure.channels.html_text import text_of_html

_LONGEST_HEADER = 4000
_LONGEST_TEXT = 50_000
_MOST_NAMES = 20
_MOST_MULTIPARTS = 30
_WORD = re.compile(r"=\?[^?\s]+\?[bq]\?[^?]*\?=", re.I)
# What is labelled so is often written in the wider set.
_WIDER = {"iso-8859-1": "cp1252", "gb2312": "gb18030", "ks_c_5601-1987": "cp949", "shift_jis": "cp932"}


class _Raw(Compat32):
    def header_fetch_parse(self, name: str, value: str) -> str:
        """Eight-bit headers are decoded, and no header is long enough to be slow."""
        return _decoded(value[:_LONGEST_HEADER].encode("utf-8", "surrogateescape"), None)


def letter_of(
    uid: int, raw: bytes, arrived: datetime, *, answered: bool = False, beyond: Sequence[str] | None = None
) -> Letter:
    """For a mail that was cut short, `beyond` has the names of all its attachments."""
    head, *rest = re.split(rb"\r?\n\r?\n", raw, maxsplit=1)
    headers, flaw = email.message_from_bytes(head, policy=_Raw()), None
    text, names = "", list[str]()
    try:
        parts = list(_parts(_parsed(raw)))
        names = [it.get_filename() or it.get_content_type() for it in parts if not _is_text(it)]
        text = trimmed("\n\n".join(_text(it) for it in parts if _is_text(it))[:_LONGEST_TEXT])
    except (RecursionError, ValueError, LookupError, TypeError):
        flaw = "(Its text could not be read.)"
    if beyond is not None:
        names, flaw = [*beyond] or names, flaw or "(It is large, so only its beginning was read.)"
    same = (headers.get(name, "") for name in ("message-id", "from", "date", "subject"))
    return Letter(
        uid=uid,
        fingerprint=sha256(repr((*same, b"".join(rest)[:10_000].split())).encode()).hexdigest(),
        arrived=arrived,
        envelope=_envelope(headers, names),
        text=text,
        to=tuple(address for _, address in _addresses(headers, "to")),
        copied=tuple(address for _, address in _addresses(headers, "cc")),
        marks={name: headers[name].strip().lower() for name in MARKS if name in headers},
        answered=answered,
        flaw=flaw,
    )


def _parsed(raw: bytes) -> Message:
    """The parser holds each line against every open boundary, which deep nesting would make slow."""
    if raw.lower().count(b"multipart/") > _MOST_MULTIPARTS:
        raise ValueError("Too many parts within parts.")
    return email.message_from_bytes(raw, policy=_Raw())


def _envelope(headers: Message, attachments: Sequence[str]) -> Envelope:
    name, sender = next(iter(_addresses(headers, "from")), ("", ""))
    _, reply_to = next(iter(_addresses(headers, "reply-to")), ("", ""))
    thread = ids_in(headers.get("references", "")) or ids_in(headers.get("in-reply-to", ""))[:1]
    return Envelope(
        name=single_line(_words(name), 100),
        sender=sender if is_address(sender) else None,
        reply_to=reply_to if is_address(reply_to) else None,
        subject=single_line(_words(headers.get("subject", ""))),
        id=next(iter(ids_in(headers.get("message-id", ""))), None),
        references=(*thread[:1], *thread[1:][-8:]),
        attachments=tuple(single_line(_words(it), 100) for it in attachments[:_MOST_NAMES]),
    )


def _addresses(headers: Message, name: str) -> list[tuple[str, str]]:
    try:
        return getaddresses([" ".join(headers.get(name, "").split())])
    except RecursionError:
        return []


def _words(header: str) -> str:
    def opened(run: re.Match[str]) -> str:
        try:
            pieces = decode_header(run[0])
        except HeaderParseError:
            return run[0]
        return "".join(_decoded(it, charset) if isinstance(it, bytes) else it for it, charset in pieces)

    return re.sub(rf"{_WORD.pattern}(\s*{_WORD.pattern})*", opened, header, flags=re.I)


def _decoded(data: bytes, charset: str | None) -> str:
    charset = (charset or "utf-8").lower()
    with suppress(LookupError, ValueError):
        if charset not in ("utf-8", "us-ascii", "punycode", "idna"):
            return data.decode(_WIDER.get(charset, charset), "replace")
    # A cut may have fallen within the last character.
    text = data.decode("utf-8", "replace")
    return (
        data.decode("cp1252", "replace") if "\ufffd" in text[:-1] or text.rstrip("\ufffd").isascii() else text
    )


def _parts(part: Message) -> Iterator[Message]:
    """Of alternatives, the plain one if it says anything. An attached mail is one part."""
    inner = part.get_payload() if part.get_content_maintype() == "multipart" else None
    if not isinstance(inner, list):
        yield part
        return
    children = [it for it in inner if isinstance(it, Message)]
    if part.get_content_subtype() == "alternative":
        plain = [it for it in children if it.get_content_type() == "text/plain" and _text(it).strip()]
        rich = [it for it in children if it.get_content_type() == "text/html" or it.is_multipart()]
        children = (plain or rich or children)[:1]
    for child in children:
        yield from _parts(child)


def _is_text(part: Message) -> bool:
    """A multipart whose boundary is missing is read as text."""
    is_attached = part.get_content_disposition() == "attachment" or part.get_filename()
    return not is_attached and part.get_content_type().startswith(("text/plain", "text/html", "multipart/"))


def _text(part: Message) -> str:
    data = part.get_payload(decode=True)
    text = _decoded(data, part.get_content_charset()) if isinstance(data, bytes) else ""
    return text_of_html(text) if part.get_content_subtype() == "html" else text
