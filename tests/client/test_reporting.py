import asyncio
import json
from datetime import UTC, datetime

import pytest

from mindscape_client import Organism, Refused
from tests.client.arrivals import logged, parents, spans_of
from tests.support.processes import eventually


def test_all_of_the_contract_arrives(tenant, connect, warnings):
    client = connect()
    mailer = Organism("mailer", client=client)
    gardener = Organism(
        "gardener",
        label="The Gardener",
        zone="acting",
        creature="kraken",
        connections=[mailer, "archive"],
        overrides=["skip"],
        always_on=True,
        silent_after=30,
        client=client,
    )
    Organism("gardener", client=client)
    with gardener.run("night-47"), gardener.milestone("prune", reason="It is late", input={"n": 3}) as prune:
        gardener.state("active", metric="3 notes", sub_label="tier 2", progress=0.5, reasoning="They are old")
        with gardener.step("weigh", detail={"note": 7}) as step:
            step.detail["score"] = 0.4
            gardener.thought("Nobody read it")
        with gardener.llm("claude-sonnet-4-5", provider="anthropic", input="Keep it?") as call:
            call.output = "No"
            call.tokens(input=1200, output=80, cache_read=10, cache_write=20)
        assert gardener.tool(lambda note, dry=False: {"gone": note})(7, dry=True) == {"gone": 7}
        choice = gardener.decision("how", chosen="archive", rejected={"delete": "It is final"})
        gardener.withheld("wake the owner", reason="It can wait")
        gardener.change("notes kept", before=54, after=53)
        with gardener.waiting("approval"):
            pass
        prune.output = "1 pruned"
    mailer.milestone("mail", caused_by=choice).end()

    spans = spans_of(tenant, gardener)
    assert {name: (span["kind"], span["parent"]) for name, span in spans.items()} == {
        "prune": ("MILESTONE", None),
        "weigh": ("MICRO_STEP", "prune"),
        "Nobody read it": ("THOUGHT", "weigh"),
        "claude-sonnet-4-5": ("LLM", "prune"),
        "<lambda>": ("TOOL", "prune"),
        "how": ("DECISION", "prune"),
        "wake the owner": ("WITHHELD", "prune"),
        "notes kept": ("CHANGE", "prune"),
        "mail": ("MILESTONE", None),
    }
    assert [spans["prune"][key] for key in ("run", "input", "output")] == ["night-47", '{"n":3}', "1 pruned"]
    assert [spans["mail"][key] for key in ("run", "service")] == [None, "mailer"]
    assert spans["mail"]["links"][0]["spanId"] == spans["how"]["id"]
    assert json.loads(spans["<lambda>"]["input"]) == {"note": 7, "dry": True}
    assert spans["<lambda>"]["output"] == '{"gone":7}'
    assert spans["weigh"]["attributes"] == {"mindscape.detail": {"note": 7, "score": 0.4}}
    assert spans["how"]["attributes"] == {
        "mindscape.chosen": "archive",
        "mindscape.considered": ["archive", "delete"],
        "mindscape.rejected": [{"option": "delete", "why": "It is final"}],
    }
    assert spans["wake the owner"]["attributes"] == {"mindscape.reason": "It can wait"}
    assert spans["notes kept"]["attributes"] == {"mindscape.before": "54", "mindscape.after": "53"}
    usage = tenant.usage()
    tokens = [usage[f"{kind}Tokens"] for kind in ("input", "output", "cacheRead", "cacheWrite")]
    assert (tokens, usage["unpricedCalls"]) == ([1200, 80, 10, 20], 0)
    assert len(logged(tenant, "span.glimpsed")) == len(spans), "A quick step is sent once."

    [_, registered] = logged(tenant, "organism.registered")
    assert registered == {
        "organism": "gardener",
        "label": "The Gardener",
        "zone": "acting",
        "creature": "kraken",
        "connections": ["mailer", "archive"],
        "overrides": ["skip"],
        "always_on": True,
        "silent_after_s": 30,
    }
    active, waiting, again = logged(tenant, "organism.state_reported")
    assert active == again
    assert active == {
        "organism": "gardener",
        "state": "active",
        "trace_id": spans["prune"]["trace"],
        "progress": 0.5,
        "metric": "3 notes",
        "sub_label": "tier 2",
        "reasoning": "They are old",
    }
    assert (waiting["state"], waiting["waiting_for"]) == ("waiting", "approval")
    assert (client.dropped, warnings()) == (0, [])


def test_a_step_shows_from_its_start_without_a_flush(tenant, connect):
    organism = Organism("gardener", client=connect(interval=0.02))
    with organism.milestone("prune", detail={"done": 0}) as step, organism.thinking("which first?"):
        eventually(lambda: len(spans_of(tenant)) == 2)
        assert {span["status"] for span in spans_of(tenant).values()} == {"RUNNING"}
        step.detail["done"] = 3
    spans = spans_of(tenant, organism)
    assert parents(spans) == {"prune": None, "which first?": "prune"}
    assert spans["prune"]["attributes"] == {"mindscape.detail": {"done": 3}}
    thought = spans["which first?"]
    assert (thought["kind"], thought["status"], thought["durationMs"] > 0) == ("THOUGHT", "OK", True)


def test_heartbeats_come_from_those_at_work_or_always_on(tenant, connect):
    client = connect(interval=0.02)
    options = {"silent_after": 1, "client": client}
    Organism("idle", **options).state("idle")
    Organism("watcher", always_on=True, **options)
    Organism("busy", **options).state("processing")

    def beats():
        return [beat["organism"] for beat in logged(tenant, "organism.heartbeat_heard")]

    with Organism("stepping", **options).step("long"):
        eventually(lambda: beats().count("stepping") >= 2)
    assert set(beats()) == {"watcher", "busy", "stepping"}


def test_a_query_reads_what_was_reported_and_may_raise(tenant, connect):
    query = "query($p: BigInt, $at: DateTime) { mind(position: $p, at: $at) { usage { spans } } }"

    async def agent():
        async with connect() as client:
            organism = Organism("gardener", client=client)
            async with organism.run(), organism.milestone("prune"), organism.waiting("rain"):
                await asyncio.sleep(0)
            assert await client.aflush()
            answer = await client.aquery(query, {"p": client.position, "at": datetime.now(UTC)})
        organism.thought("too late")
        return answer, client.dropped

    assert asyncio.run(agent()) == ({"mind": {"usage": {"spans": 1}}}, 1)
    for client, text, code in [
        (connect(), "{ nothing }", "BAD_INPUT"),
        (connect(token=tenant.token("AGENT")), "{ mind { beganAt } }", "FORBIDDEN"),
        (connect(token="wrong"), "{ status { head } }", "UNAUTHENTICATED"),
    ]:
        with pytest.raises(Refused) as refusal:
            client.query(text)
        assert refusal.value.code == code
