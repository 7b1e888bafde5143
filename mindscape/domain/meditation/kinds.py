"""What can be changed, and whose word that takes."""

from enum import IntEnum, StrEnum


class Consent(StrEnum):
    NONE = "none"
    OWNER = "owner"
    DIFF = "diff"
    PROMOTION = "promotion"


class ChangeKind(StrEnum):
    PARAMETER = "parameter"
    STAGE_ORDER = "stage_order"
    MODEL = "model"
    TOOL_ROUTING = "tool_routing"
    ENTITY_SCHEMA = "entity_schema"
    SKILL = "skill"
    MEMORY_POLICY = "memory_policy"
    RULE = "rule"
    STYLE = "style"
    SOUL = "soul"
    TRUST = "trust"
    LESSON = "lesson"
    ADVICE = "advice"

    @property
    def consent(self) -> Consent:
        if self in SETTINGS:
            return Consent.NONE
        return {ChangeKind.SOUL: Consent.DIFF, ChangeKind.TRUST: Consent.PROMOTION}.get(self, Consent.OWNER)

    @property
    def is_capped(self) -> bool:
        """Advice is the owner's own doing, and a promotion has a gate of its own."""
        return self not in (ChangeKind.LESSON, ChangeKind.ADVICE, ChangeKind.TRUST)


SETTINGS = (ChangeKind.PARAMETER, ChangeKind.STAGE_ORDER, ChangeKind.MODEL, ChangeKind.TOOL_ROUTING)
RULES = (ChangeKind.RULE, ChangeKind.STYLE, ChangeKind.LESSON)
"""Words that an agent is given."""


class Rung(IntEnum):
    NOTE = 1
    PAGE = 2
    SOFT_GATE = 3
    HARD_GATE = 4
    INVARIANT = 5

    @property
    def is_gate(self) -> bool:
        return self in (Rung.SOFT_GATE, Rung.HARD_GATE)

    @property
    def title(self) -> str:
        return ("a remembered note", "a vault page", "a soft gate", "a hard gate", "an invariant")[self - 1]


class Layer(StrEnum):
    PERFORMANCE = "performance"
    KNOWLEDGE = "knowledge"
    BEHAVIOUR = "behaviour"
    TRUST = "trust"
    IDENTITY = "identity"
    HELPFULNESS = "helpfulness"

    @property
    def heading(self) -> str:
        return _HEADINGS[self]


_HEADINGS = {
    Layer.PERFORMANCE: "Performance and cost",
    Layer.KNOWLEDGE: "Knowledge quality",
    Layer.BEHAVIOUR: "Behavioural patterns",
    Layer.TRUST: "Trust health",
    Layer.IDENTITY: "Identity check",
    Layer.HELPFULNESS: "Helpfulness",
}
