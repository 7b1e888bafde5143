"""The hash chain and content digests. Every byte of this layout is part of the stored format."""

import struct
from collections.abc import Sequence
from hashlib import sha256
from uuid import UUID

GENESIS = bytes(32)
SALT_BYTES = 16

_PLACE = struct.Struct(">qq")
_ENVELOPE = struct.Struct(">16sqqiiIIIII")


def content_digest(salt: bytes, content: str) -> bytes:
    """Salted, so that erased text cannot be confirmed by guessing once the salt is gone."""
    return sha256(salt + content.encode()).digest()


def event_digest(
    *,
    stream_id: UUID,
    stream_version: int,
    topic: str,
    topic_version: int,
    occurred_us: int,
    utc_offset: int,
    actor: str,
    sources: Sequence[int],
    label_digest: bytes | None,
    body_digest: bytes | None,
    payload: bytes,
) -> bytes:
    """Covers all that is known of an event before it has a position, so it needs no lock."""
    topic_bytes, actor_bytes = topic.encode(), actor.encode()
    label, body = label_digest or b"", body_digest or b""
    envelope = _ENVELOPE.pack(
        stream_id.bytes,
        stream_version,
        occurred_us,
        utc_offset,
        topic_version,
        len(topic_bytes),
        len(actor_bytes),
        len(sources),
        len(label),
        len(body),
    )
    links = struct.pack(f">{len(sources)}q", *sources) if sources else b""
    return sha256(b"".join((envelope, topic_bytes, actor_bytes, links, label, body, payload))).digest()


def chain_hash(previous: bytes, position: int, recorded_us: int, digest: bytes) -> bytes:
    return sha256(previous + _PLACE.pack(position, recorded_us) + digest).digest()
