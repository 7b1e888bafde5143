"""The opening rounds of `make chaos`, and proof that its checks can fail."""

import subprocess
import sys
from copy import deepcopy
from dataclasses import replace

import msgspec
import pytest

from tests.chaos.checks import CHECKS, failures
from tests.chaos.ledger import Ledger
from tests.chaos.schedule import FAULTS, OF_THE_DISK, schedule
from tests.support.postgres import OWN_DATABASE_URL
from tests.support.scratch import CHECKOUT


@pytest.fixture(scope="module")
def trial(tmp_path_factory):
    if OWN_DATABASE_URL:
        pytest.skip("It kills a private Postgres, which needs conda-forge.")
    file = tmp_path_factory.mktemp("chaos") / "ledger.json"
    command = [sys.executable, "-m", "tests.chaos", f"--rounds={len(FAULTS)}", "--seed=1", f"--ledger={file}"]
    with subprocess.Popen(command, cwd=CHECKOUT, stdout=subprocess.PIPE, text=True) as harness:
        try:
            printed = harness.stdout.read()
        except BaseException:
            harness.terminate()  # Unlike a kill, this lets it end what it started.
            raise
    assert harness.returncode == 0, printed
    return msgspec.json.decode(file.read_bytes(), type=Ledger)


@pytest.mark.parametrize("fault", FAULTS)
def test_all_is_whole_after_each_kind_of_fault(trial, fault):
    if fault in OF_THE_DISK and (reasons := [each for each in trial.skipped if "disk" in each]):
        pytest.skip(reasons[0])
    assert fault in {hit.fault for hit in trial.hits}
    assert failures(trial) == {}


def test_a_mail_whose_sender_is_killed_arrives_once(trial):
    if reasons := [each for each in trial.skipped if "mail" in each]:
        pytest.skip(reasons[0])
    assert [kind for kind, _ in trial.outward].count("mail") == 1


def first(ledger, topic):
    return next(event for event in ledger.log if event.topic == topic)


def copy_marks(source, target):
    target.marks = target.marks + source.marks


def last(ledger, topic):
    return next(event for event in reversed(ledger.log) if event.topic == topic)


DOCTORINGS = (
    ("lost", lambda it: first(it, "span.observed").marks.clear()),
    ("lost", lambda it: it.writes.append(replace(it.writes[0], position=1))),
    ("Doubled", lambda it: copy_marks(first(it, "span.observed"), last(it, "span.observed"))),
    ("Erased", lambda it: it.log[-1].marks.append(it.erased[0])),
    ("totals", lambda it: it.counted.update(inputTokens=it.counted["inputTokens"] - 1)),
    ("gap", lambda it: it.streams["steady"].pop(5)),
    ("gap", lambda it: it.streams["restless"].insert(5, it.streams["restless"][5])),
    ("gap", lambda it: setattr(it.log[5], "hash", "another")),
    ("twice", lambda it: it.outward.append(next(each for each in it.outward if each[0] == "deed"))),
    ("twice", lambda it: it.outward.append(next(each for each in it.outward if each[0] == "model"))),
    ("Nights", lambda it: setattr(first(it, "night.ended"), "topic", "night.step_ended")),
    ("verify", lambda it: it.findings.append("A row differs.")),
    ("Internal", lambda it: it.surprises.append("A request got 500.")),
)


def test_each_check_fails_on_a_doctored_ledger(trial):
    failed = set()
    for word, doctor in DOCTORINGS:
        doctor(doctored := deepcopy(trial))
        [title] = failures(doctored)
        assert word in title
        failed.add(title)
    assert failed == CHECKS.keys()


def test_the_seed_fixes_the_schedule():
    assert schedule(7, 200)[:50] == schedule(7, 50) != schedule(8, 50)
