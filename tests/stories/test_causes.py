from dataclasses import replace

from mindscape.domain.glimpses import Witness
from mindscape.domain.testimony import observe
from tests.support.glimpses import glimpse, note
from tests.support.otlp import SONNET, instant, span, span_id, trace_id


def why(tenant, arguments, fields="relation effect sentence", **when):
    return [tuple(link.values()) for link in tenant.mind(f"why({arguments}) {{ {fields} }}", **when)["why"]]


def test_a_step_is_traced_through_links_and_tool_calls_to_its_prompt(tenant):
    link = {"traceId": trace_id(1), "spanId": span_id(3)}
    hook = tenant.testify(glimpse(9, "prompt", trace=9, witness=Witness.HOOK, aliases=[1], end=None))
    tenant.testify(
        glimpse(1, "prompt", end=9, input="Tell Bo", aliases=[1]),
        glimpse(2, "llm", parent=1, start=1, end=2, model=SONNET),
        glimpse(3, "tool", parent=1, cause=2, start=2, end=3, tool="mail"),
        glimpse(4, "milestone", trace=2, parent=8, start=4, end=9, name="Deliver", links=[link]),
    )
    held = tenant.testify(
        glimpse(
            5,
            "withheld",
            trace=2,
            parent=4,
            start=5,
            end=5,
            name="ring",
            attributes={"mindscape.reason": "Night"},
        )
    )
    assert why(tenant, f"event: {held}") == [
        ("SUBJECT", None, "This is the choice to withhold “ring”."),
        ("PARENT", 0, "The choice to withhold “ring” was done for the milestone “Deliver”."),
        ("LINKED", 1, "The milestone “Deliver” was set off by the mail call."),
        ("ASKED_BY", 2, f"The mail call was asked for by the call to {SONNET}."),
        ("PARENT", 3, f"The call to {SONNET} was done for the prompt “Tell Bo”."),
        ("PARENT", 1, "The milestone “Deliver” was done for something that has not been recorded."),
    ]
    named = why(tenant, f'traceId: "{trace_id(2)}" spanId: "{span_id(5)}"', "reason origin")
    assert (named[0], [origin for _, origin in named].index(True)) == (("Night", False), 4)
    assert why(tenant, f"event: {hook}", "span { traceId }") == [({"traceId": trace_id(1)},)]
    assert why(tenant, f"event: {held}", at=instant(4)) == why(tenant, "event: 999") == []
    assert tenant.mind("why { span { name } }")["why"][0] == {"span": {"name": "ring"}}
    assert "Give either" in tenant.error('{ mind { why(spanId: "1") { origin } } }')["message"]


def test_a_loop_of_parents_ends_the_chain(tenant):
    tenant.send(span(1, parent=2), span(2, parent=1))
    assert why(tenant, f'traceId: "{trace_id(1)}"', "span { name }") == [
        ({"name": "span 1"},),
        ({"name": "span 2"},),
    ]


def test_an_event_leads_to_its_sources_and_a_note_to_its_span(installation):
    workspace = installation.workspace()
    noted = installation.testify(workspace, glimpse(1, "prompt", input="Hello"), note("record", "x", trace=1))
    derived = observe(note("title", "Greeting"), "owner", None, workspace.store.key, 64)
    position = workspace.observe([replace(derived, sources=(noted,))]).position
    installation.project(workspace)
    chain = installation.ask(workspace, f"{{ mind {{ why(event: {position}) {{ sentence }} }} }}")["mind"][
        "why"
    ]
    assert [link["sentence"] for link in chain[1:]] == [
        f"The title note at position {position} came from the record note at position {noted}.",
        f"The record note at position {noted} is about the prompt “Hello”.",
    ]
