import asyncio
import inspect
import json
import pickle
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from mindscape_client import (
    AlreadyUsed,
    Blocked,
    Edited,
    Expired,
    Organism,
    Pending,
    Refused,
    Rejected,
    Suggested,
    Withheld,
)
from tests.client.arrivals import run_agent, spans_of, told
from tests.support.scratch import CHECKOUT

MAIL = {"to": "cy@example.com", "password": "tulip"}


def test_a_gated_method_asks_with_its_arguments_and_runs_on_the_owners(tenant, connect, owner):
    organism = Organism("gardener", client=connect(token=tenant.token("AGENT", agent="gardener")))

    class Mailer:
        @organism.gate(
            "email.send",
            omit=["server"],
            describe={"file": str},
            reason=lambda given: f"{given['to']} asked",
            cost_usd=0.25,
        )
        def send(self, to, server, file, *cc, password, size=(1, 2), urgent=False, **headers):
            organism.thought("Sending")
            return to, server, file, cc, password, size, urgent, headers

    shown = {"to": "cy", "file": "a.pdf", "cc": ["di"], "password": "[masked]", "size": [1, 2]}
    edit = shown | {"to": "bo", "cc": [], "headers": {"lang": "de"}}
    with organism.run("night"), organism.milestone("Mail"), owner.deciding(arguments=edit):
        sent = Mailer().send("cy", print, Path("a.pdf"), "di", password="tulip", urgent=True)
    assert sent == ("bo", print, Path("a.pdf"), (), "tulip", (1, 2), False, {"lang": "de"})
    [action], spans = owner.actions(), spans_of(tenant, organism)
    step = spans["email.send"]
    assert action["requestedArguments"] == shown | {"urgent": True, "headers": {}}
    assert (action["reason"], float(action["costUsd"])) == ("cy asked", 0.25)
    assert action["outcome"] == {"favourable": True, "reason": None}
    assert (action["runId"], action["traceId"]) == ("night", step["trace"])
    assert (step["parent"], spans["Sending"]["parent"], json.loads(step["input"])) == (
        "Mail",
        "email.send",
        edit,
    )
    assert action["id"] in str(step["attributes"])
    assert "tulip" not in str(spans)
    assert [each["state"] for each in told(tenant, "organism.state_reported")] == ["waiting", "idle"]


def test_what_does_not_go_ahead_says_why_and_shows_as_withheld(tenant, organism, owner):
    def attempt(action, kind, **options):
        with pytest.raises(kind) as raised, organism.gate(action, MAIL, **options):
            pytest.fail("It ran.")
        return pickle.loads(pickle.dumps(raised.value))

    with owner.deciding(approve=False, reason="Not on a Sunday."):
        rejected = attempt("rejected", Rejected)
    assert (rejected.verdict, rejected.owner_said) == ("denied", "Not on a Sunday.")
    assert rejected.reasons == ("gardener is at T2 for rejected: it asks first.",)
    policy = "gates: {hard: [{id: quiet, description: Not here., action: blocked}]}"
    assert tenant.command("applyPolicy", text=policy)["errors"] == []
    assert "Not here." in attempt("blocked", Blocked).reasons[0]
    owner.set_tier("T0", "observed")
    owner.set_tier("T1", "suggested")
    assert "it only observes" in str(attempt("observed", Withheld))
    suggested = attempt("suggested", Suggested).action
    assert attempt("late", Expired, timeout=0.4).action.withdrawn
    spans = spans_of(tenant, organism)
    assert {name: span["kind"] for name, span in spans.items()} == dict.fromkeys(
        ("rejected", "blocked", "observed", "suggested", "late"), "WITHHELD"
    )
    assert "Not on a Sunday." in str(spans["rejected"]["attributes"])
    assert [each["usedAt"] for each in owner.actions()] == [None] * 5
    owner.decide(suggested.id)
    with organism.use_action(suggested.id, MAIL) as permit:
        assert permit.arguments == MAIL


def test_a_step_that_showed_as_running_ends_as_withheld(tenant, organism, owner):
    async def wait():
        async with organism.gate("email.send"):
            pytest.fail("It ran.")

    async def main():
        waiting = asyncio.create_task(wait())
        await asyncio.to_thread(owner.pending)
        assert spans_of(tenant, organism)["email.send"]["status"] == "RUNNING"
        owner.decide(approve=False)
        await waiting

    with pytest.raises(Rejected):
        asyncio.run(main())
    assert spans_of(tenant, organism)["email.send"]["kind"] == "WITHHELD"


