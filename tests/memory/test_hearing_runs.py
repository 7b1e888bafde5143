"""The prompts and replies of runs become messages, each once."""

from datetime import UTC, datetime
from itertools import permutations

import pytest

from mindscape.application.memory import hearing_runs
from mindscape.domain.testimony import Glimpse, Note
from mindscape.infrastructure.sources.transcripts.reading import Source
from mindscape.infrastructure.sources.transcripts.tail import Tail
from tests.support.glimpses import glimpse
from tests.support.hearing import PROJECT, Ear, hooked, logged, read, transcript
from tests.support.memory import drained
from tests.support.otlp import seconds_to
from tests.support.transcripts import as_lines, assistant, counted, event, item, result, rollout, use, user

TURNS = [("Go on", "Built."), ("Go on", "Built.")]
SAID = [("user", "Go on"), ("assistant", "Built.")] * 2


def payloads(memory):
    found = memory.mind('events(topics: ["message.remembered"]) { nodes { payload } }')
    return [node["payload"] for node in found["events"]["nodes"]]


@pytest.mark.parametrize(
    "order",
    [
        *permutations(["hooks", "transcript"]),
        *permutations(["old hooks", "transcript"]),
        ("hooks", "logs", "transcript"),
        ("transcript", "logs"),
    ],
    ids=" then ".join,
)
def test_each_message_is_remembered_once_whichever_witnesses_tell_it(ear, tmp_path, order):
    told = {
        "hooks": hooked(TURNS),
        "old hooks": hooked(TURNS, with_ids=False),
        "logs": logged(TURNS),
        "transcript": read(tmp_path / "s1.jsonl", *transcript(TURNS)),
    }
    for witness in order:
        ear.testify(*told[witness])
        assert ear.messages() == SAID


def test_logs_name_no_project_so_what_they_tell_first_stays_in_the_services_scope(ear, tmp_path):
    ear.testify(*logged(TURNS))
    ear.testify(*read(tmp_path / "s1.jsonl", *transcript(TURNS)))
    assert (ear.messages("service:claude-code"), ear.messages()) == (SAID[::2], SAID[1::2])


def test_a_message_names_its_run_and_span_and_an_old_one_is_an_import(ear, tmp_path):
    ear.testify(*read(tmp_path / "s1.jsonl", *transcript(TURNS[:1])))
    [trace] = ear.memory.mind("traces { nodes { id spans { nodes { id } } } }")["traces"]["nodes"]
    first, *_, last = (span["id"] for span in trace["spans"]["nodes"])
    assert ear.messages(fields="author conversation runId traceId spanId") == [
        ("PERSON", "s1", "s1", trace["id"], first),
        ("AGENT", "s1", "s1", trace["id"], last),
    ]
    assert [payload["bulk"] for payload in payloads(ear.memory)] == [True, True]


def test_commands_context_thoughts_tools_and_subagents_do_not_enter(ear, tmp_path):
    aside = {"isSidechain": True, "agentId": "sub"}
    records = [
        user(0, "<command-name>/review</command-name>"),
        user(0.5, "The whole skill", isMeta=True),
        assistant(
            1, "a", {"type": "thinking", "thinking": "Hm"}, "Looking.", use("t", "Task", prompt="Search")
        ),
        user(2, "Search", **aside),
        assistant(3, "b", "Found it", **aside),
        result(4, "t", "Found it"),
        result(5, "unknown", "A result without its call"),
        user(9, "<system-reminder>Injected</system-reminder>Thanks"),
    ]
    ear.testify(*read(tmp_path / "s1.jsonl", *records))
    ear.testify(glimpse(1, "prompt", input="Its own", service="mindscape", project=PROJECT))
    assert ear.messages() == [("assistant", "Looking."), ("user", "Thanks")]


