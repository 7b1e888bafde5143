"""`mindscape policy`, and what the log keeps of it."""

import json
from datetime import timedelta

from mindscape.application.control import replaying
from mindscape.application.control.actions import request_action
from mindscape.application.control.policy import apply_policy, ruling_for
from mindscape.application.memory.erasing import erase_content
from mindscape.application.workspaces import Workspace
from mindscape.domain.access import Principal, Role
from mindscape.domain.control.requests import Request
from mindscape.domain.control.rulings import Deed
from tests.support import otlp
from tests.support.installation import CAUSE
from tests.support.processes import eventually

NO_REFUNDS = "gates: {hard: [{id: no-refunds, description: Ask Zebedee., action: refund}]}\n"
TEST = """query($input: TestPolicyInput!) { testPolicy(input: $input) {
    actions toolCalls unjudged next caught { action effect gates } } }"""


def bash(number, command):
    said = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "Bash"}
    if command:
        said["gen_ai.tool.call.arguments"] = json.dumps({"command": command})
    return otlp.span(number, said, trace=number, start=number)


def verdict(tenant, action="refund"):
    return tenant.command("requestAction", "action { verdict }", agent="ada", action=action)["action"][
        "verdict"
    ]


def test_the_starter_is_tried_applied_shown_and_survives_a_mistake(tenant, tmp_path):
    def policy(*arguments, cwd=tmp_path):
        return tenant.cli("policy", *arguments, cwd=cwd)

    commands = ["git push -f \x1b", "ls", "git push", "git reset --hard", "git commit --no-verify", None]
    head = tenant.send(*(bash(number, command) for number, command in enumerate(commands, 1)))
    assert policy("init").returncode == 0
    tried = policy("test", "--since", "2026-01-01").stdout
    assert "0 actions and 6 tool calls" in tried
    assert "blocked 1, held 1, warned of 1" in tried
    assert "Never matched: no-env-files, no-changing-policy." in tried
    assert "Could not judge 1" in tried
    assert "\x1b" not in tried
    assert tenant.settle() == head

    (tmp_path / "src").mkdir()
    assert "Applied the policy default: 5 gates" in policy("apply", cwd=tmp_path / "src").stdout
    file = tmp_path / ".control/policy.yaml"
    text = file.read_text()
    file.write_text(text.replace("ceiling:", "cieling:"))
    refused, line = policy("apply"), text[: text.index("ceiling:")].count("\n") + 1
    assert refused.returncode == 1
    assert (
        f"policy.yaml, line {line}: The key 'cieling' is unknown here. Did you mean 'ceiling'?"
        in refused.stderr
    )
    assert "exists already" in policy("init").stderr
    assert "$50.00 a day" in policy("show").stdout
    assert tenant.mind("policies { text }")["policies"] == [{"text": text}]


def test_policies_stand_by_name_until_withdrawn_and_the_past_keeps_them(tenant):
    def apply(text, **more):
        return tenant.command("applyPolicy", "name changed line", text=text, **more)

    first = apply(NO_REFUNDS, name="shop")
    assert (apply(NO_REFUNDS, name="shop")["changed"], tenant.settle()) == (False, first["position"])
    assert apply("tiers: [{start: T4}]")["name"] == "default"
    assert apply("\ngates: 7", name="shop")["line"] == 2
    assert apply("name: other", name="shop")["errors"][0]["field"] == "name"
    assert (verdict(tenant), verdict(tenant, "greet")) == ("DENIED", "ALLOWED")
    assert tenant.command("withdrawPolicy", name="shop")["errors"] == []
    assert "No policy" in tenant.command("withdrawPolicy", name="shop")["errors"][0]["message"]
    assert verdict(tenant) == "ALLOWED"
    tenant.settle()
    assert tenant.mind("policies { name }")["policies"] == [{"name": "default"}]
    assert tenant.mind("policies { name gates { id conditions } }", position=first["position"])[
        "policies"
    ] == [{"name": "shop", "gates": [{"id": "no-refunds", "conditions": ["action: refund"]}]}]


