"""Secrets, erasures and ceilings hide arguments. None of them widens a permission."""

from tests.support.acting import Pair, refusal

LIVE, TEST = "sk_live_" + "a1" * 12, "sk_test_" + "a1" * 12


def forbid(tenant, arguments):
    text = f"gates: {{hard: [{{id: g, action: '*', arguments: {arguments}}}]}}"
    assert tenant.command("applyPolicy", text=text)["errors"] == []


def erase(tenant, text):
    tenant.settle()
    assert tenant.command("erase", text=text)["errors"] == []


def test_a_gate_judges_the_secret_and_not_its_mask(tenant):
    ada, live, test = Pair(tenant), {"key": LIVE, "usd": 1}, {"key": TEST, "usd": 1}
    edit = {"key": "[masked]", "usd": 500}
    plain = ada.decide(ada.ask(arguments=live))["action"]
    edited = ada.decide(ada.ask(arguments=live), arguments=edit)["action"]
    forbid(tenant, "{key: {glob: 'sk_live_*'}}")
    assert "Give `arguments`" in refusal(ada.begin(plain))
    assert "Give `requested`" in refusal(ada.begin(edited, edit))
    assert "other arguments" in refusal(ada.begin(edited, edit, test))
    assert "blocks it" in refusal(ada.begin(plain, live))
    assert "blocks it" in refusal(ada.begin(edited, edit, live))
    forbid(tenant, "{key: {not: {glob: 'sk_test_*'}}}")
    for edits in (None, edit):
        approved = ada.decide(ada.ask(arguments=test), arguments=edits)
        assert approved["errors"] == ada.begin(approved["action"], edits, test)["errors"] == []


def test_erased_arguments_are_neither_approved_nor_used_as_null(tenant):
    ada, mail = Pair(tenant), {"to": "quince"}
    pending, approved = ada.ask(arguments=mail), ada.decide(ada.ask(arguments=mail))["action"]
    edited = ada.decide(ada.ask(arguments={"to": "cy"}), arguments=mail)["action"]
    bare = ada.ask(arguments=None)
    erase(tenant, "quince")
    listed = tenant.mind("actions { nodes { id argumentsReadable } }", None, tenant.settle())["actions"]
    assert [each["id"] for each in listed["nodes"] if each["argumentsReadable"]] == [bare["id"]]
    unread = ada.decide(pending)
    assert "erased" in refusal(unread)
    assert "erased" in unread["action"]["reasons"][0]["message"]
    for action in (approved, edited):
        assert "erased" in refusal(ada.begin(action))
        assert "other arguments" in refusal(ada.begin(action, {"to": "cy"}))
        assert ada.begin(action, mail)["errors"] == []
    rewritten = ada.decide(pending, arguments={"to": "b\0"})["action"]
    assert ada.begin(rewritten, rewritten["arguments"])["errors"] == []


def test_erasing_a_run_takes_the_words_of_its_actions(tenant):
    ada = Pair(tenant)
    ada.decide(ada.ask(arguments=["quince"], runId="r1"), arguments=["quince jam"], reason="More quince.")
    ada.ask(arguments=["plum"], runId="r2")
    tenant.settle()
    assert tenant.command("erase", runId="r1")["errors"] == []
    left = str(tenant.mind("events { nodes { label body } }", position=tenant.settle()))
    assert ("quince" in left, "plum" in left) == (False, True)


def test_an_override_that_lost_its_target_or_value_is_not_carried_out(tenant):
    tenant.command("registerOrganism", name="mail", overrides=["skip", "edit"])
    orders = [{"target": "quince"}, {"kind": "EDIT", "value": "quince"}, {"note": "quince"}]
    mail = {"organism": "mail"}
    ids = [tenant.command("sendOverride", "id", **mail | {"kind": "SKIP"} | each)["id"] for each in orders]
    erase(tenant, "quince")
    assert [len(tenant.command("acknowledgeOverride", **mail, id=id)["errors"]) for id in ids] == [1, 1, 0]
    sent = tenant.mind("overrides { nodes { status } }", position=tenant.settle())["overrides"]["nodes"]
    assert [each["status"] for each in sent] == ["ACKNOWLEDGED", "COULD_NOT", "COULD_NOT"]


def test_an_approver_with_a_ceiling_reads_no_request_and_decides_none(tenant):
    id, token = Pair(tenant).ask(arguments={"to": "cy"})["id"], tenant.token("APPROVER", ceiling="FORBIDDEN")
    assert tenant.ask(f'{{ action(id: "{id}") {{ arguments }} }}', token=token)["action"]["arguments"] is None
    for call in (
        f'decideAction(input: {{id: "{id}", approve: true}})',
        f'reviewActions(input: {{ids: ["{id}"], endorse: true}})',
        'sendOverride(input: {organism: "ada", kind: APPROVE})',
    ):
        assert "ceiling" in tenant.error(f"mutation {{ {call} {{ position }} }}", token=token)["message"]
