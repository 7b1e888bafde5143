import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psutil
import psycopg
import pytest

from tests.support.enforcing import ROUTE, Owner, call, decision
from tests.support.processes import eventually

SECRET = "ghp_" + "a1" * 18


class Claude:
    def __init__(self, tenant, name="claude", **bounds):
        self.http = tenant.http
        self.headers = {"Authorization": f"Bearer {tenant.token('AGENT', name, **bounds)}"}

    def request(self, call, query="", event="PreToolUse", **fields):
        body = json.dumps({"session_id": "s1", "hook_event_name": event, **call, **fields})
        return {"method": "POST", "url": ROUTE + query, "content": body, "headers": self.headers}

    def send(self, *arguments, **fields):
        return self.http.request(**self.request(*arguments, **fields)).raise_for_status().json()

    def hold(self, stack, call, **fields):
        """Returns once the call is held, with what waits for its answer."""
        response = stack.enter_context(self.http.stream(**self.request(call, "?hold=100", **fields)))
        return lambda: json.loads(response.read())


@pytest.fixture
def owner(tenant):
    return Owner(tenant)


@pytest.fixture
def claude(tenant):
    return Claude(tenant)


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


def test_rules_deny_or_warn_and_a_call_that_none_speaks_of_is_no_action(owner, claude, turns):
    owner.grant("tool.Bash", "T4")
    owner.grant("tool.Read", "T0")
    assert claude.send(call("t1", command="make")) == claude.send(call("t2", "Read", file_path="/a")) == {}
    warning = "Mindscape: Mind sudo. (gate sudo)"
    assert claude.send(call("t3", command="sudo make")) == {
        "systemMessage": warning,
        "hookSpecificOutput": {"hookEventName": "PreToolUse", "additionalContext": warning},
    }
    assert owner.actions() == []

    denied = [call("t4", command="make && rm -r /"), call("t5", "Deploy"), call("t6", "Mail")]
    for each, why in zip(denied, ("Delete nothing. (gate no-rm)", "at T0", "at T1"), strict=True):
        permission, reason = decision(claude.send(each, "?hold=100"))
        assert (permission, why in reason) == ("deny", True)
    assert decision(claude.send(denied[0]))[0] == "deny"
    eventually(lambda: [span for (span,) in turns("status")[0]].count("ERROR") == 3)
    assert [(each["action"], each["verdict"], each["tool"], each["runId"]) for each in owner.actions()] == [
        ("tool.Bash", "DENIED", "Bash", "s1"),
        ("deploy", "WITHHELD", "Deploy", "s1"),
        ("mail.send", "SUGGESTED", "Mail", "s1"),
    ]


def test_only_a_tier_that_the_owner_granted_allows_and_only_once(owner, claude):
    assert claude.send(call("t1", command="pytest")) == claude.send(call("t2", command="ls")) == {}
    owner.grant("tests.run", "T3")
    granted = call("t3", command="pytest -x")
    assert decision(claude.send(granted))[0] == "allow"
    assert claude.send(granted) == {}
    assert decision(claude.send(call("t3", command="pytest -k other")))[0] == "ask"
    assert decision(claude.send(call("t4", command="pytest; make publish")))[0] == "ask"
    claude.send(granted, event="PostToolUse")
    assert decision(claude.send(granted))[0] == "ask"
    assert [(each["verdict"], bool(each["usedAt"])) for each in owner.actions()] == [("ALLOWED", True)] * 3


