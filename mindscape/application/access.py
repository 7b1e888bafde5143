"""Issuing tokens, and telling who holds one. It reads the log itself, never a projection."""

import asyncio
import hmac
import re
import secrets
from contextvars import ContextVar
from dataclasses import dataclass

from mindscape.application.together import Together
from mindscape.application.workspaces import Workspace, Workspaces
from mindscape.domain.access import Bounds, Keyring, Principal, Role, token_digest
from mindscape.domain.errors import Forbidden, NotFound, Unauthenticated
from mindscape.domain.events import Cause
from mindscape.domain.memory.messages import scope_id
from mindscape.domain.memory.sensitivity import Clearance
from mindscape.domain.workspaces import DEFAULT_WORKSPACE

# A token names its workspace, so that one log is enough to check it.
_TOKEN = re.compile(r"mst_(?P<workspace>.{1,63})_[0-9a-f]{64}")

_WHERE = "`mindscape serve` prints the owner's token, and `mindscape token create` makes others."

served: ContextVar[str | None] = ContextVar("served", default=None)
"""The workspace of the request under way, for the server's log."""


@dataclass(frozen=True)
class Credentials:
    token: str | None
    workspace: str | None


def issue_token(workspace: Workspace, name: str, role: Role, bounds: Bounds, cause: Cause) -> tuple[str, int]:
    secret = f"mst_{workspace.name}_{secrets.token_hex(32)}"
    return secret, workspace.decide(lambda: workspace.keyring().issue(name, role, bounds, secret, cause))


def revoke_token(workspace: Workspace, name: str, cause: Cause) -> int:
    return workspace.decide(lambda: workspace.keyring().revoke(name, cause))


class Authenticator:
    def __init__(self, workspaces: Workspaces, owner_token: str | None) -> None:
        self._workspaces = workspaces
        self._owner_digest = owner_token and token_digest(owner_token)
        self._keys = Together(self._keys_of)

    async def identify(self, credentials: Credentials) -> Principal:
        token = credentials.token
        if not token:
            raise Unauthenticated(f"Send a token as `Authorization: Bearer TOKEN`. {_WHERE}")
        if self._owner_digest and hmac.compare_digest(token_digest(token), self._owner_digest):
            name = await self._existing(credentials.workspace or DEFAULT_WORKSPACE)
            return Principal("owner", Role.OWNER, name, owns_installation=True)
        principal = await self._holder(token)
        if credentials.workspace not in (None, principal.workspace):
            raise Forbidden(f"This token opens only the workspace {principal.workspace!r}.")
        served.set(principal.workspace)
        return principal

    async def local_exporter(self, workspace: str | None) -> Principal:
        """Whoever sends traces from this machine without a token."""
        return Principal("local", Role.AGENT, await self._existing(workspace or DEFAULT_WORKSPACE))

    async def _existing(self, name: str) -> str:
        if not self._workspaces.opened(name):
            await asyncio.to_thread(self._workspaces.get, name)
        served.set(name)
        return name

    async def _keys_of(self, name: str) -> tuple[Workspace, Keyring]:
        def read() -> tuple[Workspace, Keyring]:
            workspace = self._workspaces.get(name)
            return workspace, workspace.keyring()

        return await asyncio.to_thread(read)

    async def _holder(self, secret: str) -> Principal:
        unknown = Unauthenticated(f"This token is not known here. {_WHERE}")
        if (shape := _TOKEN.fullmatch(secret)) is None:
            raise unknown
        try:
            workspace, keyring = await self._keys(shape["workspace"])
        except NotFound:
            raise unknown from None
        token = keyring.tokens.get(token_digest(secret))
        if token is None:
            raise unknown
        if token.revoked_at is not None:
            raise Unauthenticated(f"This token was revoked. {_WHERE}")
        actor = f"token:{token.name}"
        clearance = Clearance(
            actor, token.ceiling, token.scope and scope_id(workspace.store.key, token.scope)
        )
        return Principal(
            actor, token.role, workspace.name, token.agent, scope=token.scope, clearance=clearance
        )
