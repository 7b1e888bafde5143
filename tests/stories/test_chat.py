import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mindscape.domain.chat import Voice, pieces_of

CALL = {"id": "c", "type": "function", "function": {"name": "look", "arguments": "{}"}}
BLOCKS = [{"type": "thinking", "thinking": "Hm"}, {"type": "text", "text": "See"}, {"type": "image"}]


@pytest.mark.parametrize(
    ("recorded", "pieces"),
    [
        (
            {"choices": [{"message": {"role": "assistant", "content": None, "tool_calls": [CALL]}}]},
            [("TOOL_CALL", "{}")],
        ),
        ({"role": "assistant", "content": BLOCKS}, [("THINKING", "Hm"), ("ASSISTANT", "See\n\n[image]")]),
        ([{"gen_ai.system": "openai", "content": "Hi"}], [("ASSISTANT", "Hi")]),
        ([{"toolCallId": "c", "toolName": "look", "input": "up"}], [("TOOL_CALL", "up")]),
        ([{"role": "tool", "tool_call_id": "c", "content": "sky"}], [("TOOL_RESULT", "sky")]),
        ([{"role": "assistant", "content": ""}], []),
        ({"role": "admin"}, [("ASSISTANT", '{"role": "admin"}')]),
    ],
)
def test_messages_are_read_in_each_shape_and_other_json_stays_text(recorded, pieces):
    assert [
        (each.voice.name, each.text) for each in pieces_of(json.dumps(recorded), Voice.ASSISTANT)
    ] == pieces


words = st.sampled_from(
    "role content parts type text tool_calls function messages message tool_use tool user id \ud800".split()
)
oddities = st.recursive(
    words | st.sampled_from([None, 7, ""]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=3),
    max_leaves=8,
)


@settings(max_examples=200, deadline=None, database=None, derandomize=True)
@given(st.dictionaries(words, oddities, max_size=3))
def test_whatever_a_message_holds_can_be_sent_as_text(fields):
    for piece in pieces_of(json.dumps([{"role": "user"} | fields]), Voice.USER):
        assert piece.text.encode().decode() == piece.text
