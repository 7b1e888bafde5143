"""What is stored must never be read, derived or hashed differently. Add to `frozen/`; do not edit it."""

import json
from datetime import datetime
from hashlib import sha256
from pathlib import Path
from uuid import UUID

import msgspec
import pytest

from mindscape.domain import topics
from mindscape.domain.access import KEYRING_ID
from mindscape.domain.chain import GENESIS, chain_hash, content_digest, event_digest
from mindscape.domain.events import Payload
from mindscape.domain.prices import RateListed, list_rate
from mindscape.domain.skips import SKIPS_ID
from mindscape.domain.spans import Span, SpanBody, SpanLabel, SpanObserved, observe_span
from mindscape.domain.testimony import observe
from mindscape.domain.topics import PAYLOADS, decode_payload, encode_payload
from mindscape.domain.vocabulary import VOCABULARY
from mindscape.infrastructure.sources.transcripts.reading import Source
from mindscape.infrastructure.sources.transcripts.tail import Tail
from mindscape.projections.packing import pack, unpack
from tests.support.otlp import instant
from tests.support.transcripts import assistant, counted, event, item, result, rollout, use, user, write

FROZEN = Path(__file__).with_name("frozen")


@pytest.mark.parametrize("topic", PAYLOADS)
def test_every_version_of_every_event_has_a_frozen_fixture_that_still_opens(topic):
    current = PAYLOADS[topic].version
    for version in range(1, current + 1):
        stored = (FROZEN / f"{topic}.v{version}.json").read_bytes()
        payload = decode_payload(topic, version, stored)
    assert json.loads(encode_payload(payload)) == json.loads(stored)
    assert json.loads(stored).keys() == set(payload.__struct_fields__), "The fixture must set every field."


@pytest.mark.parametrize(("part", "kind"), [("label", SpanLabel), ("body", SpanBody)])
def test_a_spans_content_still_opens(part, kind):
    stored = (FROZEN / f"span.observed.v1.{part}.json").read_bytes()
    assert json.loads(msgspec.json.encode(msgspec.json.decode(stored, type=kind))) == json.loads(stored)


def test_a_packed_span_still_opens():
    parts = (json.loads((FROZEN / f"span.observed.v1.{part}.json").read_text()) for part in ("label", "body"))
    label, body = (json.dumps(part, separators=(",", ":")) for part in parts)
    name, _, frame = (FROZEN / "span.observed.v1.packed.txt").read_text().strip().rpartition("\n")
    assert unpack(name, bytes.fromhex(frame)) == (label, body)
    assert sha256(VOCABULARY).hexdigest()[:16] == "338ff92230b0a89e"


@pytest.mark.parametrize("body", ["", "(\u00b5/\u00fd", "\u4e16" * 2700, "\u4e16" * 2800, "x" * 9000, None])
@pytest.mark.parametrize("label", ['{"name":"a"}', '{"name":"a\\",\\"","input":"b"}', None])
def test_content_comes_back_as_it_was_given(label, body):
    packed = pack(
        [(topic, label, body) for topic in ("span.observed", "message.remembered", "span.glimpsed")]
    )
    assert [unpack(*columns) for columns in packed] == [(label, body)] * 3


def test_ids_derive_as_they_always_have():
    span = Span(SpanObserved("ab" * 16, "cd" * 8, 1, 2, "shop"), SpanLabel("name", user="ann"), "{}")
    observed = observe_span(span, "owner", None, b"key")
    listed = list_rate(
        RateListed("model", "edition", (), "provider"), datetime.fromisoformat("2026-01-01T00:00Z")
    )
    derived = [observed.originator_id, listed.originator_id, KEYRING_ID, SKIPS_ID, observed.payload.user_key]
    assert list(map(str, derived)) == [
        "7e33e728-7d64-3b07-d2cf-66ac617652ae",
        "6b4fe18b-34e2-f8fe-8038-dfd9421fc612",
        "e1171c65-63c2-ac9e-481b-5ebf206fbb57",
        "15ab8ba1-a61a-e16f-3db5-48df4a599d5d",
        "16bae1c68890fa99ea97df46b068098a",
    ]


def test_the_ids_of_transcripts_derive_as_they_always_have(tmp_path):
    claude = [user(0, "Go", uuid="a", promptId="p"), assistant(1, "m", use("t"), uuid="b", requestId="r")]
    claude.append(result(2, "t", uuid="c", isSidechain=True, agentId="s"))
    codex = [rollout(0, "session_meta", id="x"), event(1, "user_message", message="Go"), counted(2, None)]
    codex.append(item(3, "function_call", name="f", call_id="c"))
    entire = [
        {
            "time": instant(0),
            "level": "INFO",
            "msg": "turn-start",
            "component": "lifecycle",
            "session_id": "s1",
        }
    ]
    digests = []
    for records in (claude, codex, entire):
        found = Tail(Source(write(tmp_path / "s1.jsonl", *records), 9999)).advance()
        observed = [observe(each, "owner", None, b"key", 64) for each in found]
        ids = [
            (str(e.originator_id), s.trace_id, s.span_id, s.call, s.aliases, s.project_key)
            for e in observed
            for s in [e.payload]
        ]
        digests.append((len(ids), sha256(repr(ids).encode()).hexdigest()[:12]))
    assert digests == [(4, "ba764d089212"), (3, "48364637a416"), (1, "45cee3ade565")]


def test_events_hash_as_they_always_have():
    digest = event_digest(
        stream_id=UUID(int=1),
        stream_version=2,
        topic="topic",
        topic_version=3,
        occurred_us=-4,
        utc_offset=-5,
        actor="é",
        sources=[6, 7],
        label_digest=content_digest(b"salt", "label"),
        body_digest=None,
        payload=b"{}",
    )
    assert (
        chain_hash(GENESIS, 8, 9, digest).hex()
        == "df14984c3fa055c8d8f07682b9da3d5ac55a361a7e39f76516600075b9486b59"
    )


def test_an_old_version_is_upcast_and_a_later_one_refused(monkeypatch):
    class Weighed(Payload, frozen=True):
        topic, version = "weighed", 2
        grams: int

        @classmethod
        def upcast(cls, version, fields):
            return {"grams": fields["kilos"] * 1000}

    monkeypatch.setitem(topics.PAYLOADS, "weighed", Weighed)
    assert decode_payload("weighed", 1, b'{"kilos": 2}') == Weighed(2000)
    with pytest.raises(ValueError, match="later release"):
        decode_payload("weighed", 3, b"{}")
