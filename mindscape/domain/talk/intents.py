"""What a question in English is after, as far as rules can tell."""

import re
from enum import StrEnum

from mindscape.domain.instants import DAY, MINUTE


class Focus(StrEnum):
    """What is asked about a selection."""

    COMPARISON = (
        r"compar\w+|versus|vs|differ\w*|than|yesterday|(last|a|previous) week|(day|night|week) before"
    )
    COST = r"cost\w*|spen[dt]\w*|expensive|cheap\w*|price\w*|dollars?|tokens?|money"
    CONTENT = r"inputs?|outputs?|return\w*|results?|arguments?|sa(y|id)|answer\w*|sent|given"
    SETTINGS = r"settings?|config\w*|paus\w+|trust\w*|tiers?|polic\w+|allowed|overrid\w+|budgets?|gates?"
    SYSTEM = r"cpu|disk|machine|server|load|busy|meanwhile|same time|what else"
    FAILURE = r"fail\w*|errors?|wrong|broke\w*|crash\w*|problems?"
    SPEED = r"slow\w*|long|fast\w*|quick\w*|speed\w*|latency|t(oo|a)ke?|taking|time"
    CAUSE = r"why|reasons?|cause\w*|how come"
    ADVICE = r"options?|should|fix|improve|suggest\w*|advi[cs]e|what can"


def foci_of(question: str) -> frozenset[Focus]:
    return frozenset(focus for focus in Focus if re.search(rf"\b({focus})\b", question[:1000], re.IGNORECASE))


class Matter(StrEnum):
    """What is asked with nothing selected."""

    PRESENT = "running doing happening working active busy waiting blocked going status"
    FAILURES = "fail failed failing fails failure failures error errors wrong broke broken crashed problems"
    COST = "cost costs spend spent spending tokens bill"
    ANOMALIES = "unusual odd strange anomalies anomaly slow slowest happened"
    ABILITIES = "help can who"
    GREETING = "hello hi hey morning afternoon evening"
    THANKS = "thanks thank ok okay great bye goodbye"


_FILLERS = """a agent agents all an and any anybody anyone anything are at been but currently day did do does
    else far for go going good has have hour how in is it last lately many me moment month much my night now
    of on our past please recently right run runs s show so something step steps tell that the there this to
    today tonight total up us use used was we week went were what whats which who with yesterday you your"""
_COURTESIES = "a are ask do good how i lot me there what you"
_WORDS = {
    Matter.FAILURES: _FILLERS,
    Matter.COST: f"{_FILLERS} i",
    Matter.ANOMALIES: _FILLERS,
    Matter.PRESENT: _FILLERS,
    **dict.fromkeys((Matter.ABILITIES, Matter.GREETING, Matter.THANKS), _COURTESIES),
}
_VOCABULARIES = [(it, set(it.split()), {*it.split(), *others.split()}) for it, others in _WORDS.items()]


def matter_of(question: str) -> Matter | None:
    """Only if no other word is left over: "what did the trip cost" is a question for memory."""
    words = set(re.findall(r"\w+", question[:200].lower()))
    found = next((it for it, own, known in _VOCABULARIES if words & own and words <= known), None)
    if found is Matter.PRESENT and words & {"yesterday", "was", "were", "last"}:
        return Matter.ANOMALIES
    return found


def asks_about_meditation(question: str) -> bool:
    """About the assistant's, and not the asker's own."""
    return bool(re.search(r"(?i)\b(your (\w+ )?|you (\w+ ){0,3}|(the )?last )meditat", question[:200]))


class When(StrEnum):
    YESTERDAY = "yesterday"
    TODAY = "today"
    HOUR = "the last hour"
    NIGHT = "the last 24 hours"
    WEEK = "the last 7 days"
    MONTH = "the last 30 days"


LENGTHS = {When.HOUR: 60 * MINUTE, When.NIGHT: DAY, When.WEEK: 7 * DAY, When.MONTH: 30 * DAY}


def when_in(question: str) -> When | None:
    return next((it for it in When if re.search(rf"\b(to)?{it.name}\b", question, re.IGNORECASE)), None)


_ASKING = re.compile(
    r"\s*(wh(at|o|om|ose|en|ere|y|ich)|how|(do|does|did|is|are|was|were|can|could|has|have|should|would)\s"
    r"(i|we|you|he|she|it|they|there|my|our|the)|tell me|remind me|show me|recall)\b",
    re.IGNORECASE,
)


def is_statement(text: str) -> bool:
    """A word or two on their own are something to look for."""
    words = text.lower().split()
    if not words or words[-1].endswith("?") or (_ASKING.match(text) and "," not in text):
        return False
    return len(words) > 2 or words[0] in ("i", "i'm", "we", "we're")
