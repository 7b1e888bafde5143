"""Putting plain sentences together from words and links."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, tzinfo

from mindscape.domain.morning.briefing import spoken_day
from mindscape.domain.talk.replies import Part

Words = str | Part | Iterable["Words"]


def parts_of(words: Words) -> list[Part]:
    parts: list[Part] = []
    for part in _flat(words):
        if parts and not (part.about or parts[-1].about):
            parts[-1] = Part(parts[-1].text + part.text)
        else:
            parts.append(part)
    return parts


def _flat(words: Words) -> Iterator[Part]:
    if isinstance(words, Part):
        yield words
    elif isinstance(words, str):
        yield from [Part(words)] if words else []
    else:
        for each in words:
            yield from _flat(each)


def joined(pieces: Iterable[Words], between: str = " ") -> list[Part]:
    """Empty pieces are left out."""
    said = [parts for each in pieces if (parts := parts_of(each))]
    return parts_of([between if place else "", parts] for place, parts in enumerate(said))


def in_a_row(items: Sequence[Words], more: int = 0) -> list[Part]:
    every: list[Words] = [*items, f"{more:,} more"] if more > 0 else [*items]
    return joined([joined(every[:-1], ", "), every[-1:]], " and ")


def closed(text: str) -> str:
    """As a sentence."""
    text = text.strip()
    return text if text.rstrip("”\"')").endswith((".", "!", "?", "…")) else f"{text}."


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def took(ms: float) -> str:
    for unit, size, least in (("h", 3_600_000, 2), ("min", 60_000, 2), ("s", 1000, 1)):
        if ms >= least * size:
            return f"{f'{ms / size:,.1f}'.removesuffix('.0')} {unit}"
    return f"{ms:.0f} ms" if ms >= 1 else "under 1 ms"


def times(ratio: float) -> str:
    return f"{f'{ratio:,.0f}' if ratio >= 10 else f'{ratio:.1f}'.removesuffix('.0')} times"


def moment(at: datetime, zone: tzinfo) -> str:
    local = at.astimezone(zone)
    return f"{spoken_day(local.date())} at {local:%H:%M}"


def stretch(since: datetime, until: datetime, zone: tzinfo) -> str:
    first, last = since.astimezone(zone), until.astimezone(zone)
    clock = "%H:%M" if (until - since).total_seconds() >= 120 else "%H:%M:%S"
    day = "" if first.date() == last.date() else f"{spoken_day(last.date())}, "
    return f"{spoken_day(first.date())}, {first:{clock}} to {day}{last:{clock}} {last:%Z}"
