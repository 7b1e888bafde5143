from itertools import pairwise

import psycopg

from mindscape.domain.instants import MINUTE
from mindscape.domain.talk.tracks.context import KEPT, Freshness, Slip, freshness_of, settled, with_slip
from mindscape.domain.talk.tracks.results import Advice, Aspect, TrackName
from tests.support.chat import says
from tests.support.memory import drained
from tests.support.processes import eventually
from tests.support.talk import say, tracks

CONTEXT = """query($thread: String!) { sharedContext(thread: $thread, wait: 15) {
    settled tracks { track outcome reason }
    context { text entries {
        track freshness result { damaged episodes { key } links { subject object depth } }
    } }
} }"""


def slip(number, track=TrackName.EMOTION):
    return Slip(track, f"turn {number}", number, 0, number)


def test_a_result_ages_by_turns_and_by_time():
    turns = [f"turn {number}" for number in (4, 3, 2, 1)]
    ages = ((4, 10), (4, 11), (2, 0), (2, 61), (1, 0))
    assert [freshness_of(slip(number), turns, minutes * MINUTE) for number, minutes in ages] == [
        Freshness.CURRENT,
        *[Freshness.RECENT] * 2,
        *[Freshness.STALE] * 2,
    ]


def test_the_context_is_bounded_and_a_late_result_takes_its_own_place():
    slips = [slip(1, TrackName.GRAPH)]
    for number in (1, 2, 3, 4, 6, 7, 5):
        slips = with_slip(slips, slip(number))
    assert slips == [*map(slip, range(7, 7 - KEPT, -1)), slip(1, TrackName.GRAPH)]


def test_advice_yields_only_to_a_more_confident_rival():
    slow, brisk, calm, aside = (
        Advice("Slow down.", 0.5, "a", Aspect.PACE, "slow"),
        Advice("Hurry.", 0.9, "b", Aspect.PACE, "brisk"),
        Advice("Waste no word.", 0.4, "c", Aspect.PACE, "brisk"),
        Advice("Ask.", 0.1, "d"),
    )
    assert settled([slow, aside, calm, brisk]) == ([brisk, calm, aside], [slow])


def submitted(tenant, text, token=None, thread="t"):
    query = "mutation($i: SubmitTurnInput!) { submitTurn(input: $i) { errors { message } context { text } } }"
    receipt = tenant.ask(query, token=token, i={"text": text, "thread": thread})["submitTurn"]
    assert receipt["errors"] == []
    found = tenant.ask(CONTEXT, token=token, thread=thread)["sharedContext"]
    assert found["settled"]
    results = {entry["track"]: entry for entry in found["context"]["entries"]}
    return receipt["context"]["text"], {run["track"]: run for run in found["tracks"]}, results


def test_an_agent_s_turn_walks_the_graph_three_deep_and_no_other_token_shares_its_context(tenant):
    people = ["Ines Varga", "Tomas Berg", "Maren Holt", "Odile Roux", "Pavel Novak"]
    chain = [f"{one} reports to {other}." for one, other in pairwise(people)]
    tenant.command("remember", messages=[{"text": text} for text in chain])
    drained(tenant)
    agent, other = tenant.token("AGENT"), tenant.token("AGENT", "other")

    before, runs, results = submitted(tenant, "Why would Ines Varga call?", agent)
    assert (before, runs["REASONING"]["reason"]) == ("", "No language model is switched on (MINDSCAPE_LLM).")
    links = results["GRAPH"]["result"]["links"]
    assert [({link["subject"], link["object"]}, link["depth"]) for link in links] == [
        (set(people[depth - 1 : depth + 1]), depth) for depth in (1, 2, 3)
    ]
    before, runs, results = submitted(tenant, "Hmm.", agent)
    assert (before.startswith("<about_the_user>"), "Odile Roux" in before) == (True, True)
    assert (runs["GRAPH"]["outcome"], results["GRAPH"]["freshness"]) == ("SKIPPED", "RECENT")
    assert tenant.ask(CONTEXT, token=other, thread="t")["sharedContext"]["context"]["entries"] == []


def test_an_archived_message_that_was_tampered_with_is_not_brought_back(tenant):
    old = [
        {"text": f"The {boat} is moored at the old pier.", "key": boat, "at": "2020-01-01T10:00:00Z"}
        for boat in ("canoe", "ketch")
    ]
    position = tenant.command("remember", messages=old)["position"]
    drained(tenant)
    tenant.command("sendOverride", organism="mindscape.backup", kind="PAUSE")
    tenant.ask("mutation { dream { position } }")
    eventually(lambda: tenant.mind("dreams { day }")["dreams"])
    with psycopg.connect(tenant.server.database_url) as database:
        change = "UPDATE mindscape.content SET body = %s WHERE workspace = %s AND position = %s"
        database.execute(change, [b"The forgery is moored at the old pier.", tenant.name, position])

    _, _, results = submitted(tenant, "What is moored at the old pier?")
    assert results["ARCHIVE"]["result"] == {
        "damaged": [position],
        "episodes": [{"key": "canoe"}],
        "links": None,
    }
    assert "forgery" not in submitted(tenant, "Hmm.")[0]


def test_a_track_that_fails_says_why_and_is_paid_for(tenant, chat):
    chat.thoughts = says("Not JSON at all")
    said = say(tenant, "Why is the sky blue?")
    run = tracks(tenant, said)["reasoning"]
    assert (run["outcome"], said["text"]) == ("FAILED", "So it is.")
    assert run["reason"] == "It asks why or how. The language model's answer was not in the form asked for."
    tenant.settle()
    assert tenant.usage(f'traceId: "{said["turn"]}"')["llmCalls"] == 2
