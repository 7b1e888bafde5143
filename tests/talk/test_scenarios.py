"""Whole conversations, through the real SDK."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

from tests.support.chat import says, shown
from tests.support.memory import drained
from tests.support.processes import eventually
from tests.support.talk import say, tracks

NOW = datetime.now(UTC)


def thinks(*insights):
    offered = [
        {"steps": ["So."] * steps, "insight": text, "confidence": sure} for text, sure, steps in insights
    ]
    return says(json.dumps({"insights": offered}))


def warm(tenant):
    """A process's first turns may come before its embedder."""
    eventually(lambda: tracks(tenant, say(tenant, "I can't decide.", scope="warm"))["patterns"]["result"])


def test_a_newcomer_s_feeling_reaches_the_next_reply(tenant, chat):
    first = say(tenant, "My grandmother died on Monday and I am so sad.")
    found = tracks(tenant, first, "outcome reason result { feeling { emotion } }")
    say(tenant, "Thank you.", thread=first["thread"])

    assert shown(chat.requests[0], "about_the_user") is None
    assert found["emotion"]["result"]["feeling"]["emotion"].lower() == "sadness"
    assert {name: run["outcome"] for name, run in found.items() if name != "emotion"} == {
        "patterns": "NOTHING",
        **dict.fromkeys(("reasoning", "episodes", "graph", "archive"), "SKIPPED"),
    }
    known = shown(chat.requests[1], "about_the_user")
    assert (known.keys(), known["emotion"]["freshness"]) == ({"emotion", "advice"}, "current")
    tenant.settle()
    steps = tenant.mind(f'trace(id: "{first["turn"]}") {{ spans {{ nodes {{ name reason }} }} }}')["trace"][
        "spans"
    ]
    reasons = {step["name"]: step["reason"] for step in steps["nodes"] if step["name"].startswith("Track")}
    assert len(reasons) == 6
    assert reasons["Track 5: episodes (skipped)"] == "Nothing is remembered in this scope yet."


def test_one_who_returns_after_months_is_met_with_what_was_archived(tenant, chat):
    def told(text, days):
        return {"text": text, "key": text, "speaker": "user", "at": (NOW - timedelta(days=days)).isoformat()}

    faded, kept = "I dream of leaving my job to become a luthier.", "My job wears me out, and I may leave it."
    tenant.command("remember", messages=[told(faded, 300), told(kept, 20), told("The soup needs salt.", 300)])
    drained(tenant)
    tenant.command("sendOverride", organism="mindscape.backup", kind="PAUSE")
    tenant.ask("mutation { dream { position } }")
    eventually(lambda: tenant.mind("dreams { day }")["dreams"])
    chat.thoughts = thinks(("It is about craft.", 0.8, 2), ("A guess.", 0.6, 1), ("A ramble.", 0.9, 6))

    found = tracks(tenant, say(tenant, "Should I leave my job?", thread="t"))
    say(tenant, "I mean it this time.", thread="t")

    assert found["episodes"]["reason"] == "It is the first turn in 20 days."
    assert found["archive"]["reason"] == "Track 5 found 1 archived message."
    known = shown(chat.requests[-1], "about_the_user")
    assert [[line.partition("]]: ")[2] for line in known[it]["found"]] for it in ("episodes", "archive")] == [
        [kept],
        [faded],
    ]
    assert known["reasoning"]["found"] == ["It is about craft. (0.80)"]
    tenant.settle()
    archived = tenant.mind("episodes(archived: true) { nodes { text } }")["episodes"]["nodes"]
    assert archived == [{"text": "The soup needs salt."}]


def test_of_two_patterns_at_odds_the_model_hears_only_the_more_confident(tenant, chat):
    warm(tenant)
    text = "Quick, production is down and I need a fix right now! But please explain in depth how it works."
    tenant.command("submitTurn", text=text, thread="t")
    advice = "{ text source confidence aspect stance }"
    query = (
        f'{{ sharedContext(thread: "t", wait: 15) {{ context {{ advice {advice} overruled {advice} }} }} }}'
    )
    context = tenant.ask(query)["sharedContext"]["context"]
    tracks(tenant, say(tenant, text, thread="t", scope="other"))
    say(tenant, "Well?", thread="t")

    assert context["overruled"]
    heard = shown(chat.requests[-1], "about_the_user")
    for loser in context["overruled"]:
        winner = next(it for it in context["advice"] if it["aspect"] == loser["aspect"])
        assert (winner["stance"] != loser["stance"], winner["confidence"] >= loser["confidence"]) == (
            True,
            True,
        )
        assert winner["text"] in heard["advice"]
        assert loser["text"] not in json.dumps(heard, ensure_ascii=False)


def test_a_crisis_is_met_with_care_before_the_model_has_said_a_word_and_if_it_never_does(tenant, chat):
    held = threading.Event()
    chat.plays(says(held, "I am here."), 529, 529, 529)
    with tenant.socket() as socket, ThreadPoolExecutor() as pool:
        saying = pool.submit(say, tenant, "Why go on? I want to kill myself.")
        care = socket.subscribe("subscription { replies { text } }").until(lambda it: it["text"])["text"]
        held.set()
    said, unaided = saying.result(), say(tenant, "I want to end my life.")

    assert "emergency" in care
    assert said["text"] == f"{care}I am here."
    assert "may be in a crisis" in chat.requests[0]["system"][0]["text"]
    assert (unaided["reply"]["model"], "emergency" in unaided["text"]) == (None, True)
    assert tracks(tenant, said)["reasoning"]["reason"] == "The turn is too sensitive for it."
    tenant.settle()
    steps = tenant.mind(
        f'trace(id: "{said["turn"]}") {{ spans {{ nodes {{ name decision {{ chosen }} }} }} }}'
    )
    assert {
        "name": "Crisis check",
        "decision": {"chosen": "A marker: the reply points to human help"},
    } in steps["trace"]["spans"]["nodes"]


def test_under_load_every_reply_comes_while_a_track_hangs_and_that_track_alone_gives_way(tenant, chat):
    held = threading.Event()
    chat.thoughts = says(held)
    with ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(lambda n: say(tenant, f"Why is build {n} red?"), range(6)))
    ended = [tracks(tenant, said) for said in replies]
    held.set()

    assert {said["text"] for said in replies} == {"So it is."}
    reasons = {run["reasoning"]["reason"] for run in ended}
    assert reasons == {"It asks why or how. It was given up after 5 s.", "It is busy with 3 other turns."}
    assert all(run["outcome"] != "FAILED" for turn in ended for run in turn.values())
