"""Proper names, and their kinds: by the words around them, by lists, and last by a hunch."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from mindscape.domain.memory.dates import MONTHS, WEEKDAYS
from mindscape.domain.memory.extraction.code import AMBIGUOUS_SOFTWARE
from mindscape.domain.memory.extraction.lexicon import Hunches, Lexicon
from mindscape.domain.memory.extraction.tokens import NAME, Token, named, shown, spelled, word_at
from mindscape.domain.memory.extraction.words import FUNCTION_WORDS, GREETINGS, KIN, words
from mindscape.domain.memory.readings import EntityKind, Mention

PERSON, PLACE, TOPIC = EntityKind.PERSON, EntityKind.PLACE, EntityKind.TOPIC

_TITLES = words("mr mrs ms miss dr prof professor sir president senator captain aunt uncle")
_LINKS = words("of de da del van von der den la le bin al &")
_PLACE_ENDS = words(
    "street road avenue lane square park lake river valley beach island islands mountain mountains bay city"
    " county canyon forest falls coast airport station bridge harbour harbor desert ocean sea tower castle"
    " museum"
)
_PLACE_STARTS = words("lake mount mt fort port cape san santa saint st north south east west")
_NUMBERED_PLACES = words("flat room apartment building floor gate unit platform terminal house office suite")
_NUMBERED_STEPS = words(
    "step phase task option line lines round part item test case stage level number point day week page"
    " section figure table chapter version approach fix finding top total issue question example attempt"
)
_HEADINGS = words(
    "pros cons docs caveat caveats gotcha gotchas tradeoff tradeoffs trade-off trade-offs takeaway takeaways"
    " downside downsides upside upsides drawback drawbacks workaround workarounds prerequisites rationale"
    " recap overview summary blocker blockers nit nits todos misc config setup refactor migrate cleanup"
)
"""Talk about code writes these with a capital, and a list of common words lacks them."""
_BODY_ENDS = words(
    "inc ltd llc gmbh corp company university college school bank club team group labs institute"
)
_NO_NAMES = frozenset(MONTHS + WEEKDAYS).union(
    [f"{day}s" for day in WEEKDAYS],
    words(
        "god gosh mom mum dad grandma grandpa todo note am pm tv id ids mon tue tues wed thu thurs fri sat"
        " sun"
    ),
    words(
        "english french german spanish italian chinese japanese american british european asian indian dutch"
        " irish"
    ),
) - {"april", "june"}
_SHORT_PLACES = words("us usa uk uae eu nyc la")

_BEFORE_PLACE = re.compile(
    r"(?:(?:trips?|flights?|flew|fly|flying|travell?(?:ed|ing)?|drove|driving|train|visit) (?:to|from)"
    r"|(?:holiday|vacation|liv(?:e|es|ed|ing)|born|arrived|landed|stay(?:ed|ing)?|grew up|town|city"
    r"|village) (?:in|near|of)) (?:the )?$"
)
_BEFORE_BODY = re.compile(
    r"\b(?:work(?:s|ed|ing)?|job|internship) at $|(?:company|startup|firm) (?:called|named) $"
)
_BEFORE_PERSON = re.compile(
    rf"(?:\b(?:{'|'.join(KIN)}) (?:, |is )?|named |name is |"
    r"(?:told|asked|promised|emailed|texted|married|met) "
    r"|(?:talk|spoke|speak|chat)\w* (?:to|with) |(?:lunch|dinner|coffee) with )$"
)
_AFTER_PERSON = re.compile(
    r"(?:from \S+ )?(?:said|told|asked|called|phoned|emailed|texted|wrote|promised|decided|thinks|lives"
    r"|married"
    r"|works (?:at|as)|moved to|was born|and i|is my) "
)
_ACRONYMS = re.compile(r"(?<=[A-Z]{3})s$")
_LONGEST = 5
_MOST_HUNCHES = 6
"""Each takes longer than all the rules together."""

_Guess = tuple[EntityKind, str, float]


@dataclass
class Namer:
    """For one message."""

    lexicon: Lexicon
    hunches: Hunches | None
    _asked: dict[str, EntityKind | None] = field(default_factory=dict)

    def mark(self, tokens: Sequence[Token]) -> list[Token]:
        marked: list[Token] = []
        place = 0
        while place < len(tokens):
            end = self._run_end(tokens, place)
            run = tokens[place:end]
            if run and (guess := self._guess(marked[-5:], run, tokens[end : end + 4])):
                kind, method, certainty = guess
                name = shown(run[1:] if method == "title" else run).lstrip(". ")
                name = name.title() if name.islower() else _ACRONYMS.sub("", name)
                mention = Mention(
                    kind=kind,
                    name=name,
                    start=run[0].start,
                    end=run[-1].end,
                    certainty=certainty,
                    method=method,
                )
                marked.append(named(mention, firm=method in ("title", "known software")))
                place = end
            else:
                marked.append(tokens[place])
                place += 1
        return marked

    def _run_end(self, tokens: Sequence[Token], place: int) -> int:
        """Where the capitalised words from here end, with their number or their small words."""
        first = tokens[place]
        if first.text in ("Will", "May") and _AFTER_PERSON.match(spelled(tokens[place + 1 : place + 4])):
            return place + 1
        if not _is_capital(first):
            # Without capitals, only a known place after "in" or "to" is safe.
            known = first.word in self.lexicon.places and not self.lexicon.is_common(first.word)
            return place + (known and word_at(tokens, place - 1) in ("in", "to"))
        end = place + 1
        while end < len(tokens) and end - place <= _LONGEST:
            token, before = tokens[end], tokens[end - 1]
            follows = end + 1 < len(tokens) and _is_capital(tokens[end + 1])
            if _is_capital(token) and token.start - before.end < 2:
                end += 1
            elif follows and (
                (token.word in _LINKS and (token.word != "of" or self.lexicon.is_common(before.word)))
                or (token.word == "." and (before.word in _TITLES or len(before.word) < 3))
            ):
                end += 2
            elif (
                spelled(tokens[end : end + 2]) == "of the "
                and end + 2 < len(tokens)
                and _is_capital(tokens[end + 2])
            ):
                end += 3
            else:
                is_number = re.fullmatch(r"\d{1,4}[a-z]?", token.word) and token.start - before.end == 1
                return end + bool(is_number and not self._is_known(before.word))
        return end

    def _is_known(self, word: str) -> bool:
        lexicon = self.lexicon
        return (word in lexicon.given_names or word in lexicon.places) and not lexicon.is_common(word)

    def _guess(self, before: Sequence[Token], run: Sequence[Token], after: Sequence[Token]) -> _Guess | None:
        lexicon, first, last = self.lexicon, run[0].word, run[-1].word
        name, single = spelled(run).strip(), len(run) == 1
        opens = not before or not (before[-1].is_word or before[-1].word in (NAME, ",", "@", "'s"))
        common = lexicon.is_common(first)
        if len(run) > _LONGEST or not 1 < len(name) <= 60 or name in _NO_NAMES - {"may"}:
            return None
        if all(token.word in _HEADINGS or token.word == "&" for token in run):
            return None
        if single and _ACRONYMS.sub("", run[0].text).isupper():
            return self._acronym(run[0], [*before, *after])
        if first in _TITLES and not single:
            return PERSON, "title", 0.9
        if last[0].isdigit():
            if first in _NUMBERED_PLACES:
                return PLACE, "numbered name", 0.8
            doubtful = first in _NUMBERED_STEPS or (opens and word_at(after, 0) not in ("is", "has", "was"))
            return None if doubtful else (TOPIC, "numbered name", 0.7)
        if name in lexicon.places and not single:
            return PLACE, "known place", 0.85
        if first in AMBIGUOUS_SOFTWARE and last not in lexicon.surnames - {first} and not (opens and common):
            return TOPIC, "known software", 0.75
        if not single and not (opens and common and first not in _PLACE_STARTS):
            if last in _BODY_ENDS or first in _BODY_ENDS:
                return TOPIC, "organisation", 0.8
            if last in _PLACE_ENDS or first in _PLACE_STARTS:
                return PLACE, "word for a place", 0.8
        given = first in lexicon.given_names
        if (given or not common) and (cue := self._cue(before, run, after, opens)):
            return cue
        if given and not single and last in lexicon.surnames and not (common and lexicon.is_common(last)):
            return PERSON, "known name", 0.85
        if opens and common:
            return None
        if name in lexicon.places and not common and (not given or word_at(before, len(before) - 1) == "in"):
            return PLACE, "known place", 0.8
        after_article = word_at(before, len(before) - 1) in ("the", "a", "an")
        if given and not after_article and not lexicon.is_common(last):
            return PERSON, "known name", 0.75
        if all(lexicon.is_common(token.word) for token in run):
            return None if single else (TOPIC, "capitals", 0.6)
        if opens and single and word_at(after, 0) not in ("is", "was", "has", "and"):
            return None
        if kind := self._hunch(shown(run)):
            return kind, "meaning", 0.7
        return None if opens else (TOPIC, "capitals", 0.65)

    def _hunch(self, name: str) -> EntityKind | None:
        if self.hunches and name not in self._asked and len(self._asked) < _MOST_HUNCHES:
            self._asked[name] = self.hunches.kind_of(name)
        return self._asked.get(name)

    def _cue(
        self, before: Sequence[Token], run: Sequence[Token], after: Sequence[Token], opens: bool
    ) -> _Guess | None:
        left, right = spelled(before), spelled(after)
        given = run[0].word in self.lexicon.given_names
        if run[0].text.islower():
            return PLACE, "known place", 0.7
        if _BEFORE_BODY.search(left):
            return TOPIC, "words around it", 0.8
        if _BEFORE_PLACE.search(left):
            return PLACE, "words around it", 0.85
        if _BEFORE_PERSON.search(left) or (
            _AFTER_PERSON.match(right) and (given or not left.endswith("the "))
        ):
            return PERSON, "words around it", 0.85 if given else 0.75
        ends = not after or after[0].word in ".,!?-—"
        greeted = any(token.word in GREETINGS for token in before[-2:]) and not opens
        listed = NAME in left or run[0].word in self.lexicon.places
        called = left.endswith(", ") and not listed and (given or word_at(after, 0) in ("!", "?"))
        if ends and len(run) == 1 and (greeted or called):
            return PERSON, "addressed", 0.85 if given else 0.7
        return None

    def _acronym(self, token: Token, around: Sequence[Token]) -> _Guess | None:
        if any(each.text.isupper() and each.word in FUNCTION_WORDS and len(each.word) > 1 for each in around):
            return None  # Shouting.
        if token.word in _SHORT_PLACES:
            return PLACE, "known place", 0.8
        if token.text.isalpha() and len(token.text) <= 5 and not self.lexicon.is_common(token.word):
            return TOPIC, "acronym", 0.7
        return None


def _is_capital(token: Token) -> bool:
    text = token.text
    return (
        text[0].isupper()
        and token.is_word
        and (token.word not in FUNCTION_WORDS or text == "US")
        and "/" not in text
        and not re.search(r"-(?:\w+ed|\w+ive|like|specific|style|only|friendly)$", text)
        and (token.word not in _NO_NAMES or token.word in ("american", "british", "european"))
    )