@pytest.mark.parametrize("echo", ["First.\n\nSecond.", "First.\nSecond.", "Second."])
@pytest.mark.parametrize("hook_first", [True, False])
def test_a_reply_that_is_streamed_and_echoed_has_each_of_its_words_once(ear, tmp_path, echo, hook_first):
    path, hooks = tmp_path / "s1.jsonl", hooked([("Go", echo)])
    tail, written = Tail(Source(path, 1 << 20)), b""
    ear.testify(*hooks[: 1 + hook_first])
    for record in (user(0, "Go", promptId="s1p0"), assistant(1, "m", "First."), assistant(2, "m", "Second.")):
        path.write_bytes(written := written + as_lines(record))
        ear.testify(*(each for each in tail.advance() if isinstance(each, Glimpse | Note)))
    ear.testify(*hooks)
    assert " ".join(text for _, text in ear.messages()).split() == ["Go", "First.", "Second."]


def test_a_codex_rollout_is_heard_too(ear, tmp_path):
    reply = item(2, "message", role="assistant", content=[{"type": "output_text", "text": "Done"}])
    records = [rollout(0, "session_meta", id="x", cwd=PROJECT), event(1, "user_message", message="Go"), reply]
    ear.testify(*read(tmp_path / "r.jsonl", *records))
    ear.testify(*read(tmp_path / "r.jsonl", *records, counted(3, None)))
    assert ear.messages() == [("user", "Go"), ("assistant", "Done")]


def test_during_a_flood_only_live_hooks_are_heard_and_the_rest_is_backlog(ear, installation, tmp_path):
    def backlog():
        return installation.ask(ear.workspace, "{ status { backlog } }", remember_runs=True)["status"][
            "backlog"
        ]

    old = read(tmp_path / "old.jsonl", *transcript([("Old", "Gone by")], run="old"))
    installation.testify(ear.workspace, *old)
    assert backlog() == len(old)
    live = hooked([("Live", "Now")], start=seconds_to(datetime.now(UTC)) - 10)
    installation.testify(ear.workspace, *live)
    ear.listen(calm=False)
    assert [payload.get("bulk") for payload in payloads(ear.memory)] == [None, None]
    ear.listen()
    assert [text for _, text in ear.messages()] == ["Old", "Gone by", "Live", "Now"]
    assert backlog() == 4


def test_a_listener_that_is_off_hears_nothing_and_catches_up_once_it_is_on(memory):
    deaf = Ear(memory, remember_runs=False)
    deaf.testify(*hooked(TURNS))
    assert deaf.messages() == []
    Ear(memory).listen()
    assert deaf.messages() == SAID


def test_a_reply_too_long_for_a_message_keeps_its_start(memory):
    ear = Ear(memory, max_message_bytes=9)
    ear.testify(*hooked([("Go", "ééééééé")]))
    assert ear.messages()[1] == ("assistant", "éééé")


def test_a_turn_that_makes_the_listener_fail_costs_only_itself(ear, monkeypatch, caplog):
    reconcile = hearing_runs.reconcile
    monkeypatch.setattr(
        hearing_runs, "reconcile", lambda said, *rest: 1 / (said[0].text != "Bad") and reconcile(said, *rest)
    )
    ear.testify(*hooked([("Bad", "No"), ("Good", "Yes")]))
    assert ear.messages() == [("user", "Good"), ("assistant", "Yes")]
    assert "gave up on event" in caplog.text


@pytest.mark.remembers_runs
def test_a_server_remembers_hooks_and_a_bound_token_stays_in_its_scope(tenant):
    bound = {"Authorization": f"Bearer {tenant.token('AGENT', scope='mine')}"}
    for run, headers in (("a", tenant.headers), ("b", bound)):
        hook = {
            "hook_event_name": "UserPromptSubmit",
            "session_id": run,
            "cwd": PROJECT,
            "prompt": "Hello",
        }
        assert tenant.http.post("/v1/hooks/claude-code", json=hook, headers=headers).is_success
    drained(tenant)
    assert tenant.mind("scopes { name episodes }")["scopes"] == [
        {"name": "mine", "episodes": 1},
        {"name": PROJECT, "episodes": 1},
    ]
