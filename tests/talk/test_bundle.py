import json

from sqlalchemy import event

from mindscape.application.talk.bundling import Look, bundle_for
from mindscape.application.talk.occasion import under_ceiling
from mindscape.application.talk.opening import present_of
from mindscape.domain.access import Principal, Role
from mindscape.domain.events import Cause
from mindscape.domain.health import HealthSampled, observe_health
from mindscape.domain.memory.sensitivity import Sensitivity
from mindscape.domain.talk.bounds import LONGEST_BUNDLE
from mindscape.domain.talk.selection import Kind, checked_selection
from mindscape.projections.consulted import consulting
from tests.support.acting import Pair
from tests.support.memory import drained
from tests.support.otlp import export, instant, span, tool, trace_id
from tests.support.reports import time
from tests.support.selections import (
    JOB,
    MODEL_CALL,
    SAVE,
    SEARCH,
    bundle,
    nights,
    period_key,
    says_of,
    span_key,
)

POLICY = """
name: house
gates:
  - {id: no-lists, type: hard, description: Never write to a list., agent: gardener}
  - {id: other, type: hard, description: Not for it., agent: somebody}
"""


def keys(listed):
    return [it["key"] for it in listed["shown"]]


def test_every_kind_is_gathered_with_its_settings_and_what_the_log_lacks_is_said_to_be_missing(tenant):
    said = {"text": "I met Ines Duarte in Lisbon.", "speaker": "Ana"}
    message = tenant.command("remember", messages=[said])["position"]
    assert tenant.command("applyPolicy", text=POLICY)["errors"] == []
    action = Pair(tenant, "gardener").ask(reason="It is late.", arguments={"to": "all"})["id"]
    tenant.command("registerOrganism", name="gardener", label="The Gardener", overrides=["pause"])
    assert tenant.command("sendOverride", organism="gardener", kind="PAUSE")["errors"] == []
    drained(tenant)
    last_span = nights(tenant)
    tenant.send(span(9, parent=1, start=1), service="oven")
    drained(tenant)
    entity = tenant.mind('entity(name: "Ines Duarte") { id }')["entity"]["id"]
    names = {
        "organism:gardener": "The Gardener",
        "current:gardener:oven": "gardener → oven",
        "portal:family%3Asearch": "search",
        SEARCH: "search: kiln glaze",
        f"trace:{trace_id(1)}": "gardener",
        "run:night 0": "gardener",
        f"event:{message}": "I met Ines Duarte in Lisbon.",
        f"action:{action}": "email.send",
        f"entity:default:{entity}": "Ines Duarte",
        "event:1": "workspace.created",
        f"event:{last_span}": "save",
    }

    things = bundle(tenant, *names, period_key(0, 60))["selection"]
    assert {it["kind"] for it in things} == set(Kind)
    assert [(it["key"], it["name"], it["found"]) for it in things[:-1]] == [
        (*it, True) for it in names.items()
    ]
    absent = [
        span_key(7),
        f"trace:{trace_id(99)}",
        "run:x",
        "event:9999",
        "action:x",
        "organism:x",
        "portal:x",
    ]
    absent += ["current:a:b", f"entity:default:{'0' * 16}"]
    assert [it["found"] for it in bundle(tenant, *absent)["selection"]] == [False] * len(absent)

    one = bundle(tenant, SEARCH)
    [search] = one["selection"]
    assert (search["input"], search["output"], search["part_of"]["key"]) == ("kiln glaze", "3 hits", JOB)
    assert (keys(search["before"]), keys(search["after"])) == ([MODEL_CALL], [span_key(9), SAVE])
    assert one["system"]["shown"][0]["active"]["shown"] == [
        f"organism:{it}" for it in ("gardener", "oven", "shop")
    ]
    paused, registered, trusted, gate = says_of(one["settings"])
    assert (paused, trusted) == ("gardener is paused.", "gardener holds trust tier T2 for email.send.")
    assert "takes the overrides pause" in registered
    assert gate == "The policy house has the gate no-lists (block): Never write to a list."


