"""`getUpdates`, the only method of the Bot API that Mindscape calls."""

import re
from dataclasses import dataclass
from typing import Any

import msgspec
from msgspec import Struct

from mindscape.application.senses.telegram import Throttled
from mindscape.domain.errors import Refused, Unavailable
from mindscape.domain.senses.telegram import UPDATE_KINDS
from mindscape.infrastructure.channels.fetching import fetch

_TOKEN = re.compile(r"[0-9]{1,18}:[A-Za-z0-9_-]+")
_AGAIN = "Copy it from @BotFather, and run `mindscape connect telegram` again."


class _Parameters(Struct):
    retry_after: int = 5


class _Answer(Struct):
    ok: bool = False
    result: list[dict[str, Any]] = []
    description: str = ""
    parameters: _Parameters = msgspec.field(default_factory=_Parameters)


@dataclass(frozen=True)
class BotApi:
    seconds: float = 20

    def updates(self, api: str, token: str, offset: int | None) -> list[dict[str, Any]]:
        if not _TOKEN.fullmatch(token):
            raise Refused(f"A bot's token is digits, a colon and letters. {_AGAIN}")
        # No long polling: that would hold one of the watcher's few places for good.
        asked: dict[str, str | int] = {"limit": 100, "timeout": 0, "allowed_updates": UPDATE_KINDS}
        fetched = fetch(
            f"{api.rstrip('/')}/bot{token}/getUpdates",
            params=asked if offset is None else asked | {"offset": offset},
            seconds=self.seconds,
        )
        try:
            answer = msgspec.json.decode(fetched.body, type=_Answer)
        except (msgspec.DecodeError, RecursionError, UnicodeError):
            answer = _Answer()
        match fetched.status:
            case 401:
                raise Refused(f"Telegram does not know this token. {_AGAIN}")
            case 409 if "webhook" in answer.description.casefold():
                raise Refused(
                    "This bot's messages go to a webhook. Delete that, or make a bot for Mindscape."
                )
            case 409:
                raise Unavailable("Another program reads this bot. Stop that, or make a bot for Mindscape.")
            case 429:
                raise Throttled(answer.parameters.retry_after)
        fetched.checked()
        if not answer.ok or not all(isinstance(it.get("update_id"), int) for it in answer.result):
            raise Unavailable("The answer is not the Bot API's. Check `--api`.")
        return answer.result
