"""A service's conversations over OTLP become messages once its switch is on."""

import json

import pytest

from tests.support.hearing import call, read_records
from tests.support.logs import record
from tests.support.otlp import agent, chat, conversation, span, tool

ANA = {"user.id": "ana"} | conversation("c1")
EXCHANGE = [("user", "Hello"), ("assistant", "Hi")]
_MESSAGES = [{"role": "system", "content": "Be kind."}, {"role": "user", "content": "Hello"}]


def switch(ear, remember=True, **input):
    assert ear.memory.command("switchService", service="shop", remember=remember, **input)["errors"] == []
    ear.listen()


def test_each_message_is_remembered_once_though_every_call_repeats_the_history(ear):
    switch(ear)
    said = ["Hello", "Hi", "Yes", "Sure?", "Yes", "Good"]
    for turn in range(3):
        history, reply = said[: 2 * turn + 1], said[2 * turn + 1]
        ear.send(call(1, history, reply, trace=turn + 1, start=10 * turn, attributes=ANA))
    assert ear.messages("ana", "conversation text") == [("c1", text) for text in said]


def test_the_switch_reaches_back_only_if_asked_and_can_be_turned_off(ear):
    def texts():
        return [text for _, text in ear.messages("service:shop")]

    ear.send(call(1, ["Before"], "A"))
    ear.send(call(1, ["Elsewhere"], "B", trace=2), service="other")
    switch(ear)
    ear.send(call(1, ["During"], "C", trace=3, start=10))
    assert texts() == ["During", "C"]
    switch(ear, past=True)
    switch(ear, remember=False)
    ear.send(call(1, ["After"], "D", trace=4, start=20))
    assert texts() == ["Before", "A", "During", "C"]
    assert ear.memory.mind("scopes { name }")["scopes"] == [{"name": "service:shop"}]


def test_a_call_waits_for_the_parents_that_name_its_user_or_make_it_a_subagents(ear):
    switch(ear)
    ear.ahead = -60
    ear.send(call(2, ["Hello"], "Hi", parent=1, start=1), call(4, ["Look it up"], "Found", parent=3, start=2))
    ear.send(call(2, ["An orphan"], "Alone", parent=1, trace=2))
    assert ear.memory.mind("scopes { name }")["scopes"] == []
    ear.send(span(3, tool("ask"), parent=1, start=2), span(1, agent("clerk") | ANA, end=9))
    assert ear.messages("ana") == EXCHANGE
    ear.ahead = 600
    ear.listen()
    assert ear.messages("service:shop") == [("user", "An orphan"), ("assistant", "Alone")]


@pytest.mark.parametrize(
    "attributes",
    [
        {
            "openinference.span.kind": "LLM",
            **{
                f"llm.input_messages.{n}.message.{k}": v
                for n, m in enumerate(_MESSAGES)
                for k, v in m.items()
            },
            "llm.output_messages.0.message.role": "assistant",
            "llm.output_messages.0.message.content": "Hi",
        },
        {
            **chat(),
            **{f"gen_ai.prompt.{n}.{k}": v for n, m in enumerate(_MESSAGES) for k, v in m.items()},
            "gen_ai.completion.0.role": "assistant",
            "gen_ai.completion.0.content": "Hi",
        },
        {
            "ai.operationId": "ai.generateText.doGenerate",
            "ai.prompt.messages": json.dumps(_MESSAGES),
            "ai.response.text": "Hi",
        },
        agent("clerk") | {"gen_ai.prompt": "Hello", "gen_ai.completion": "Hi"},
    ],
    ids=["OpenInference", "OpenLLMetry", "Vercel", "only the agent's span"],
)
def test_every_dialect_is_heard(ear, attributes):
    switch(ear)
    ear.send(span(1, attributes | ANA))
    assert ear.messages("ana") == EXCHANGE


def test_messages_in_log_records_are_heard(ear):
    switch(ear)
    asked = record("gen_ai.user.message", body={"content": "Hello"}, span=1)
    answered = record("gen_ai.choice", body={"message": {"content": "Hi"}}, span=1, at=1)
    ear.testify(*read_records(asked, answered))
    ear.send(span(1, chat() | ANA))
    assert ear.messages("ana") == EXCHANGE


def test_real_exports_give_each_question_once(ear, samples, installation):
    for path in sorted((samples / "otlp/captured").glob("*.json")):
        installation.record(ear.workspace, json.loads(path.read_text()))
    for service in ear.memory.mind("usageBy(by: SERVICE) { key }")["usageBy"]:
        ear.memory.command("switchService", service=service["key"], remember=True, past=True)
    ear.ahead = 600
    ear.listen()
    scopes = [scope["name"] for scope in ear.memory.mind("scopes { name }")["scopes"]]
    said = [message for scope in scopes for message in ear.messages(scope, "scope conversation speaker text")]
    assert len(said) == len(set(said)) >= 10
    assert [text for *_, speaker, text in said if speaker == "user"] == [
        "What is the weather in Paris?"
    ] * len(scopes)


def test_the_command_switches_a_service_and_lists_it(tenant):
    listed = json.loads(tenant.cli("listen", "shop", "--past", "--json").stdout)["rememberedServices"]
    assert [(each["service"], each["past"]) for each in listed] == [("shop", True)]
    assert "No service" in tenant.cli("listen", "shop", "--off").stdout
    assert (
        tenant.command("switchService", service="mindscape", remember=True)["errors"][0]["field"] == "service"
    )
