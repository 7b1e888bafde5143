"""A real Dovecot and a real SMTP server on loopback, and a workspace that uses them."""

import grp
import os
import pwd
import socket
import ssl
import subprocess
import tempfile
import threading
import uuid
from contextlib import contextmanager
from email import message_from_bytes, policy
from pathlib import Path

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from imapclient import IMAPClient

from mindscape.application.clock import now
from mindscape.application.senses.connecting import Connecting, connect_channel
from mindscape.application.senses.mail.reading import MailHead
from mindscape.application.senses.visit import progress_of
from mindscape.application.senses.watcher import ChannelWatcher
from mindscape.bootstrap import make_credentials
from mindscape.domain.events import SYSTEM, Cause
from mindscape.domain.senses.forms import ChannelKind
from mindscape.entrypoints.mail import make_email_agent
from mindscape.infrastructure.channels.imap import open_folder
from mindscape.settings import Settings
from tests.support.memory import Memory
from tests.support.processes import eventually
from tests.support.programs import installed

PASSWORD = "made-up-quince"
_CONFIG = """
base_dir = {folder}/run
state_dir = {folder}/state
log_path = {folder}/log
protocols = imap
listen = 127.0.0.1
ssl_cert = <{folder}/cert.pem
ssl_key = <{folder}/key.pem
disable_plaintext_auth = no
auth_failure_delay = 0
default_internal_user = {user}
default_internal_group = {group}
default_login_user = {user}
first_valid_uid = 1
first_valid_gid = 0
mail_fsync = never
mail_location = maildir:{folder}/mail/%u
passdb {{
  driver = static
  args = password={password}
}}
userdb {{
  driver = static
  args = uid={uid} gid={gid} home={folder}/mail/%u
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {port}
  }}
  inet_listener imaps {{
    port = {tls_port}
  }}
}}
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Dovecot:
    """Any name signs in with `PASSWORD`, and has a mailbox of its own."""

    def __init__(self, folder):
        self.folder, self.port, self.tls_port = folder, free_port(), free_port()
        self.certificate = folder / "cert.pem"

    def answers(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.tls_port)) == 0

    def client(self, user):
        client = IMAPClient("127.0.0.1", self.port, ssl=False, timeout=60)
        client.login(user, PASSWORD)
        return client


@contextmanager
def real_dovecot():
    program = installed("dovecot")
    installed("openssl")
    # It runs no mail process as root.
    user = pwd.getpwnam("nobody") if os.getuid() == 0 else pwd.getpwuid(os.getuid())
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        server = Dovecot(folder := Path(name))
        folder.chmod(0o755)
        (folder / "mail").mkdir()
        os.chown(folder / "mail", user.pw_uid, -1)
        certify = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test"
        files = "-addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem"
        subprocess.run(f"{certify} {files}".split(), cwd=folder, check=True, capture_output=True)
        gid = user.pw_gid if os.getuid() == 0 else os.getgid()
        who = {"user": user.pw_name, "group": grp.getgrgid(gid).gr_name, "uid": user.pw_uid, "gid": gid}
        (folder / "config").write_text(_CONFIG.format(**vars(server), **who, password=PASSWORD))
        process = subprocess.Popen([program, "-F", "-c", folder / "config"])
        try:
            eventually(lambda: process.poll() is not None or server.answers())
            assert process.poll() is None, "Dovecot did not start."
            yield server
        finally:
            process.terminate()
            process.wait()


class Outbox:
    """`answer` is what it says to a message, or None to take it and hang up."""

    def __init__(self):
        self.port, self.taken, self.answer = free_port(), [], "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        if self.answer is None or self.answer.startswith("2"):
            self.taken.append((envelope, message_from_bytes(envelope.content, policy=policy.default)))
        if self.answer is None:
            server.transport.abort()
        return self.answer or "250 Unheard"


@contextmanager
def real_smtp(dovecot=None, *, at_once=False):
    """With a Dovecot, it has that one's certificate: for TLS `at_once`, or for STARTTLS and the password."""

    def check(server, session, envelope, mechanism, given):
        return AuthResult(success=given.password.decode() == PASSWORD, handled=False)

    outbox, guards = Outbox(), {}
    if dovecot:
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(dovecot.certificate, dovecot.folder / "key.pem")
        guards = {"tls_context": tls, "require_starttls": True, "auth_required": True, "authenticator": check}
        guards = {"ssl_context": tls} if at_once else guards
    controller = Controller(
        outbox, "127.0.0.1", outbox.port, server_hostname="test", ready_timeout=60, **guards
    )
    controller.start()
    try:
        yield outbox
    finally:
        controller.stop()


def letter(subject, text, sender="Bo Lind <bo@example.com>", **headers):
    given = {"From": sender, "Subject": subject, "Message-ID": f"<{uuid.uuid4().hex}@example.com>"}
    given |= {name.replace("_", "-"): value for name, value in headers.items()}
    head = "".join(f"{name}: {value}\r\n" for name, value in given.items()).encode()
    return head + b"\r\n" + (text if isinstance(text, bytes) else text.encode())


class Desk(Memory):
    """A workspace with a mailbox. Nothing is read, drafted or sent until the test says so."""

    def __init__(self, installation, dovecot, home, outbox):
        super().__init__(installation)
        self.dovecot, self.home, self.outbox = dovecot, home, outbox
        self.address = f"{self.workspace.name}@example.com"
        self.kept = make_credentials(Settings(home=home))
        self.connect()

    def connect(self, password=PASSWORD, **changes):
        options = {"host": "127.0.0.1", "port": str(self.dovecot.tls_port), "user": self.address}
        options |= {"smtp_host": "127.0.0.1", "smtp_port": str(self.outbox.port), "smtp_security": "starttls"}
        given = Connecting(
            kind=ChannelKind.IMAP, name="imap", options=options | changes, secrets={"password": password}
        )
        connect_channel(self.workspace, given, self.kept, Cause(SYSTEM, now()))

    def deliver(self, *letters, folder="INBOX", **options):
        with self.dovecot.client(self.address) as client:
            for each in letters:
                client.append(folder, each, **options)

    def look(self, mailbox=open_folder):
        """Returns the problem, if there was one."""
        heads, channel = {ChannelKind.IMAP: MailHead(mailbox)}, self.workspace.channels().named("imap")
        watcher = ChannelWatcher(self.installation.storage.views, heads, self.kept, 2**20, threading.Event())
        watcher.look(self.workspace, channel)
        return progress_of(self.workspace, channel)[1].label

    def tend(self, **settings):
        """As a worker that has just started."""
        agent = make_email_agent(self.installation.storage, Settings(home=self.home, **settings))
        while (due := agent.visit(self.workspace)) and due <= now():
            pass

    def mails(self, arguments=""):
        """The first read first."""
        fields = """id senderName sender subject text attachments conversation key triage reason
            reply { stage to body byModel action problem recalled { text } }"""
        return self.installation.ask(self.workspace, f"{{ mails{arguments} {{ {fields} }} }}")["mails"][::-1]

    def reply(self):
        return self.mails()[-1]["reply"]
