"""Words by which people say how they feel. The classifier has learnt from Reddit, where few say so."""

import re
from dataclasses import dataclass
from functools import cache

from mindscape.domain.talk.tracks.emotion import Emotion, Need


@dataclass(frozen=True)
class Marker:
    name: str
    emotion: Emotion | None
    needs: tuple[Need, ...]
    mild: str
    strong: str = ""
    """Both are patterns, in which a line break stands for `|`."""


@dataclass(frozen=True)
class Marked:
    marker: Marker
    strength: float
    is_conceded: bool
    """A "but" follows it, and what follows that is what the speaker means."""


_I_AM = r"(?:im|i am|i feel|i felt|feeling|i was|ive been|i have been)(?: \w+){0,2}?"
_CANT = r"(?:cant|cannot|can not|couldnt|unable to)"
_UNSURE = rf"(?:dont know|do not know|not sure|unsure|no idea|{_CANT} figure out)"

ANXIETY = Marker(
    "anxiety",
    Emotion.FEAR,
    (Need.REASSURANCE, Need.STRUCTURE),
    rf"""
    anxious|anxiety|worried|worrying|i (?:\w+ )?worry|nervous|uneasy|apprehensive|on edge|jittery|scared
    (?:worries|scares|frightens) me|frightened|afraid(?= of| that| to| i (?:will|might|wont)| ill|\W*$)
    i fear|bad feeling about|overthinking|spiral+ing(?! costs)
    {_CANT} (?:sleep|relax|switch off|calm down)|(?:up|awake) at night
    what if (?:i (?:fail|lose|get fired|mess|screw|cant|never)|im not|they (?:fire|hate|leave|laugh))
    (?:lie|lying|lay) awake
    my (?:heart|mind|chest) (?:is |keeps |wont stop |feels )?(?:racing|pounding|tight)
    stomach (?:is )?in knots|knot in my stomach|hands (?:are|wont stop) shaking|{_I_AM} tense""",
    r"""
    terrified|terrifies me|petrified|dread(?:ing)?|panic attacks?|(?:freak|freaking|freaked) (?:me )?out
    (?:im|i am|i|me|ive been|i keep|starting to) (?:\w+ )?panic(?:king|ked)?""",
)
OVERWHELM = Marker(
    "overwhelm",
    Emotion.FEAR,
    (Need.STRUCTURE, Need.REASSURANCE, Need.TIME),
    rf"""
    overwhelmed|stressed|stressing|stressful|swamped|(?:burnt|burned|burning) out|burnout|on my plate
    (?:is|so|feels?|its|thats) overwhelming|(?:so much|under(?: a lot of)?) (?:stress|pressure)
    over my head
    (?:all|everything is|everything feels|life is|its just|its getting) (?:\w+ )?too much(?=$|[.,!]| and)
    (?:so|too) (?:much|many things) to do|{_UNSURE} where to (?:even )?(?:start|begin)
    (?:work|everything) is piling up|too much (?:for me|to handle)|i (?:\w+ )?{_CANT} keep up
    stretched (?:too |so )?thin|{_I_AM} (?:exhausted|drained)""",
    rf"""
    {_I_AM} (?:drowning|falling apart)|i (?:\w+ )?{_CANT} (?:cope|handle|take (?:it|this))|breaking point
    wits end""",
)
SADNESS = Marker(
    "sadness",
    Emotion.SADNESS,
    (Need.EMPATHY, Need.TIME),
    r"""
    (?:im|i am) (?:\w+ )?not (?:\w+ly |doing )?(?:ok|okay|fine|alright)(?! with| to| for)
    sad|unhappy|depressed|disappointed|discouraged|gutted|bummed|upset|crying|cried|in tears
    i miss(?! (?:any|some)thing)
    (?:feel|feeling|felt) (?:\w+ ){0,2}(?:down|low|blue|empty|numb|hurt|awful|terrible|horrible
        like (?:shit|crap))
    (?:lost|losing) my (?:job|mom|mum|dad|mother|father|wife|husband|friend|dog|cat|baby)|dumped me
    broke up
    my (?:\w+ )?(?:mom|mum|dad|mother|father|wife|husband|friend|sister|brother|grand\w+|dog
        cat) (?:\w+ )?died
    i (?:\w+ )?(?:got|was) (?:fired|laid off)|(?:wife|husband|partner|she|he) left me|passed away|funeral""",
    r"heartbroken|devastated|miserable|hopeless|grieving|grief|despair|sobbing|worthless",
)
LONELINESS = Marker(
    "loneliness",
    Emotion.SADNESS,
    (Need.COMPANY, Need.EMPATHY),
    rf"""
    lonely|loneliness|homesick|{_I_AM} (?:alone|isolated|left out)|(?:no one|nobody) to talk to
    have no friends""",
)
SHAME = Marker(
    "shame",
    Emotion.SADNESS,
    (Need.EMPATHY, Need.REASSURANCE),
    rf"""
    ashamed|embarrassed|all my fault|not good enough for (?:any|him|her)\w*
    {_I_AM} (?:guilty|an? (?:failure|fraud|idiot))""",
    r"humiliated|mortified|hate myself",
)
ANGER = Marker(
    "anger",
    Emotion.ANGER,
    (Need.VALIDATION,),
    r"""
    angry|annoyed|annoying|frustrated|frustrating|irritated|fed up|(?:sick|tired) of|mad at
    i (?:\w+ )?hate(?! myself| to)|driving me (?:crazy|nuts|mad|insane)|unacceptable|so unfair|ugh+|wtf
    ffs""",
    r"furious|livid|enraged|outraged|infuriating|pissed|pisses me off|how dare",
)
DISGUST = Marker(
    "disgust",
    Emotion.DISGUST,
    (Need.VALIDATION,),
    r"disgusted|disgusting|revolting|grossed out|makes me sick",
)
CONFUSION = Marker(
    "confusion",
    Emotion.SURPRISE,
    (Need.EXPLANATION,),
    rf"confused|confusing|puzzled|baffled|{_I_AM} lost|i (?:\w+ )?dont (?:understand|get it)|makes no sense",
)
SURPRISE = Marker("surprise", Emotion.SURPRISE, (), r"surprised|shocked|stunned|astonished|cant believe|wow")
JOY = Marker(
    "joy",
    Emotion.JOY,
    (Need.CELEBRATION,),
    r"""
    happy(?! path| to )|glad|excited|proud|grateful|thankful|hopeful|(?:good|great) news|cant wait|yay
    i (?:\w+ )?love|(?:feel|feeling) (?:\w+ )?(?:good|great|wonderful|amazing)
    got (?:the job|promoted|engaged)""",
    r"thrilled|delighted|ecstatic|overjoyed|over the moon",
)
RELIEF = Marker(
    "relief", Emotion.JOY, (), r"relieved|a relief|calmer|phew|(?:feel|feeling) (?:\w+ ){0,2}(?:better|calm)"
)
INDECISION = Marker(
    "indecision",
    None,
    (Need.DIRECTION,),
    rf"""
    {_CANT} (?:decide|choose|make up my mind)|torn between|{_I_AM} (?:torn|undecided|conflicted)|dilemma
    {_UNSURE} (?:what to do|which to|whether (?:to|i should)|if i should)|in two minds|on the fence
    second.guessing|(?:going|go) back and forth|(?:hard|tough|difficult) (?:decision|choice)
    (?:struggling|trying) to (?:decide|choose)|should i (?:quit|leave|stay|resign|take the (?:job|offer))""",
)
FINE = Marker(
    "being fine", None, (), r"(?:im|i am|its|everythings) (?:\w+ly )?(?:fine|ok|okay|alright)|no big deal"
)

