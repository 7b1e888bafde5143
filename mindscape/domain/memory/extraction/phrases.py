"""The thing that a verb's object stands for, and short names for what someone does."""

from collections.abc import Sequence

from mindscape.domain.memory.extraction.clauses import is_past
from mindscape.domain.memory.extraction.tokens import DATE, NAME, Token, shown, word_at
from mindscape.domain.memory.extraction.words import DETERMINERS, FUNCTION_WORDS, PREPOSITIONS, words
from mindscape.domain.memory.readings import EntityKind, Mention

_PRAISE = words(
    "new old great good nice cool awesome amazing wonderful beautiful lovely fun little big small huge tiny"
    " own favorite favourite best whole other same different special incredible fantastic interesting cute"
    " next last bad real recent latest tough hard long short quick such second third various certain perfect"
    " exciting local sweet crazy gorgeous adorable right wrong full unique similar better current existing"
    " specific"
)
_VAGUE = words(
    "thing stuff way time lot bit idea kind sort type part one people person moment day week month year life"
    " chance try look shot go feeling experience point place side sense difference couple bunch ton plenty"
    " number amount step word thought pic picture photo opportunity end rest top fact reason problem issue"
    " question help support blast break progress plan work effort best care sure mind heart world journey"
    " memory change impact hour minute night morning evening weekend while advice tip update news goal"
    " challenge result process approach going doing getting making being having seeing trying hearing using"
    " taking finding keeping looking spending vibe energy joy love passion power use need touch eye hand"
    " track note option example detail posted playing watching holding helping learning building discovering"
    " everywhere safe game deal theme genre connection influence project job file branch makes series color"
    " feast structure action"
)
_AFTER_ACTIVITY = ("", "and", "with", "too", "so", "in", "at", "for", DATE)
_LONGEST_NOUN = 3
_LONGEST_DEED = 9
_ENDINGS = words("up out off back daily weekly monthly nightly it them him her you me us")


def thing_at(tokens: Sequence[Token]) -> Token | Mention | None:
    """The name that they open with, or else their noun phrase as a topic, unless it says too little."""
    place = 0
    if word_at(tokens, 0).endswith("ing") and word_at(tokens, 1) in (*DETERMINERS, NAME):
        place = 1  # "playing the violin"
    while (
        (word := word_at(tokens, place)) in DETERMINERS
        or word in _PRAISE
        or word in ("really", "very", "super")
    ):
        if word in ("no", "your", "any") or (
            word in ("this", "that", "these", "those") and _is_last(tokens, place)
        ):
            return None
        place += 1
    end = place
    if word == NAME:
        if word_at(tokens, place + 1) != "'s":
            return tokens[place]
        end += 2
    first_noun = end
    while end < len(tokens) and _is_noun(tokens[end].word, first=end == first_noun):
        end += 1
    if word_at(tokens, end) == NAME and end - place == 1:
        return tokens[end]  # "library Pydantic"
    last = word_at(tokens, end - 1)
    if not 0 < end - first_noun <= _LONGEST_NOUN or last in _VAGUE or last.removesuffix("s") in _VAGUE:
        return None
    if (
        tokens[place].word.endswith("ing")
        and end == place + 1
        and word_at(tokens, end) not in _AFTER_ACTIVITY
    ):
        return None  # "curling up with a book"
    name = shown(tokens[place:end])
    if not 2 < len(name) <= 60 or tokens[first_noun].word in _VAGUE or is_past(last):
        return None
    start, stop = tokens[place].start, tokens[end - 1].end
    return Mention(kind=EntityKind.TOPIC, name=name, start=start, end=stop, certainty=0.7, method="object")


def mention_of(thing: Token | Mention | None) -> Mention | None:
    return thing.named if isinstance(thing, Token) else thing


def object_of(tokens: Sequence[Token]) -> Mention | None:
    """Of a verb phrase: "signed up for a pottery class" is about the pottery class."""
    place = 1
    while word_at(tokens, place) in PREPOSITIONS or word_at(tokens, place) in ("back", "you", "him", "them"):
        place += 1
    if word_at(tokens, place - 1) == "to" and word_at(tokens, place + 1) in DETERMINERS:
        place += 1  # "decided to sell the bike"
    return mention_of(thing_at(tokens[place:]))


def deed_name(tokens: Sequence[Token]) -> str:
    """A verb phrase without its date, cut where a phrase ends if it is long."""
    kept: list[Token] = []
    for place, token in enumerate(tokens):
        if token.word in ("that", "so") and place > 1 and word_at(tokens, place - 1) not in PREPOSITIONS:
            break
        if token.word == DATE:
            while kept and kept[-1].word in ("on", "by", "in", "for", "from", "until", "of", "the"):
                kept.pop()
        elif token.is_word or token.word in (NAME, "'s"):
            kept.append(token)
        else:
            break
    if len(kept) > _LONGEST_DEED:
        joints = [
            n for n in range(3, _LONGEST_DEED + 1) if kept[n].word in PREPOSITIONS or kept[n].word == "and"
        ]
        kept = kept[: joints[-1] if joints else _LONGEST_DEED]
    while len(kept) > 1 and kept[-1].word in FUNCTION_WORDS and kept[-1].word not in _ENDINGS:
        kept.pop()
    name = shown(kept)[:120]
    return name[:1].lower() + name[1:] if kept and kept[0].word != NAME else name


def opens_with_noun(tokens: Sequence[Token]) -> bool:
    return _is_noun(word_at(tokens, 0) or ".", first=False)


def _is_last(tokens: Sequence[Token], place: int) -> bool:
    return not _is_noun(word_at(tokens, place + 1) or ".", first=True)


def _is_noun(word: str, *, first: bool) -> bool:
    if not word[0].isalpha() or word in FUNCTION_WORDS or (word.endswith("ly") and word != "family"):
        return False
    return first or not (is_past(word) or word in _PRAISE)
