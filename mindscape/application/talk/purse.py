"""What talk has spent today. It goes by the log, however far projections lag."""

import threading
from collections.abc import Iterable
from datetime import datetime
from decimal import Decimal
from typing import Any
from uuid import uuid4
from weakref import WeakKeyDictionary

from mindscape.application.night.commands import zone_of
from mindscape.application.workspaces import Workspace
from mindscape.domain.events import OBSERVED, SYSTEM, Event
from mindscape.domain.instants import DAY, to_micros
from mindscape.domain.language import ModelCall
from mindscape.domain.prices import Price, PriceBook, price_of, price_tier
from mindscape.domain.talk.turns import CallCharged
from mindscape.projections.log import as_logged, events, select_logged
from mindscape.projections.prebuilt import given
from mindscape.projections.prices import PRICES

_GAINED = select_logged(given("in_workspace")).where(
    events.c.topic.in_(sorted({*PRICES.topics, CallCharged.topic})), events.c.position > given("after")
)


class _Purse:
    def __init__(self) -> None:
        self.read = 0
        self.prices: list[Price] = []
        self.charges: list[tuple[int, CallCharged]] = []


class Purses:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._purses: WeakKeyDictionary[Workspace, _Purse] = WeakKeyDictionary()

    def spent(self, workspace: Workspace, now: datetime) -> Decimal:
        """On the workspace's local day. A model without a price costs nothing. It blocks."""
        day = now.astimezone(zone_of(workspace)).replace(hour=0, minute=0, second=0, microsecond=0)
        with self._lock:
            purse = self._purses.setdefault(workspace, _Purse())
            gained = workspace.store.rows(_GAINED, {"in_workspace": workspace.name, "after": purse.read})
            for event in as_logged(gained):
                if event.topic == CallCharged.topic:
                    purse.charges.append((event.occurred_us, event.payload))
                else:
                    purse.prices.append(price_of(event.position, event.occurred_us, event.payload))
                purse.read = event.position
            purse.charges = [each for each in purse.charges if each[0] > to_micros(now) - 2 * DAY]
            book, today = PriceBook(purse.prices), [it for it in purse.charges if it[0] >= to_micros(day)]
        rated = ((book.rate(it.provider, it.model, price_tier(it.tokens), at), it) for at, it in today)
        return sum((rate.cost(it.tokens, 1) for rate, it in rated if rate), Decimal(0))


def charges(calls: Iterable[ModelCall]) -> list[Event[Any]]:
    return [
        Event(uuid4(), OBSERVED, CallCharged(call.provider, call.model, call.tokens), call.started_at, SYSTEM)
        for call in calls
        if call.tokens
    ]
