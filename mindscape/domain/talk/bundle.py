"""The context bundle: all that the assistant is told about what the asker points at."""

from datetime import datetime

from msgspec import Struct


class Bundle(Struct, frozen=True, omit_defaults=True):
    at: datetime
    about: tuple[str, ...] = ()
    screen: str | None = None
