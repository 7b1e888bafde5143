"""The rules, run by RE2, whose time is linear in the text."""

import re
from functools import cache
from typing import Any

import re2

from mindscape.domain.talk.crisis.hints import HINTS, SOFTWARE
from mindscape.domain.talk.crisis.languages import IN_OTHER_LANGUAGES
from mindscape.domain.talk.crisis.rules import CONCERNS, HARMLESS, PARTS, SURE, UNSURE
from mindscape.domain.talk.crisis.spelling import folded, respelt

_MEMORY = 4 * 1024 * 1024
_AUTOMATA = 6
"""One for all rules would have so many states that it kept making new ones, which is slow."""


def _either(lines: str) -> str:
    pattern = "|".join(filter(None, map(str.strip, lines.splitlines())))
    pattern = re.sub("[A-Z]{2,}", lambda name: _either(PARTS[name[0]]), pattern)
    return f"(?:{pattern})".replace("~ ", "(?:[^ .]+ ){0,4}").replace("$", "[.,]")


@cache
def _compiled() -> tuple[Any, list[tuple[Any, list[tuple[str, str]]]]]:
    """On first use, since most processes check no turn."""
    options = re2.Options()
    options.max_mem = _MEMORY
    tables = {"sure": SURE, "unsure": UNSURE, "hint": HINTS, "software": {"": SOFTWARE}}
    rules = [(kind, name, f" {_either(it)} ") for kind in tables for name, it in tables[kind].items()]
    rules += [("sure", name, _either(folded(it))) for name, it in IN_OTHER_LANGUAGES.items()]
    automata = []
    for share in (rules[first::_AUTOMATA] for first in range(_AUTOMATA)):
        automaton = re2.Set.SearchSet(options)
        for *_, pattern in share:
            automaton.Add(pattern)
        automaton.Compile()
        automata.append((automaton, [it[:2] for it in share]))
    return re2.compile(f" {_either(HARMLESS)} ".encode(), options), automata


def concerns_in(text: str) -> tuple[list[str], list[str], list[str] | None]:
    """The sure, the unsure and the hinted, each by urgency. Where software is named, no hint counts."""
    harmless, automata = _compiled()
    words = respelt(text)
    if " , " in words:  # A pause may end a phrase, or stand in the middle of one.
        words += words.replace(" ,", "")
    left = harmless.sub(b" _ ", words.encode())
    found = {names[it] for automaton, names in automata for it in automaton.Match(left) or ()}
    sure, unsure, hinted = (
        [it for it in CONCERNS if (kind, it) in found] for kind in ("sure", "unsure", "hint")
    )
    return sure, unsure, None if ("software", "") in found else hinted
