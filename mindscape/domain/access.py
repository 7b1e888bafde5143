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
    ADMINISTER = "manage tokens, prices or projections"
    READ_FILES = "have the server read its own files; only the installation's owner token may"
    CREATE_WORKSPACES = "create workspaces; only the installation's owner token may"


_RIGHTS = {
    Role.OWNER: {Right.READ, Right.RECORD, Right.ADMINISTER},
    Role.APPROVER: {Right.READ},
    Role.VIEWER: {Right.READ},
    Role.AGENT: {Right.RECORD},
}


@dataclass(frozen=True)
class Principal:
    """Who is asking, in the one workspace that the request is about."""

    actor: str
    role: Role
    workspace: str
    agent: str | None = None
    owns_installation: bool = False

    def require(self, right: Right) -> None:
        if not self.owns_installation and right not in _RIGHTS[self.role]:
            raise Forbidden(f"This {self.role} token may not {right}.")


class TokenIssued(Payload, frozen=True):
    topic = "token.issued"

    name: str
    role: Role
    digest: str
    agent: str | None = None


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


def token_digest(secret: str) -> str:
    # Secrets are 256 random bits, so a slow password hash would add nothing.
    return sha256(secret.encode(errors="replace")).hexdigest()


@dataclass(frozen=True)
class Keyring:
    """A workspace's tokens, by their digests."""

    id: UUID = KEYRING_ID
    version: int = 0
    tokens: Mapping[str, Token] = field(default_factory=dict)

    def issue(
        self, name: str, role: Role, agent: str | None, secret: str, cause: Cause
    ) -> Event[TokenIssued]:
        name = checked_name(name, "name")
        if self._digest_of(name):
            raise Refused(f"A token named {name!r} exists. Revoke it, or choose another name.", field="name")
        if agent is not None:
            agent = checked_name(agent, "agent")
            if role is not Role.AGENT:
                raise Refused("Only a token with the agent role can be bound to an agent.", field="agent")
        issued = TokenIssued(name, role, token_digest(secret), agent)
        return Event(self.id, self.version + 1, issued, cause.at, cause.actor)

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
            case TokenIssued(name, role, digest, agent):
                tokens[digest] = Token(name, role, agent, event.occurred_at)
            case TokenRevoked(_, digest):
                tokens[digest] = replace(tokens[digest], revoked_at=event.occurred_at)
    return Keyring(version=version, tokens=tokens)
