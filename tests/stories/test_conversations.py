import json

from tests.support.glimpses import glimpse, note
from tests.support.otlp import agent, chat, conversation, instant, span, span_id, tool, trace_id

RUN = {"run_id": "a", "project": "/src/shop", "branch": "main"}


def entries(tenant, fields="kind text result", arguments="first: 50", **when):
    found = tenant.mind(f'run(id: "a") {{ conversation({arguments}) {{ nodes {{ {fields} }} }} }}', **when)
    return [tuple(node.values()) for node in found["run"]["conversation"]["nodes"]]


def two_turns(tenant):
    scout, second = {"agent": "scout", "thread": "t", **RUN}, RUN | {"trace": 2, "branch": "fix"}
    tenant.testify(
        glimpse(1, "prompt", end=20, input="Mend the cart", **RUN),
        glimpse(2, "llm", parent=1, start=1, end=2, attributes={"thinking": "Look first."}, **RUN),
        glimpse(2, "llm", parent=1, start=1, end=3, output="I will look.", **RUN),
        glimpse(3, "tool", parent=1, start=3, end=9, tool="Task", input="Find it", output="cart.py", **RUN),
        glimpse(4, "agent", parent=3, start=4, end=8, input="Find it", **scout),
        glimpse(5, "llm", parent=4, start=5, end=8, output="cart.py", **scout),
        glimpse(6, "llm", parent=1, start=9, end=10, summary="Calls Edit", **RUN),
        glimpse(
            7, "tool", parent=1, start=10, end=11, tool="Edit", output="x" * 500, files=("cart.py",), **RUN
        ),
        glimpse(8, "command", start=30, end=40, input="/compact", **second),
        glimpse(9, "compaction", parent=8, start=31, end=32, output="So far", **second),
        glimpse(10, "tool", parent=8, start=33, end=34, tool="Bash", commits=("0a1b Mend",), **second),
        glimpse(11, "other", parent=8, start=35, end=35, outcome="error", message="Overloaded", **second),
        glimpse(
            12, "decision", parent=8, start=36, end=36, attributes={"mindscape.chosen": "wait"}, **second
        ),
        note("context", "Interrupted", at=39, run_id="a", trace=2, span=8),
        note("title", "First thought", at=15, run_id="a"),
        note("title", "Carts", at=35, run_id="a"),
    )


def test_a_coding_agents_run_reads_as_a_conversation_at_any_instant(tenant):
    two_turns(tenant)
    assert entries(tenant, "kind depth text result(limit: 8)") == [
        ("PROMPT", 0, "Mend the cart", None),
        ("THINKING", 0, "Look first.", None),
        ("REPLY", 0, "I will look.", None),
        ("TOOL_CALL", 0, "Find it", "cart.py"),
        ("SUBAGENT", 0, "Find it", None),
        ("REPLY", 1, "cart.py", None),
        ("TOOL_CALL", 0, None, "xxxxxxx…"),
        ("COMMAND", 0, "/compact", None),
        ("COMPACTION", 0, None, "So far"),
        ("TOOL_CALL", 0, None, None),
        ("ERROR", 0, "Overloaded", None),
        ("DECISION", 0, "decision", "Chose: …"),
        ("CONTEXT", 0, "Interrupted", None),
    ]
    assert entries(tenant, "text", "kinds: [REPLY] subagents: false") == [("I will look.",)]
    assert entries(tenant, "result span { status }", at=instant(3.5))[-1] == (None, {"status": "RUNNING"})
    whole = f'run(id: "a") {{ entry(id: "{entries(tenant, "id")[6][0]}") {{ result }} }}'
    assert tenant.mind(whole)["run"]["entry"]["result"] == "x" * 500

    for size, cursor, edge in (("first", "after", "endCursor"), ("last", "before", "startCursor")):
        pages, place = [], None
        while not pages or pages[-1]:
            arguments = f"{size}: 5, {cursor}: {json.dumps(place)}"
            selection = f"conversation({arguments}) {{ nodes {{ id }} pageInfo {{ {edge} }} }}"
            page = tenant.mind(f'run(id: "a") {{ {selection} }}')["run"]["conversation"]
            pages.append([(node["id"],) for node in page["nodes"]])
            place = page["pageInfo"][edge]
        assert [id for page in (pages if size == "first" else pages[::-1]) for id in page] == entries(
            tenant, "id"
        )