def test_outcomes_count_unless_the_user_stopped_the_call_and_failures_escalate(owner, claude):
    def run(id, **ending):
        assert claude.send(call(id, command="pytest")) == {}
        claude.send(call(id, command="pytest"), event="PostToolUse" + "Failure" * bool(ending), **ending)

    owner.apply("retry_budget: 0", "strict")
    run("t1")
    run("t2", error="Stopped", is_interrupt=True)
    run("t3", error="The user doesn't want to proceed with this tool use.")
    run("t4", error=f"Exit code 1: {SECRET} " + "x" * 20_000)
    first, second, third, fourth = (each["outcome"] for each in owner.actions())
    assert (first["favourable"], second, third, fourth["favourable"]) == (True, None, None, False)
    assert fourth["reason"].startswith("Exit code 1: [masked]")
    assert "Failures in a row: 1" in decision(claude.send(call("t5", command="pytest")))[1]


def test_a_held_call_hears_an_approval_a_rejection_or_an_edit(owner, claude, stack, turns):
    answer = claude.hold(stack, call("t1", command="git push", description="Publish the fix"))
    eventually(lambda: turns("status") == [[("WAITING",)]])
    action = owner.decide()
    assert (action["reason"], owner.tenant.trace("id", int(action["traceId"], 16))) == (
        "Publish the fix",
        {"id": action["traceId"]},
    )
    assert answer()["hookSpecificOutput"] == {
        "hookEventName": "PreToolUse",
        "permissionDecision": "allow",
        "permissionDecisionReason": "Mindscape: The owner approved this call.",
    }

    answer = claude.hold(stack, call("t2", "WebFetch", url="https://example.com"))
    owner.decide(False, reason='Not "that" site.')
    assert decision(answer()) == ("deny", 'Mindscape: The owner rejected this call. Not "that" site.')

    answer = claude.hold(stack, call("t3", command=f"curl -u {SECRET} prod"))
    owner.decide(arguments={"command": "curl -u [masked] staging"})
    specific = answer()["hookSpecificOutput"]
    assert specific["updatedInput"] == {"command": f"curl -u {SECRET} staging"}
    assert (specific["permissionDecision"], SECRET in specific["additionalContext"]) == ("allow", False)

    for id, edit in (("t4", {"prompt": "[masked]"}), ("t5", ["no object"])):
        answer = claude.hold(stack, call(id, "WebFetch", url=f"https://example.com/{SECRET}"))
        owner.decide(arguments=edit)
        permission, reason = decision(answer())
        assert (permission, "edit that cannot be run" in reason) == ("deny", True)
    assert all(each["usedAt"] for each in owner.actions("ALLOWED"))
    assert SECRET not in str(owner.tenant.mind("events(first: 100) { nodes { payload label body } }"))


def test_a_call_that_nobody_decides_or_waits_for_is_withdrawn_and_counts_for_nothing(owner, claude):
    push = call("t1", command="git push")
    unheld = claude.http.request(**claude.request(push))
    assert (unheld.status_code, decision(unheld.json())[0], owner.actions()) == (202, "ask", [])
    assert "Nobody decided" in decision(claude.send(push, "?hold=1"))[1]
    claude.send(push, event="PostToolUseFailure", error="Exit code 1")

    with ExitStack() as dropped:
        claude.hold(dropped, call("t2", command="git push"))
    eventually(lambda: not owner.actions("PENDING"), patience=60)
    for number, command in enumerate(("git push", "rm x", "pytest")):
        assert claude.send(call(f"late{number}", command=command), "?late&hold=100") == {}
        claude.send(call(f"late{number}", command=command), "?late", "PostToolUseFailure", error="No")
    assert [(each["withdrawn"], each["word"]) for each in owner.actions()] == [(True, None)] * 2


def test_a_held_call_follows_a_pause_a_new_gate_and_a_revoked_token(owner, claude, stack):
    owner.grant("tool.Read", "T0")
    claude.send({}, event="UserPromptSubmit", prompt="Go")
    owner.do("sendOverride", organism="claude-code", kind="PAUSE")
    reading = claude.hold(stack, call("t1", "Read", file_path="/a"), agent_id="a1", agent_type="Explore")
    pushing = claude.hold(stack, call("t2", command="git push"))
    fetching = claude.hold(stack, call("t3", "WebFetch"))
    owner.pending(3)
    owner.do("sendOverride", organism="claude-code", kind="RESUME")
    assert reading() == {}
    owner.apply("gates: [{id: frozen, type: hard, action: git.push}]", "freeze")
    assert decision(pushing())[0] == "deny"
    owner.do("revokeToken", name="claude")
    assert decision(fetching())[0] == "ask"
    assert [each["withdrawn"] for each in owner.actions()] == [True] * 3


