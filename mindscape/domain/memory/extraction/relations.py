"""Claims between named things: where someone lives, whom they know, what a module depends on."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from mindscape.domain.memory.dates import Period
from mindscape.domain.memory.extraction.clauses import Clause
from mindscape.domain.memory.extraction.draft import Backing, Draft
from mindscape.domain.memory.extraction.phrases import mention_of, opens_with_noun, thing_at
from mindscape.domain.memory.extraction.tokens import Token, spelled
from mindscape.domain.memory.readings import EntityKind, Mention

PERSON, PLACE, TOPIC = EntityKind.PERSON, EntityKind.PLACE, EntityKind.TOPIC


@dataclass(frozen=True)
class _Rule:
    relation: str
    verb: str
    """A pattern for a clause's text, up to the object."""
    kind: EntityKind | None = None
    """If given, the object must be a name, and is of this kind whatever it looks like."""
    denied: bool = False


_ROLE = r"(?:an?|the) (?:[a-z-]+ ){1,3}"
_LASTING = r"(?=.*(?:for|since|<date>) )"
_JOBS = r"(?:\w+(?:er|or|ist|ian)|nurse|chef|student|architect|pilot|analyst|accountant|consultant|vet)"
_OF_PEOPLE = (
    _Rule("lives_in", r"(?:be )?moved (?:out of|away from)", PLACE, denied=True),
    _Rule(
        "lives_in",
        r"(?:lives?|be living|be based|resides?|(?:be )?settled) (?:here |alone )?(?:in|out of)",
        PLACE,
    ),
    _Rule("lives_in", r"(?:be )?(?:moved|relocated) (?:back |here |<date> )?(?:from <name> )?to", PLACE),
    _Rule("lives_in", rf"have lived in(?= {_LASTING})", PLACE),
    _Rule("lived_in", r"(?:have )?(?:lived|were living|grew up) in", PLACE),
    _Rule("born_in", r"were born (?:and raised |<date> )?in", PLACE),
    _Rule("comes_from", r"(?:be|comes?) (?:originally )?from", PLACE),
    _Rule(
        "works_at",
        r"(?:quit|left|lost) \w+ job at|left|quit|resigned from|stopped working (?:at|for)",
        TOPIC,
        True,
    ),
    _Rule(
        "works_at",
        rf"(?:works?|be working|started working) (?:as {_ROLE})?(?:at|for)(?: {_ROLE}called)?",
        TOPIC,
    ),
    _Rule(
        "works_at",
        r"joined|(?:got|started|took|have|has) a (?:new )?job (?:at|with)|be (?:an?|the) "
        rf"(?:\S+ )?{_JOBS} at",
        TOPIC,
    ),
    _Rule("works_at", rf"have worked (?:at|for)(?= {_LASTING})", TOPIC),
    _Rule("worked_at", r"(?:have )?(?:worked|were working) (?:at|for)", TOPIC),
    _Rule(
        "works_as",
        rf"works? (?:at <name> )?as|be(?= an? (?:\S+ )?(?!\w*(?:lov|believ|suck|follow))({_JOBS}) "
        r"(?:$|at |in ))",
    ),
    _Rule("married_to", r"divorced|be divorced from", PERSON, denied=True),
    _Rule("married_to", r"(?:be|got) married to|married", PERSON),
    _Rule("reports_to", r"reports? to", PERSON),
    _Rule("works_with", r"works? with", PERSON),
    _Rule("knows", r"(?:met|knows?)(?: up with| with)?(?= <name>)"),
    _Rule("visited", r"visited(?= (?:the )?<name>)|(?:went|flew|travell?ed|be) to(?= (?:the )?<name>)"),
    _Rule("works_on", r"(?:works?|be working) on|be (?:building|writing|developing)"),
    _Rule("studies", r"stud(?:y|ies)|be (?:studying|learning)"),
    _Rule("runs", r"runs?(?= (?:an?|the|my|our|<name>) (?!marathon|mile))|manages?|leads?|maintains?"),
    _Rule("plays", r"plays?|be playing"),
    _Rule(
        "owns",
        r"owns?|(?:have|has)(?= (?:an?|two|three) (?:\S+ )?(?:dog|cat|car|bike|house|flat|horse|boat)s? )",
    ),
    _Rule("speaks", r"speaks?(?: fluent)?"),
    _Rule("is", r"be(?= (?:an? )?(?:vegan|vegetarian|pescatarian|left-handed|colou?r-?blind) $)"),
    _Rule("allergic_to", r"be allergic to"),
    _Rule("prefers", r"prefers?"),
    _Rule("likes", r"loves?|likes?|enjoys?|adores?|be (?:into|passionate about|a (?:big |huge )?fan of)"),
    _Rule("dislikes", r"hates?|dislikes?"),
    _Rule("uses", r"stopped using", denied=True),
    _Rule("uses", r"uses?|be using|started using"),
)
_OF_THINGS = (
    _Rule("uses", r"uses?|be using|be (?:built|written|based) (?:on|in|with)|runs on"),
    _Rule("depends_on", r"(?:depends?|relies) on|requires?|needs?|imports?"),
    _Rule("calls", r"calls?|invokes?|delegates to|talks to"),
    _Rule("replaces", r"replace[sd]|supersedes"),
    _Rule("raises", r"raise[sd]|throws|threw|(?:fail|crash)(?:s|es|ed) with"),
    _Rule("contains", r"contains|defines|exports|includes|implements"),
    _Rule("found_in", r"be (?:defined |declared |located )?in|lives in"),
)
_PEOPLES, _THINGS = (
    [(re.compile(rf"(?:{rule.verb}) "), rule) for rule in rules] for rules in (_OF_PEOPLE, _OF_THINGS)
)


