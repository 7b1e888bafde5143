"""Who is calling, as resolvers see it."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

import strawberry

from mindscape.application.access import Credentials
from mindscape.application.services import Services
from mindscape.domain.access import Principal, Right
from mindscape.domain.events import Cause


@dataclass(frozen=True)
class Caller:
    services: Services
    credentials: Credentials

    async def identify(self, right: Right | None = None) -> Principal:
        """Asked anew each time, since a socket outlives the revoking of its token."""
        principal = await self.services.authenticator.identify(self.credentials)
        if right is not None:
            principal.require(right)
        return principal


def caller_of(info: strawberry.Info[dict[str, Any], None]) -> Caller:
    caller: Caller = info.context["caller"]
    return caller


def cause_of(principal: Principal) -> Cause:
    return Cause(principal.actor, datetime.now().astimezone())