def test_a_run_has_a_title_a_place_and_its_changes(tenant):
    two_turns(tenant)
    selection = 'run(id: "a") { title project branch files commits notes(kinds: [TITLE]) { nodes { text } } }'
    assert tenant.mind(selection)["run"] == {
        "title": "Carts",
        "project": "/src/shop",
        "branch": "main",
        "files": ["cart.py"],
        "commits": ["0a1b Mend"],
        "notes": {"nodes": [{"text": "First thought"}, {"text": "Carts"}]},
    }
    early = tenant.mind(selection, at=instant(10.5))["run"]
    assert (early["title"], early["files"]) == ("Mend the cart", [])
    found = tenant.mind(
        'traces(filter: {project: "shop", branch: "fix"}) { nodes { inputPreview commits } } '
        'runs(filter: {project: "bank"}) { totalCount }'
    )
    assert found["traces"]["nodes"] == [{"inputPreview": "/compact", "commits": ["0a1b Mend"]}]
    assert found["runs"]["totalCount"] == 0


def said(role, text):
    return {"role": role, "parts": [{"type": "text", "content": text}]}


def exchange(given, answer):
    return chat(1, 1) | {
        "gen_ai.input.messages": json.dumps(given),
        "gen_ai.output.messages": json.dumps([answer]),
    }


def test_over_otlp_each_message_shows_once_though_calls_repeat_it_and_are_traced_twice(tenant):
    asks = {
        "role": "assistant",
        "parts": [{"type": "tool_call", "id": "c", "name": "look", "arguments": "up"}],
    }
    result = {"role": "tool", "parts": [{"type": "tool_call_response", "id": "c", "response": "sky"}]}
    history = [said("system", "Be brief."), said("user", "Again"), asks, result, said("assistant", "Blue.")]
    flat = {"llm.input_messages.0.message.role": "user", "llm.input_messages.0.message.content": "Again"}
    flat |= {
        "llm.output_messages.0.message.role": "assistant",
        "llm.output_messages.0.message.content": "Blue.",
    }
    tenant.send(
        span(1, conversation("a"), end=9),
        span(2, exchange(history[:2], asks), parent=1),
        span(3, exchange(history[:4], history[4]), parent=1, start=2, end=4),
        span(4, flat | {"openinference.span.kind": "LLM"}, parent=3, start=3),
        span(1, conversation("a") | exchange([*history, history[1]], history[4]), trace=2, start=20),
    )
    assert entries(tenant) == [
        ("CONTEXT", "Be brief.", None),
        ("PROMPT", "Again", None),
        ("TOOL_CALL", "up", "sky"),
        ("REPLY", "Blue.", None),
        ("PROMPT", "Again", None),
        ("REPLY", "Blue.", None),
    ]


def test_log_records_speak_for_a_call_without_text_and_an_error_shows_once(tenant):
    tenant.send(
        span(1, agent("ada") | conversation("a"), end=9, error="broke"),
        span(2, chat(1, 1), parent=1),
        span(3, tool("look"), parent=1, start=2, error="broke"),
        span(
            4, chat(1, 1) | {"gen_ai.input.messages": '[{"role": "user", "parts": 7}, 5]'}, parent=1, start=4
        ),
    )
    tenant.testify(
        note(
            "input",
            "Be brief.",
            trace=1,
            span=2,
            attributes={"role": "system", "body": {"content": "Be brief."}},
        ),
        note("input", "gist", trace=1, span=2, attributes={"gen_ai.input.messages": [said("user", "Hello")]}),
        note("output", "Hi", at=1, trace=1, span=2),
    )
    assert entries(tenant, "kind text error") == [
        ("CONTEXT", "Be brief.", None),
        ("PROMPT", "Hello", None),
        ("REPLY", "Hi", None),
        ("TOOL_CALL", None, "broke"),
        ("PROMPT", '[{"role": "user", "parts": 7}, 5]', None),
    ]
    assert tenant.trace("notes { nodes { traceId spanId } }")["notes"]["nodes"] == 3 * [
        {"traceId": trace_id(1), "spanId": span_id(2)}
    ]
