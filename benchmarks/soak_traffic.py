"""A working day's traffic for the soak, one simulated minute at a time."""

import random
from datetime import UTC, datetime, timedelta
from itertools import islice

from opentelemetry.proto.trace.v1.trace_pb2 import TracesData

from benchmarks.workload import STEPS, batches
from tests.support.acting import Pair
from tests.support.enforcing import ROUTE, call
from tests.support.glimpses import glimpse
from tests.support.otlp import seconds_to
from tests.support.server import Server
from tests.support.talk import say
from tests.support.tenant import Tenant

_TRACE, _TRACES_A_MINUTE = STEPS + 1, 12
_PEOPLE = ("Ines", "Tomas", "Wanjiru", "Olaf", "Mei", "Rafael", "Sunita", "Piet")
_PLACES = ("Porto", "Tallinn", "Nairobi", "Bergen", "Chengdu", "Quito")
_DEEDS = ("moved to", "is flying to", "opened an office in", "met the supplier in")
_PAST = (
    "organisms { name state } currents { source flowing } usage { spans costUsd }",
    "traces(first: 50) { nodes { id spanCount } }",
    'episodes(scope: "team", first: 20) { nodes { text } } board { openCards }',
)
_SUBSCRIPTIONS = (
    "subscription { events { position topic } }",
    "subscription { organisms { name state } }",
    "subscription { mind { usage { spans } } }",
    "subscription { board { openCards } }",
)


class Traffic:
    def __init__(self, server: Server, minutes: int, history: int) -> None:
        self._server, self._chance = server, random.Random(3)
        self._main = Tenant(server, "default")
        self._tenants, self._pair = [self._main], Pair(self._main)
        self._began = datetime.now(UTC) - timedelta(minutes=minutes)
        traces = batches(history + minutes * _TRACES_A_MINUTE * _TRACE, _TRACE)
        self._history, self._traces = traces[: history // _TRACE], traces[history // _TRACE :]
        self._sockets: list = []

    def send_history(self) -> None:
        """Of a service whose words are not remembered, or the lane would be busy with it throughout."""
        self._do("switchService", service="history", remember=False)
        for start in range(0, len(self._history), 100):
            self._export(self._main, "history", self._history[start : start + 100], self._began)
        start = seconds_to(self._began)
        calls = (
            glimpse(number, "tool", trace=number // 20 + 1, start=start, end=start + 1, service="history")
            for number in range(1, len(self._history) * _TRACE // 3 + 1)
        )
        while some := list(islice(calls, 1000)):
            self._main.testify(*some)

    def settle(self) -> int:
        """Returns the number of events, once all are projected."""
        return sum(tenant.settle() for tenant in self._tenants)

    def play(self, minute: int) -> None:
        at, chance = self._began + timedelta(minutes=minute), self._chance
        if minute % 15 == 0:
            self._tenants.append(Tenant(self._server))
        for tenant in (self._main, self._main, self._main, chance.choice(self._tenants[-3:])):
            self._export(tenant, "shop", [self._traces.pop() for _ in range(_TRACES_A_MINUTE // 4)], at)
        self._hooks(minute)
        self._memory(minute, at)
        for selection in _PAST:
            self._main.mind(selection, at=(self._began + chance.random() * (at - self._began)).isoformat())
        self._subscribers()
        if minute % 2:
            said = say(self._main, f"Where is {chance.choice(_PEOPLE)} now?", thread=f"t{minute // 10}")
            assert said["reply"]["text"], said
        else:
            self._approval(minute)
        if minute % 20 == 2:
            self._main.ask("mutation { dream { position } }")

    def _do(self, name: str, fields: str = "", /, **input: object) -> dict:
        receipt = self._main.command(name, fields, **input)
        assert receipt["errors"] == [], receipt
        return receipt

    def _export(self, tenant: Tenant, service: str, traces: list, at: datetime) -> None:
        data = TracesData()
        resource = data.resource_spans.add()
        resource.resource.attributes.add(key="service.name").value.string_value = service
        for trace in traces:
            start = int((at.timestamp() + self._chance.uniform(0, 59)) * 1e9)
            shift = start - trace[-1].start_time_unix_nano
            for span in trace:
                span.start_time_unix_nano += shift
                span.end_time_unix_nano += shift
            resource.scope_spans.add(spans=trace)
        tenant.post(data.SerializeToString(), "application/x-protobuf").raise_for_status()

    def _hooks(self, minute: int) -> None:
        """A turn of a session that lasts five minutes."""
        events = [("UserPromptSubmit", {"prompt": f"Mend the import of order {minute}."})]
        for number in range(3):
            used = call(f"toolu_{minute}_{number}", command=f"pytest -k order_{minute}")
            events += [("PreToolUse", used), ("PostToolUse", used | {"tool_response": {"stdout": "ok"}})]
        events.append(("Stop", {"last_assistant_message": f"Order {minute} is imported now."}))
        for name, fields in events:
            hook = {"session_id": f"session-{minute // 5}", "cwd": "/srv/shop", "hook_event_name": name}
            self._main.http.post(ROUTE, json=hook | fields, headers=self._main.headers).raise_for_status()

    def _memory(self, minute: int, at: datetime) -> None:
        pick = self._chance.choice
        messages = [
            {"key": f"{minute}-{n}", "at": at.isoformat()}
            | {"text": f"{pick(_PEOPLE)} {pick(_DEEDS)} {pick(_PLACES)} for order {minute}."}
            for n in range(3)
        ]
        self._do("remember", scope="team", conversation=f"chat {minute // 10}", messages=messages)
        for query in (f"Who is in {pick(_PLACES)}?", f"{pick(_PEOPLE)} and order {minute // 2}"):
            self._main.mind(f'recall(query: "{query}", scope: "team") {{ __typename }}')
        if minute % 10 == 9:
            self._do("erase", scope="team", keys=[f"{minute - 5}-0"])

    def _subscribers(self) -> None:
        """Two come each minute, and stay for three. Every other one leaves without a word."""
        for tenant in (self._main, self._chance.choice(self._tenants)):
            self._sockets.append(tenant.socket(max_queue=None).subscribe(self._chance.choice(_SUBSCRIPTIONS)))
        if len(self._sockets) > 6:
            self._sockets.pop(0).connection.close()
            self._sockets.pop(0).connection.close_socket()

    def _approval(self, minute: int) -> None:
        action = self._pair.ask(arguments={"to": f"buyer{minute}@example.com"})
        self._pair.decide(action)
        assert self._pair.begin(action)["errors"] == []
        self._pair.report(action, True)
        card = self._do("addCard", "number", title=f"Follow up order {minute}")
        self._do("closeCard", number=card["number"])
