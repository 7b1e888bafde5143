"""The rules that give a message its sensitivity. They are for English, but for the shapes of numbers."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import re2

from mindscape.domain.masking import MASK
from mindscape.domain.memory.messages import Episode
from mindscape.domain.memory.sensitivity import Sensitivity, Verdict


@dataclass(frozen=True)
class _Rule:
    level: Sensitivity
    ground: str
    pattern: str
    """For RE2, which is linear on any text. It sees the text in lower case."""
    confirm: Callable[[bytes], bool] | None = None


def _is_card(found: bytes) -> bool:
    digits = [int(digit) for digit in re.findall(rb"\d", found)]
    checksum = sum(sum(divmod(digit * (1 + place % 2), 10)) for place, digit in enumerate(reversed(digits)))
    # The numbers that payment providers publish for tests, and so talk about code quotes, are repetitive.
    return len(digits) in (15, 16) and checksum % 10 == 0 and len(set(digits)) > 4


def _is_iban(found: bytes) -> bool:
    compact = found.replace(b" ", b"").decode()
    return int("".join(str(int(character, 36)) for character in compact[4:] + compact[:4])) % 97 == 1


def _is_stated(found: bytes) -> bool:
    """A value, and neither a description such as "sha256-hashed" nor a name in code."""
    value = found.split()[-1].strip(b"\"'.,")
    return not re.search(
        rb"^(?:sha|md5|base\d|utf|argon|pbkdf|aes|rsa|\d+(?:-|$))|\(|_.*_|\.[a-z]{2}", value
    ) or (value.isdigit() and len(value) > 3)


def _is_phrase(found: bytes) -> bool:
    return not re.search(
        rb"\b(?:the|and|for|with|are|not|from|you|your|was|which)\b", found.split(None, 3)[-1]
    )


_IS = r"(?: (?:for|of|to|on|at) [a-z' -]{1,30}?)?(?: is| was|'s|:)(?: now| still)?:?\s+[\"']?"
_OWN = r"\b(?:my|our|his|her|their|[a-z]+'s) (?:[a-z-]+ ){0,2}"
_SOMEONE = (
    r"\b(?:i|we|he|she|they)(?:'m|'ve|'re|'s| am| was| is| are| were| have| has| had| got| been| just| also)*"
)
_CARD = r"(?:4\d{3}|5[1-5]\d\d|2[2-7]\d\d|3[47]\d\d|6011)"
_EDGE = r"(?:[^\w.-]|\.\s|\.$|$)"
_NO_UNIT = r"(?:$|[^\w ]| (?:and|but|so|if|for|in|please|now|by|ok)\b)"

_FORBIDDEN, _SENSITIVE, _PRIVATE = Sensitivity.FORBIDDEN, Sensitivity.SENSITIVE, Sensitivity.PRIVATE
_RULES = (
    _Rule(
        _FORBIDDEN,
        "a passcode",
        r"\b(?:pin(?: code| number)?|passcode|(?:door|alarm|gate|safe|garage|unlock|lock) "
        r"(?:code|combination))"
        rf"{_IS}\d{{4,8}}{_NO_UNIT}|\b(?:cvv|cvc){_IS}\d{{3,4}}\b"
        rf"|\b(?:changed|set|reset) my (?:[a-z]+ )?(?:pin|passcode) to \d{{4,8}}\b",
    ),
    _Rule(
        _FORBIDDEN,
        "a password",
        rf"(?:{_OWN}|\bwi-?fi )pass(?:word|phrase){_IS}(?:[^\s\d`]*\d\S*)",
        _is_stated,
    ),
    _Rule(
        _FORBIDDEN,
        "a card number",
        rf"(?:^|[^\w.-]){_CARD}(?:(?:[ -]\d{{4}}){{3}}|[ -]\d{{6}}[ -]\d{{5}}){_EDGE}"
        rf"|\b(?:card|visa|mastercard|amex)\b[^\d\n]{{1,30}}{_CARD}\d{{11,12}}\b",
        _is_card,
    ),
    _Rule(
        _FORBIDDEN,
        "an identity number",
        r"\b(?:ssn|(?:social security|social insurance|national insurance|passport|national id|identity card"
        rf"|id card|driver'?s licen[cs]e|driving licence) (?:number|no\.?)){_IS}[a-z]{{0,5}} ?"
        rf"(?:\d[ -]?){{6,}}",
        lambda found: not re.search(rb"123-?45-?6789|000-?00", found),
    ),
    _Rule(
        _FORBIDDEN,
        "a recovery phrase",
        rf"\b(?:seed|recovery|mnemonic|backup) (?:phrase|words)(?:{_IS}| are:?\s+)"
        rf"(?:[a-z]{{3,8}},? ){{11}}[a-z]{{3,8}}\b",
        _is_phrase,
    ),
    _Rule(_SENSITIVE, "a masked secret", re.escape(MASK)),
    _Rule(
        _SENSITIVE,
        "a password",
        rf"\b(?:my (?:[a-z-]+ )?|wi-?fi )pass(?:word|phrase){_IS}[^\s`]+(?:[.!,]|$)",
    ),
    _Rule(
        _SENSITIVE,
        "a bank account",
        r"\b[a-z]{2}\d\d(?: ?[a-z0-9]{4}){2}(?: ?\d{4}){1,5}(?: ?\d{1,3})?\b",
        _is_iban,
    ),
    _Rule(
        _SENSITIVE,
        "health",
        r"\b(?:diagnosed with|cancer|chemo(?:therapy)?|diabet(?:es|ic)|hiv|epilep(?:sy|tic)|asthma"
        r"|dementia|bipolar"
        r"|schizophreni\w+|ptsd|adhd|miscarriage|abortion|pregnan(?:t|cy)|antidepressants?|insulin|biopsy"
        r"|rehab"
        r"|suicid(?:e|al)|self-harm|panic attacks?|eating disorder|blood (?:pressure|test)|heart attack)\b"
        rf"|{_OWN}(?:therapist|psychiatrist|medication|meds|prescription|surgery|illness|depression"
        r"|mental health)\b"
        rf"|{_SOMEONE} (?:depressed|depression|in therapy|in (?:the )?hospital|surgery|addicted to"
        r"|prescribed)\b",
    ),
    _Rule(
        _SENSITIVE,
        "money",
        rf"{_OWN}(?:salary|income|debts|mortgage|savings|credit score|bank (?:account|balance)|tax return)\b"
        rf"|{_SOMEONE} (?:in debt|bankrupt|earns? (?:about |over )?\S{{0,3}}\d)",
    ),
    _Rule(
        _SENSITIVE,
        "the law",
        rf"{_SOMEONE} (?:arrested|convicted|sued|deported|undocumented|on (?:parole|probation)|in "
        r"(?:jail|prison))\b"
        rf"|{_OWN}(?:lawyer|attorney|lawsuit|criminal record|court (?:date|case)|custody|asylum)\b",
    ),
    _Rule(
        _SENSITIVE,
        "sexuality or gender",
        rf"(?:{_SOMEONE}|\b(?:is|came out as|as an?)) (?:gay|lesbian|bisexual|queer|trans|transgender"
        r"|non-?binary)\b"
        rf"|{_OWN}(?:sex life|sexuality|gender identity)\b",
    ),
    _Rule(
        _SENSITIVE,
        "faith or politics",
        rf"{_SOMEONE} (?:an? )?(?:christian|catholic|muslim|jewish|hindu|buddhist|atheist|voted for)\b"
        rf"|{_OWN}(?:religion|church|mosque|synagogue)\b",
    ),
    _Rule(
        _SENSITIVE,
        "a confidence",
        r"\b(?:don't|do not) tell any(?:one|body)|\bbetween (?:you and me|us two)\b|\boff the record\b"
        r"|\bkeep (?:this|it) (?:a secret|to yourself|between us|confidential)|\b"
        r"(?:is|strictly) confidential\b",
    ),
    _Rule(
        _PRIVATE,
        "contact details",
        r"[\w.+-]+@(?:[a-z0-9-]+\.)+[a-z]{2,}\b:?",
        lambda found: not re.search(rb"^git@|no-?reply|[@.]example\.|\.(?:test|local|png|js)$|:$", found),
    ),
    _Rule(
        _PRIVATE,
        "contact details",
        r"(?:^|[\s(:])(?:\+\d{1,3}(?:[ -]\d{2,4}){3,4}|\+\d{10,14}|\(\d{3}\) ?\d{3}-\d{4}"
        r"|\d{3}-\d{3}-\d{4})\b"
        r"|\b(?:phone|mobile|call me|my number)[a-z :]{1,14}(?:\d[ -]?){7,}"
        r"|\b\d{1,4} (?:[a-z]+ ){1,2}(?:street|avenue|boulevard)\b|\bmy (?:home )?address is\b",
    ),
    _Rule(
        _PRIVATE,
        "family and friends",
        r"\bmy (?:[a-z]+ )?(?:wife|husband|partner|[a-z]+friend|fianc\S+|ex|mother|father|mom|mum|dad"
        r"|parents|sons?"
        r"|daughters?|kids?|children|baby|sister|brother|grand(?:ma|pa|mother|father)|family|divorce)\b",
    ),
    _Rule(
        _PRIVATE,
        "personal life",
        rf"{_SOMEONE} (?:lives? (?:in|at)|born (?:in|on)|allergic|\d\d years old|fired|laid off|divorced"
        r"|broke up)\b"
        r"|\bi (?:just )?moved to\b|\bmy (?:birthday|date of birth|doctor|dentist)\b",
    ),
)


@cache
def _compiled() -> tuple[Any, list[Any]]:
    """All the patterns, to be tried in one pass, and each alone."""
    options = re2.Options()
    options.max_mem = 64 * 1024 * 1024
    together = re2.Set.SearchSet(options)
    for rule in _RULES:
        together.Add(rule.pattern.encode())
    together.Compile()
    return together, [re2.compile(rule.pattern.encode()) for rule in _RULES]


def classify(episode: Episode) -> Verdict:
    return classify_text(episode.text)


def classify_text(text: str) -> Verdict:
    """The highest level of the rules that apply, on the grounds of that level."""
    rules = list(_applying(text.lower().replace("\u2019", "'").encode()))
    level = max((rule.level for rule in rules), key=lambda level: level.rank, default=Sensitivity.OPEN)
    return Verdict(level, tuple(dict.fromkeys(rule.ground for rule in rules if rule.level is level)))


def _applying(text: bytes) -> Iterator[_Rule]:
    together, patterns = _compiled()
    for place in sorted(together.Match(text) or ()):
        rule = _RULES[place]
        if rule.confirm is None or any(rule.confirm(found[0]) for found in patterns[place].finditer(text)):
            yield rule
