"""The policies that stand in a workspace, by name."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any
from uuid import UUID

from mindscape.domain.control.policy.document import Document, read_document, read_draft
from mindscape.domain.control.policy.rulebook import Rulebook
from mindscape.domain.control.policy.rules import checked_id
from mindscape.domain.control.policy.source import Entry, Mistake
from mindscape.domain.errors import LimitExceeded, NotFound, Refused
from mindscape.domain.events import Cause, Event, Payload, stream_id

POLICIES_ID = stream_id("policies", "")
DEFAULT_POLICY = "default"

_MOST = 100


class PolicyApplied(Payload, frozen=True):
    """Its body is the YAML. It takes the place of any policy of that name."""

    topic = "policy.applied"

    name: str
    revision: int
    """Its version in the stream, by which an erasure knows the text that stands."""


class PolicyWithdrawn(Payload, frozen=True):
    topic = "policy.withdrawn"

    name: str


@dataclass(frozen=True)
class Policy:
    name: str
    revision: int
    text: str | None
    """None once it is erased."""
    applied_at: datetime
    applied_by: str

    @cached_property
    def document(self) -> Document | None:
        try:
            return None if self.text is None else read_document(self.text)
        except Mistake:
            return None


def name_for(draft: Document, given: str | None) -> str:
    if given is None:
        return draft.name or DEFAULT_POLICY
    if draft.name not in (None, given):
        raise Refused(f"The file calls itself {draft.name!r}. Give that name, or none.", field="name")
    try:
        return checked_id(given, Entry(1, "name", given))
    except Mistake:
        raise Refused("A policy's name has up to 100 letters, digits and . _ : / -", field="name") from None


@dataclass(frozen=True)
class Policies:
    id: UUID = POLICIES_ID
    version: int = 0
    standing: Mapping[str, Policy] = field(default_factory=dict)
    """In the order of their names."""

    @cached_property
    def rulebook(self) -> Rulebook:
        return Rulebook(
            [policy.document for policy in self.standing.values() if policy.document],
            [name for name, policy in self.standing.items() if policy.document is None],
        )

    def apply(self, text: str, name: str | None, cause: Cause) -> Event[PolicyApplied] | None:
        """None if that text stands already."""
        name = name_for(read_draft(text), name)
        if name in self.standing and self.standing[name].text == text:
            return None
        if name not in self.standing and len(self.standing) >= _MOST:
            raise LimitExceeded(f"{_MOST} policies stand already. Withdraw one.", field="name")
        version = self.version + 1
        return Event(self.id, version, PolicyApplied(name, version), cause.at, cause.actor, body=text)

    def withdraw(self, name: str, cause: Cause) -> Event[PolicyWithdrawn]:
        if name not in self.standing:
            raise NotFound(
                f"No policy is named {name[:100]!r}. `mindscape policy show` lists them.", field="name"
            )
        return Event(self.id, self.version + 1, PolicyWithdrawn(name), cause.at, cause.actor)

    def is_standing(self, applied: PolicyApplied) -> bool:
        return applied.name in self.standing and self.standing[applied.name].revision == applied.revision


def evolve_policies(policies: Policies | None, events: Iterable[Event[Any]]) -> Policies:
    policies = policies or Policies()
    version, standing = policies.version, dict(policies.standing)
    for event in events:
        version = event.originator_version
        match event.payload:
            case PolicyApplied(name, revision):
                standing[name] = Policy(name, revision, event.body, event.occurred_at, event.actor)
            case PolicyWithdrawn(name):
                standing.pop(name, None)
    # The same object while nothing changes, so that its rulebook is made once.
    if version == policies.version:
        return policies
    return Policies(version=version, standing=dict(sorted(standing.items())))
