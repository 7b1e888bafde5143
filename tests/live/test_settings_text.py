import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mindscape.entrypoints.cli.connect import json_text

TEXTS = st.sampled_from(["", "a", "é\u2028", '"]}', ",:\\"])
VALUES = st.recursive(
    st.none() | st.integers() | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3),
    max_leaves=6,
)


@settings(max_examples=100, deadline=None)
@given(
    st.lists(VALUES, max_size=3), VALUES, st.sampled_from([None, 0, 2, "\t"]), st.sampled_from(["\n", "\r\n"])
)
def test_what_is_appended_can_be_read_and_removing_it_restores_every_byte(items, value, indent, newline):
    document = {"a": items, "z": 1}
    text = json.dumps(document, indent=indent, ensure_ascii=False).replace("\n", newline)
    longer = json_text.append(json_text.append(text, ("a",), value), (), value, "new")
    assert json.loads(longer) == {"a": [*items, value], "z": 1, "new": value}
    assert json_text.remove(json_text.remove(longer, ("a", len(items))), ("new",)) == text
    assert json.loads(json_text.remove(text, ("a",))) == {"z": 1}


@pytest.mark.parametrize("indent", [2, 4, "\t"])
def test_what_is_appended_is_indented_as_the_rest(indent):
    text = json_text.append(json.dumps({"a": {}}, indent=indent), ("a",), [{"b": 1}], "new")
    assert text == json.dumps({"a": {"new": [{"b": 1}]}}, indent=indent)
