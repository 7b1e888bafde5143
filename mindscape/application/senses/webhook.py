"""Taking what is posted to a webhook. It is answered once it is in the log."""

from dataclasses import dataclass

from mindscape.application.control.overrides import is_paused
from mindscape.application.senses.chats import hear_chats
from mindscape.application.senses.visit import Visit
from mindscape.domain.errors import Refused, Unavailable
from mindscape.domain.senses.chats import names_in
from mindscape.domain.senses.webhook import read_delivery
from mindscape.domain.wording import counted


@dataclass(frozen=True)
class Taken:
    added: int = 0
    challenge: str | None = None


def take_delivery(visit: Visit, body: bytes) -> Taken:
    """The owner sees a refusal as the channel's problem, since a service shows nobody our answer."""
    try:
        return _take(visit, body)
    except Refused as refusal:
        visit.advance(problem=f"The last delivery was refused. {refusal}")
        raise


def _take(visit: Visit, body: bytes) -> Taken:
    delivery = read_delivery(body, names_in(visit.options.get("names", "")), visit.now(), visit.most_bytes)
    if not delivery.messages:
        return Taken(challenge=delivery.challenge)
    if is_paused(visit.workspace, visit.organism):
        visit.advance(problem="Deliveries were turned away during a pause. Their sender must try again.")
        raise Unavailable("The Channel Watcher is paused, so nothing was kept. Post it again later.")
    with visit.hearing("Take a delivery") as (_, milestone):
        hear_chats(visit, delivery.messages)
        milestone.summary = f"{counted(len(delivery.messages), 'message')}, {visit.heard:,} new."
    taken = Taken(visit.heard)
    visit.advance()
    return taken
