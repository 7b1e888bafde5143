import json
from datetime import timedelta

import pytest

from mindscape.application.memory import recalling, searching
from mindscape.application.memory.erasing import erase_content
from mindscape.domain.memory.messages import Author
from tests.support.installation import CAUSE
from tests.support.memory import Memory, said, tables_holding
from tests.support.otlp import NOON

NOTES = {
    "dog": "Our puppy chewed through the sofa.",
    "tax": "The tax return is due soon.",
    "boat": "We sailed across the lake in a storm.",
    "code": "The crash is in parseHttpHeader, see src/net_io.py.",
}


def recall(memory, query, arguments="", fields="key", **when):
    asked = json.dumps(query, ensure_ascii=False)
    return memory.mind(f"recall(query: {asked} {arguments}) {{ {fields} }}", **when)["recall"]


def keys(memory, query, arguments="", **when):
    return [each["key"] for each in recall(memory, query, arguments, **when)]


def notes():
    return [said(text, key, minutes=minutes) for minutes, (key, text) in enumerate(NOTES.items())]


@pytest.fixture(scope="module")
def noted(installation, lane):
    memory = Memory(installation, lane)
    memory.remember(*notes())
    memory.work()
    return memory


def test_a_message_is_found_by_keyword_before_the_lane_has_run(memory):
    memory.remember(*notes())
    assert keys(memory, "sailing") == ["boat"]


def test_a_message_is_found_by_meaning_and_says_why(noted):
    [found] = recall(noted, "dog ruining furniture", fields="key text score reason signals { kind points }")
    assert (found["key"], found["text"], found["reason"][:22]) == (
        "dog",
        NOTES["dog"],
        "It is close in meaning",
    )
    assert found["signals"][0]["kind"] == "MEANING"
    assert found["score"] == pytest.approx(sum(each["points"] for each in found["signals"]))


@pytest.mark.parametrize("query", ["parseHttpHeader", "parse_http_header", "http header", "net_io.py"])
def test_an_identifier_is_found_whole_and_by_its_parts(noted, query):
    first = recall(noted, query, fields="key signals { kind }")[0]
    assert first["key"] == "code"
    assert {"kind": "KEYWORDS"} in first["signals"]


@pytest.mark.parametrize("query", ["quantum chromodynamics", "the of and", "%_' OR 1=1; --", "🙂"])
def test_a_question_that_matches_in_no_sense_recalls_nothing(noted, query):
    assert keys(noted, query) == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ('query: " "', "Give a question"),
        ('query: "a", first: -1', "0 or more"),
        ('query: "a", first: 501', "MINDSCAPE_MAX_PAGE_SIZE"),
        ('query: "a", runId: "r"', "Name the agent"),
        ('query: "a", agent: "a", traceId: "xyz"', "32 hex digits"),
    ],
)
def test_a_bad_argument_is_refused_in_words(noted, arguments, message):
    result = noted.installation.execute(noted.workspace, f"{{ mind {{ recall({arguments}) {{ key }} }} }}")
    assert message in result.errors[0].message


def test_chinese_among_a_thousand_notes_is_found_by_four_of_its_characters(memory):
    others = [said(f"第{n}条笔记：今天的会议在北边的图书馆举行。", str(n)) for n in range(1000)]  # noqa: RUF001
    memory.remember(*others, said("我下周要去北京大学参加会议", "wanted", minutes=-1))
    assert keys(memory, "北京大学")[0] == "wanted"


def test_one_code_number_is_found_in_thirty_thousand_words(memory):
    half = "The committee met again and went through every item. " * 1667
    shorter = [said(f"The order number is {48210 + n}.", str(n)) for n in range(30)]
    memory.remember(said(f"{half} The order is 77-30915. {half}", "long"), *shorter)
    first = recall(memory, "order 77-30915", fields="key excerpt")[0]
    assert first["key"] == "long"
    assert "77-30915" in first["excerpt"]
    assert len(first["excerpt"]) <= 900


