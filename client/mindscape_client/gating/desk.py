"""The server's operations on actions. Each is safe to repeat, and is repeated while the server is away."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from mindscape_client import stamps
from mindscape_client.errors import Denied, Refused, Unavailable
from mindscape_client.gating.flows import Flow
from mindscape_client.gating.verdicts import FIELDS, Action, Unanswered, read_action

if TYPE_CHECKING:
    from mindscape_client.client import Client

T = TypeVar("T")

PATIENCE = 5.0
_POLL = 25.0
_REPLY = 10.0

RECEIPT = f"{{ position errors {{ message code }} action {{ {FIELDS} }} }}"
_REQUEST = f"mutation($input: RequestActionInput!) {{ it: requestAction(input: $input) {RECEIPT} }}"
_READ = f"query($id: ID!, $wait: Float!) {{ it: action(id: $id, wait: $wait) {{ {FIELDS} }} }}"
_BEGIN = f"""mutation($id: ID!, $with: JSON, $requested: JSON) {{
    it: beginAction(id: $id, arguments: $with, requested: $requested) {RECEIPT}
}}"""
_REPORT = f"mutation($input: ReportOutcomeInput!) {{ it: reportOutcome(input: $input) {RECEIPT} }}"
_WITHDRAW = f"mutation($id: ID!) {{ it: withdrawAction(id: $id) {RECEIPT} }}"


class Receipt(NamedTuple):
    action: Action
    refusal: str | None


class Desk:
    """`patience` is for how many seconds a server that does not answer is tried again."""

    def __init__(self, client: Client, agent: str, patience: float = PATIENCE, reply: float = _REPLY) -> None:
        self._client = client
        self._agent = agent.strip()
        self._patience = seconds(patience, "patience")
        self._reply = reply

    def hurried(self) -> Desk:
        """For tidying up, when someone wants the program to stop."""
        return type(self)(self._client, self._agent, 0, 2)

    def request(self, input: dict[str, Any]) -> Flow[Action]:
        """`input` has a key, so that a repeat makes no second action."""
        return (yield from self._command(_REQUEST, {"input": input | {"agent": self._agent}}, None)).action

    def read(self, id: str) -> Flow[Action]:
        return (yield from self._poll(id, time.monotonic(), time.monotonic() + self._patience))

    def wait(self, action: Action, timeout: float | None) -> Flow[Action]:
        """Until it is decided, or the time is up. A server that is away is awaited for as long as well."""
        began = time.monotonic()
        deadline = began + (math.inf if timeout is None else timeout)
        # The two clocks may differ, so this is the request's whole life, and not what is left of it.
        life = (action.expires_at - action.requested_at).total_seconds() if action.expires_at else 0
        while action.verdict == "pending" and time.monotonic() < deadline:
            try:
                action = yield from self._poll(action.id, deadline, min(deadline, began + life))
            except Unanswered as silence:
                raise Unanswered(str(silence), action) from silence.__cause__
        return action

    def begin(self, id: str, arguments: dict[str, Any], requested: dict[str, Any] | None) -> Flow[Receipt]:
        """If the reply is lost, the repeat finds the permission used: better never than twice."""
        receipt = yield from self._command(_BEGIN, {"id": id, "with": arguments, "requested": requested}, id)
        if receipt.refusal is None and (receipt.action.verdict != "allowed" or not receipt.action.used):
            raise _nonsense()
        return receipt

    def report(self, id: str, failure: str | None) -> Flow[Receipt]:
        input = {"id": id, "succeeded": failure is None, "detail": failure}
        return (yield from self._command(_REPORT, {"input": input}, id))

    def withdraw(self, id: str) -> Flow[Action]:
        """If a decision came first, it stands."""
        return (yield from self._command(_WITHDRAW, {"id": id}, id)).action

    def _poll(self, id: str, deadline: float, give_up: float) -> Flow[Action]:
        def call() -> Action:
            wait = max(0, min(_POLL, deadline - time.monotonic()))
            told = self._client.query(_READ, {"id": id, "wait": wait}, timeout=wait + self._reply)["it"]
            if told is None:
                raise Refused("No action has that id.", "NOT_FOUND")
            return self._own(told, id)

        return (yield from _persisting(call, give_up))

    def _command(self, query: str, variables: dict[str, Any], id: str | None) -> Flow[Receipt]:
        def call() -> Receipt:
            told = self._client.query(query, variables, timeout=self._reply)["it"]
            return self._receipt(told, id, may_refuse=id is not None)

        return (yield from self._patiently(call))

    def _patiently(self, call: Callable[[], T]) -> Flow[T]:
        return _persisting(call, time.monotonic() + self._patience)

    def _receipt(self, told: Any, id: str | None, *, may_refuse: bool) -> Receipt:
        """With `may_refuse`, a refusal that comes with its action is an answer, and does not raise."""
        if told["errors"] == [] and type(told["position"]) is int:
            return Receipt(self._own(told["action"], id), None)
        error = told["errors"][0]
        if told["action"] is None or not may_refuse:
            raise Refused(str(error["message"]), str(error["code"]))
        return Receipt(self._own(told["action"], id), str(error["message"]))

    def _own(self, told: Any, id: str | None) -> Action:
        action = read_action(told)
        if id is not None and action.id != id.lower():
            raise _nonsense()
        if action.agent != self._agent:
            raise Refused(f"That action is of {action.agent!r}, not of {self._agent!r}.", "NOT_FOUND")
        return action


def seconds(value: float, name: str) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not value >= 0:
        raise ValueError(f"`{name}` is a number of seconds from 0 up, not {value!r}.")
    return value


def _persisting(call: Callable[[], T], give_up: float) -> Flow[T]:
    pause = 0.1
    while True:
        try:
            return (yield call)  # type: ignore[no-any-return]
        except Unavailable as error:
            if (left := give_up - time.monotonic()) <= 0:
                raise Unanswered(f"Mindscape gave no answer. {error}") from error
        except Denied as error:
            if error.code != "ERROR":
                raise
            raise Unanswered(f"Mindscape gave no answer. {error}") from error
        except (LookupError, TypeError, ValueError, RecursionError) as error:
            raise _nonsense() from error
        yield partial(time.sleep, min(left, stamps.jittered(pause)))
        pause = min(pause * 2, 2.0)


def _nonsense() -> Unanswered:
    return Unanswered("The server did not answer as Mindscape does. Check MINDSCAPE_URL.")
