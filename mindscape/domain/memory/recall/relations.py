"""Questions that a standing fact answers, though its message may share no word with them."""

import re

_ASKS = {
    "lives_in": r"\b(where|which (city|town|country))\b.*\b(lives?|living|resides?|based|home)\b",
    "works_at": r"\b(where|who|which company)\b.*\b(works?|working|employs|employer|employed)\b",
    "married_to": r"\bwho\b.*\b(married|wife|husband|spouse)\b",
    "born_in": r"\bwhere\b.*\bborn\b",
    "reports_to": r"\bwho\b.*\b(reports? to|boss|manager)\b",
}
_PATTERNS = {relation: re.compile(pattern, re.IGNORECASE) for relation, pattern in _ASKS.items()}
_OF_THE_PAST = re.compile(r"\b(did|used to|before|previous(ly)?|former(ly)?|last)\b", re.IGNORECASE)
_LONGEST = 200


def relations_asked(question: str) -> list[str]:
    """Those of which it asks what holds now."""
    if len(question) > _LONGEST or _OF_THE_PAST.search(question):
        return []
    return [relation for relation, pattern in _PATTERNS.items() if pattern.search(question)]