def relate(draft: Draft, clause: Clause, subject: Mention, today: date, *, technical: bool) -> None:
    """A rule may settle the kind of the object's token. In `technical` talk, one moves to software."""
    if clause.future or (clause.negated and not clause.ceased):
        return
    perfect = clause.tokens[0].word in ("lived", "worked") and not {"have", "has"}.isdisjoint(
        clause.auxiliaries
    )
    for pattern, rule in _PEOPLES if subject.kind is PERSON else _THINGS:
        found = pattern.match("have " * perfect + clause.text)
        if not found:
            continue
        rest = clause.tokens[len(clause.tokens) - found.string.count(" ", found.end()) :]
        thing = thing_at(rest)
        if isinstance(thing, Token) and rule.kind and not _settle(thing, rule, rest, clause, technical):
            continue
        object = mention_of(thing)
        if object is None or (not isinstance(thing, Token) and (rule.kind or subject.kind is not PERSON)):
            continue
        if object.kind is not {"knows": PERSON, "visited": PLACE}.get(rule.relation, object.kind):
            continue
        backing = Backing(clause.start, clause.end, 0.85 if isinstance(thing, Token) else 0.75, "verb")
        if rule.denied and clause.ceased:
            return
        if object.method == "object" and rest[0].named and rest[0].start == object.start:
            rest[0].named = None  # "Orla's wiki" does not tell whether Orla is a person.
        when = clause.when
        since = start_of(when.period, when.text, today) if when and when.period else None
        for each in (object, *(() if rule.kind else _listed_after(object, rest))):
            draft.claim(subject, rule.relation, each, backing, since, denied=rule.denied or clause.ceased)


def _listed_after(first: Mention, tokens: Sequence[Token]) -> list[Mention]:
    """The second of "hiking and photography", if the clause ends with it."""
    after = [token for token in tokens if token.start >= first.end]
    second = mention_of(thing_at(after[1:])) if len(after) == 2 and after[0].word == "and" else None
    return [second] if second and second.kind is first.kind else []


def _settle(token: Token, rule: _Rule, rest: Sequence[Token], clause: Clause, technical: bool) -> bool:
    """Give a name the kind that the verb asks for, if it can have it."""
    mention, verb = token.named, clause.tokens[0].word
    assert mention is not None
    assert rule.kind is not None
    after = [each for each in rest if each.start >= token.end]
    following = spelled(after)
    if rest[0].word in ("a", "an") or (opens_with_noun(after) and not after[0].word.endswith("ing")):
        return False  # It only describes the noun: "joined a Go meetup".
    if verb in ("left", "joined") and (
        mention.kind is PLACE or re.match(r"(?:an?|the|my|at|for|in|on|with) ", following)
    ):
        return False
    if mention.kind is not rule.kind:
        software = mention.kind is TOPIC and (technical or mention.method == "meaning")
        if (
            token.firm
            or (verb == "moved" and software)
            or (verb in ("work", "works") and rule.kind is PERSON)
        ):
            return False
    token.named = replace(mention, kind=rule.kind, certainty=max(0.88, mention.certainty), method="verb")
    return True


def start_of(period: Period, words: str, today: date) -> date | None:
    """Of a longer period its last day, since only by then is a fact known to hold. "Since May" is 1 May."""
    if period.first > today:
        return None
    return period.first if words.lower().startswith("since") else min(period.last, today)