def test_a_block_runs_after_an_edit_only_if_it_takes_edits(organism, owner):
    edit = {"to": "bo", "password": "[masked]"}
    gate = organism.gate("email.send", MAIL)
    with owner.deciding(arguments=edit), pytest.raises(Edited, match="edits=True") as raised, gate:
        pytest.fail("It ran.")
    id = raised.value.action.id
    for arguments, why in [(None, "holds secrets"), (MAIL | {"to": "di"}, "other arguments")]:
        with pytest.raises(Blocked, match=why), organism.use_action(id, arguments, edits=True):
            pytest.fail("It ran.")
    with organism.use_action(id, MAIL, edits=True) as permit:
        assert permit.arguments == {"to": "bo", "password": "tulip"}


@pytest.mark.parametrize(
    ("edit", "why"),
    [
        ({"to": "cy", "file": "b.pdf", "rest": {}}, "only describes"),
        ({"file": "a.pdf", "rest": {}}, "cannot do without `to`"),
        ({"to": "cy", "file": "a.pdf", "server": 1}, "`server` is not among"),
        ({"to": "cy", "file": "a.pdf", "rest": {"server": 1}}, "no other parameter"),
        ({"to": "[masked]", "file": "a.pdf"}, "in `to` cannot be told"),
        (["cy"], "not a JSON object"),
    ],
)
def test_an_edit_that_the_function_cannot_take_leaves_the_permission_unused(organism, owner, edit, why):
    @organism.gate("email.send", omit="server", describe={"file": str})
    def send(to, file, *, server=None, **rest):
        pytest.fail("It ran.")

    with owner.deciding(arguments=edit), pytest.raises(Edited, match=why):
        send("cy", Path("a.pdf"))
    assert owner.actions()[0]["usedAt"] is None


def test_arguments_that_change_during_the_wait_are_not_acted_on(organism, owner):
    @organism.gate("email.send")
    async def send(to):
        pytest.fail("It ran.")

    async def main():
        sending = asyncio.create_task(send(to := ["cy"]))
        await asyncio.to_thread(owner.pending)
        to.append("everyone")
        owner.decide()
        await sending

    with pytest.raises(Blocked, match="changed since"):
        asyncio.run(main())


def test_an_exception_is_a_failure_unless_it_stops_or_steers_the_agent(organism, owner):
    steering = [
        type(name, (Exception,), {})() for name in ("GraphInterrupt", "GraphBubbleUp", "CallDeferred")
    ]
    stops = [KeyboardInterrupt(), asyncio.CancelledError(), SystemExit(0), ExceptionGroup("", steering)]
    failures = [OSError("No route"), StopIteration(), SystemExit(2), ExceptionGroup("", [OSError()])]
    for error in [*steering, *stops, *failures]:
        owner.set_tier("T4")
        with pytest.raises(type(error)) as raised, organism.gate("email.send"):
            raise error
        assert raised.value is error
    outcomes = [each["outcome"] for each in owner.actions() if each["usedAt"]]
    assert [each and each["favourable"] for each in outcomes] == [None] * 7 + [False] * 4
    assert outcomes[7]["reason"] == "OSError: No route"


def test_many_tasks_wait_at_once_and_one_that_is_cancelled_withdraws(organism, owner):
    @organism.gate("email.send")
    async def send(number):
        return number

    async def main():
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(1))
        first, *rest = [asyncio.create_task(send(number)) for number in range(5)]
        pending = await asyncio.to_thread(owner.pending, 5)
        first.cancel()
        for each in pending:
            if number := each["arguments"]["number"]:
                owner.decide(each["id"], arguments={"number": number * 10})
        return await asyncio.gather(first, *rest, return_exceptions=True)

    assert inspect.iscoroutinefunction(send)
    cancelled, *results = asyncio.run(main())
    assert (type(cancelled), results) == (asyncio.CancelledError, [10, 20, 30, 40])
    assert [each["arguments"] for each in owner.actions() if each["withdrawn"]] == [{"number": 0}]


