"""Following a reply at a terminal while it is written, and stopping it."""

import re
import signal
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any

import click

from mindscape.domain.errors import MindscapeError
from mindscape.domain.talk.citations import claims_in
from mindscape.entrypoints.cli.client import Client, data_of
from mindscape.entrypoints.cli.terminal import prose

_RECEIPT = """thread turn text reply {
  model ending notices parts { text about invented } tools { name status summary actionId }
}"""
_DRAFTS = "subscription($thread: ID) { replies(thread: $thread) { text done } }"
_INTERRUPT = "mutation($thread: ID!) { interrupt(thread: $thread) { position } }"

_UNFINISHED = re.compile(r"(?:\[\[[^\[\]\n]{0,400}\]?|\[)\Z")
_AGAIN = 0.5


class Printer:
    def __init__(self) -> None:
        self._printed = ""

    def show(self, draft: str) -> None:
        """A citation is held back until it is whole, and then only its words are printed."""
        pieces = claims_in(_UNFINISHED.sub("", draft))
        words = "".join(it if isinstance(it, str) else it.words for it in pieces)
        if (words := words.strip()).startswith(self._printed):
            click.echo(prose(words[len(self._printed) :]), nl=False)
            self._printed = words

    def finish(self, reply: dict[str, Any]) -> None:
        parts = reply["parts"]
        words = "".join(f"{it['text']}{' [not in the log]' * it['invented']}" for it in parts).strip()
        if words.startswith(self._printed):
            click.echo(prose(words[len(self._printed) :]))
        else:
            click.echo()
            click.secho("\nThat was a draft. Checked, the reply is:", err=True, dim=True)
            click.echo(prose(words))


def said(client: Client, turn: dict[str, Any], printer: Printer | None) -> tuple[dict[str, Any], bool]:
    """The receipt of `say`, and whether Ctrl-C has stopped it. A second Ctrl-C waits for nothing."""
    news: SimpleQueue[str | dict[str, Any] | Exception | None] = SimpleQueue()
    found, stopped, usual = None, False, signal.getsignal(signal.SIGINT)

    def follow() -> None:
        # The receipt holds the whole reply, so nothing is lost without the drafts.
        with suppress(MindscapeError):
            for response in client.subscribe(_DRAFTS, {"thread": turn["thread"]}):
                if (draft := data_of(response)["replies"])["done"]:
                    return
                news.put(draft["text"])

    def say() -> None:
        try:
            news.put(client.command("say", turn, _RECEIPT))
        except Exception as error:
            news.put(error)

    def receipt() -> dict[str, Any] | None:
        """None after a draft or a pause."""
        with suppress(Empty):
            item = news.get(timeout=_AGAIN)
            if isinstance(item, Exception):
                raise item
            if isinstance(item, dict):
                return item
            if printer and item:
                printer.show(item)
        return None

    def stop(*_: object) -> None:
        """KeyboardInterrupt could fall between printing words and noting that they were printed."""
        nonlocal stopped
        stopped = True
        signal.signal(signal.SIGINT, usual)
        news.put(None)

    if printer and client.ask("{ talk { model } }")["talk"]["model"]:
        _begin(follow)
    signal.signal(signal.SIGINT, stop)
    try:
        _begin(say)
        while found is None:
            if stopped:  # Again and again, since the turn may not have begun yet.
                client.ask(_INTERRUPT, thread=turn["thread"])
            found = receipt()
    finally:
        signal.signal(signal.SIGINT, usual)
    return found, stopped


def _begin(work: Callable[[], None]) -> None:
    Thread(target=work, daemon=True).start()
