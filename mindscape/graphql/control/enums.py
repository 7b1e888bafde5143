"""The domain's words for actions and trust, as the schema offers them."""

from mindscape.domain.control.reputation import Word
from mindscape.domain.control.rulings import Effect, Ground
from mindscape.domain.control.tiers import Tier
from mindscape.domain.control.trust import Shift
from mindscape.domain.control.verdicts import Verdict
from mindscape.graphql.describing import describe_enum

describe_enum(
    Tier,
    "How far an agent may go alone in one class of action.",
    name="TrustTier",
    T0="Observe: the action is withheld, and shown as a ghost.",
    T1="Suggest: it is offered to the owner, and the agent does not wait.",
    T2="Ask: it waits for the owner's decision.",
    T3="Act, and tell the owner.",
    T4="Act.",
)
describe_enum(
    Verdict,
    "Whether an agent may go ahead.",
    ALLOWED="It may, once.",
    PENDING="It waits for the owner.",
    SUGGESTED="It may not. The owner is offered the idea.",
    DENIED="The policy blocks it, or the owner rejected it.",
    WITHHELD="It may not. What it would have done is recorded.",
    EXPIRED="Nobody decided in time, or the agent withdrew it.",
)
describe_enum(
    Ground,
    "Where a reason for a verdict comes from.",
    name="VerdictGround",
    GATE="A gate of the policy.",
    BUDGET="A spending budget.",
    PAUSE="The owner paused the agent.",
    ESCALATION="The retry budget is spent.",
    CEILING="The policy holds the tier down.",
    TIER="The agent's tier for this class of action.",
)
describe_enum(
    Effect,
    "What a rule does to an action.",
    name="RuleEffect",
    BLOCK="Denies it, whatever else holds.",
    ASK="Has it wait for the owner, whatever was earned.",
    WARN="Lets it pass, and tells the owner.",
    ALLOW="Lets it pass at T2, and tells the owner.",
    EXPLAIN="Nothing: it says how things stand.",
)
describe_enum(
    Word,
    "What was said of an action, as evidence.",
    name="TrustWord",
    APPROVED="3 good.",
    EDITED="Approved with edits: 1 good and 1 bad.",
    REJECTED="3 bad.",
    FAILED="9 bad.",
    ENDORSED="Approved of afterwards: 3 good.",
    FAULTED="Disapproved of afterwards: 3 bad.",
    SNOOZED="A nudge was put off: 1 good and 1 bad.",
)
describe_enum(
    Shift,
    "How an agent came to its tier.",
    name="TierShift",
    STARTED="It is where it began.",
    PROMOTED="The owner granted a proposed promotion.",
    DEMOTED="A failure, a rejection or a fault left the score under the mark of the tier above.",
    SET="The owner set it.",
)
