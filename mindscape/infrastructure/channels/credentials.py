"""A file for each channel's credentials, which only the server's user can read."""

import json
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from secrets import token_hex

from mindscape.domain.errors import Unavailable


class CredentialFiles:
    def __init__(self, home: Path) -> None:
        self._folder = home / "credentials"

    def keep(self, secrets: Mapping[str, str]) -> str:
        id = token_hex(16)
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with os.fdopen(os.open(self._path(id), os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
                json.dump(dict(secrets), file)
                file.flush()
                os.fsync(file)
        except OSError as error:
            with suppress(OSError):
                self.forget(id)
            raise Unavailable(f"Cannot write to {self._folder}: {error.strerror}.") from None
        return id

    def read(self, id: str) -> dict[str, str] | None:
        try:
            return dict(json.loads(self._path(id).read_text()))
        except (OSError, ValueError):
            return None

    def forget(self, id: str) -> None:
        self._path(id).unlink(missing_ok=True)

    def _path(self, id: str) -> Path:
        # An imported log may name anything.
        return self._folder / f"{re.sub('[^0-9a-f]', '', id)}.json"
