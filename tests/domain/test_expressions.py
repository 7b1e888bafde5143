"""Regular expressions mean the same on every Python that Mindscape runs on."""

import re

from tests.support.scratch import CHECKOUT

_PART = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\(\?>|\(|\)(?:(?:[*+?]|\{+[\d,]+\}+)\+)?")


def possesses_a_plain_group(line):
    opened = []
    for part in _PART.findall(line):
        if part.startswith("("):
            opened.append(part)
        elif part.startswith(")") and (opened.pop() if opened else None) != "(?>" and part != ")":
            return True
    return False


def test_a_group_that_repeats_possessively_is_atomic():
    """Before Python 3.11.5, `(?:ab)*+` keeps what its last, failed try had read. `(?>ab)*+` does not."""
    assert possesses_a_plain_group(r"(?>x)(?:a(?>b)[(]){4,}+")
    sources = (CHECKOUT / "mindscape").rglob("*.py")
    lines = (line for path in sources for line in path.read_text().splitlines() if "+" in line)
    assert [line for line in lines if possesses_a_plain_group(line)] == []