def test_a_request_is_used_once_also_from_another_process(tenant, organism, owner):
    action = organism.request_action("email.send", {"to": "cy"}, key="invoice-7")
    assert organism.request_action("email.send", {"to": "cy"}, key="invoice-7") == action
    assert organism.check_action(action.id, wait=0.1).verdict == "pending"
    with pytest.raises(Pending), organism.use_action(action.id):
        pytest.fail("It ran.")
    with owner.deciding(reason="Go on."):
        assert asyncio.run(organism.acheck_action(action.id, wait=60)).owner_said == "Go on."
    with pytest.raises(Blocked, match="other arguments"), organism.use_action(action.id, {"to": "bo"}):
        pytest.fail("It ran.")
    with pytest.raises(Refused, match="not of 'mailer'"):
        Organism("mailer", client=organism.client).withdraw_action(action.id)
    program = (
        "from mindscape_client import Organism\n"
        f"with Organism('gardener').use_action('{action.id}') as permit: print(permit.arguments)"
    )
    result = run_agent(tenant, "-c", program)
    assert (result.stdout, result.stderr) == ("{'to': 'cy'}\n", "")
    with pytest.raises(AlreadyUsed), organism.gate("email.send", {"to": "cy"}, key="invoice-7"):
        pytest.fail("It ran.")
    other = asyncio.run(organism.arequest_action("email.send"))
    assert asyncio.run(organism.awithdraw_action(other.id)).verdict == "expired"


def test_a_permission_that_a_demotion_overtook_is_not_used(organism, owner):
    owner.set_tier("T4")
    action = organism.request_action("email.send")
    owner.set_tier("T2")
    with pytest.raises(Blocked, match="no longer allowed"), organism.use_action(action.id):
        pytest.fail("It ran.")


def test_misuse_is_refused_before_anything_is_asked(organism, owner):
    def lines():
        yield

    async def stream():
        yield

    def enter(*arguments, **options):
        organism.gate(*arguments, **options).__enter__()

    gate, loop = organism.gate("email.send"), []
    loop.append(loop)
    for misuse, kind, why in [
        (lambda: gate(lines), TypeError, "generator"),
        (lambda: gate(stream), TypeError, "generator"),
        (lambda: organism.gate(lines), TypeError, "class of action"),
        (lambda: gate(lambda to: 1)(), TypeError, "missing a required argument"),
        (lambda: gate(lambda to: 1)([{"at": Path()}]), TypeError, r"`to.0.at`: a value of type \w*Path"),
        (lambda: organism.gate("a", omit=["too"])(lambda to: 1), TypeError, "no parameter named 'too'"),
        (lambda: organism.gate("a", MAIL)(lambda to: 1), TypeError, "takes none itself"),
        (lambda: enter("a", to="cy"), TypeError, "no option named 'to'"),
        (lambda: enter("a", MAIL, omit=["to"]), TypeError, "for a decorator"),
        (lambda: enter("a", "cy"), TypeError, "as a mapping"),
        (lambda: enter("a", {"to": float("nan")}), TypeError, "nan is not JSON"),
        (lambda: enter("a", {"to": {1: 2}}), TypeError, "keys other than text"),
        (lambda: enter("a", {"to": loop}), TypeError, "holds itself"),
        (lambda: enter("a", timeout=-1), ValueError, "`timeout`"),
        (lambda: enter(" "), Refused, "printable characters"),
        (lambda: enter("a", cost_usd=-1), Refused, "Give a cost"),
        (lambda: enter("a", cost_usd=float("nan")), Refused, "(?i)cost|decimal"),
        (lambda: organism.check_action("nothing"), Refused, "No action has that id"),
    ]:
        with pytest.raises(kind, match=why):
            misuse()
    assert owner.actions() == []


def test_the_manuals_samples_run_one_after_another(tenant, owner):
    for action in ("email.send", "file.upload", "note.delete"):
        owner.set_tier("T4", action)
    samples = re.findall(r"(?s)```python\n(.*?)```", (CHECKOUT / "docs/reference/actions.md").read_text())
    result = run_agent(tenant, "-c", "\n".join(samples))
    assert (result.returncode, result.stderr) == (0, "")
    assert [each["outcome"]["favourable"] for each in owner.actions()] == [True] * 4
