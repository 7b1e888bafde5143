"""Between domain events and the records that the log stores."""

from typing import Any
from uuid import UUID

from eventsourcing.domain import DomainEventProtocol
from eventsourcing.persistence import JSONTranscoder, Mapper, StoredEvent

from mindscape.application.ports import Record
from mindscape.domain.events import Event
from mindscape.domain.topics import decode_payload, encode_payload


def to_record(event: Event[Any]) -> Record:
    payload = event.payload
    return Record(
        event.originator_id,
        event.originator_version,
        payload.topic,
        encode_payload(payload),
        payload.version,
        event.occurred_at,
        event.actor,
        event.sources,
        event.label,
        event.body,
    )


class RecordMapper(Mapper[UUID]):
    """Typed, and by stable topic. The stock mapper uses import paths and reads `_type_` keys as markup."""

    def __init__(self) -> None:
        super().__init__(JSONTranscoder())

    def to_stored_event(self, domain_event: DomainEventProtocol[UUID]) -> StoredEvent:
        assert isinstance(domain_event, Event)
        return to_record(domain_event)

    def to_domain_event(self, stored_event: StoredEvent) -> DomainEventProtocol[UUID]:
        assert isinstance(stored_event, Record)
        assert isinstance(stored_event.originator_id, UUID)
        return Event(
            stored_event.originator_id,
            stored_event.originator_version,
            decode_payload(stored_event.topic, stored_event.topic_version, stored_event.state),
            stored_event.occurred_at,
            stored_event.actor,
            stored_event.sources,
            stored_event.label,
            stored_event.body,
        )
