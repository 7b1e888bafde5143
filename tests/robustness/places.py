"""The only addresses and paths that a fuzzed server is ever given."""

import socket
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.robustness import samples
from tests.support.loopback import Loopback, Reply
from tests.support.scratch import scratch_folder

# The inputs that name one, and the arguments that only sound so.
FIXED = {"watchFolder": ("path",), "setNightlyVault": ("path",), "connectChannel": ("options", "secrets")}
HARMLESS = {("unwatchFolder", "path"), ("patch", "file")}


@dataclass
class Places:
    root: Path
    url: str
    deaf_port: int
    """Held by the tests, and not listened on."""

    def folder(self, name):
        return str(self.root / name)

    def path(self, random):
        return self.folder(
            random.choice(["a", "a/b", "a b", "\u4e2d", "a\nb", "a\0", "x" * 300, "y/" * 3000])
        )

    def of_channel(self, kind, random=None):
        """A default, such as Telegram's own address, is never left to apply."""
        address = self.url + (
            random.choice(["/feed", "/none", "/%", "/\u4e2d", "/a b"]) if random else "/feed"
        )
        here, port = "127.0.0.1", str(self.deaf_port)
        mail = {"host": here, "port": port, "smtp_host": here, "smtp_port": port, "user": "me@example.com"}
        options, secrets = {
            "FEED": ({"topics": "leeks"}, {"address": address}),
            "CALENDAR": ({}, {"address": address}),
            "TELEGRAM": ({"api": self.url}, {"token": "1:made-up"}),
            "IMAP": (mail, {"password": "made-up"}),
        }.get(kind, ({}, {}))
        given = {"options": options, "secrets": secrets}
        return {part: [{"name": name, "value": it} for name, it in given[part].items()] for part in given}


@contextmanager
def own_places():
    with scratch_folder() as root, Loopback({"/feed": Reply(samples.RSS)}) as site, socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        yield Places(root, site.url, deaf.getsockname()[1])
