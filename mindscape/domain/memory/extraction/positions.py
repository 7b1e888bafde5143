"""Claims that follow from where words stand, and need no clause."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from mindscape.domain.memory.dates import periods_in
from mindscape.domain.memory.extraction.deeds import tie
from mindscape.domain.memory.extraction.draft import Backing, Draft
from mindscape.domain.memory.extraction.phrases import mention_of, thing_at
from mindscape.domain.memory.extraction.tokens import Token, shown, spelled
from mindscape.domain.memory.extraction.words import KIN
from mindscape.domain.memory.readings import EntityKind, Mention

_KIN = f"({'|'.join(KIN)})"
_KIN_FIRST = re.compile(
    rf"\b(?:my|our) (?:(?:best|old|little|big|younger|older|new) )?{_KIN} "
    r"(?:, |is |'s name is |is called )?(?=<name> (?!'s))"
)
_KIN_LAST = re.compile(rf"(?=<name> (?:is|,) my (?:best |old |new )?{_KIN} (?!'s))")
_OWN_NAME = re.compile(
    r"(?:\bmy name (?:is|'s)|^call me|^(?:\w+ , )?i am(?= <name> (?:$|[.,!] |and ))) (?=<name> )"
)
_FAVOURITE = re.compile(r"\bmy favou?rite (?:\w+ ){1,2}(?:is|are) (?!not )")
_IN_FILE = re.compile(r"(?=<name> ((?:function |method |class |module )?in )<name> )")
_APPOINTMENT = re.compile(
    r"^(?:the|my|our) (?P<what>(?:\w+ )?(?:meeting|appointment|interview|exam|flight|party|wedding"
    r"|birthday|deadline"
    r"|release|launch|demo|concert|trip|call) (?:(?:with|to|for|of|at) (?:the )?\S+ )?)(?P<verb>is|was) "
    r"(?:on )?<date> "
)


def relate_by_position(draft: Draft, tokens: Sequence[Token], speaker: Mention | None) -> None:
    """As in "my sister Ana", and "`parse` in `reader.py`"."""
    text = spelled(tokens)
    for found in _IN_FILE.finditer(text):
        place = text.count(" ", 0, found.start())
        inner, outer = tokens[place].named, tokens[place + 1 + found[1].count(" ")].named
        if inner and outer and (inner.method, outer.method) == ("identifier", "file"):
            draft.claim(inner, "found_in", outer, Backing(inner.start, outer.end, 0.75, "position"))
    if speaker is None:
        return
    for found in (*_KIN_FIRST.finditer(text), *_KIN_LAST.finditer(text)):
        first, place = text.count(" ", 0, found.start()), text.count(" ", 0, found.end())
        token = tokens[place]
        if token.named and token.is_a(EntityKind.PERSON):
            end = token.end if found.re is _KIN_FIRST else tokens[min(place + 4, len(tokens) - 1)].end
            draft.claim(speaker, KIN[found[1]], token.named, Backing(tokens[first].start, end, 0.85, "kin"))
    if favourite := _FAVOURITE.search(text):
        rest = tokens[text.count(" ", 0, favourite.end()) :]
        if (liked := mention_of(thing_at(rest))) and all(
            not each.is_word for each in rest if each.start >= liked.end
        ):
            start = tokens[text.count(" ", 0, favourite.start())].start
            draft.claim(speaker, "likes", liked, Backing(start, liked.end, 0.8, "position"))
    if own := _OWN_NAME.search(text):
        token = tokens[text.count(" ", 0, own.end())]
        if token.is_a(EntityKind.PERSON) and token.text.casefold() != speaker.name.casefold():
            draft.add(replace(speaker, start=token.start, end=token.end, aliases=(token.text,)))


def find_appointment(draft: Draft, tokens: Sequence[Token], speaker: Mention, at: datetime) -> None:
    """As in "The meeting with Priya is on Friday"."""
    if not (found := _APPOINTMENT.match(spelled(tokens))):
        return
    what, when = tokens[1 : 1 + found["what"].count(" ")], tokens[found[0].count(" ") - 1]
    ahead, backing = found["verb"] == "is", Backing(tokens[0].start, when.end, 0.8, "words of event")
    days = periods_in(when.text, at, ahead=ahead)
    event = Mention(
        kind=EntityKind.EVENT, name=shown(what), on=days[0].first if days else None, **vars(backing)
    )
    draft.claim(speaker, "plans" if ahead else "experienced", event, backing)
    tie(draft, event, [token.named for token in what if token.named], backing)
