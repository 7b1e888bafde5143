from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from mindscape.domain.memory.messages import Message
from tests.support.memory import drained, said
from tests.support.otlp import NOON


def kept(memory, fields="text", arguments=""):
    return memory.mind(f"episodes{arguments} {{ nodes {{ {fields} }} }}")["episodes"]["nodes"][::-1]


def test_a_message_is_kept_whole_with_its_own_offset(memory):
    text = "Line one\n  <b>two</b> 你好 " + "long " * 5000
    message = {"text": text, "key": "k", "speaker": "Ines", "at": "2025-02-03T21:30:00-08:00"}
    assert memory.command("remember", scope="home", conversation="c", messages=[message])["errors"] == []
    assert kept(memory, "text key speaker at scope conversation author sensitivity", '(scope: "home")') == [
        message | {"scope": "home", "conversation": "c", "author": "PERSON", "sensitivity": None}
    ]
    assert kept(memory) == []


def test_the_same_key_again_changes_nothing_within_its_scope(memory):
    first = memory.remember(said("One", "k"))
    assert memory.remember(said("Two", "k"), conversation="other").position == first.position
    assert memory.remember(said("Three", "k"), scope="other").added == 1
    assert kept(memory) == [{"text": "One"}]


@pytest.mark.parametrize("message", [said("Hello", "k"), said("Hello"), Message(text="Hello")])
def test_the_same_message_from_two_writers_at_once_is_one_episode(memory, message):
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: memory.remember(message), range(4)))
    assert sum(result.added for result in results) == len(kept(memory)) == 1
    assert len({result.keys[0] for result in results}) == 1


def test_words_without_key_or_time_are_a_new_message_when_said_again_later(memory):
    yes = Message(text="Yes")
    results = [memory.remember(yes, now=NOON + timedelta(seconds=later)) for later in (9, 11, 60)]
    assert [result.added for result in results] == [1, 0, 1]
    assert results[0].keys == results[1].keys
    assert memory.remember(yes, yes, conversation="twice").added == 2


@pytest.mark.parametrize(
    ("bad", "field"),
    [
        ({"text": " \n"}, "text"),
        ({"text": "é" * 600_000}, "text"),
        ({"text": "x", "key": ""}, "key"),
        ({"text": "x", "speaker": "s" * 2000}, "speaker"),
        ({"text": "x", "at": "0500-01-01T00:00:00+09:00"}, "at"),
    ],
)
def test_a_bad_message_is_named_and_nothing_is_stored(memory, bad, field):
    receipt = memory.command("remember", messages=[{"text": "Fine"}, bad])
    assert (receipt["position"], receipt["errors"][0]["field"]) == (None, f"messages.1.{field}")
    assert kept(memory) == []


def test_secrets_are_masked_and_odd_characters_survive(memory):
    memory.remember(said("key ghp_" + "a" * 36 + " \0 \ud800", "k\0"), scope="\ud800")
    [scope] = memory.mind("scopes { name episodes }")["scopes"]
    assert scope == {"name": "\ufffd", "episodes": 1}
    assert kept(memory, arguments='(scope: "\ufffd")') == [{"text": "key [masked] \u2400 \ufffd"}]


def test_a_server_works_its_backlog_off_and_shows_how(tenant):
    tenant.command("remember", messages=[{"text": "The kettle is on."}])
    drained(tenant)
    mind = tenant.mind(
        "episodes { nodes { sensitivity } } organisms { label } usage { spans } traces { totalCount }"
    )
    assert mind["episodes"]["nodes"] == [{"sensitivity": "OPEN"}]
    assert {"Lane Queue", "Sensitivity Classifier"} <= {each["label"] for each in mind["organisms"]}
    assert (mind["usage"]["spans"], mind["traces"]["totalCount"]) == (0, 0)
