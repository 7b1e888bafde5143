"""What someone says that they feel, as one of a few emotions."""

import re

from mindscape.domain.memory.extraction.clauses import Clause
from mindscape.domain.memory.extraction.draft import Backing, Draft
from mindscape.domain.memory.extraction.lexicon import Hunches
from mindscape.domain.memory.extraction.words import FUNCTION_WORDS
from mindscape.domain.memory.readings import EntityKind, Mention

EMOTIONS = {
    "joy": "happy glad delighted joyful overjoyed pleased cheerful",
    "excitement": "excited thrilled stoked pumped eager psyched",
    "pride": "proud accomplished",
    "gratitude": "grateful thankful blessed",
    "calm": "calm relaxed peaceful relieved",
    "hope": "hopeful optimistic",
    "sadness": "sad unhappy depressed heartbroken miserable devastated disappointed bummed",
    "loneliness": "lonely isolated homesick",
    "anger": "angry furious mad annoyed frustrated irritated upset",
    "fear": "afraid scared terrified frightened",
    "anxiety": "anxious worried nervous stressed overwhelmed",
    "shame": "ashamed embarrassed guilty",
    "surprise": "surprised amazed shocked astonished",
    "disgust": "disgusted revolted",
}
_NAMES = {adjective: emotion for emotion, adjectives in EMOTIONS.items() for adjective in adjectives.split()}

_FEELING = re.compile(
    r"(?P<verb>(?:be |were )?(?:feels?|felt|feeling|got) |be |were )"
    r"(?:(?:so|really|very|super|pretty|quite|a bit|a little|kind of|kinda|\w+ly) )*"
    r"(?P<adjective>[a-z]{3,20}) "
)
_COURTESY = re.compile(r"(?:for |of |that )?you|to (?:hear|help|see you|know)|(?:it|that|we|i) ")


def find_emotion(draft: Draft, clause: Clause, person: Mention, hunches: Hunches | None) -> None:
    found = _FEELING.match(clause.text)
    if not found or clause.negated or clause.ceased or clause.future:
        return
    adjective, rest = found["adjective"], clause.text[found.end() :]
    if _COURTESY.match(rest) or (adjective in ("glad", "afraid") and not rest.startswith(("of ", "about "))):
        return
    emotion, certainty, method = _NAMES.get(adjective), 0.85, "word of feeling"
    stands_alone = not rest or rest.split()[0] in ("about", "and", "at", "with", "by", "<date>", "lately")
    if (
        not emotion
        and hunches
        and stands_alone
        and adjective not in FUNCTION_WORDS
        and not adjective.endswith("ing")
    ):
        emotion, certainty, method = hunches.emotion_of(adjective), 0.7, "meaning"
    if emotion:
        backing = Backing(clause.start, clause.end, certainty, method)
        period = clause.when.period if clause.when else None
        mention = Mention(
            kind=EntityKind.EMOTION, name=emotion, on=period.first if period else None, **vars(backing)
        )
        draft.claim(person, "feels", mention, backing)
