import json
import random
from dataclasses import dataclass, field
from datetime import date
from unittest.mock import Mock

from hypothesis import given, settings
from hypothesis import strategies as st

from mindscape_client import Organism, encoding
from tests.client.arrivals import logged, spans_of


class Unprintable:
    def __repr__(self):
        raise RuntimeError("Not even this")


@dataclass
class Bed:
    plant: str
    key: str = field(repr=False)


def nested(depth):
    value = []
    for _ in range(depth):
        value = [value]
    return value


def test_no_value_in_any_place_raises_or_is_refused(tenant, connect, warnings):
    loop = {}
    loop["self"] = loop
    odd = [None, "", " ", "a\0b\ud83d", b"\xff", -1, 10**30, 10**5000, float("nan"), float("inf"), True]
    odd += [object(), Unprintable(), Mock(spec=str), loop, nested(5000), {(1, 2): {3}}, [None], iter([1])]
    client = connect()
    organism = Organism("gardener", client=client)
    for value in odd:
        options = dict.fromkeys(["reason", "detail", "parent", "caused_by"], value)
        Organism("odd", label=value, description=value, silent_after=value, client=client)
        organism.state("active", **dict.fromkeys(["metric", "sub_label", "progress", "reasoning"], value))
        organism.thought(value, **options)
        organism.decision(value, chosen=value, rejected=value, considered=value)
        organism.change(value, before=value, after=value)
        with (
            organism.run(value),
            organism.waiting(value),
            organism.llm(value, input=value, **options) as step,
        ):
            step.output = step.detail = value
            step.tokens(input=value, cache_read=value)
            step.fail(value)
    assert (client.flush(60), client.dropped, warnings()) == (True, 0, [])
    assert len(logged(tenant, "span.glimpsed")) == 4 * len(odd)
    assert len(logged(tenant, "organism.state_reported")) == 3 * len(odd)


def test_odd_values_stay_readable(tenant, organism):
    unread, changing = iter([1]), {"n": 1}
    detail = {
        "day": date(2026, 3, 1),
        "bed": Bed("rose", "secret"),
        "nan": float("nan"),
        "odd": Unprintable(),
    }
    random.seed(1)
    drawn = random.getstate()
    organism.thought("a\0b\ud83d é", detail=detail | {"loop": detail, 5: {b"x"}})
    organism.thought("then", detail=changing)
    changing["n"] = 2
    organism.step("huge", input="x" * 20_000_000, detail={"text": "y" * 300_000}).end(unread)
    assert (next(unread), random.getstate()) == (1, drawn)

    spans = spans_of(tenant, organism)
    mended = {"day": "2026-03-01", "bed": {"plant": "rose"}, "nan": "NaN", "odd": "<Unprintable>"}
    assert spans["a␀b� é"]["attributes"] == {"mindscape.detail": mended | {"loop": mended, "5": ["x"]}}
    assert spans["then"]["attributes"] == {"mindscape.detail": {"n": 1}}
    assert spans["huge"]["input"].endswith("x… [19,750,040 characters cut]")
    assert spans["huge"]["attributes"]["mindscape.detail"]["cut"].startswith('{"text":"yyy')


def test_each_kind_of_mistake_is_named_once_and_costs_only_itself(tenant, connect, warnings):
    client = connect()
    organism = Organism("gardener", zone="dreaming", creature="Not One Word", client=client)
    for _ in range(2):
        organism.state("asleep")
        organism.milestone("never begun")
        organism.thought("kept", resaon="a slip")
    assert list(spans_of(tenant, organism)) == ["kept"]
    expected = ["'dreaming'", "'asleep'", "'never begun'", "'resaon'", "A creature is"]
    assert [part in warning for part, warning in zip(expected, warnings(), strict=True)] == [True] * 5
    assert [each["count"] for each in logged(tenant, "organism.items_dropped")] == [client.dropped] == [2]


@settings(deadline=None, database=None)
@given(st.text(st.characters() | st.sampled_from('\\"\n\t\r\0\ud83d'), max_size=8), st.integers(0, 100))
def test_short_and_long_text_reads_back_as_it_was(piece, times):
    text = f"{piece} " * times
    assert json.loads(encoding.utf8(encoding.quoted(text))) == json.loads(json.dumps(text))
