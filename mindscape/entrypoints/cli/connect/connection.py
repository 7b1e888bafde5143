"""What `connect` has set up for one agent, kept in the home so that it can be undone."""

import os
import re
import shutil
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal

import msgspec

from mindscape.domain.errors import Refused
from mindscape.entrypoints.cli.connect.files import content_of, write_whole
from mindscape.infrastructure.home import Home
from mindscape.settings import Settings

HEADERS = "headers"
_RECORD = "connection.json"


class Record(msgspec.Struct, frozen=True):
    url: str | None = None
    """None for the home's own server, whose port may change."""
    workspace: str | None = None
    token: str | None = None
    """The name of the token that was made for it."""
    folders: tuple[str, ...] = ()
    made_settings: bool = False
    mcp: bool = True
    mcp_found: int = 0
    """How many keys of the way to the MCP server's entry were there before it; -1 if not even the file."""
    brief: bool = False
    hold: int = 120
    """Seconds for which a tool call waits for the owner."""
    when_away: Literal["proceed", "ask", "deny"] = "proceed"


def short_hash(path: Path) -> str:
    return sha256(os.fsencode(path)).hexdigest()[:8]


def settings_of(folder: Path) -> Settings:
    """Its own server and token, whatever the environment says. It never falls back on the owner's token."""
    try:
        record = msgspec.json.decode((folder / _RECORD).read_bytes(), type=Record)
        [token] = re.findall(r"Bearer (\S+)", (folder / HEADERS).read_text())
    except (OSError, ValueError):
        raise Refused(f"{folder} holds no connection. Run `mindscape connect claude-code` again.") from None
    return Settings(home=folder.absolute().parent.parent, url=record.url, token=token)


class Connection:
    def __init__(self, home: Home, agent: str, place: Path) -> None:
        self.home = home
        self.name = f"{agent}-{short_hash(place)}"
        self.folder = home.connections / self.name
        try:
            stored = content_of(self.folder / _RECORD)
            self.record = msgspec.json.decode(stored, type=Record) if stored else Record()
        except OSError as error:
            raise Refused(f"Cannot read {error.filename}: {error.strerror}.") from None
        except (msgspec.DecodeError, UnicodeError):
            self.record = Record()

    def is_last(self) -> bool:
        return list(self.home.connections.glob(f"*/{_RECORD}")) == [self.folder / _RECORD]

    def write(self, name: str, content: bytes) -> None:
        self.home.create()
        self.home.connections.mkdir(mode=0o700, exist_ok=True)
        write_whole(self.folder / name, content)

    def note(self, **changes: Any) -> None:
        self.record = msgspec.structs.replace(self.record, **changes)
        self.write(_RECORD, msgspec.json.encode(self.record))

    def forget(self) -> None:
        shutil.rmtree(self.folder)
