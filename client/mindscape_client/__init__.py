"""Lets any Python process tell Mindscape what it does, and why."""

from mindscape_client.client import Client
from mindscape_client.context import Ref, carry, current_step
from mindscape_client.errors import MindscapeError, Refused, Unavailable
from mindscape_client.organism import Organism, State, Zone
from mindscape_client.overrides import Changed, CouldNot, Override
from mindscape_client.recalling import Recollection
from mindscape_client.steps import Step

__all__ = [
    "Changed",
    "Client",
    "CouldNot",
    "MindscapeError",
    "Organism",
    "Override",
    "Recollection",
    "Ref",
    "Refused",
    "State",
    "Step",
    "Unavailable",
    "Zone",
    "carry",
    "current_step",
]
