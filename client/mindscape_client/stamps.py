"""Ids and times, made cheaply."""

import os
import random
import time
from datetime import datetime, timezone

# The agent may seed the shared generator, and expects no one else to draw from it.
_random = random.Random()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_random.seed)

_SECOND = 1_000_000_000
_second = (-_SECOND, "", "")


def short_id() -> str:
    return _random.getrandbits(64).to_bytes(8, "big").hex()


def long_id() -> str:
    return _random.getrandbits(128).to_bytes(16, "big").hex()


def both_ids() -> tuple[str, str]:
    digits = _random.getrandbits(192).to_bytes(24, "big").hex()
    return digits[:32], digits[32:]


def jittered(seconds: float) -> float:
    return seconds * _random.uniform(0.75, 1.25)


def instant(nanoseconds: int) -> str:
    """ISO 8601, with this machine's offset from UTC."""
    global _second
    began, date, offset = _second
    if not 0 <= (rest := nanoseconds - began) < _SECOND:
        second, rest = divmod(nanoseconds, _SECOND)
        text = datetime.fromtimestamp(second, timezone.utc).astimezone().isoformat()
        _, date, offset = _second = (second * _SECOND, text[:19], text[19:])
    # The leading 1 keeps the zeros, in half the time of a format.
    return f"{date}.{str(_SECOND + rest)[1:7]}{offset}"


def now() -> str:
    return instant(time.time_ns())
