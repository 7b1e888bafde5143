"""Calls for help in English. A sentence that asks for help with something is none."""

import re

_SENTENCES = re.compile(r"([^.!?;\n]+)([.!?;\n]*)")
_QUOTED = re.compile(r'"[^"]*"|\u201c[^\u201d]*\u201d')
_LONGEST = 200

_FILLER = r"(?:oh|no|my|god|hey|please|quick|quickly|now|right now|hurry|just|and|ow|ouch)"
_ANYONE = r"(?:some|any)(?:body|one)"
_SERVICES = (
    r"(?:911|9 1 1|nine one one|999|112|an ambulance"
    r"|the (?:ambulance|police|cops|paramedics|fire brigade|fire department))"
)
_URGENCIES = (
    rf"(?:{_ANYONE} )?(?:please )?(?:call|ring|dial|get) {_SERVICES}",
    r"(?:i|we|he|she) needs? an ambulance",
    r"(?:i|he|she) (?:cant|cannot|can not) breathe",
    r"(?:hes|shes|he is|she is) not breathing",
    r"(?:ive|i have|i) (?:fallen|fell)(?: down| over)? (?:and )?(?:i )?(?:cant|cannot) get up",
    r"(?:i think )?(?:im|i am|hes|shes|he is|she is) (?:having a heart attack|having a stroke|choking)",
    r"(?:the|my|our) (?:house|kitchen|flat|apartment|building) is on fire",
)
_PLEAS = (
    rf"{_ANYONE} (?:please )?help(?: me| us)?",
    r"help(?: me| us)?(?: please)? help(?: me| us)?",
    r"help (?:me|us) please",
    r"please help (?:me|us)",
    r"help(?: me)? (?:im|i am|ive|i) (?:hurt|trapped|bleeding|drowning|fallen|cant get up)",
    r"fire fire",
)
_PLAIN = "|".join((*_URGENCIES, *_PLEAS))
_SHOUTED = r"help(?: me| us)?|fire"
"""Alone, these are a call only with an exclamation mark, or twice in a row."""

_AROUND = rf"(?:{_FILLER}|{_SHOUTED}|{_ANYONE})"
_CALL = re.compile(rf"(?:{_AROUND} ){{0,6}}(?:{_PLAIN})(?: (?:{_AROUND}|{_PLAIN}|i cant get up)){{0,8}}")
_CRY = re.compile(rf"(?:{_FILLER} ){{0,4}}(?:{_SHOUTED})(?: {_FILLER}){{0,4}}")
_URGENT = re.compile("|".join(_URGENCIES))
"""These also count as a clause: "Dad has collapsed, call an ambulance"."""

_PLIGHT = re.compile(
    r"(?:i|im|ive|i am|i have|hes|shes|he|she) (?:fallen|fell|hurt|trapped|bleeding|drowning)\b.*"
)
"""After a cry: "Help, I've fallen"."""

_SUPPOSED = re.compile(r"\b(?:if|when|whenever|unless|should|said|says|say|case|like|funny|laughing)\b")


def _plain(text: str) -> str:
    return " ".join(re.findall(r"\w+", re.sub("['\u2019]", "", text.casefold())))


def calls_for_help(text: str) -> bool:
    cried = False
    for sentence, mark in _SENTENCES.findall(_QUOTED.sub(" quoted ", text)):
        words = _plain(sentence)
        if len(words) > _LONGEST or "?" in mark:
            cried = False
            continue
        cries = bool(_CRY.fullmatch(words))
        if _CALL.fullmatch(words) or (cries and (cried or "!" in mark)):
            return True
        for clause in () if _SUPPOSED.search(words) else map(_plain, sentence.split(",")):
            if _URGENT.fullmatch(clause) or (cried and _PLIGHT.fullmatch(clause)):
                return True
            cried = bool(_CRY.fullmatch(clause))
        cried = cries
    return False
