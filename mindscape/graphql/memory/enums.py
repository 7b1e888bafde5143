"""Import them from here: an enum must be described before any type uses it."""

from enum import StrEnum

from mindscape.domain.memory.graph.findings import Tier
from mindscape.domain.memory.messages import Author
from mindscape.domain.memory.readings import EntityKind
from mindscape.domain.memory.sensitivity import Sensitivity
from mindscape.graphql.describing import describe_enum

__all__ = ["Author", "EntityChangeKind", "EntityKind", "Sensitivity", "Tier"]

describe_enum(
    Author,
    "Who wrote a message.",
    PERSON="A person.",
    AGENT="An agent or a model.",
    SYSTEM="A program, such as a system prompt. It is kept and recalled, but backs no fact.",
    STRANGER="Someone who wrote in, as by mail. It is outside text, and never speaks for the owner.",
    OUTSIDE="A publication, such as a feed. As for a stranger, and its confidence is at most 0.6.",
)
describe_enum(
    Sensitivity,
    "How guarded a message is. A token with a ceiling reads only up to it.",
    OPEN="Nothing personal.",
    PRIVATE="Personal, such as family or contact details.",
    SENSITIVE="Harmful if it got out, such as health or money.",
    FORBIDDEN="Opens doors, such as a passcode. It is kept and found by keyword, but no model reads it.",
)
describe_enum(
    EntityKind,
    "What an entity is.",
    PERSON="Someone.",
    PLACE="Somewhere.",
    TOPIC="A subject, a thing or an organisation.",
    PROMISE="Something that someone will do.",
    EVENT="Something that happened, or will.",
    EMOTION="A feeling.",
    DECISION="A choice that was made.",
    HABIT="Something that is done again and again.",
    NOTE="A note of a vault, or one that is linked to and not written yet.",
    TAG="A tag in a note.",
)
describe_enum(
    Tier,
    "How deep in memory an entity lies.",
    L0="Only mentioned in episodes.",
    L1="Part of the graph proper: promoted on high confidence or because it recurs, or pinned.",
    L2="A member of a community.",
)


class EntityChangeKind(StrEnum):
    FIRST_SEEN = "first_seen"
    PROMOTED = "promoted"
    DEMOTED = "demoted"
    JOINED = "joined"
    LEFT = "left"
    MERGED = "merged"
    UNMERGED = "unmerged"
    SPLIT = "split"
    RENAMED = "renamed"
    ALIASED = "aliased"
    PINNED = "pinned"
    UNPINNED = "unpinned"
    CORRECTED = "corrected"
    UNDONE = "undone"


describe_enum(
    EntityChangeKind,
    "A sort of step in an entity's history.",
    FIRST_SEEN="Its first mention.",
    PROMOTED="It rose to L1.",
    DEMOTED="The owner undid a night's promotion.",
    JOINED="It joined a community, in L2.",
    LEFT="It left a community.",
    MERGED="The builder, a night or the owner joined something to it.",
    UNMERGED="The owner undid a merge.",
    SPLIT="The owner split it.",
    RENAMED="The owner renamed it.",
    ALIASED="The owner gave it a further name.",
    PINNED="The owner pinned it.",
    UNPINNED="The owner unpinned it.",
    CORRECTED="The owner corrected it, or one of its facts.",
    UNDONE="The owner took a correction back.",
)
