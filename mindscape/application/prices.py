"""Copying rates from the price list into a workspace's log, and setting the owner's own."""

from collections.abc import Iterable
from datetime import datetime
from uuid import uuid4

from mindscape.application.ports import PriceList
from mindscape.application.workspaces import Workspace
from mindscape.domain import prices
from mindscape.domain.events import Cause, Payload
from mindscape.domain.instants import to_micros
from mindscape.domain.prices import Price, Rate, RateListed, list_rate
from mindscape.domain.spans import SpanObserved

Model = tuple[str | None, str]
"""A provider and a model, as a span names them."""

_REMEMBERED = 10_000


class RateCopier:
    def __init__(self, price_list: PriceList) -> None:
        self._list = price_list
        self._copied: set[tuple[str, Model]] = set()

    @property
    def edition(self) -> str:
        return self._list.edition

    def listed(self, provider: str, model: str) -> list[Price]:
        """Of a model that may never have been used. Nothing is copied."""
        history = self._list.history(provider, model)
        return [
            Price(0, to_micros(since), model, provider, self.edition, tariffs) for since, tariffs in history
        ]

    def copy_for(self, workspace: Workspace, payloads: Iterable[Payload]) -> None:
        """The rates of the models whose tokens these events count."""
        spans = (payload for payload in payloads if isinstance(payload, SpanObserved))
        self.copy(workspace, {(span.provider, span.model) for span in spans if span.model and span.tokens})

    def copy(self, workspace: Workspace, models: Iterable[Model]) -> None:
        """Copying twice adds nothing; remembering only spares the look-up."""
        new = {model for model in models if (workspace.name, model) not in self._copied}
        events = [
            list_rate(RateListed(model, self._list.edition, tariffs, provider), effective)
            for provider, model in sorted(new, key=str)
            for effective, tariffs in self._list.history(provider, model)
        ]
        if events:
            workspace.observe(events)
        if len(self._copied) > _REMEMBERED:
            self._copied.clear()
        self._copied.update((workspace.name, model) for model in new)


def set_price(
    workspace: Workspace,
    model: str,
    provider: str | None,
    rate: Rate,
    effective: datetime | None,
    cause: Cause,
) -> int:
    return workspace.decide(lambda: prices.set_rate(uuid4(), model, provider, rate, effective, cause))