def test_the_end_of_a_long_text_is_found_by_meaning(memory):
    minutes = "The committee met again and went through every item. " * 70
    memory.remember(said(f"{minutes}\n\n{'Our puppy chewed through the sofa. ' * 20}", "long"))
    memory.work()
    [found] = recall(memory, "dog ruining furniture", fields="excerpt")
    assert found["excerpt"].endswith("sofa.")


def test_a_message_that_is_not_yet_embedded_is_not_outranked_by_those_that_are(memory):
    memory.remember(*(said(f"Our dog ruined chair {n}.", str(n)) for n in range(12)))
    memory.work()
    memory.remember(said("The puppy is called Quince.", "new"))
    assert keys(memory, "puppy")[0] == "new"


def test_an_answer_is_found_by_the_words_of_its_question(memory):
    talk = [
        ("a", "Ines", "Lovely day."),
        ("q", "Ines", "Which instrument do you play?"),
        ("r", "Tomas", "Oboe."),
    ]
    memory.remember(*(said(text, key, who) for key, who, text in talk), conversation="one")
    memory.remember(said("Nothing new here.", "apart", "Maren"), conversation="two")
    found = recall(memory, "What instrument does Tomas play?", fields="key signals { kind }")
    assert [each["key"] for each in found] == ["r", "q", "a"]
    assert {"NEIGHBOURS", "SPEAKER"} <= {signal["kind"] for signal in found[0]["signals"]}


def test_dates_in_a_question_find_what_was_said_then_and_what_tells_of_then(memory):
    days = {"feb": -20, "mar": 0, "apr": 40}
    memory.remember(*(said("We had soup.", key, at=NOON + timedelta(days=n)) for key, n in days.items()))
    memory.remember(said("We had soup on 5 January.", "jan", at=NOON + timedelta(days=90)))
    assert keys(memory, "soup in February 2026")[0] == "feb"
    assert keys(memory, "soup in January 2026")[0] == "jan"
    assert keys(memory, "What happened yesterday?", at=(NOON + timedelta(days=1)).isoformat()) == ["mar"]


def test_age_only_breaks_ties(memory):
    memory.remember(said("Heron.", "old", at=NOON.replace(year=1990)), said("Heron.", "new"))
    new, old = recall(memory, "heron", fields="key score")
    assert (new["key"], new["score"]) == ("new", old["score"])


def test_filters_choose_by_author_time_and_run(memory):
    memory.remember(
        said("A heron.", "person", minutes=0),
        said("A heron.", "agent", minutes=1, author=Author.AGENT),
        said("A heron.", "run", minutes=2, run_id="r"),
    )
    minute = (NOON + timedelta(minutes=1)).isoformat()
    assert keys(memory, "heron", "author: AGENT") == ["agent"]
    assert keys(memory, "heron", "fromRuns: true") == ["run"]
    assert keys(memory, "heron", f'since: "{minute}"') == ["run", "agent"]
    assert keys(memory, "heron", f'until: "{minute}"') == ["person"]


def test_two_scopes_share_neither_messages_nor_statistics(memory):
    memory.remember(said("Ines keeps bees.", "mine"), said("It rains.", "other"), scope="one")
    memory.work()
    alone = recall(memory, "Ines bees", 'scope: "one"', "key score")
    memory.remember(*(said(f"Ines sells bees, {n}.", str(n), "Ines") for n in range(3)), scope="two")
    memory.work()
    assert recall(memory, "Ines bees", 'scope: "one"', "key score") == alone
    assert [each["key"] for each in alone] == ["mine"]
    assert sorted(keys(memory, "Ines bees", 'scope: "two"')) == ["0", "1", "2"]
    assert keys(memory, "Ines bees") == []


