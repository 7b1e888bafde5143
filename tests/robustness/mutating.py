"""Spoiling valid input a little, so that it gets deep into a parser before it goes wrong."""

import copy
import json
import re
from contextlib import suppress

from hypothesis import strategies as st

TIMES = [
    *("0001-01-01T00:00:00Z", "9999-12-31T23:59:59.999999Z", "1969-12-31T23:59:59Z", "1970-01-01T00:00:00Z"),
    *("0001-01-02T00:00:00+23:59", "9999-12-31T00:00:00-23:59", "2262-04-12T00:00:00Z"),
    *("2026-03-29T02:30:00+00:00:01.5", "2026-03-02T12:00:00+01:00", "2028-02-29T23:59:59-12:00"),
]
NUMBERS = [0, 1, -1, 2, 500, 2**31 - 1, -(2**31), 2**31, 2**53, 2**63 - 1, -(2**63), 2**63, 2**64, 10**400]
FRACTIONS = [0.5, -0.5, 5e-324, 1e15, 1e308, -1e308, float("inf"), float("nan")]
TEXTS = [
    *(
        "",
        " ",
        "\n",
        "\r\n",
        "\t",
        "\0",
        "a\0b",
        "\ud800",
        "a\udfff",
        "\ufeff",
        "\uffff",
        "\u2028",
        "\x1b[2J",
    ),
    *(
        "\u202e",
        "\u200b",
        "\u0130",
        "\u00df",
        "\ufdfa",
        "e\u0301",
        "\U0001f600",
        "\u00b2",
        "\u0663",
        "\u4e2d",
    ),
    *("%", "%s", "%00", "_", "\\", "'", '"', "{}", "{0}", "[]", "(", "*", "/", "..", ":", "&#xd800;", "&#0;"),
    *(
        "null",
        "true",
        "NaN",
        "1e999",
        "-0",
        "9" * 20,
        "9" * 5000,
        "x" * 300,
        "\U0001f600" * 256,
        "ab " * 4000,
    ),
    *("2026-02-30", "2026-03-02T12:00:00", "24:00", "Europe", "sk-ant-api03-" + "made0up0" * 12),
    *map(str, NUMBERS[:-1]),
    *TIMES,
]
_SHAPES = [None, True, False, [], {}, [[]], [None], [{}], {"": {}}, json.loads("[" * 200 + "]" * 200)]
_PIECE = re.compile(r"\w+|\s+|.", re.DOTALL)

any_text = st.text(st.characters(codec=None), max_size=12)
any_json = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | any_text,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(any_text, inner, max_size=3),
    max_leaves=4,
)


def _places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from _places(value[key])


def mutated(document, random, stranger=None):
    """A JSON value with up to three changes. JSON within its texts is changed as JSON."""
    whole = [copy.deepcopy(document)]
    places = list(_places(whole))
    # From the end, so that nothing moves before it is changed.
    for number in sorted(random.sample(range(len(places)), min(len(places), random.randint(1, 3))))[::-1]:
        holder, key = places[number]
        if holder is not whole and random.random() < 0.15:
            del holder[key]
        else:
            donor, its = random.choice(places)
            other = None
            with suppress(LookupError):
                other = copy.deepcopy(donor[its])
            holder[key] = _changed(holder[key], random, random.choice([other, stranger]))
    return whole[0]


def _changed(value, random, stranger):
    if random.random() < 0.3:
        return random.choice([stranger, stranger, *map(random.choice, (_SHAPES, _SHAPES, TEXTS, NUMBERS))])
    if isinstance(value, str):
        with suppress(ValueError):
            if value.startswith(("{", "[")):
                return json.dumps(mutated(json.loads(value), random, stranger))
        if re.match(r"\d{4}-\d\d-\d\dT", value):
            return random.choice(TIMES)
        if value.isdecimal():
            return str(random.choice(NUMBERS))
        return random.choice(TEXTS) if random.random() < 0.5 else reworded(value, random)
    if isinstance(value, int | float):
        return random.choice(NUMBERS + FRACTIONS)
    if isinstance(value, list):
        return random.choice([value * 2, value[::-1], value[1:]])
    return random.choice(_SHAPES)


def reworded(text, random, stranger=""):
    """Words, marks and lines are dropped, moved, repeated and replaced."""
    for _ in range(random.randint(1, 3)):
        pieces = (text.splitlines(True) if random.random() < 0.2 else _PIECE.findall(text)) or [""]
        at = random.randrange(len(pieces))
        piece, odd, other = pieces[at], random.choice(TEXTS), random.choice(pieces)
        options = ["", odd, piece + odd, other, piece + other, piece[:99] * random.choice([2, 200]), stranger]
        if piece[:1].isdecimal():
            options += [*(digit * len(piece) for digit in "0099"), "1".zfill(len(piece)), "99991231", "31"]
        pieces[at] = random.choice(options)
        text = "".join(pieces)
    return text


def garbled(data, random):
    for _ in range(random.randint(1, 2)):
        at, other = random.randint(0, len(data)), random.randint(0, len(data))
        before, after = data[:at], data[at:]
        byte = bytes([random.choice([0, 1, 0x7F, 0x80, 0xFF, random.randrange(256)])])
        replaced = before + byte + after[1:]
        data = random.choice(
            [
                replaced,
                replaced,
                replaced,
                before,
                before + after[1:],
                before + data[other:],
                before + byte + after,
            ]
        )
    return data


def as_bytes(text):
    return text.encode(errors="surrogatepass")
