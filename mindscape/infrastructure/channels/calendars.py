"""Getting a calendar from its file or URL, and having it unfolded."""

import re
import subprocess
import sys
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from urllib.parse import unquote, urlsplit

import msgspec

from mindscape.domain.errors import LimitExceeded, Refused, Unavailable
from mindscape.domain.senses.calendar import Agenda
from mindscape.infrastructure.channels.fetching import fetch

_MOST_BYTES = 20_000_000
_UNFOLDING_SECONDS = 120


@dataclass(frozen=True)
class ICalendars:
    seconds: float = 60

    def get(self, address: str) -> bytes:
        if address.lower().startswith("file://"):
            return _from_file(Path(unquote(urlsplit(address).path)))
        if "://" not in address:
            return _from_file(Path(address))
        fetched = fetch(
            web_address(address), accept="text/calendar, */*", seconds=self.seconds, most_bytes=_MOST_BYTES
        )
        return fetched.checked().body

    def unfold(self, data: bytes, today: date, zone: str) -> Agenda:
        command = [sys.executable, "-P", "-m", "mindscape.infrastructure.channels.ical", str(today), zone]
        try:
            done = subprocess.run(
                command, input=data, capture_output=True, timeout=_UNFOLDING_SECONDS, check=False
            )
        except subprocess.TimeoutExpired:
            raise Unavailable(
                f"The calendar took more than {_UNFOLDING_SECONDS} seconds to work out."
            ) from None
        if done.returncode:
            raise Unavailable(f"The calendar's reader ended with the status {done.returncode}.")
        agenda = msgspec.json.decode(done.stdout, type=Agenda)
        if agenda.problem:
            raise Refused(agenda.problem)
        return agenda


def web_address(address: str) -> str:
    """Never plain http, since the address is a secret."""
    return re.sub(r"(?i)^webcals?://", "https://", address)


def _from_file(path: Path) -> bytes:
    try:
        if not path.is_absolute() or not path.is_file():  # A pipe would never end.
            raise Refused(
                "The server has no file at that path. Give the whole path of an .ics file, or a URL."
            )
        with path.open("rb") as file:
            data = file.read(_MOST_BYTES + 1)
    except OSError as error:
        raise Unavailable(f"The file cannot be read: {error.strerror}.") from None
    if len(data) > _MOST_BYTES:
        raise LimitExceeded(f"The file is larger than {_MOST_BYTES:,} bytes.")
    return data