def test_the_past_is_recalled_with_the_scores_of_the_past(memory):
    position = memory.remember(*notes()).position
    then = recall(memory, "storm", fields="key score")
    memory.remember(said("Another storm.", "later", minutes=60))
    assert recall(memory, "storm", fields="key score", position=position) == then
    assert recall(memory, "storm", fields="key score", at=(NOON + timedelta(minutes=9)).isoformat()) == then
    assert sorted(keys(memory, "storm")) == ["boat", "later"]


def test_an_erased_message_leaves_no_posting_and_no_vector(memory):
    memory.remember(said("Zanzibarite glows.", "gone"), said("Granite does not.", "kept"))
    memory.work()
    position = memory.position("gone")
    erase_content(memory.workspace, [position], CAUSE)
    assert "gone" not in keys(memory, "zanzibarite glows")
    assert tables_holding(memory.installation, "zanzibarit") == []
    for table in ("mindscape.vectors", "mindscape_views.postings", "mindscape_views.traits"):
        left = f"SELECT DISTINCT position FROM {table} WHERE workspace = %s"
        assert memory.installation.sql(left, memory.workspace.name) == [(memory.position("kept"),)]


def test_the_approximate_index_gives_full_results_in_a_crowded_scope(memory, monkeypatch):
    memory.remember(*(said(f"Our dog ruined sofa {n}.", str(n)) for n in range(40)), scope="large")
    memory.remember(*(said(f"The puppy chewed chair {n}.", str(n)) for n in range(12)), scope="small")
    memory.work()
    asked = [("hound wrecking furniture", f'scope: "{scope}"') for scope in ("large", "small")]
    exact = [keys(memory, *each) for each in asked]
    monkeypatch.setattr(searching, "EXACT_UP_TO", 0)
    monkeypatch.setattr("mindscape.projections.memory.vectors._LONGEST_WALK", 40)
    assert [keys(memory, *each) for each in asked] == exact
    assert list(map(len, exact)) == [10, 10]


def test_the_graph_finds_a_message_by_another_name_and_filters_by_kind(memory):
    memory.remember(
        said("Our Release Train Calendar (RTC) lives in the wiki.", "both", "Maren"),
        said("The RTC slipped again.", "short", "Maren", minutes=600),
        said("I moved to Ghent, where the tram slipped.", "place", "Maren", minutes=1200),
    )
    memory.work()
    found = {
        r["key"]: r["signals"]
        for r in recall(memory, "Release Train Calendar", fields="key signals { kind }")
    }
    assert found["short"][0] == {"kind": "GRAPH"}
    assert keys(memory, "slipped", "kind: PLACE") == ["place"]


@pytest.mark.parametrize(
    ("speaker", "question"), [("Maren", "Where does Maren live?"), ("user", "where do I live")]
)
def test_the_fact_that_holds_outranks_the_one_that_it_ended(memory, speaker, question):
    memory.remember(
        said("I live in Porto.", "old", speaker),
        said("Big news: I moved to Ghent.", "new", speaker, minutes=9000),
        said("I live for the weekends.", "other", speaker, minutes=20000),
    )
    memory.work()
    assert keys(memory, question)[0] == "new"
    earlier = memory.mind(f'recall(query: "{question}") {{ key }}', at="2026-03-03T00:00:00Z")
    assert earlier["recall"] == [{"key": "old"}]


def test_a_running_server_forgets_the_statistics_of_what_is_erased(memory):
    services = memory.installation.services()

    def scores():
        async def ask():
            snapshot = await services.reader.snapshot(memory.owner, None, None)
            return await recalling.recall(services, snapshot, memory.owner, recalling.Wish(query="heron"))

        memory.installation.project(memory.workspace)
        return [each.score for each in memory.installation.loop.run_until_complete(ask())]

    memory.remember(said("A heron.", "kept"))
    alone = scores()
    memory.remember(said("A crane.", "gone"))
    assert scores() != alone
    erase_content(memory.workspace, [memory.position("gone")], CAUSE)
    assert scores() == alone
