"""Telling a correction from a request, by English rules."""

import re
from collections.abc import Sequence

from mindscape.domain.meditation.history import Said
from mindscape.domain.meditation.lessons.likeness import terms_in

_LONGEST = 400
_REPROACH = (
    r"i (already |just )?(told|asked) you|i (already |just )?said|how many times|once again|(yet|not) again"
    r"|you (forgot|didn'?t|did not|keep|never|always|still|skipped|missed|broke|ignored|shouldn'?t"
    r"|should have)"
    r"|you(('ve| have) \w+|('re| are) (still )?\w+ing) .{0,60}again|why (did|do|are|would) you"
    r"|that'?s (wrong|not)"
)
_ORDER = r"(please )?(don'?t|do not|never|always|stop|avoid|remember to|make sure|quit)\b"
_MARKED = re.compile(
    rf"(?i)^\W*(no|nope|wrong|again)\b(?! (problem|worries|rush|need|thanks))|\b({_REPROACH})\b"
    rf"|(^|[.!:;,] +|\band ){_ORDER}(?! (worry|know|mind|care|think|see|understand|the\b))"
    r"|\bwe (only |always |never |don'?t |do not )?use\b|\buse \S+,? (not|instead of|rather than)\b"
    r"|\bagain[.!]*$"
)
_RETRY = re.compile(r"(?i)\b(try|run|check|do|test|look)( \S+){0,3} again\W*$")
_LEAD = re.compile(
    r"(?i)^(\W*(no|nope|wrong|again|please|once again|ugh|i (already |just )?(told you"
    r"|said))\b[,.:;!]*(?! \w+ (was|were)))+\s*"
)
_IMPERATIVE = re.compile(rf"(?i)^({_ORDER}|(use|run|keep|put|write|ask|check)\b)")


def correction_in(said: Said) -> str | None:
    """What opens a run sets a task, and a long text is a specification, whatever they forbid."""
    text = " ".join(said.text.replace("\u2019", "'").split())
    if said.helpful is not None:
        return text[:_LONGEST] if not said.helpful and terms_in(text[:_LONGEST]) else None
    if said.opens or len(text) > _LONGEST or not _MARKED.search(_RETRY.sub("", text)):
        return None
    return text if terms_in(text) else None


def rule_from(corrections: Sequence[str]) -> str:
    """The one that reads most like a rule, and is most like the others."""
    rules = [_LEAD.sub("", it) or it for it in corrections]

    def merit(rule: str) -> tuple[bool, int, int]:
        shared = sum(len(terms_in(rule) & terms_in(other)) for other in rules if other is not rule)
        return bool(_IMPERATIVE.match(rule)), shared, -len(rule)

    best = max(rules, key=merit)
    if not _IMPERATIVE.match(best):
        return f'Your user has had to say: "{best}"'
    return best[:1].upper() + best[1:] + ("" if best[-1] in ".!?" else ".")
