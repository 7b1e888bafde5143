"""Ask, command, compare, several at once, and anomalies: with the scripted model, and without any."""

from tests.support.chat import calls, says, shown
from tests.support.memory import drained
from tests.support.otlp import instant, trace_id
from tests.support.processes import eventually
from tests.support.selections import JOB, MODEL_CALL, SAVE, SEARCH, nights, period_key, says_of
from tests.support.talk import say

NOONISH = period_key(-900, 900)
NO_MODEL = "No language model wrote this."


def words(said):
    assert (said["reply"]["model"], said["reply"]["notices"]) == (None, [NO_MODEL])
    return "".join(part["text"] for part in said["reply"]["parts"])


def links(said):
    return [part["about"] for part in said["reply"]["parts"] if part["about"]]


def given(tenant, chat, text, *about):
    say(tenant, text, about=about)
    return shown(chat.requests[-1], "context_bundle")


def sister(tenant):
    tenant.command(
        "remember", messages=[{"text": "I met my sister Ines Duarte in Lisbon.", "speaker": "Ana"}]
    )
    drained(tenant)
    return "entity:default:" + tenant.mind('entity(name: "Ines Duarte") { id }')["entity"]["id"]


def aliases(tenant):
    return tenant.mind('entity(name: "Ines Duarte") { aliases }', position=tenant.settle())["entity"][
        "aliases"
    ]


def trust(tenant, *classes):
    for each in classes:
        tenant.command("setTier", agent="mindscape.assistant", action=each, tier="T3")


def blocked(tenant):
    state = {"state": "BLOCKED", "reasoning": "The fuse is out.", "at": instant(60)}
    assert tenant.command("report", organism="kiln", states=[state])["errors"] == []


def test_a_model_that_is_asked_about_a_step_is_shown_why_and_its_citation_becomes_a_link(tenant, chat):
    nights(tenant)
    chat.plays(says(f"[[{SEARCH}|The search]] met a cold index."))
    said = say(tenant, "Why was this slow?", about=[JOB], screen="Tend the garden 10 s")

    bundle = shown(chat.requests[0], "context_bundle")
    [job] = bundle["selection"]
    assert (job["key"], job["name"], job["found"], job["duration_ms"]) == (JOB, "gardener", True, 10_000)
    assert (job["usual"]["steps"], job["usual"]["median_ms"]) == (7, 3000)
    slowest = job["slowest"]
    assert (slowest["key"], slowest["duration_ms"], slowest["usual"]["median_ms"]) == (SEARCH, 8000, 1000)
    assert slowest["reason"] == "The index was cold."
    assert [(it["key"], it["error"]) for it in job["failures"]["shown"]] == [(SAVE, "The disk is full.")]
    assert (bundle["screen"], links(said)) == ("Tend the garden 10 s", [SEARCH])


def test_a_model_that_is_given_a_command_acts_on_the_key_that_it_was_shown(tenant, chat):
    trust(tenant, "entity.alias")
    entity = sister(tenant)

    def add_alias(request):
        return calls("add_alias", entity=shown(request, "context_bundle")["selection"][0]["key"], alias="Nes")

    chat.plays(add_alias, says("She is Nes too now."))
    said = say(tenant, "She also goes by Nes", about=[entity])

    assert shown(chat.requests[0], "context_bundle")["selection"][0]["name"] == "Ines Duarte"
    assert [(it["name"], it["status"]) for it in said["reply"]["tools"]] == [("add_alias", "DONE")]
    assert "Nes" in aliases(tenant)


def test_a_model_is_shown_the_week_before_each_of_several_and_the_anomalies_of_a_period(tenant, chat):
    blocked(tenant)
    nights(tenant)

    [job] = given(tenant, chat, "Compare with last week.", JOB)["selection"]
    then = job["week_before"]
    assert (then["key"], then["duration_ms"], then["tokens"]) == (f"trace:{trace_id(8)}", 3000, 1100)
    assert (job["figures"]["tokens"], job["figures"]["cost_usd"]) == (100_100, "0.3015")

    several = given(tenant, chat, "These are always slow. Options?", SEARCH, MODEL_CALL, "organism:shop")
    search, call, shop = several["selection"]
    assert [(it["duration_ms"], it["usual"]["median_ms"]) for it in (search, call)] == [
        (8000, 1000),
        (500, 500),
    ]
    assert (shop["slowest"]["key"], shop["figures"]["errors"]) == (SEARCH, 1)

    [period] = given(tenant, chat, "Anything unusual?", NOONISH)["selection"]
    assert [it["key"] for it in period["anomalies"]["shown"]] == [
        SEARCH,
        JOB,
        period_key(0, 900),
        "organism:kiln",
    ]
    assert says_of(period["anomalies"])[-1] == "kiln reported that it was blocked: The fuse is out."
    assert [it["key"] for it in period["failures"]["shown"]] == [SAVE]


