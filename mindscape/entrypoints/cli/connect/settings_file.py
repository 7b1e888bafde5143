"""One of Claude Code's files of settings."""

import os
from difflib import unified_diff
from pathlib import Path
from typing import Any

from mindscape.domain.errors import Refused
from mindscape.entrypoints.cli.connect import json_text
from mindscape.entrypoints.cli.connect.files import content_of, write_whole


class SettingsFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self._content = content_of(path)
            self._found = (self._content or b"").decode()
            self.text = self._found if self._found.strip() else "{}\n"
            self.values: dict[str, Any] = json_text.parse(self.text)
        except OSError as error:
            raise Refused(f"Cannot read {path}: {error.strerror}.") from None
        except (ValueError, RecursionError) as error:
            raise Refused(f"{path} is not JSON ({error}), and was left as it is. Mend it first.") from None
        if not isinstance(self.values, dict):
            raise Refused(f"{path} is not a JSON object, and was left as it is. Mend it first.")

    @property
    def exists(self) -> bool:
        return self._content is not None

    def diff(self, text: str) -> str:
        """Settings may hold keys, which have no place in a terminal's history."""
        from mindscape.domain.masking import mask

        old, new, name = self._found.splitlines(), text.splitlines(), str(self.path)
        return "\n".join(map(mask, unified_diff(old, new, name, name, n=2, lineterm="")))

    def require_writable(self) -> None:
        if self.exists and not os.access(self.path, os.W_OK):
            raise Refused(f"{self.path} is read-only, and was left as it is.")

    def write(self, text: str) -> None:
        self._require_unchanged()
        write_whole(self.path, text.encode())

    def delete(self) -> None:
        self._require_unchanged()
        self.path.resolve().unlink()

    def _require_unchanged(self) -> None:
        if content_of(self.path) != self._content:
            raise Refused(f"{self.path} changed meanwhile, and was left as it is.")
