"""Import them from here: an enum must be described before any type uses it."""

from mindscape.domain.meditation.changes import Status
from mindscape.domain.meditation.gauges import Outcome
from mindscape.domain.meditation.kinds import ChangeKind, Consent, Layer, Rung
from mindscape.domain.meditation.lessons.lesson import Origin
from mindscape.domain.meditation.practice import Ending, Occasion
from mindscape.graphql.describing import describe_enum

__all__ = ["ChangeKind", "Consent", "Ending", "Layer", "Occasion", "Origin", "Outcome", "Rung", "Status"]

describe_enum(
    Occasion,
    "Why a meditation took place.",
    name="MeditationOccasion",
    NIGHTLY="After the night. It covers all since the last such one.",
    MORNING="At 05:30.",
    MIDDAY="At 12:30.",
    FAILURE="After a failed action, a demotion, or three failed turns within an hour.",
    FEEDBACK="After the owner gave feedback, or faulted an action.",
    ASKED="By `meditate`.",
)
describe_enum(
    Ending,
    "How a meditation ended.",
    name="MeditationEnding",
    WHOLE="It has a report.",
    QUIET="Nothing had happened since the last.",
    CUT="The day's 90 minutes ran out.",
    FAILED="It failed, or the worker stopped.",
)
describe_enum(
    Layer,
    "A part of a meditation.",
    name="MeditationLayer",
    PERFORMANCE="Speed, failures and cost.",
    KNOWLEDGE="How well memory understands and forgets.",
    BEHAVIOUR="Habits, and how often the owner overrules.",
    TRUST="Whether autonomy fits the record.",
    IDENTITY="The assistant against its Soul.md.",
    HELPFULNESS="What the work was worth.",
)
describe_enum(
    ChangeKind,
    "What a proposal would change.",
    name="ProposalKind",
    PARAMETER="A number or a switch.",
    STAGE_ORDER="The order of two stages.",
    MODEL="The choice of a model.",
    TOOL_ROUTING="Which of two tools is called.",
    ENTITY_SCHEMA="The kinds of entity that memory keeps.",
    SKILL="A new SKILL.md.",
    MEMORY_POLICY="How fast memories fade.",
    RULE="A rule of behaviour, perhaps with a gate.",
    STYLE="How the assistant words its replies.",
    SOUL="Soul.md.",
    TRUST="A tier.",
    LESSON="The rung of a lesson.",
    ADVICE="Something that only the owner can do.",
)
describe_enum(
    Consent,
    "Whose word a change takes.",
    name="ProposalGate",
    NONE="Nobody's: it changes by itself, and is logged.",
    OWNER="The owner's approval.",
    DIFF="The owner's consent to the diff that was shown.",
    PROMOTION="A promotion, by the rules of trust.",
)
describe_enum(
    Status,
    "How a proposal stands.",
    name="ProposalStatus",
    OPEN="It waits for the owner, or for a guard.",
    APPLIED="It is in force.",
    DECLINED="The owner said no.",
    LAPSED="It is 30 days old, was overtaken, or lost its evidence to an erasure.",
    REVERTED="It was in force, and was taken back.",
)
describe_enum(
    Outcome,
    "What a change has come to, after a week.",
    name="ChangeOutcome",
    KEPT="Its measure is surely better.",
    NO_EFFECT="No difference can be seen.",
    REVERT="Its measure is worse, or the agent's work is.",
)
describe_enum(
    Rung,
    "How far a lesson has climbed. Each rung keeps those below it.",
    name="LessonRung",
    NOTE="It is remembered, and new runs get it in their brief.",
    PAGE="It has a page in the vault.",
    SOFT_GATE="A gate warns.",
    HARD_GATE="A gate denies.",
    INVARIANT="It is offered as a patch for CLAUDE.md or AGENTS.md.",
)
describe_enum(
    Origin,
    "What a lesson was learnt from.",
    name="LessonOrigin",
    FAILURE="A tool call that failed in the same way.",
    CORRECTION="What a user said.",
)
