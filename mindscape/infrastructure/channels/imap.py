"""A folder of an IMAP server. It is opened by EXAMINE and read by PEEK, so nothing in it changes."""

import imaplib
import ssl
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from datetime import UTC, date
from email.utils import decode_rfc2231
from functools import partial
from typing import Any
from urllib.parse import unquote

from mindscape.application.clock import now
from mindscape.domain.errors import Refused, Unavailable
from mindscape.domain.senses.mail.letters import Letter
from mindscape.infrastructure.channels.mail_lines import cut_after, trouble
from mindscape.infrastructure.channels.mail_parsing import letter_of

_MOST_BYTES = 512 * 1024


class ImapFolder:
    def __init__(
        self, client: Any, validity: int, limited: Callable[[], AbstractContextManager[None]]
    ) -> None:
        self._client, self.validity, self._limited = client, validity, limited

    def uids(self, after: int, since: date) -> list[int]:
        with self._limited():
            found = self._client.search(["UID", f"{after + 1}:*", "SINCE", since, "UNDELETED"])
        # A range that ends with * always holds the last mail.
        return sorted(uid for uid in found if uid > after)

    def letters(self, uids: Sequence[int]) -> list[Letter]:
        return [letter for uid in uids if (letter := self._letter(uid))]

    def _letter(self, uid: int) -> Letter | None:
        """None if it has been deleted meanwhile."""
        with self._limited():
            wanted = ["FLAGS", "INTERNALDATE", f"BODY.PEEK[]<0.{_MOST_BYTES}>"]
            found = self._client.fetch([uid], wanted).get(uid, {})
            if (raw := found.get(b"BODY[]<0>")) is None:
                return None
            beyond = self._attachments(uid) if len(raw) >= _MOST_BYTES else None
        arrived = found.get(b"INTERNALDATE") or now()
        answered = b"\\Answered" in found.get(b"FLAGS", ())
        return letter_of(uid, raw[:_MOST_BYTES], arrived.astimezone(UTC), answered=answered, beyond=beyond)

    def _attachments(self, uid: int) -> list[str]:
        from imapclient.exceptions import ProtocolError

        try:
            return list(
                dict.fromkeys(_names(self._client.fetch([uid], ["BODYSTRUCTURE"])[uid][b"BODYSTRUCTURE"]))
            )
        except (ProtocolError, RecursionError, LookupError, ValueError, TypeError):
            return []


def _names(structure: Sequence[Any]) -> Iterator[str]:
    for before, item in zip((None, *structure), structure, strict=False):
        key = before.lower() if isinstance(before, bytes) else None
        if isinstance(item, tuple | list):
            yield from _names(item)
        elif isinstance(item, bytes) and key in (b"name", b"filename"):
            yield item.decode(errors="replace")
        elif isinstance(item, bytes) and key in (b"name*", b"filename*"):
            charset, _, name = decode_rfc2231(item.decode(errors="replace"))
            yield unquote(name, charset or "utf-8")


@contextmanager
def open_folder(
    options: Mapping[str, str], secrets: Mapping[str, str], seconds: float = 30
) -> Iterator[ImapFolder]:
    """`seconds` is for each read, and twice that for each step, such as one mail."""
    from imapclient import IMAPClient

    line: imaplib.IMAP4 | None = None

    class Client(IMAPClient):  # type: ignore[misc]
        def _create_IMAP4(self) -> imaplib.IMAP4:  # noqa: N802
            """It talks to the server while it is being made, so the line must be at hand before that."""
            nonlocal line
            if security == "tls":
                line = imaplib.IMAP4_SSL.__new__(imaplib.IMAP4_SSL)
                imaplib.IMAP4_SSL.__init__(line, host, port, ssl_context=tls, timeout=seconds)
            else:
                line = imaplib.IMAP4.__new__(imaplib.IMAP4)
                imaplib.IMAP4.__init__(line, host, port, timeout=seconds)
            return line

    host, security, client = options["host"], options["security"], None
    port, tls = int(options["port"] or (993 if security == "tls" else 143)), ssl.create_default_context()

    @contextmanager
    def limited() -> Iterator[None]:
        try:
            with cut_after(2 * seconds, lambda: getattr(line, "sock", None)):
                yield
        except (OSError, imaplib.IMAP4.error, UnicodeError) as error:
            raise Unavailable(f"The IMAP server {trouble(error)}") from None

    try:
        with limited():
            client = Client(host, port, ssl=security == "tls", ssl_context=tls, timeout=seconds)
            client.normalise_times = False
            if security == "starttls":
                client.starttls(tls)
            user, password = options["user"], secrets["password"]
            sign_in = client.login if (user + password).isascii() else client.plain_login
            _or_refuse(partial(sign_in, user, password), "The IMAP server refused the name or the password.")
            examine = partial(client.select_folder, options["folder"], readonly=True)
            opened = _or_refuse(examine, "The IMAP server cannot open that folder. Check --folder.")
        yield ImapFolder(client, opened.get(b"UIDVALIDITY", 0), limited)
        with suppress(Unavailable), limited():
            client.logout()
    finally:
        if client:
            with suppress(OSError):
                client.shutdown()


def _or_refuse(command: Callable[[], Any], refusal: str) -> Any:
    try:
        return command()
    except imaplib.IMAP4.abort:
        raise
    except imaplib.IMAP4.error:
        raise Refused(refusal) from None
