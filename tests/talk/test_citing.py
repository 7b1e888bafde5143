import pytest

from mindscape.domain.talk.citations import Claim, calls_written, claims_in
from tests.support.acting import Pair
from tests.support.chat import says
from tests.support.memory import drained
from tests.support.otlp import span, span_id, trace_id
from tests.support.talk import say

TRACE, SPAN = trace_id(0xA1), span_id(0xB2)


@pytest.mark.parametrize(
    "text",
    [
        "See [[My note]], [[a|b]], [[card:3]] and x[[0]].",
        "It ends in [[trace:",
        f"A commit {'ab' * 20}, and 3f2b8c1e-0000-4000-8000-{'a' * 12}.",
    ],
)
def test_other_brackets_and_other_hex_stay_text(text):
    assert claims_in(text) == [text]


def test_a_citation_may_have_words_and_an_unclosed_one_swallows_no_other():
    assert claims_in("[[run:a [[run:b|the [second] run]] and [[event:7]]") == [
        "[[run:a ",
        Claim("the [second] run", "run:b"),
        " and ",
        Claim("event:7", "event:7"),
    ]


@pytest.mark.parametrize(
    ("text", "called", "is_call"),
    [
        ('<tool_call>{"name": "add_card", "arguments": {"title": "x"}}</tool_call>', ["add_card"], True),
        ('<invoke name="add_card">', [], True),
        ("<function=add_card>", [], True),
        ('add_card(title="x")', [], True),
        ('I called add_card(title="x").', ["add_card"], False),
        ("I could use add_card (if you like), or add_card().", [], False),
    ],
)
def test_a_call_that_is_only_written_out_is_told_from_a_mention(text, called, is_call):
    assert calls_written(text, ["add_card", "run_query"], called) == ["add_card"] * is_call


def test_real_ids_become_links_and_invented_ones_are_marked(tenant, chat):
    run = {"gen_ai.conversation.id": "r:1"}
    tenant.send(span(0xB2, run, trace=0xA1), service="shop")
    action = Pair(tenant).ask()["id"]
    tenant.command("remember", messages=[{"text": "I met my sister Ines Duarte.", "speaker": "Ana"}])
    drained(tenant)
    entity = tenant.mind('entity(name: "Ines Duarte") { id }')["entity"]["id"]
    real = [f"span:{TRACE}:{SPAN}", f"trace:{TRACE}", "run:r%3A1", "organism:shop", "event:2"]
    real += [f"action:{action}", f"entity:default:{entity}", "period:1:2"]
    false = [f"span:{TRACE}:{'c' * 16}", f"trace:{'d' * 32}", "run:r2", "organism:ghost", "event:999999"]
    false += ["action:7", f"entity:other:{entity}", "current:shop:ghost", "portal:none", "span:123"]
    chat.plays(says(" ".join(f"[[{key}|this]]" for key in (*real, *false))))
    reply = say(tenant, "Cite it all")["reply"]

    cited = [(part["about"], part["invented"]) for part in reply["parts"] if part["text"] == "this"]
    assert cited == [*((key, False) for key in real), *[(None, True)] * len(false)]
    assert reply["notices"] == [
        f"The model cited what is not in the log: {', '.join(false[:5])}, [CUT: 5 more ids]."
    ]

    given, made_up = "e" * 32, "f" * 16
    chat.plays(says(f"{TRACE} has {SPAN}, not {made_up}. You said {given}. ", 'add_card(title="x")'))
    said = say(tenant, f"Is it {given}?")
    assert [part["about"] for part in said["reply"]["parts"] if part["about"]] == real[1::-1]
    assert said["text"] == (
        f'{TRACE} has {SPAN}, not {made_up} [not in the log]. You said {given}. add_card(title="x")\n\n'
        f"(The model cited what is not in the log: {made_up}.)\n\n"
        "(The model wrote a call to add_card as text. That call did not run.)"
    )
