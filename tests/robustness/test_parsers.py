"""Whatever a parser is given, it returns what can be stored, or raises one of the product's refusals."""

import re
import signal
import time
import traceback
from contextlib import contextmanager, suppress
from types import SimpleNamespace

import pytest
from hypothesis import strategies as st

from mindscape.domain.errors import MindscapeError
from mindscape.domain.waterfall import waterfall
from mindscape.infrastructure.sources.subtitles import read_subtitles
from mindscape.infrastructure.sources.transcripts.watching import Tails
from tests.robustness.effort import LONG, ROUNDS, chance, drawn, tally
from tests.robustness.mutating import any_json, any_text, garbled, mutated, reworded
from tests.robustness.parsers import PARSERS, Bench, packed, serialised

_SPOILED_EACH = 4
_WATCHDOG_SECONDS = 20


class Endless(BaseException):
    """No `Exception`, which some parsers catch."""


@contextmanager
def watchdog():
    """Counts the processor's time, so that a busy machine does not set it off."""

    def bark(*_):
        raise Endless

    before = signal.signal(signal.SIGVTALRM, bark)
    signal.setitimer(signal.ITIMER_VIRTUAL, _WATCHDOG_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)


def spoiled(valid, random, value, text):
    if isinstance(valid, bytes) or random.random() < 0.15:
        return garbled(serialised(valid), random)
    if isinstance(valid, str):
        return serialised(reworded(valid, random, text))
    if isinstance(valid, tuple):
        at = random.randrange(len(valid))
        return serialised((*valid[:at], mutated(valid[at], random, value), *valid[at + 1 :]))
    return serialised((mutated(valid, random, value),))


@pytest.fixture(scope="module")
def strangers():
    """Values that owe nothing to any valid input."""
    return drawn(st.tuples(any_json, any_text, st.binary(max_size=20)), 12 * ROUNDS)


@pytest.mark.parametrize("name", PARSERS)
def test_spoiled_input_is_stored_or_refused(installation, tmp_path, strangers, name):
    parser, bench, random, faults = PARSERS[name], Bench(installation, tmp_path), chance(name), {}
    for valid in parser.valid(bench, 1)[:1]:
        parser.take(bench, serialised(valid))

    def attempt(data):
        tally["parsers"] += 1
        try:
            with watchdog(), suppress(MindscapeError):
                parser.take(bench, data)
        except (Exception, Endless) as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            shown = re.sub(rb"(?s)(.{1,4}?)\1{30,}", rb"\1\1\1...", data)[:3000]
            faults.setdefault((place.filename, place.lineno), f"{traceback.format_exc(-6)}for {shown!r}")

    for value, text, noise in random.sample(strangers, len(strangers) // 3):
        attempt(noise)
        for _ in range(_SPOILED_EACH):
            valid = random.choice(parser.valid(bench, random.randrange(2, 10**6)))
            data = spoiled(valid, random, value, text)
            if parser.from_file and random.random() < 0.15:
                data = random.choice([data := packed(data, random), garbled(data, random)])
            attempt(data)
    assert not faults, "\n\n".join(faults.values())
    installation.project(bench.workspace)
    status = installation.ask(bench.workspace, "{ status { projections { name reason } } }")["status"]
    assert [each for each in status["projections"] if each["reason"]] == []


@pytest.mark.skipif(not LONG, reason="It goes by the processor's time: `make fuzz`.")
@pytest.mark.parametrize("name", PARSERS)
def test_time_grows_with_the_input_and_not_with_its_square(installation, tmp_path, name):
    """A piece of a valid input is repeated where it stands, as sets a regular expression backtracking."""
    parser, bench, random, faults = PARSERS[name], Bench(installation, tmp_path), chance(name), []

    def seconds(before, piece, after, size):
        began = time.process_time()
        with suppress(MindscapeError, Endless), watchdog():
            parser.take(bench, before + piece * (size // len(piece)) + after)
        return time.process_time() - began

    for number in range(2, 2 + 2 * ROUNDS):
        tally["growth"] += 1
        pieces = re.findall(rb"(?s)\w+|.", serialised(random.choice(parser.valid(bench, number))))
        at = max(random.choices(range(len(pieces)), k=2), key=lambda it: not pieces[it].strip().isalnum())
        piece = b"".join(pieces[at : at + random.choice([1, 1, 2, 3])])
        parts = b"".join(pieces[:at]), piece, random.choice([b"".join(pieces[at + 1 :]), b"!"])
        # Twice, since the first time may have loaded something.
        is_slow = seconds(*parts, 32_000) > 0.3 and (long := seconds(*parts, 32_001)) > 0.3
        if is_slow and long > 9 * seconds(*parts, 8_000):
            faults.append(
                f"{long:.1f} s for {piece!r} repeated after {parts[0][-30:]!r}, before {parts[2][:9]!r}"
            )
    assert not faults, "\n".join(faults)


def test_spans_that_share_an_id_or_form_a_loop_each_get_one_row():
    random = chance("trees")
    for _ in range(300 * ROUNDS):
        ids = [(random.choice("abcd"), random.choice([None, *"abcde"])) for _ in range(6)]
        spans = [
            SimpleNamespace(span_id=id, parent_id=parent, start_ns=at, service="shop", agent=None)
            for at, (id, parent) in enumerate(ids)
        ]
        with watchdog():
            assert sorted(row.span.start_ns for row in waterfall(spans)) == list(range(6))


def test_a_watched_folder_with_an_impossible_name_holds_nothing(tmp_path):
    assert list(Tails(1000).changed([(tmp_path / ("x" * 300), None)])) == []


@pytest.mark.parametrize("piece", ["<v ", "<v."])
def test_voice_tags_that_never_close_do_not_hold_up_subtitles(tmp_path, piece):
    """Quadratic time would be many minutes."""
    (path := tmp_path / "a.vtt").write_text(f"WEBVTT\n\n00:01.000 --> 00:02.000\nSo {piece * 200_000}")
    with watchdog():
        assert read_subtitles(path, 10**7)[0]
