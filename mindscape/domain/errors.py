"""Failures whose message is written for the user, and may be shown as it stands."""


class MindscapeError(Exception):
    """One line that names the cause and, where there is one, the remedy."""

    code = "ERROR"


class Refused(MindscapeError):
    """Input that the caller can correct."""

    code = "BAD_INPUT"

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field


class LimitExceeded(Refused):
    code = "LIMIT_EXCEEDED"


class NotFound(Refused):
    code = "NOT_FOUND"


class Unauthenticated(MindscapeError):
    code = "UNAUTHENTICATED"


class Forbidden(MindscapeError):
    code = "FORBIDDEN"


class Unavailable(MindscapeError):
    """The same request may succeed later."""

    code = "UNAVAILABLE"


class Halted(MindscapeError):
    """The answer needs a projection that stopped at an event it cannot fold."""

    code = "PROJECTION_HALTED"
