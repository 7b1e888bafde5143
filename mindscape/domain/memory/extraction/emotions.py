"""What someone says that they feel, as one of a few emotions."""

import re

from mindscape.domain.memory.extraction.clauses import Clause
from mindscape.domain.memory.extraction.draft import Backing, Draft
from mindscape.domain.memory.readings import EntityKind, Mention

_EMOTIONS = {
    "joy": "happy glad delighted joyful overjoyed pleased cheerful ecstatic elated",
    "excitement": "excited thrilled stoked pumped eager psyched hyped enthusiastic",
    "pride": "proud accomplished honored honoured",
    "gratitude": "grateful thankful blessed fortunate",
    "calm": "calm relaxed peaceful serene",
    "relief": "relieved reassured",
    "hope": "hopeful optimistic",
    "sadness": "sad unhappy depressed heartbroken miserable devastated gloomy",
    "disappointment": "disappointed bummed gutted discouraged",
    "loneliness": "lonely isolated homesick",
    "anger": "angry furious mad annoyed frustrated irritated upset livid irate",
    "fear": "afraid scared terrified frightened petrified",
    "anxiety": "anxious worried nervous stressed overwhelmed uneasy apprehensive tense",
    "shame": "ashamed embarrassed guilty mortified",
    "envy": "jealous envious",
    "weariness": "exhausted drained weary",
    "surprise": "surprised amazed shocked astonished stunned",
    "disgust": "disgusted revolted",
}
_NAMES = {adjective: emotion for emotion, adjectives in _EMOTIONS.items() for adjective in adjectives.split()}

_FEELING = re.compile(
    r"(?P<verb>(?:be |were )?(?:feels?|felt|feeling|got) |be |were )"
    r"(?:(?:so|really|very|super|pretty|quite|a bit|a little|kind of|kinda|\w+ly) )*"
    r"(?P<adjective>[a-z]{3,20}) "
)
_IDIOM = re.compile(r"(?:happy|pleased|delighted) to (?!be |have )|mad (?:about|for|on) |relieved of ")
_COURTESY = re.compile(r"(?:for |of |that )?you|to (?:hear|help|see you|know)|(?:it|that|we|i) ")


def find_emotion(draft: Draft, clause: Clause, person: Mention) -> None:
    found = _FEELING.match(clause.text)
    if not found or clause.negated or clause.ceased or clause.future:
        return
    adjective, rest = found["adjective"], clause.text[found.end() :]
    if _COURTESY.match(rest) or (adjective in ("glad", "afraid") and not rest.startswith(("of ", "about "))):
        return
    if _IDIOM.match(f"{adjective} {rest}"):
        return
    if emotion := _NAMES.get(adjective):
        backing = Backing(clause.start, clause.end, 0.85, "word of feeling")
        on = clause.when.period.first if clause.when and clause.when.period else None
        draft.claim(
            person, "feels", Mention(kind=EntityKind.EMOTION, name=emotion, on=on, **vars(backing)), backing
        )
