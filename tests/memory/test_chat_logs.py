"""`mindscape import` remembers chat logs."""

import gzip
import json

import pytest

from mindscape.infrastructure.sources.chat_logs import ChatLog, is_chat_log
from mindscape.infrastructure.sources.transcripts.tail import Unread
from tests.support.transcripts import as_lines, write

PLAIN = [{"speaker": "Ana", "text": text} for text in ("Hello", "Yes", "Yes")]


def messages(path, log=None):
    found = (log or ChatLog(path, 1 << 20, None, "log")).advance()
    return [each[1] for each in found if isinstance(each, tuple)]


def keys(path, *records):
    return [message.key for message in messages(write(path, *records))]


@pytest.mark.parametrize(
    ("given", "read"),
    [
        ("2026-03-02T09:00:00+01:00", "2026-03-02T09:00:00+01:00"),
        ("2026-03-02 08:00", "2026-03-02T08:00:00+00:00"),
        (1772438400, "2026-03-02T08:00:00+00:00"),
        ("1772438400500", "2026-03-02T08:00:00.500000+00:00"),
        (1772438400 * 10**9, "2026-03-02T08:00:00+00:00"),
    ],
)
def test_a_time_is_iso_8601_or_unix_time(tmp_path, given, read):
    [message] = messages(write(tmp_path / "log", {"content": "Hi", "timestamp": given}))
    assert message.at.isoformat() == read


@pytest.mark.parametrize(
    "bad",
    [
        {"text": "A", "at": "02/03/2026"},
        {"text": "A", "at": 7},
        {"speaker": "Ana"},
        {"content": {"a": 1}},
        {"text": "B", "key": "k"},
        {"messages": [1]},
        {"text": "A", "speaker": ["Ana"]},
    ],
    ids=json.dumps,
)
def test_a_bad_line_is_named_and_costs_only_itself(tmp_path, bad):
    path = write(tmp_path / "log", {"text": "A", "key": "k"}, bad, {"text": "C"})
    first, problem, last = ChatLog(path, 1 << 20, None, None).advance()
    assert (first[1].text, last[1].text) == ("A", "C")
    assert isinstance(problem, Unread)
    assert problem.text.startswith("line 2: ")


def test_lines_with_neither_key_nor_time_keep_their_keys_as_the_file_grows_or_is_renamed(tmp_path):
    whole = keys(tmp_path / "a", *PLAIN)
    assert (keys(tmp_path / "b", *PLAIN[:2]), len(set(whole))) == (whole[:2], 3)
    assert set(keys(tmp_path / "c", {"speaker": "Bo", "text": "Morning"}, *PLAIN[1:])).isdisjoint(whole)


def test_ids_that_count_lines_do_not_clash_between_conversations(tmp_path):
    lines = [{"id": 1, "conversation": name, "text": name} for name in "ab"]
    assert keys(tmp_path / "log", *lines, {"id": "m1", "text": "c"}) == ["a/1", "b/1", "m1"]
    assert keys(tmp_path / "log", lines[0] | {"id": 1.0}) == ["a/1"]


def test_a_followed_log_gives_only_what_is_new_unless_it_was_replaced(tmp_path):
    path, whole = tmp_path / "log", as_lines(*PLAIN)
    log = ChatLog(path, 1 << 20, None, "log")
    path.write_bytes(whole[:-9])
    first, was_cut = messages(path, log), log.mid_line
    path.write_bytes(whole)
    assert (first + messages(path, log), was_cut) == (messages(path), True)
    write(path, {"text": "Another log"})
    assert [message.text for message in messages(path, log)] == ["Another log"]


def test_in_a_folder_a_text_alone_makes_no_chat_log(tmp_path):
    path = write(tmp_path / "history.jsonl", {"text": "Hi"})
    assert [is_chat_log(path, 1 << 20, asked_for=asked) for asked in (True, False)] == [True, False]


def test_the_command_remembers_each_message_once_in_its_scope_and_counts_them(tenant, tmp_path):
    asked = [{"role": "system", "content": "Be kind"}, {"role": "user", "name": "Bo", "content": "Bakeries?"}]
    answered = [{"role": "assistant", "name": "Clerk", "content": [{"type": "text", "text": "Two."}]}]
    records = [
        *PLAIN,
        {"messages": asked},
        {"text": "Long", "key": "k" * 2000},
        {"text": "Mine", "scope": "own"},
    ]
    first = tenant.cli("import", "--scope", "ana", write(tmp_path / "monday.jsonl", *records))
    assert (first.returncode, "Added 5 messages; 0 already known." in first.stdout) == (1, True)
    assert "monday.jsonl: line 5: its key was refused." in first.stderr

    grown = tmp_path / "monday.1.gz"
    grown.write_bytes(gzip.compress(as_lines(*records, {"messages": asked + answered}, PLAIN[1])))
    again = json.loads(tenant.cli("import", "--scope", "ana", "--json", grown).stdout)
    assert (again["files"], again["messages"], again["known"]) == ({"chat log": 1}, 2, 6)
    tenant.settle()
    found = tenant.mind(
        """episodes(scope: "ana") { nodes { speaker author text conversation } }
        own: episodes(scope: "own") { totalCount }
        events(topics: ["message.remembered"]) { nodes { payload } }"""
    )
    said = [tuple(node.values()) for node in reversed(found["episodes"]["nodes"])]
    chat = said[3][3]
    assert said == [
        *(("Ana", "PERSON", each["text"], "monday") for each in PLAIN),
        ("Bo", "PERSON", "Bakeries?", chat),
        ("Clerk", "AGENT", "Two.", chat),
        ("Ana", "PERSON", "Yes", "monday"),
    ]
    assert found["own"] == {"totalCount": 1}
    assert all(node["payload"]["bulk"] for node in found["events"]["nodes"])


def test_a_chat_log_needs_a_token_that_may_remember_in_its_scope(tenant):
    def post(token):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return tenant.http.post(
            "/v1/chat-logs", json=[{"text": "A"}, {"text": "B", "scope": "x"}], headers=headers
        )

    assert [post(token).status_code for token in (None, tenant.token("VIEWER"))] == [401, 403]
    reply = post(tenant.token("AGENT", scope="mine")).json()
    assert (reply["added"], list(reply["rejected"])) == (1, ["1"])
