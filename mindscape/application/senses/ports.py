"""What listening needs from the outside."""

from collections.abc import Mapping
from typing import Protocol


class Credentials(Protocol):
    """Kept apart from the log, and so from its backups and exports."""

    def keep(self, secrets: Mapping[str, str]) -> str:
        """Returns their id."""

    def read(self, id: str) -> dict[str, str] | None: ...

    def forget(self, id: str) -> None: ...
