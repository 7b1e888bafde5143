"""The head that reads what is written to a Telegram bot. It never sends."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Protocol

from mindscape.application.senses.chats import hear_chats
from mindscape.application.senses.visit import Visit
from mindscape.domain.errors import Refused, Unavailable
from mindscape.domain.senses.channels import Cursor
from mindscape.domain.senses.chats import listed
from mindscape.domain.senses.telegram import Posted, chatted_in, posted_in
from mindscape.domain.wording import counted
from mindscape.domain.workspaces import keyed_id

_MOST_PAGES = 20
_MOST_NAMED = 5
_LONGEST_WAIT = 24 * 3600
_STALE = 2 * 24 * 3600
"""By then Telegram has dropped all before an offset, and may go on to number updates from lower down."""


class Throttled(Unavailable):
    def __init__(self, seconds: int) -> None:
        super().__init__("Telegram has asked for a pause between requests. Reading goes on after it.")
        self.seconds = min(seconds, _LONGEST_WAIT)


class Updates(Protocol):
    def updates(self, api: str, token: str, offset: int | None) -> list[dict[str, Any]]:
        """Telegram forgets those before the offset."""


@dataclass(frozen=True)
class TelegramHead:
    bot: Updates

    def look(self, visit: Visit) -> None:
        token, now = visit.secrets["token"].strip(), int(visit.now().timestamp())
        bot = keyed_id(visit.workspace.store.key, "bot", token.partition(":")[0])
        cursor: Cursor = {"bot": bot} | (known if (known := visit.cursor).get("bot") == bot else {})
        if now < int(cursor.get("not_before", 0)):
            raise Throttled(0)
        offset = int(cursor["offset"]) if now - int(cursor.get("at", 0)) < _STALE else None
        allowed = _allowed(visit, cursor)
        for _ in range(_MOST_PAGES):
            try:
                page = self.bot.updates(visit.options["api"], token, offset)
            except Throttled as throttled:
                visit.advance(
                    cursor | {"not_before": int(visit.now().timestamp()) + throttled.seconds}, str(throttled)
                )
                raise
            posts = [(it, update["update_id"]) for update in page if (it := posted_in(update))]
            if not allowed:
                raise Refused(_whom_to_allow(it for it, _ in posts))
            if not page or visit.stop.is_set():
                return
            for it, _ in posts:
                if it.migrate_to_chat_id and str(it.chat.id) in allowed:  # A group that grows gets a new id.
                    cursor[str(it.chat.id)] = it.migrate_to_chat_id
                    allowed = _allowed(visit, cursor)
            _hear(visit, posts, allowed)
            offset = 1 + max(update["update_id"] for update in page)
            cursor |= {"offset": offset, "at": now}
            visit.advance(cursor)


def _allowed(visit: Visit, cursor: Cursor) -> set[str]:
    ids = listed(f"{visit.options.get('me', '')} {visit.options.get('chats', '')}")
    if not all(re.fullmatch(r"-?[0-9]+", it) for it in ids):
        raise Refused("`--me` and `--chats` take numbers, not names. Leave both out to be told the numbers.")
    return {*ids, *(str(cursor[it]) for it in ids if it in cursor)}


def _hear(visit: Visit, posts: list[tuple[Posted, int]], allowed: set[str]) -> None:
    if not posts:
        return
    with visit.hearing("Read Telegram") as (_, milestone):
        hear_chats(visit, [chatted_in(it, id) for it, id in posts if str(it.chat.id) in allowed])
        milestone.summary = f"{counted(len(posts), 'message')}, {visit.heard:,} new."
        if others := _chats(it for it, _ in posts if str(it.chat.id) not in allowed):
            milestone.summary += f" Passed over, since `--chats` does not list them: {others}."


def _whom_to_allow(posts: Iterable[Posted]) -> str:
    again = "`mindscape connect telegram`"
    if chats := _chats(posts):
        return (
            f"No chat is allowed yet. These have written, the latest first: {chats}. "
            f"Run {again} again with `--me` and the id of your private chat, and `--chats` for others."
        )
    return f"No chat is allowed yet. Write to the bot, and run {again} again to be told your chat's id."


def _chats(posts: Iterable[Posted]) -> str:
    """Without names, since strangers choose those."""
    named = (
        f"{it.chat.id} ({'private' if it.chat.id > 0 else 'group or channel'})" for it in list(posts)[::-1]
    )
    return ", ".join(list(dict.fromkeys(named))[:_MOST_NAMED])
