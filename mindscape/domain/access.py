"""Tokens, roles and what each role may do."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import StrEnum
from hashlib import sha256
from typing import Any
from uuid import UUID

from mindscape.domain.errors import Forbidden, NotFound, Refused
from mindscape.domain.events import Cause, Event, Payload, stream_id
from mindscape.domain.memory.messages import DEFAULT_SCOPE, checked_label
from mindscape.domain.memory.sensitivity import FULL, Clearance, Sensitivity
from mindscape.domain.text import checked_name

KEYRING_ID = stream_id("keyring", "")


class Role(StrEnum):
    OWNER = "owner"
    APPROVER = "approver"
    VIEWER = "viewer"
    AGENT = "agent"


class Right(StrEnum):
    """Each value completes the sentence "This token may not …"."""

    READ = "read what was recorded"
    RECORD = "record traces"
    REMEMBER = "remember"
    RECALL = "recall"
    TALK = "talk to the assistant"
    CURATE = "correct or erase memories"
    ACT = "ask to act"
    DECIDE = "decide or review actions"
    GOVERN = "change tiers or policy, or steer an organism"
    SEE_BOARD = "see the board"
    USE_BOARD = "change the board"
    ADMINISTER = "manage tokens, prices or projections"
    READ_FILES = "have the server use its own files; only the installation's owner token may"
    MOVE_LOG = "export or import a whole log"
    CREATE_WORKSPACES = "create workspaces; only the installation's owner token may"


_RIGHTS = {
    Role.OWNER: set(Right) - {Right.READ_FILES, Right.CREATE_WORKSPACES},
    Role.APPROVER: {Right.READ, Right.RECALL, Right.SEE_BOARD, Right.TALK, Right.DECIDE},
    Role.VIEWER: {Right.READ, Right.RECALL, Right.SEE_BOARD, Right.TALK},
    Role.AGENT: {Right.RECORD, Right.REMEMBER, Right.RECALL, Right.ACT, Right.SEE_BOARD, Right.USE_BOARD},
}


@dataclass(frozen=True)
class Principal:
    """Who is asking, in the one workspace that the request is about."""

    actor: str
    role: Role
    workspace: str
    agent: str | None = None
    owns_installation: bool = False
    scope: str | None = None
    """The name of the one memory scope that it is bound to."""
    clearance: Clearance = FULL
    names_itself: bool = False
    """`agent` is only its own word: the token is bound to none."""
    only_looks: bool = False
    """What it reads is neither traced nor renewed, and sets no work going."""

    def may(self, right: Right) -> bool:
        return self.owns_installation or right in _RIGHTS[self.role]

    def require(self, right: Right) -> None:
        if not self.may(right):
            raise Forbidden(f"This {self.role} token may not {right}.")
        if right is Right.DECIDE and not self.clearance.is_full:
            raise Forbidden(f"A token with a ceiling cannot read what agents ask, so it may not {right}.")

    def require_to_be(self, agent: str, field: str = "agent") -> None:
        if self.agent not in (None, agent):
            raise Refused(f"This token may speak only for {self.agent!r}.", field=field)

    def scope_for(self, asked: str | None) -> str:
        """Whatever names no scope is about one all the same: nothing crosses scopes."""
        if self.scope is not None and asked not in (None, self.scope):
            raise Forbidden(f"This token opens only the scope {self.scope!r}.")
        return self.scope or (DEFAULT_SCOPE if asked is None else checked_label(asked, "scope"))


class TokenIssued(Payload, frozen=True):
    """Its label is the scope that it is bound to, if any."""

    topic = "token.issued"

    name: str
    role: Role
    digest: str
    agent: str | None = None
    ceiling: Sensitivity | None = None


class TokenRevoked(Payload, frozen=True):
    topic = "token.revoked"

    name: str
    digest: str


@dataclass(frozen=True)
class Token:
    name: str
    role: Role
    agent: str | None
    issued_at: datetime
    revoked_at: datetime | None = None
    scope: str | None = None
    ceiling: Sensitivity | None = None


@dataclass(frozen=True)
class Bounds:
    """What narrows a role."""

    agent: str | None = None
    scope: str | None = None
    ceiling: Sensitivity | None = None


def token_digest(secret: str) -> str:
    # Secrets are 256 random bits, so a slow password hash would add nothing.
    return sha256(secret.encode(errors="replace")).hexdigest()


@dataclass(frozen=True)
class Keyring:
    """A workspace's tokens, by their digests."""

    id: UUID = KEYRING_ID
    version: int = 0
    tokens: Mapping[str, Token] = field(default_factory=dict)

    def issue(self, name: str, role: Role, bounds: Bounds, secret: str, cause: Cause) -> Event[TokenIssued]:
        name = checked_name(name, "name")
        if self._digest_of(name):
            raise Refused(f"A token named {name!r} exists. Revoke it, or choose another name.", field="name")
        agent = None if bounds.agent is None else checked_name(bounds.agent, "agent")
        scope = None if bounds.scope is None else checked_label(bounds.scope, "scope")
        if agent and role is not Role.AGENT:
            raise Refused("Only a token with the agent role can be bound to an agent.", field="agent")
        if scope and role is not Role.AGENT:
            raise Refused("Only a token with the agent role can be bound to a scope.", field="scope")
        if bounds.ceiling and role is Role.OWNER:
            raise Refused("An owner could make itself another token, so it has no ceiling.", field="ceiling")
        ceiling = bounds.ceiling or (Sensitivity.SENSITIVE if role is Role.AGENT else None)
        issued = TokenIssued(name, role, token_digest(secret), agent, ceiling)
        return Event(self.id, self.version + 1, issued, cause.at, cause.actor, label=scope)

    def revoke(self, name: str, cause: Cause) -> Event[TokenRevoked]:
        digest = self._digest_of(name)
        if digest is None:
            raise NotFound(f"No valid token is named {name!r}.", field="name")
        return Event(self.id, self.version + 1, TokenRevoked(name, digest), cause.at, cause.actor)

    def _digest_of(self, name: str) -> str | None:
        valid = (
            digest for digest, token in self.tokens.items() if token.name == name and not token.revoked_at
        )
        return next(valid, None)


def evolve_keyring(keyring: Keyring | None, events: Iterable[Event[Any]]) -> Keyring:
    keyring = keyring or Keyring()
    version, tokens = keyring.version, dict(keyring.tokens)
    for event in events:
        version = event.originator_version
        match event.payload:
            case TokenIssued(name, role, digest, agent, ceiling):
                tokens[digest] = Token(name, role, agent, event.occurred_at, None, event.label, ceiling)
            case TokenRevoked(_, digest):
                tokens[digest] = replace(tokens[digest], revoked_at=event.occurred_at)
    return Keyring(version=version, tokens=tokens)