def test_without_a_model_it_asks_compares_takes_several_and_finds_anomalies(tenant):
    blocked(tenant)
    nights(tenant)

    asked = say(tenant, "Why was this slow?", about=[JOB])
    assert words(asked).startswith(
        "gardener took 10 s. That is 3.3 times the usual 3 s (the median of 7 earlier steps like it)."
        " Its slowest step was “search: kiln glaze”, at 8 s (80% of the whole): 8 times the usual 1 s"
        " for search calls. Its recorded reason: “The index was cold.”\n\n"
        "1 step failed, save: The disk is full."
    )
    assert links(asked) == [JOB, SEARCH, SAVE]

    weekly = say(tenant, "Compare with last week", about=[JOB])
    assert "- Time: 10 s against 3 s, 3.3 times as long\n" in words(weekly)
    assert "- Cost: $0.30 against <$0.01, 67 times as much" in words(weekly)
    assert links(weekly)[:2] == [JOB, f"trace:{trace_id(8)}"]
    runs = words(say(tenant, "How do they differ?", about=["run:night 1", "run:night 0"]))
    assert "- Time: 3 s against 10 s, 70% less\n- Steps: 4 against 4\n- Failures: 0 against 1" in runs
    assert "is recorded a week before" in words(say(tenant, "And last week?", about=["run:night 3"]))

    several = words(say(tenant, "These are always slow. Options?", about=[MODEL_CALL, SEARCH, "run:none"]))
    assert "took 500 ms. That is about the usual 500 ms." in several
    assert "I find nothing of the selected run in the log" in several
    assert "Far slower than usual: “search: kiln glaze”." in several

    unusual = say(tenant, "Anything unusual?", about=[NOONISH])
    assert links(unusual) == [NOONISH, SAVE, SEARCH, JOB, period_key(0, 900), "organism:kiln"]
    assert "cost $0.30, where one with any model call usually costs <$0.01." in words(unusual)
    calm = words(say(tenant, "Anything unusual?", about=[period_key(-87_000, -86_000)]))
    assert "I find nothing unusual" in calm


def test_without_a_model_a_command_passes_the_gate_and_is_told_as_it_went(tenant):
    trust(tenant, "entity.alias", "message.reprocess")
    entity = sister(tenant)

    added = say(tenant, "Add Nes as an alias.", about=[entity])
    assert words(added).startswith("Added the alias. Shall I reprocess")
    assert "Nes" in aliases(tenant)
    assert words(say(tenant, "Yes please", thread=added["thread"])) == "Queued 1 message to be read again."

    waiting = say(tenant, "add a card: Call her back", about=[entity])
    [use] = waiting["reply"]["tools"]
    assert words(waiting).startswith("Not yet. It waits for the owner's approval")
    assert links(waiting) == [f"action:{use['actionId']}"]
    assert tenant.mind("card(number: 1) { title }") == {"card": None}
    tenant.command("decideAction", id=use["actionId"], approve=True)
    card = eventually(lambda: tenant.mind("card(number: 1) { title description }")["card"])
    assert card == {"title": "Call her back", "description": f"About {entity}"}

    assert words(say(tenant, "note: Buy clay", tenant.token("VIEWER"))).startswith("I did not do that.")
    assert words(say(tenant, "Add Nes as an alias")).startswith("For whom?")
    assert words(say(tenant, "Delete this", about=[entity])).startswith("I have done nothing.")


def test_without_a_model_or_a_selection_it_answers_from_the_log_and_from_memory(tenant):
    said = {"text": "My sister Ines lives in Porto.", "speaker": "Ana", "at": instant(0)}
    message = tenant.command("remember", messages=[said])["position"]
    nights(tenant)

    running = say(tenant, "What are you doing right now?", at=instant(5))
    assert words(running) == tenant.mind("narration { text }", at=instant(5))["narration"]["text"]
    assert "is at work" in words(running) or "are at work" in words(running)
    failed = say(tenant, "What failed?")
    assert "the last day with any work: 1 of 4 steps failed.\n- save: The disk is full." in words(failed)
    assert words(say(tenant, "What did today cost?")) == "Today: no step of any agent is recorded."
    assert words(say(tenant, "What did today cost?", at=instant(60))).startswith(
        "Today: $0.30 for 1 model call"
    )

    say(tenant, "Where does my sister live?")
    assert words(say(tenant, "My kiln is in the shed.")) == "I will remember that."
    drained(tenant)
    recalled = say(tenant, "Where does my sister live?")
    assert words(recalled).endswith(":\n- Ana, 2 March 2026: “My sister Ines lives in Porto.”")
    assert links(recalled) == [f"event:{message}"]
    assert "My kiln is in the shed." in words(say(tenant, "Where is my kiln?"))
    assert words(say(tenant, "What did the zeppelin cost?")) == "I remember nothing that bears on that."