def test_an_erasure_takes_a_replaced_policy_and_spares_the_one_that_stands(tenant):
    old = tenant.command("applyPolicy", text=f"{NO_REFUNDS}# Old.")["position"]
    tenant.command("applyPolicy", text=NO_REFUNDS)
    assert tenant.command("erase", text="Zebedee")["errors"] == []
    assert tenant.mind("policies { text }", position=old)["policies"] == [{"text": None}]
    assert tenant.mind("policies { text }")["policies"] == [{"text": NO_REFUNDS}]


def test_a_token_that_may_not_read_a_policy_sees_the_tiers_that_it_sets(tenant):
    tenant.command("applyPolicy", text="tiers: [{start: T3}]")
    assert verdict(tenant) == "ALLOWED"
    tenant.settle()
    asked = '{ mind { policies { text } trust(agent: "ada", action: "refund") { tier } } }'
    seen = tenant.ask(asked, token=tenant.token("VIEWER", ceiling="OPEN"))
    assert seen["mind"] == {"policies": [{"text": None}], "trust": {"tier": "T3"}}


def test_a_standing_policy_whose_text_is_lost_blocks_until_it_is_applied_again(installation):
    workspace = installation.workspace()
    position, _ = apply_policy(workspace, NO_REFUNDS, None, CAUSE)
    erase_content(workspace, [position], CAUSE)
    restarted = Workspace(workspace.name, workspace.store)
    [reason] = ruling_for(restarted, Deed("ada", "greet"), CAUSE.at).reasons
    assert (reason.effect, "apply it again" in reason.message) == ("block", True)
    apply_policy(restarted, NO_REFUNDS, None, CAUSE)
    assert ruling_for(restarted, Deed("ada", "greet"), CAUSE.at).reasons == ()


def test_a_replay_pages_through_its_period_and_counts_what_it_cannot_judge(installation, monkeypatch):
    monkeypatch.setattr(replaying, "PAGE", 2)
    workspace = installation.workspace()
    apply_policy(
        workspace, "classes: {push: {tool: Bash, arguments: {command: {runs: git push}}}}", "a", CAUSE
    )
    owner = Principal("owner", Role.OWNER, workspace.name)
    for second, usd in enumerate([900, 900, 900, 5, 900]):
        request = Request(Deed("ada", "refund", {"usd": usd}))
        _, position = request_action(workspace, request, owner, otlp.NOON + timedelta(seconds=second))
    erase_content(workspace, [position], CAUSE)
    installation.record(workspace, otlp.export(*(bash(number, "git push") for number in range(1, 5))))
    installation.project(workspace)
    draft = (
        "gates: {ask: [{id: p, action: push}], hard: [{id: r, action: refund, arguments: {usd: {above: 9}}}]}"
    )
    asked, pages = {"text": draft, "since": otlp.instant(2)}, []
    while not pages or asked["after"]:
        pages.append(installation.ask(workspace, TEST, {"input": asked})["testPolicy"])
        asked["after"] = pages[-1]["next"]
    assert [sum(page[key] for page in pages) for key in ("actions", "toolCalls", "unjudged")] == [3, 3, 1]
    assert [each for page in pages for each in page["caught"]] == [
        {"action": "refund", "effect": "BLOCK", "gates": ["r"]},
        *[{"action": "push", "effect": "ASK", "gates": ["p"]}] * 3,
    ]
    assert (
        "`next`" in installation.execute(workspace, TEST, {"input": asked | {"after": "é"}}).errors[0].message
    )


def test_a_subagents_call_is_replayed_under_both_names(tenant):
    session = {"session_id": "s", "hook_event_name": "PreToolUse", "agent_id": "t", "agent_type": "Explore"}
    call = session | {"tool_name": "Bash", "tool_use_id": "u", "tool_input": {"command": "git push"}}
    assert tenant.http.post("/v1/hooks/claude-code", json=call, headers=tenant.headers).status_code == 200
    draft = """gates:
      soft:
        - {id: own, agent: claude-code, tool: Bash, arguments: {command: {runs: git push}}}
        - {id: sub, agent: Explore}
    """

    def caught():
        first = tenant.ask(TEST, input={"text": draft})["testPolicy"]
        return tenant.ask(TEST, input={"text": draft, "after": first["next"]})["testPolicy"]["caught"]

    assert eventually(caught) == [{"action": "tool.Bash", "effect": "WARN", "gates": ["own", "sub"]}]
