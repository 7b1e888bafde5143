"""Import them from here: an enum must be described before any type uses it."""

from mindscape.domain.talk.crisis import CrisisLevel
from mindscape.domain.talk.persona import Manner
from mindscape.domain.talk.replies import Ending, ToolStatus
from mindscape.domain.talk.tracks.context import Freshness
from mindscape.domain.talk.tracks.results import TrackName, TrackOutcome
from mindscape.graphql.describing import describe_enum

__all__ = ["CrisisLevel", "Ending", "Freshness", "Manner", "ToolStatus", "TrackName", "TrackOutcome"]

describe_enum(
    CrisisLevel,
    "What the check before each reply found. It leans to over-detection, and is no clinical tool.",
    NONE="No marker.",
    LOW="Words that may be a figure of speech. The answer ends with a caring line.",
    HIGH="A marker of danger. The reply points to human help before all else.",
)
describe_enum(
    Manner,
    "How an assistant speaks. Each pattern has a variation for each.",
    name="PersonaManner",
    ADAPTIVE="It follows the user.",
    DIRECT="It comes to the point.",
    NURTURING="It puts the person first.",
    ANALYTICAL="It lays out the evidence.",
)
describe_enum(
    Ending,
    "How a reply ended.",
    name="ReplyEnding",
    WHOLE="It said all that it had to say.",
    INTERRUPTED="By `interrupt`, by the next turn, or because the server stopped.",
    CUT="By a limit, or a failure of the model. A notice says which.",
    REFUSED="The model refused to go on.",
)
describe_enum(
    ToolStatus,
    "What became of a call to one of the assistant's tools.",
    RUNNING="It is under way.",
    DONE="It ran.",
    WAITING="It waits at the trust gate. Its action says what has become of it since.",
    FAILED="It ran, and failed.",
    NOT_RUN="It was malformed, beyond a limit, or not allowed.",
)
describe_enum(
    TrackName,
    "A background track.",
    PATTERNS="Track 2: the patterns that the turn fits.",
    EMOTION="Track 3: feeling, needs and trajectory.",
    REASONING="Track 4: insights of the cheap model.",
    EPISODES="Track 5: earlier messages on the same matter.",
    GRAPH="Track 6: facts around the entities that it names.",
    ARCHIVE="Track 7: archived messages, checked and brought back.",
)
describe_enum(
    TrackOutcome,
    "How a track's part in a turn ended.",
    FOUND="It has a result.",
    NOTHING="It ran, and found nothing.",
    SKIPPED="It did not run.",
    LATE="It was given up at its time limit.",
    FAILED="It failed.",
)
describe_enum(
    Freshness,
    "How far a result lies back.",
    CURRENT="It is of the last turn, and at most ten minutes old.",
    RECENT="It is of the last three turns, and at most an hour old.",
    STALE="It is older. It gives no advice, and no model is shown it.",
)
