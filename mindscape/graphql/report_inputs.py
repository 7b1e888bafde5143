"""What the Observable contract's mutations take. Fields bear the names of the domain's own."""

from datetime import datetime

import strawberry
from strawberry.scalars import JSON

from mindscape.domain.organisms import SILENT_AFTER, OrganismState, Zone
from mindscape.domain.steps import StepKind, StepOutcome
from mindscape.graphql.describing import describe_enum, described, input_type
from mindscape.graphql.scalars import BigInt

_KEY = "The same key again changes nothing, so a retry is safe."
_AT = "Default: the server's time, which also replaces a later one."

describe_enum(
    StepKind,
    "What a step is.",
    MILESTONE="A meaningful unit of work.",
    MICRO_STEP="One small step within a milestone.",
    THOUGHT="A remark on what is being done.",
    DECISION="A choice among options.",
    WITHHELD="Something that the organism chose not to do.",
    CHANGE="Something that changed as a result.",
    TOOL="A call of a tool.",
    LLM="A call of a language model.",
)
describe_enum(
    StepOutcome,
    "How a step ended.",
    OK="It did not fail.",
    ERROR="It failed.",
    WAITING="It paused to wait for a person.",
)


@input_type
class RegisterOrganismInput:
    """Who a process is. It replaces any earlier registration of that name."""

    name: str = described("The organism's id. A token bound to an agent may use only that name.")
    label: str | None = described("What to call it on screen.", default=None)
    description: str | None = described("What it is for.", default=None)
    zone: Zone | None = described("Where it lives. Default: THINKING.", default=None)
    creature: str | None = described("How to draw it: a lower-case word, such as `kraken`.", default=None)
    connections: list[str] | None = described("The names of the organisms that it feeds.", default=None)
    overrides: list[str] | None = described("What a person may tell it, such as `skip`.", default=None)
    always_on: bool | None = described("Whether it should be heard from even while idle.", default=None)
    silent_after_seconds: int | None = described(
        f"Default: {SILENT_AFTER}. Send a heartbeat every third of this while not idle, or if always on.",
        default=None,
    )
    dormant_until: str | None = described("If it is not set up: how to wake it.", default=None)
    key: strawberry.ID | None = described(_KEY, default=None)
    at: datetime | None = described(_AT, default=None)


@input_type
class StateInput:
    """How an organism stands. It replaces the state before, whole."""

    state: OrganismState = described("What it is doing.")
    metric: str | None = described("A few words, such as `3 results in 45 ms`.", default=None)
    sub_label: str | None = described("What it works on or with.", default=None)
    progress: float | None = described("From 0 to 1.", default=None)
    reasoning: str | None = described("Why it is in this state.", default=None)
    waiting_for: str | None = described("What it needs in order to go on.", default=None)
    trace_id: strawberry.ID | None = described("The trace of its work: 32 hex digits.", default=None)
    key: strawberry.ID | None = described(_KEY, default=None)
    at: datetime | None = described(_AT, default=None)


@input_type
class RejectedInput:
    """An option that was not chosen."""

    option: str = described("Its name.")
    why: str | None = described("Why not.", default=None)


@input_type
class CauseInput:
    """A step or a span that led to another."""

    trace_id: strawberry.ID = described("32 hex digits.")
    id: strawberry.ID = described("16 hex digits.")


@input_type
class TokensInput:
    """The tokens of a model call. The four do not overlap."""

    input: int | None = described("Uncached input.", default=None)
    cache_read: int | None = described("Input read from the cache.", default=None)
    cache_write: int | None = described("Input written to the cache.", default=None)
    output: int | None = described("Output.", default=None)


@input_type
class StepInput:
    """Send it at its start without `endedAt` and again with it; or once, whole. Repeats change nothing."""

    kind: StepKind = described("What it is.")
    name: str = described("Its summary; or the tool's name, what was not done, or what changed.")
    id: strawberry.ID | None = described("A span id: 16 hex digits. Made up if left out.", default=None)
    trace_id: strawberry.ID | None = described("32 hex digits. Made up if left out.", default=None)
    parent_id: strawberry.ID | None = described("The step or span that it is part of.", default=None)
    run_id: strawberry.ID | None = described("The conversation that it belongs to.", default=None)
    started_at: datetime | None = described("Default: `endedAt`, or else the server's time.", default=None)
    ended_at: datetime | None = described(
        "Left out, a MILESTONE, MICRO_STEP, TOOL or LLM is running, unless its outcome is ERROR or WAITING. "
        "Any other step is then an instant.",
        default=None,
    )
    outcome: StepOutcome | None = described("Default: OK.", default=None)
    message: str | None = described("Of an error.", default=None)
    reason: str | None = described("Why it was done, chosen or withheld.", default=None)
    input: str | None = described("What it was given.", default=None)
    output: str | None = described("What it gave back.", default=None)
    detail: JSON | None = described("An object of anything else.", default=None)
    considered: list[str] | None = described("The options of a decision.", default=None)
    chosen: str | None = described("The option taken.", default=None)
    rejected: list[RejectedInput] | None = described("The options not taken.", default=None)
    before: str | None = described("Of a CHANGE: how it was.", default=None)
    after: str | None = described("Of a CHANGE: how it is now.", default=None)
    caused_by: CauseInput | None = described("What led to it, possibly in another trace.", default=None)
    provider: str | None = described("Of an LLM step, such as `anthropic`.", default=None)
    model: str | None = described("Of an LLM step.", default=None)
    tokens: TokensInput | None = described("Of an LLM step.", default=None)


@input_type
class ReportInput:
    """What one organism has to say."""

    organism: str = described("Its name. It need not be registered.")
    states: list[StateInput] | None = described("Oldest first.", default=None)
    steps: list[StepInput] | None = described("In any order.", default=None)
    heartbeat_at: datetime | None = described(
        "It was alive then, and nothing had changed. The same instant again changes nothing.", default=None
    )
    dropped: BigInt | None = described(
        "How many items it has had to drop since its last acknowledged report.", default=None
    )
    key: strawberry.ID | None = described("Makes `dropped` safe to retry.", default=None)