def test_a_spent_budget_denies_any_call(owner, claude):
    owner.apply("budgets: [{id: daily, usd: 0, per: day}]", "thrift")
    permission, reason = decision(claude.send(call("t1", "Read", file_path="/a")))
    assert (permission, "budget daily" in reason) == ("deny", True)


def test_a_subagent_is_bound_by_its_own_and_its_parents_rules_and_borrows_no_tier(owner, claude, tenant):
    def of(subagent, call):
        return decision(claude.send(call, agent_id=f"a-{subagent}", agent_type=subagent))[0]

    owner.grant("git.push", "T4", agent="ada")
    assert [of("Explore", call("t1", "Write")), of("Plan", call("t2", "Write"))] == ["deny", None]
    assert [of("Plan", call("t3", "WebSearch")), of("ada", call("t4", command="git push"))] == ["deny", "ask"]
    ada = Claude(tenant, "ada", agent="ada")
    assert decision(ada.send(call("t5", command="git push")))[0] == "allow"
    eventually(lambda: [each["agent"] for each in owner.actions()] == ["claude-code", "claude-code", "ada"])


def test_two_connections_that_ask_about_one_call_share_one_approval(owner, claude, tenant, stack):
    push = call("t1", command="git push")
    answers = [each.hold(stack, push) for each in (claude, Claude(tenant, "project"))]
    owner.decide()
    assert {decision(answer())[0] for answer in answers} == {"allow", None}


def test_what_cannot_be_recorded_is_still_denied_and_never_allowed(owner, claude, tenant):
    owner.grant("tests.run", "T4")
    odd = {"command": "pytest", "timeout": float("nan")}
    assert decision(claude.send(call("t1", **odd)))[0] == "ask"
    assert decision(claude.send(call("t2", **odd | {"command": "rm \0 \ud800"})))[0] == "deny"
    assert decision(claude.send({"tool_name": "Bash", "tool_input": "rm"}))[0] == "deny"
    assert claude.http.request(**claude.request(call("t3"), "?hold=soon")).status_code == 400
    assert claude.http.request(**claude.request(call("t3")) | {"headers": {}}).status_code == 401
    with psycopg.connect(tenant.server.database_url) as database:
        database.execute("SELECT FROM mindscape.workspaces WHERE workspace = %s FOR UPDATE", [tenant.name])
        assert claude.send(call("t4", command="make")) == {}
        assert decision(claude.send(call("t5", command="rm locked")))[0] == "deny"
    eventually(lambda: {"command": "rm locked"} in [each["arguments"] for each in owner.actions()])


def test_fifty_held_calls_take_no_thread_or_connection_each(owner, claude, tenant, stack):
    server = psutil.Process(tenant.server.process.pid)
    threads = server.num_threads()
    answers = [claude.hold(stack, call(f"t{number}", command=f"git push {number}")) for number in range(50)]
    pending = owner.pending(50)
    assert claude.send(call("other", command="make")) == {}
    assert server.num_threads() - threads < 20
    with psycopg.connect(tenant.server.database_url) as database:
        [(connections,)] = database.execute(
            "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()"
        )
    assert connections < 50

    def decide(number):
        owner.do("decideAction", id=pending[number]["id"], approve=number % 2 == 0)

    with ThreadPoolExecutor(4) as deciders:
        list(deciders.map(decide, range(50)))
    assert [decision(answer())[0] for answer in answers] == ["allow", "deny"] * 25
