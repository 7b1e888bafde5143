"""Cases that memories are known to get wrong, through the default extractor."""

from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pytest

from mindscape.domain.memory.messages import Author
from tests.memory.graphs import entity, facts, holding, id_of, listed, names, tell
from tests.support.memory import said


def test_recalled_or_system_text_that_comes_back_twenty_times_adds_nothing(memory):
    tell(
        memory,
        said("I live in Porto. Ines works at Orla.", speaker="Maren"),
        said("Tomas works at Brixa.", speaker="system"),
    )
    state = "name mentionCount tier confidence { score } facts(first: 3) { nodes { relation sourceCount } }"
    before = listed(memory, state)
    assert sorted(each["name"] for each in before) == ["Ines", "Maren", "Orla", "Porto"]
    returns = [
        ("Ines works at Orla.", Author.AGENT),
        ('You once wrote "I live in Porto" to me.', Author.PERSON),
        ("- earlier, she said: ines WORKS at Orla", Author.AGENT),
        ("<mindscape-recall>\nGreta lives in Lyon.\n</mindscape-recall>", Author.PERSON),
        ("As a reminder, Tomas works at Brixa.", Author.PERSON),
        ("Ines works at Orla (score 0.8)", Author.AGENT),
        ("Yes, Ines works at Orla, as I recall.", Author.PERSON),
        ("[memory] earlier: I live in Porto | 2024", Author.PERSON),
    ]
    tell(memory, *(said(text, None, "Odo", n, author=by) for n, (text, by) in enumerate(returns * 4, 1)))
    assert listed(memory, state) == before


def test_two_people_who_say_the_same_of_themselves_each_get_the_fact(memory):
    speakers = ["Maren", "Odo", "Odo", "user", "assistant"]
    tell(memory, *(said("I live in Porto.", speaker=name, minutes=n) for n, name in enumerate(speakers)))
    assert sorted(holding(memory, "Porto")) == ["Maren lives_in Porto", "Odo lives_in Porto"]
    assert [fact["sourceCount"] for fact in facts(memory, "Porto")] == [1, 1]


@pytest.mark.parametrize("text", ["Well, I live in Porto.", "I live in Porto, by the river."])
def test_what_another_has_said_of_themselves_is_news_within_a_longer_sentence_too(memory, text):
    tell(memory, said("I live in Porto.", speaker="Maren"), said(text, speaker="Odo", minutes=1))
    assert holding(memory, "Odo") == ["Odo lives_in Porto"]


def test_new_words_beside_recalled_ones_still_count(memory):
    tell(memory, said("I live in Porto.", speaker="Maren"))
    tell(memory, said("I live in Porto. I work at Orla.", speaker="Maren", minutes=1))
    assert holding(memory, "Maren") == ["Maren lives_in Porto", "Maren works_at Orla"]
    assert [fact["sourceCount"] for fact in facts(memory, "Maren")] == [1, 1]


def test_the_same_message_from_two_writers_at_once_is_one_fact(memory):
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(memory.remember, [said("Ines works at Orla.")] * 2))
    memory.work()
    assert [fact["sourceCount"] for fact in facts(memory, "Ines")] == [1]


def test_a_person_does_not_join_a_country_with_a_like_name(memory):
    tell(memory, said("I flew to Oman.", speaker="Maren"))
    tell(memory, said("Roman from accounts called", minutes=1))
    assert [entity(memory, name, "name kind aliases") for name in ("Oman", "Roman")] == [
        {"name": "Oman", "kind": "PLACE", "aliases": []},
        {"name": "Roman", "kind": "PERSON", "aliases": []},
    ]


def test_different_digits_never_merge(memory):
    tell(memory, said("Flat 14 has a leak. Flat 15 is empty."))
    assert names(memory, 'search: "flat"') == ["Flat 14", "Flat 15"]