MARKERS = (
    *(ANXIETY, OVERWHELM, SADNESS, LONELINESS, SHAME, ANGER, DISGUST),
    *(CONFUSION, SURPRISE, JOY, RELIEF, INDECISION, FINE),
)

_VERY = "so|really|very|extremely|totally|completely|incredibly|absolutely|super|too|fucking"
_HEDGE = "a bit|a little|slightly|somewhat|kind of|kinda"
_FILL = rf"(?:(?:{_VERY}|{_HEDGE}|that|as|at all|feel|feeling|be|been|getting|even|still|quite|\w+ly) )*$"
_DENIED = rf"(?:\bnot|\bnever|\bno longer|\bno|(?<!\w)(?:do|did|is|was|are)nt) {_FILL}"
_OF_ANOTHER = (
    r"\b(?:(?<!\bthis )(?<!\bit )(?<!\bthat )is|(?<!\bwe )(?:are|were)|hes|shes|theyre|youre|are you"
    r"|seems?|looks?|gets|(?<!\bi )(?<!\bit )(?<!\bthat )(?<!\band )(?<!\bjust )(?:was|got))"
    rf" {_FILL}"
)
_OF_A_PERSON = r"(?:\w+ed|anxious|nervous|angry|furious|happy|unhappy|sad|afraid|lonely|upset|proud)\b"
_BEFORE = 48
_APOLOGY = re.compile(r"^sorry, (?=(?:i meant?|no|what|which|wrong|can|could)\b)")

