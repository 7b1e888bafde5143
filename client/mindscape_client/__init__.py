"""Lets any Python process tell Mindscape what it does, and why."""

from mindscape_client.board import Board, Card, Held
from mindscape_client.client import Client
from mindscape_client.context import Ref, carry, current_step
from mindscape_client.errors import MindscapeError, Refused, Unavailable
from mindscape_client.gating.passage import Permit
from mindscape_client.gating.verdicts import (
    Action,
    AlreadyUsed,
    Blocked,
    Edited,
    Expired,
    NotAllowed,
    Pending,
    Rejected,
    Suggested,
    Unanswered,
    Withheld,
)
from mindscape_client.guidance import Guidance
from mindscape_client.organism import Organism, State, Zone
from mindscape_client.overrides import Changed, CouldNot, Override
from mindscape_client.recalling import Recollection
from mindscape_client.steps import Step
from mindscape_client.turns import Advice, Finding, SharedContext, Turn

__all__ = [
    "Action",
    "Advice",
    "AlreadyUsed",
    "Blocked",
    "Board",
    "Card",
    "Changed",
    "Client",
    "CouldNot",
    "Edited",
    "Expired",
    "Finding",
    "Guidance",
    "Held",
    "MindscapeError",
    "NotAllowed",
    "Organism",
    "Override",
    "Pending",
    "Permit",
    "Recollection",
    "Ref",
    "Refused",
    "Rejected",
    "SharedContext",
    "State",
    "Step",
    "Suggested",
    "Turn",
    "Unanswered",
    "Unavailable",
    "Withheld",
    "Zone",
    "carry",
    "current_step",
]
