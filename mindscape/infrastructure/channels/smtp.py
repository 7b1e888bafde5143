"""Hands one message to an SMTP server, and tells a failure from an outcome that is not known."""

import smtplib
import ssl
from collections.abc import Mapping, Sequence
from contextlib import suppress
from email.base64mime import body_encode
from email.header import Header
from email.utils import formatdate

from mindscape.application.senses.mail.ports import OutcomeUnknown
from mindscape.domain.errors import Refused, Unavailable
from mindscape.domain.senses.mail.letters import ids_in
from mindscape.domain.senses.mail.outgoing import Outgoing
from mindscape.infrastructure.channels.mail_lines import cut_after, trouble

_PORTS = {"tls": 465, "starttls": 587, "none": 25}
_LONGEST_PLAIN = 68


def composed(outgoing: Outgoing, id: str, thread: Sequence[str]) -> bytes:
    """Not by `EmailMessage`, which would decode whatever in a subject looks like an encoded word."""
    subject, thread = outgoing.subject, ids_in(" ".join(thread))
    if not (subject.isascii() and subject.isprintable()) or "=?" in subject or len(subject) > _LONGEST_PLAIN:
        subject = Header(subject, "utf-8", header_name="Subject").encode(linesep="\r\n")
    headers = {
        "From": outgoing.sender,
        "To": outgoing.to,
        "Subject": subject,
        "Date": formatdate(localtime=True),
        "Message-ID": f"<{id}@{outgoing.sender.partition('@')[2]}>",
        **({"In-Reply-To": thread[-1], "References": "\r\n ".join(thread)} if thread else {}),
        "MIME-Version": "1.0",
        "Content-Type": "text/plain; charset=utf-8",
        "Content-Transfer-Encoding": "base64",
    }
    body = body_encode("\r\n".join(outgoing.body.splitlines()).encode(), eol="\r\n")
    return ("".join(f"{name}: {value}\r\n" for name, value in headers.items()) + f"\r\n{body}").encode(
        "ascii"
    )


def post(
    options: Mapping[str, str],
    secrets: Mapping[str, str],
    outgoing: Outgoing,
    id: str,
    thread: Sequence[str],
    seconds: float = 30,
) -> None:
    server: smtplib.SMTP | None = None
    message, is_under_way = composed(outgoing, id, thread), False
    host, security, tls = options["smtp_host"], options["smtp_security"], ssl.create_default_context()
    # By default it would greet with this machine's name, which every recipient could then read.
    where = host, int(options["smtp_port"] or _PORTS[security]), "[127.0.0.1]"
    try:
        with cut_after(3 * seconds, lambda: server.sock if server else None):
            # It awaits the greeting while it is being made, so the line must be at hand before that.
            if security == "tls":
                server = smtplib.SMTP_SSL.__new__(smtplib.SMTP_SSL)
                smtplib.SMTP_SSL.__init__(server, *where, timeout=seconds, context=tls)
            else:
                server = smtplib.SMTP.__new__(smtplib.SMTP)
                smtplib.SMTP.__init__(server, *where, timeout=seconds)
            if security == "starttls":
                server.starttls(context=tls)
            server.ehlo_or_helo_if_needed()
            if server.has_extn("auth"):
                user = options["smtp_user"] or options["user"]
                server.login(user, secrets.get("smtp_password") or secrets["password"])
            _require(server.mail(outgoing.sender)[0], "the sender")
            _require(server.rcpt(outgoing.to)[0], "the recipient")
            is_under_way = True
            if (code := server.data(message)[0]) // 100 not in (2, 4, 5):
                raise smtplib.SMTPServerDisconnected
            _require(code, "the message")
            with suppress(OSError):
                server.quit()
    except smtplib.SMTPAuthenticationError:
        raise Refused("The SMTP server refused the name or the password.") from None
    except smtplib.SMTPDataError as error:
        raise Refused(f"The SMTP server refused the message, with code {error.smtp_code}.") from None
    except UnicodeError:
        raise Refused("The SMTP server's name, the user's name and the password must be ASCII.") from None
    except OSError as error:
        if is_under_way:
            raise OutcomeUnknown("The SMTP server did not say whether it took the message.") from None
        raise Unavailable(f"The SMTP server {trouble(error)}") from None
    finally:
        if server:
            with suppress(OSError):
                server.close()


def _require(code: int, what: str) -> None:
    if code // 100 != 2:
        raise Refused(f"The SMTP server refused {what}, with code {code}.")
