import pytest

from mindscape.domain.talk.persona import USUAL_NAME, USUAL_SOUL
from mindscape.domain.talk.selection import Kind, Selected, key_of, selected_by
from tests.support.memory import drained
from tests.support.otlp import span, span_id, trace_id
from tests.support.talk import say, tracks, turns

SPAN = f"span:{trace_id(1)}:{span_id(1)}"


@pytest.mark.parametrize(
    "key",
    ["", "organism", "organism:", "planet:x", "span:abc:def", "event:0", "event:²", "period:5:5", "run:a:b"],
)
def test_a_malformed_key_selects_nothing(key):
    assert selected_by(key) is None


def test_a_key_carries_any_name():
    parts = ("a:b%3A", "100%\n")
    assert selected_by(key_of(Kind.CURRENT, *parts)) == Selected(Kind.CURRENT, parts)


def test_a_thread_stays_with_its_selection_and_a_turn_without_one_begins_anew(tenant):
    tenant.send(span(1))
    first = say(tenant, "What is this?", about=[SPAN, "organism:shop"])
    second = say(tenant, "And why?", about=["organism:shop", SPAN])
    third = say(tenant, "Really?", thread=first["thread"])
    other = say(tenant, "Hello")

    assert first["thread"] == second["thread"] != other["thread"] != say(tenant, "Hello")["thread"]
    assert other["text"].endswith("(No language model wrote this.)")
    found = tenant.mind(
        f'thread(about: ["{SPAN}", "organism:shop"]) {{ id about turns {{ text position }} }}'
    )
    thread = found["thread"]
    assert (thread["id"], thread["about"]) == (first["thread"], ["organism:shop", SPAN])
    assert [turn["text"] for turn in thread["turns"]] == ["What is this?", "And why?", "Really?"]
    earlier = f"turns(first: 1, before: {thread['turns'][2]['position']}) {{ text answered }}"
    assert tenant.mind(f'thread(id: "{thread["id"]}") {{ {earlier} }}')["thread"]["turns"] == [
        {"text": "And why?", "answered": True}
    ]
    assert tenant.mind("threads { id }", position=third["position"])["threads"] == [{"id": first["thread"]}]
    scopes = tenant.mind("scopes { name episodes }")["scopes"]
    assert {it["name"]: it["episodes"] for it in scopes} == {"talk": 3, "default": 2}


def test_a_refused_turn_stores_nothing(tenant):
    head = tenant.settle()
    for input, field in (
        ({"text": " \n"}, "text"),
        ({"text": "x" * 32_001}, "text"),
        ({"text": "Hi", "about": [SPAN, "span:1"]}, "about.1"),
        ({"text": "Hi", "about": [f"run:{n}" for n in range(13)]}, "about"),
        ({"text": "Hi", "thread": " "}, "thread"),
        ({"text": "Hi", "scope": ""}, "scope"),
    ):
        said = say(tenant, **input)
        assert ([error["field"] for error in said["errors"]], said["text"]) == ([field], None)
    assert tenant.settle() == head


def test_a_ceiling_hides_the_talk_of_others_and_a_viewer_adds_nothing_to_the_owner_s_memory(tenant):
    tenant.send(span(1, name="grind the quartz"))
    guest = tenant.token("VIEWER", ceiling="SENSITIVE")
    owners = say(tenant, "What is this?", about=[SPAN])
    say(tenant, "Tomas lives in Ghent.", guest, thread=owners["thread"], about=["organism:shop"])
    say(tenant, "Tomas lives in Ghent.", guest)
    tracks(tenant, owners)
    drained(tenant)

    fields = "bundle reply { text } tracks { result { lines } }"
    assert "quartz" in str(turns(tenant, owners["thread"], fields)[0])
    seen = tenant.execute(
        f"""{{ mind {{ thread(id: "{owners["thread"]}") {{ turns {{ {fields} }} }}
            trace(id: "{owners["turn"]}") {{ spans {{ nodes {{ input output }} }} }}
            events(first: 500) {{ nodes {{ label body }} }} episodes {{ totalCount }} }} }}""",
        guest,
    ).json()["data"]["mind"]
    assert "quartz" not in str(seen)
    assert [turn["reply"] is None for turn in seen["thread"]["turns"]] == [True, False]
    assert seen["episodes"] == {"totalCount": 0}


def test_the_persona_is_set_in_parts_and_its_past_is_kept(tenant):
    usual = {"name": USUAL_NAME, "soul": USUAL_SOUL, "manner": "ADAPTIVE"}
    named = tenant.command("setPersona", name=" Nix\n", manner="DIRECT")["position"]
    tenant.command("setPersona", soul="I am brief.")
    refused = tenant.command("setPersona", name="Ada", soul="x" * 20_001)
    back = tenant.command("setPersona", name="")["position"]

    assert [error["field"] for error in refused["errors"]] == ["soul"]
    assert [
        tenant.mind("persona { name soul manner }", position=it)["persona"] for it in (1, named, back)
    ] == [
        usual,
        usual | {"name": "Nix", "manner": "DIRECT"},
        usual | {"soul": "I am brief.", "manner": "DIRECT"},
    ]