def test_a_bundle_keeps_to_the_instant_viewed_and_to_the_readers_clearance(tenant):
    nights(tenant)

    then = bundle(tenant, SEARCH, SAVE, at=instant(3))
    search, save = then["selection"]
    assert (search["status"], search["duration_ms"], "output" in search) == ("running", 2000, False)
    assert (save["found"], "disk" in str(then)) == (False, False)

    guest = tenant.token("VIEWER", ceiling="OPEN")
    guarded = bundle(tenant, JOB, SEARCH, "organism:shop", period_key(0, 60), token=guest)
    assert guarded["selection"][1]["duration_ms"] == 8000
    assert [word for word in ("glaze", "3 hits", "cold", "disk is", "Tend") if word in str(guarded)] == []


def test_a_bundle_is_bounded_however_much_is_selected_and_marks_each_cut(tenant):
    long = {"input.value": "<in> " * 5000, "output.value": "out " * 5000, "mindscape.reason": "why " * 5000}
    steps = [
        span(it, tool("t" * 200) | long, parent=it // 4 or None, start=it, error="e" * 999)
        for it in range(1, 30)
    ]
    tenant.send(*steps)

    for many in (1, 2, 4, 12):
        found = bundle(tenant, *map(span_key, range(1, many + 1)), screen="x" * 50_000)
        assert len(json.dumps(found, separators=(",", ":"), ensure_ascii=False)) <= LONGEST_BUNDLE
        assert len(found["selection"]) == many
        kept, mark = found["screen"].split(" ", 1)
        assert mark == f"[CUT: {50_000 - len(kept):,} more characters]"
        assert "…" not in json.dumps(found, ensure_ascii=False)
    [first] = bundle(tenant, span_key(1))["selection"]
    failures = first["failures"]
    assert failures["cut"] == f"[CUT: {failures['total'] - len(failures['shown'])} more of these]"


def test_a_model_is_shown_no_secret_and_no_line_above_its_ceiling_from_the_screen(tenant, chat):
    screen = f"Traces\nMy passcode is 4417\nkey sk-ant-api03-{'aaaaB7' * 15}\nRuns"
    shown = bundle(tenant, screen=screen)["screen"]
    assert shown.startswith("Traces\n[CUT: a line above the model's ceiling]\n")
    assert ("4417" in shown, "aaaa" in shown, shown.endswith("Runs")) == (False, False, True)


def test_one_span_takes_few_statements_and_only_what_is_shown_is_consulted(installation):
    workspace, services = installation.workspace(), installation.services()
    first = installation.record(workspace, export(span(1, end=30)))
    for number in range(2, 22):
        last = installation.record(workspace, export(span(number, parent=1, start=number, name="step")))
    workspace.observe([observe_health(HealthSampled(93, 1, 2, 1, 2, 1, 0, 0), Cause("owner", time(40)))])
    installation.project(workspace)
    reader = under_ceiling(
        Principal("owner", Role.OWNER, workspace.name), Sensitivity.PRIVATE, "a conversation"
    )
    statements = []

    async def gathered(*about):
        look = Look(
            services, await present_of(services, reader), None, checked_selection(about), None, None, "Why?"
        )
        statements.clear()
        with consulting() as read:
            return await bundle_for(look), read

    @event.listens_for(installation.engine.sync_engine, "before_cursor_execute")
    def count(*given):
        statements.append(given[2])

    found, read = installation.loop.run_until_complete(gathered(span_key(21)))
    assert len(statements) == 6
    assert read == {first, *range(last - 5, last + 1)}
    assert found.selection[0].usual.steps == 19
    assert [it.cpu_percent for it in found.system.shown[0].health.shown] == [93]
    assert (installation.loop.run_until_complete(gathered())[1], statements) == (set(), [])
