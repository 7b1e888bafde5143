"""The world outside, on loopback: a mailbox, an SMTP server, a phone and a language model. Each keeps count.

The SMTP server and the phone are slow to answer, so that a fault can fall between a deed and its record.
"""

import asyncio
import json
import os
import shutil
import threading
import time
from contextlib import ExitStack, contextmanager

from aiosmtpd.controller import Controller

from tests.support.chat import scripted_chat
from tests.support.loopback import Loopback, Reply
from tests.support.mail import PASSWORD, free_port, letter, real_dovecot

_SLOW = 0.4
_ADDRESS = "owner@example.com"


class Outside:
    def __init__(self, ledger, stack):
        self._ledger, self._smtp_port = ledger, free_port()
        self.taking = {"mail": threading.Event(), "notification": threading.Event()}
        """Each is set from when a message has arrived until it is answered."""
        phone = stack.enter_context(Loopback({"/": self._ring}))
        model = stack.enter_context(scripted_chat())
        model.step_for = self._counting(model.step_for)
        smtp = Controller(self, "127.0.0.1", self._smtp_port, server_hostname="test", ready_timeout=60)
        smtp.start()
        stack.callback(smtp.stop)
        has_dovecot = shutil.which("dovecot", path=f"{os.environ['PATH']}:/usr/sbin")
        self.dovecot = stack.enter_context(real_dovecot()) if has_dovecot else None
        self.environment = model.environment | {
            "MINDSCAPE_NOTIFY": f"json://127.0.0.1:{phone.server_port}/",
            "MINDSCAPE_NOTIFY_OF": "approvals,projections",
            "MINDSCAPE_TALK_DAILY_USD": 10_000,
        }

    def mailbox(self, letters):
        """Fills one, and returns the input of `connectChannel`."""
        with self.dovecot.client(_ADDRESS) as client:
            for number in range(letters):
                client.append("INBOX", letter(f"Parcel {number}", f"Parcel {number} left the depot today."))
        options = {"host": "127.0.0.1", "port": self.dovecot.port, "security": "none", "user": _ADDRESS}
        options |= {"smtp_host": "127.0.0.1", "smtp_port": self._smtp_port, "smtp_security": "none"}
        return {
            "kind": "IMAP",
            "options": [{"name": name, "value": str(value)} for name, value in options.items()],
            "secrets": [{"name": "password", "value": PASSWORD}],
        }

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        subject = next(line for line in envelope.content.splitlines() if line.startswith(b"Subject:"))
        with self._taking("mail", [subject.decode()]):
            await asyncio.sleep(_SLOW)
        return "250 OK"

    def _ring(self, request):
        *lines, _link = json.loads(request.body)["message"].splitlines()
        with self._taking("notification", [line for line in lines if not line.startswith("And ")]):
            time.sleep(_SLOW)
        return Reply()

    @contextmanager
    def _taking(self, kind, messages):
        self._ledger.outward += [(kind, each) for each in messages]
        self.taking[kind].set()
        try:
            yield
        finally:
            self.taking[kind].clear()

    def _counting(self, step_for):
        def counted(request):
            if "dream diary" in str(request["system"]):
                self._ledger.outward.append(("narration", ""))
            elif request.get("stream"):
                # A thread has one turn, and its question comes after all that was recalled for it.
                asked = self._ledger.marks_in(json.dumps(request["messages"][-1]), "t")
                self._ledger.outward += [("model", f"{request['model']} {mark}") for mark in asked[-1:]]
            return step_for(request)

        return counted


@contextmanager
def outside(ledger):
    with ExitStack() as stack:
        yield Outside(ledger, stack)
