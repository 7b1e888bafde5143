"""What a query raises. Reports raise nothing: their failures are logged, each kind once."""

import logging

_logger = logging.getLogger("mindscape_client")
_MOST_COMPLAINTS = 30


class MindscapeError(Exception):
    """One line that names the cause and, where there is one, the remedy."""

    def __init__(self, message: str, code: str = "ERROR") -> None:
        super().__init__(message)
        self.code = code


class Refused(MindscapeError):
    """The server said no. `code` is its own, such as `BAD_INPUT` or `FORBIDDEN`."""


class Denied(Refused):
    """It takes no request at all with this token, workspace or address."""


class Unavailable(MindscapeError):
    """The same request may succeed later."""

    def __init__(self, message: str, code: str = "UNAVAILABLE") -> None:
        super().__init__(message, code)


class Absent(Unavailable):
    """No server is there, so a moment's patience would not help."""


class Complaints:
    def __init__(self) -> None:
        self._made: set[str] = set()

    def once(self, kind: str, message: str) -> None:
        if kind not in self._made and len(self._made) < _MOST_COMPLAINTS:
            self._made.add(kind)
            try:  # noqa: SIM105
                _logger.warning("Mindscape: %s", message)
            except Exception:
                pass  # The agent's own log handlers and filters run here.