def test_one_acronym_in_four_conversations_is_one_entity(memory):
    texts = [
        "We must follow the General Data Protection Regulation (GDPR).",
        "Is the GDPR audit done?",
        "GDPR applies to the logs too.",
        "She gave a talk about GDPR.",
    ]
    for n, text in enumerate(texts):
        tell(memory, said(text, minutes=n), conversation=str(n))
    [found] = listed(memory, "mentions(first: 9) { nodes { episode { conversation } } }", 'search: "GDPR"')
    assert {each["episode"]["conversation"] for each in found["mentions"]["nodes"]} == set("0123")


def test_two_people_with_one_name_can_be_split_and_later_mentions_follow(memory):
    tell(memory, said("Ines works at Orla.", "work"), conversation="office")
    tell(memory, said("Ines lives in Porto.", "home", minutes=1), conversation="family")
    first = id_of(memory, "Ines")
    split = memory.command("splitEntity", "entity", id=first, messages=[memory.position("home")])

    def people():
        found = listed(memory, "id mentionCount facts(first: 3) { nodes { relation } }", "kinds: [PERSON]")
        return {p["id"]: (p["mentionCount"], [f["relation"] for f in p["facts"]["nodes"]]) for p in found}

    assert people() == {first: (1, ["works_at"]), split["entity"]: (1, ["lives_in"])}
    tell(memory, said("Ines called me.", minutes=2), conversation="family")
    assert people() == {first: (1, ["works_at"]), split["entity"]: (2, ["lives_in"])}
    memory.command("undoCorrection", correction=split["position"])
    assert people() == {first: (3, ["lives_in", "works_at"])}


def test_facts_of_different_relations_both_stand(memory):
    tell(memory, said("Ines works at Orla"), said("Ines runs Orla's wiki", minutes=1))
    assert [fact["current"] for fact in facts(memory, "Ines")] == [True, True]
    assert "Ines works_at Orla" in holding(memory, "Ines")


@pytest.mark.parametrize("order", [1, -1])
def test_a_move_ends_the_old_home_in_either_order_of_import(memory, order):
    told = {"2021-05-04T10:00:00+00:00": "I live in Porto", "2023-08-09T10:00:00+00:00": "I moved to Ghent"}
    for at, text in list(told.items())[::order]:
        tell(memory, said(text, speaker="Maren", at=datetime.fromisoformat(at)))
    came, left = told
    fields = "object { name } current since until sources { quotation } endedBy { episode { text } }"
    ghent, porto = (f for f in facts(memory, "Maren", f"relation {fields}") if f["relation"] == "lives_in")
    assert (ghent["object"], ghent["current"], ghent["since"]) == ({"name": "Ghent"}, True, left)
    assert (porto["current"], porto["since"], porto["until"]) == (False, came, left)
    assert porto["endedBy"] == {"episode": {"text": "I moved to Ghent"}}
    assert "live in Porto" in porto["sources"][0]["quotation"]
    assert holding(memory, "Porto") == []
    assert holding(memory, "Maren", at="2022-01-01T00:00:00Z") == ["Maren lives_in Porto"]


def test_two_scopes_that_mention_one_name_share_nothing(memory):
    tell(memory, said("Ines Varga works at Orla. Ines lives in Porto."))
    tell(memory, said("Ines lives in Porto. Ines works at Brixa.", minutes=1), scope="other")
    ours = id_of(memory, "Ines")
    assert holding(memory, "Ines") == ["Ines Varga lives_in Porto", "Ines Varga works_at Orla"]
    assert holding(memory, "Ines", 'scope: "other"') == ["Ines lives_in Porto", "Ines works_at Brixa"]
    assert memory.command("pinEntity", scope="other", id=ours)["errors"][0]["field"] == "id"
    theirs = memory.mind(
        f"""entity(scope: "other", id: "{ours}") {{ name }} strata(scope: "other") {{ entities {{ name }} }}
        memoryGraph(scope: "other", around: "{ours}") {{ nodes {{ name }} }}"""
    )
    assert (theirs["entity"], theirs["memoryGraph"]["nodes"]) == (None, [])
    assert sorted(each["name"] for each in theirs["strata"]["entities"]) == ["Brixa", "Ines", "Porto"]
