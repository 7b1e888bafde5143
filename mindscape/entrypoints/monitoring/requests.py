"""Counting and logging each request, by its route's template: a path may hold a secret."""

import logging
import time
from typing import Any

from litestar import Litestar

from mindscape.application.access import served
from mindscape.application.tally import Tally

logger = logging.getLogger("mindscape.requests")

_METHODS = frozenset(("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "WEBSOCKET"))
# A socket that is closed before it is accepted gets a 403.
_STATUSES = {"websocket.accept": 101, "websocket.close": 403}


def note_answer(tally: Tally, method: str, route: str, status: int, began: float) -> None:
    seconds = time.perf_counter() - began
    tally.answered(method, route, status, seconds)
    if logger.isEnabledFor(logging.INFO):
        fields = {"method": method, "route": route, "status": status, "duration_ms": round(seconds * 1000, 1)}
        logger.info("%s %s %d in %.1f ms", *fields.values(), extra={"fields": fields})


class Observed:
    """Around the whole app, to see unknown routes too. A stream or a socket counts once it has begun."""

    def __init__(self, app: Litestar) -> None:
        self._app = app

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        began, is_answered = time.perf_counter(), False
        served.set(None)

        async def noting(message: Any) -> None:
            nonlocal is_answered
            if not is_answered:
                is_answered = True
                method = scope.get("method", "WEBSOCKET")
                note_answer(
                    self._app.state.services.tally,
                    method if method in _METHODS else "OTHER",
                    scope.get("path_template") or "unmatched",
                    message.get("status") or _STATUSES.get(message["type"], 500),
                    began,
                )
            await send(message)

        return await self._app(scope, receive, noting)