_OPERATIONAL = r"""
    errors?|exceptions?|bugs?|crash\w*|timeouts?|timed out|latency|slow(?:er|est)?|traces?|spans?|logs?
    builds?|deploy\w*|servers?|databases?|quer(?:y|ies)|workers?|process(?:es)?|agents?|organisms?|tokens?
    costs?|pipelines?|api|requests?|retr(?:y|ies)|anomal\w+|cpu|cache|queue|kernel|containers?|commits?
    config\w*|tool calls?|tests|what(?:s| is) running
    ^(?:please )?(?:show|list|kill|pause|resume|restart|cancel|compare|skip|delete|rerun)
    (?:this|that|the|last) (?:run|step|task|call|test|thread|session|action)
    (?:this|that|it|these|they) (?:\w+ )?(?:fail|break|broke|hang|stuck)\w*
    what (?:failed|broke|went wrong)"""


@cache
def _compiled(lines: str) -> re.Pattern[str]:
    """On first use, since most processes never read a feeling."""
    return re.compile(rf"\b(?:{'|'.join(line.strip() for line in lines.strip().splitlines())})\b")


def _plain(text: str) -> str:
    return " ".join(re.sub("['\u2019]", "", text.lower()).split())


def markers_in(text: str) -> tuple[list[Marked], str]:
    """The speaker's own, the strongest first, and the text without the words that they do not mean so."""
    text, unmeant = _plain(text), set[str]()
    strengths, places = dict[Marker, float](), dict[Marker, int]()
    for marker in MARKERS:
        for lines, strength in ((marker.mild, 0.5), (marker.strong, 0.8)):
            for match in _compiled(lines).finditer(text) if lines else ():
                before = text[max(0, match.start() - _BEFORE) : match.start()]
                if (meant := _meant(marker, match[0], before)) is not marker and marker is not FINE:
                    unmeant.add(match[0])
                if meant:
                    said = strength + _stress(f"{before[-16:]}{match[0]}")
                    strengths[meant] = max(said, strengths[meant]) + 0.1 if meant in strengths else said
                    places[meant] = max(match.start(), places.get(meant, 0))
    marked = [Marked(it, min(1.0, strengths[it]), places[it] < text.rfind(" but ")) for it in strengths]
    for words in sorted(unmeant):
        text = text.replace(words, "")
    return sorted(marked, key=lambda it: -it.strength), _APOLOGY.sub("", text)


def _meant(marker: Marker, words: str, before: str) -> Marker | None:
    if re.fullmatch(_OF_A_PERSON, words) and re.search(_OF_ANOTHER, before):
        return None
    if re.search(_DENIED, before) and not before.endswith(("never been so ", "never been that ")):
        return SADNESS if marker in (JOY, RELIEF) else None
    return marker


def _stress(words: str) -> float:
    return -0.2 if re.search(rf"\b(?:{_HEDGE}) ", words) else 0.2 * bool(re.search(rf"\b(?:{_VERY}) ", words))


def is_operational(text: str) -> bool:
    """Whether it speaks of software, where failing, dying and killing carry no feeling."""
    return bool(_compiled(_OPERATIONAL).search(_plain(text)))
