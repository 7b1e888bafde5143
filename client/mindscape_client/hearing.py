"""One organism's subscription to its overrides, and its replies."""

from __future__ import annotations

import json
import time
from collections.abc import Callable
from typing import Any

from mindscape_client import encoding, stamps, transport
from mindscape_client.errors import Denied, MindscapeError, Refused
from mindscape_client.finding import Finder
from mindscape_client.overrides import Changed, Override
from mindscape_client.sender import Sender

_HEAR = """subscription($organism: String) {
    overrides(organism: $organism) { paused overrides { id kind target note value sentBy } }
}"""
_ACKNOWLEDGE = """mutation($input: AcknowledgeOverrideInput!) {
    receipt: acknowledgeOverride(input: $input) { errors { message } }
}"""
_ANSWER = """mutation($input: AnswerOverrideInput!) {
    receipt: answerOverride(input: $input) { errors { message } }
}"""

_SILENCE = 45.0
"""The server writes something every 15 seconds, so after this the connection is dead."""

_LONGEST_PAUSE = 3.0


class Hearing:
    """Each method blocks, and keeps trying until the client is closed."""

    def __init__(self, finder: Finder, sender: Sender, organism: str) -> None:
        self._finder = finder
        self._sender = sender
        self._organism = organism

    def listen(self, heard: Callable[[bool, list[Override]], None], missed: Callable[[], None]) -> None:
        variables, failures = json.dumps({"organism": self._organism}).encode(), 0
        while not self._sender.closed:
            try:
                for data in transport.subscribe(self._finder.address(), _HEAR, [variables], _SILENCE):
                    if self._sender.closed:
                        return
                    if data is not None:
                        failures, news = 0, data["overrides"]
                        heard(news["paused"], [_override(each) for each in news["overrides"]])
            except Exception as error:
                # A restart of the server is not worth a warning. Its staying away is.
                if failures > 3 or isinstance(error, Refused):
                    self._complain(error)
            missed()
            failures += 1
            _back_off(failures)

    def acknowledge(self, override: Override) -> bool:
        """Whether it is this process's to carry out."""
        return self._reply(_ACKNOWLEDGE, override, f',"key":"{stamps.long_id()}"')

    def answer(self, override: Override, done: bool, changed: Changed) -> None:
        said = f',"done":{json.dumps(done)}{encoding.short("result", changed.result or None)}'
        values = encoding.data("before", changed.before) + encoding.data("after", changed.after)
        self._reply(_ANSWER, override, said + values)

    def _reply(self, mutation: str, override: Override, members: str) -> bool:
        head = f'"id":{json.dumps(override.id)}{encoding.member("organism", self._organism)}'
        variables, failures = encoding.utf8(f'{{"input":{{{head}{members}}}}}'), 0
        while not self._sender.closed:
            try:
                data = transport.execute(self._finder.address(), mutation, [variables], 30)
                return not data["receipt"]["errors"]
            except MindscapeError as error:
                if isinstance(error, Refused):
                    self._complain(error)
                    if not isinstance(error, Denied):
                        break
            failures += 1
            _back_off(failures)
        return False

    def _complain(self, error: Exception) -> None:
        why = str(error) if isinstance(error, MindscapeError) else f"{error!r}."
        self._sender.complaints.once("overrides", f"Overrides do not reach {self._organism!r}. {why}")


def _override(sent: dict[str, Any]) -> Override:
    return Override(
        sent["kind"].lower(), sent["id"], sent["target"], sent["note"], sent["value"], sent["sentBy"]
    )


def _back_off(failures: int) -> None:
    time.sleep(stamps.jittered(min(0.05 * 2 ** min(failures, 8), _LONGEST_PAUSE)))
