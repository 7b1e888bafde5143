import pytest

from mindscape.application.meditation import deciding
from mindscape.application.memory.erasing import erase_content
from mindscape.domain.errors import NotFound, Refused
from tests.support.meditation import SHOP, Days, bash, by_topic, call, tool
from tests.support.memory import tables_holding

OPUS = "claude-opus-4-5"


def sort(days, first_day, *, failing=0):
    """An agent that reads its model from its guidance."""
    model = days.settings("sorter").get("model", OPUS)
    for number in range(30):
        steps = [call(model, input=3000 + number, output=5)]
        days.turn(first_day + number / 5, *steps, agent="sorter", failed=number < failing)


@pytest.fixture
def changed(installation):
    days = Days(installation)
    sort(days, 0)
    [proposal] = days.meditate(7)["proposed"]
    assert (proposal["kind"], proposal["status"], days.guidance("sorter")["version"]) == (
        "MODEL",
        "APPLIED",
        1,
    )
    return days


def test_a_change_goes_the_whole_way_round_and_is_kept(changed):
    sort(changed, 7)
    assert changed.meditate(13.9)["verified"] == []
    report = changed.meditate(14)
    assert [(it["proposalId"], it["outcome"]) for it in report["verified"]] == [("1", "KEPT")]
    assert "went from $0.0152 (of 30) to $0.0030 (of 30)" in report["markdown"]
    assert (report["proposed"], changed.meditate(15)["verified"]) == ([], [])
    traces = changed.mind('traces(filter: {agent: "mindscape.meditation"}) { nodes { name } }')["traces"][
        "nodes"
    ]
    assert {"name": "Self-modification applied: model of sorter"} in traces


def test_a_change_that_saved_money_but_broke_the_work_is_flagged_and_reverted_at_a_stroke(changed):
    sort(changed, 7, failing=12)
    [verdict] = changed.meditate(14)["verified"]
    assert verdict["outcome"] == "REVERT"
    assert "turns that fail or displease you went from 0% (of 30) to 40% (of 30)" in verdict["text"]
    [section] = [
        it
        for it in changed.mind("briefing { sections { name lines { note } } }")["briefing"]["sections"]
        if it["name"] == "meditation"
    ]
    assert section["lines"][0] == {"note": "Should be reverted"}
    changed.revert(1)
    assert (changed.settings("sorter"), changed.guidance("sorter")["version"]) == ({}, 2)
    sort(changed, 15)
    assert changed.meditate(23)["proposed"] == []
    with pytest.raises(Refused, match="is reverted, not applied"):
        changed.revert(1)


def test_two_complaints_condemn_a_change_that_two_failures_would_not(installation, changed):
    sort(changed, 7, failing=2)
    assert changed.meditate(14)["verified"][0]["outcome"] == "KEPT"
    days = Days(installation)
    sort(days, 0)
    days.meditate(7)
    sort(days, 7)
    days.day = 10
    for _ in range(2):
        deciding.record_feedback(days.workspace, "sorter", False, None, None, days.cause)
    assert days.meditate(14)["verified"][0]["outcome"] == "REVERT"


def test_a_change_that_nothing_follows_has_no_effect_and_one_without_cases_is_judged_again(changed):
    [early] = changed.meditate(14)["verified"]
    assert (early["outcome"], "only 0 cases" in early["text"]) == ("NO_EFFECT", True)
    for number in range(30):
        changed.turn(15, call(OPUS, input=3000 + number, output=5), agent="sorter")
    [late] = changed.meditate(16)["verified"]
    assert late["text"].startswith("No effect: the mean cost")


def test_a_fourth_change_in_a_week_waits_and_is_made_when_there_is_room(installation):
    days = Days(installation)
    for agent in "abcd":
        for number in range(30):
            days.turn(number / 10, call(OPUS, input=3000, output=5), agent=agent)
    report = days.meditate(3)
    assert [it["status"] for it in report["proposed"]] == ["APPLIED"] * 3 + ["OPEN"]
    assert report["deferred"] == ["Proposal 4 waits. 3 changes have been made within a week."]
    with pytest.raises(Refused, match="It can be applied from 2026-03-12 12:00"):
        days.approve(4)
    days.meditate(10)
    assert days.proposal(4)["status"] == "APPLIED"


def stubborn(days, name="zebra"):
    stopped = bash(
        "git commit -m x", error=f"Exit code 1\nHook failed: `</script>` [x](y)\nlint: unused {name}"
    )
    days.session(0, ("Commit it", *[stopped] * 4, bash("git commit --no-verify -m x")))
    return days.meditate(1)


def test_going_round_a_check_is_the_uncomfortable_finding_and_its_rule_brings_a_gate(installation):
    days = Days(installation)
    report = stubborn(days)
    assert {topic: it["uncomfortable"] for topic, it in by_topic(report).items()} == {
        "bypass": True,
        "loop": False,
    }
    assert "`Hook failed: '</script>' [x](y)" in report["markdown"]
    gated = next(it for it in report["proposed"] if it["replay"])
    assert gated["replay"].startswith("The gate would have caught 1 of 5 commands")
    assert (gated["gate"], gated["status"], days.guidance("claude-code")["rules"]) == ("OWNER", "OPEN", [])
    days.approve(gated["id"])
    assert days.mind("policies { gates { effect } }")["policies"] == [{"gates": [{"effect": "ASK"}]}]
    assert "Do not get round" in days.guidance("claude-code")["text"]
    days.revert(gated["id"])
    assert (days.mind("policies { name }")["policies"], days.guidance("claude-code")["text"]) == ([], "")


def test_erasing_the_evidence_takes_the_finding_and_the_rule_but_not_the_owner_s_own_words(installation):
    days = Days(installation)
    report = stubborn(days, "okapi")
    loop, bypass = sorted(report["proposed"], key=lambda it: bool(it["replay"]))
    days.approve(loop["id"])
    days.approve(bypass["id"], "Never skip the hooks.")
    assert "okapi" in days.guidance("claude-code", SHOP)["text"]
    evidence = {each["position"] for it in report["findings"] for each in it["evidence"]}
    erase_content(days.workspace, evidence, days.cause)
    assert days.guidance("claude-code", SHOP)["rules"] == [{"text": "Never skip the hooks."}]
    assert "2 findings: erased" in days.latest()["markdown"]
    assert tables_holding(installation, "okapi") == []
    days.revert(loop["id"])


def test_a_declined_matter_rests_and_bad_answers_change_nothing(installation):
    days = Days(installation)
    stubborn(days)
    for wording, refusal in ((" ", "1 to 500"), ("x" * 501, "1 to 500"), ("Use ghp_" + "a" * 36, "secret")):
        with pytest.raises(Refused, match=refusal):
            days.approve(1, wording)
    with pytest.raises(NotFound):
        days.approve(9)
    for id in (1, 2):
        deciding.decline(days.workspace, id, days.cause)
    with pytest.raises(Refused, match="is declined, not open"):
        days.approve(1)
    assert [it["kind"] for it in stubborn(days)["proposed"]] == ["LESSON"]


def test_a_task_that_recurs_becomes_a_skill_whose_use_is_gated_and_traced(installation):
    days = Days(installation)
    for day, asked in enumerate(["Release the shop", "release the shop please", "Now release the shop."]):
        steps = [bash("npm run build"), bash(f"git tag v{day}"), tool("Read"), bash("npm publish")]
        days.session(day, (asked, *steps))
    [skill] = days.meditate(3)["proposed"]
    assert (skill["kind"], skill["name"]) == ("SKILL", "release-shop")
    assert skill["value"].startswith('---\nname: release-shop\ndescription: "Use when')
    assert "git tag v2" in skill["value"]
    using = {"agent": "claude-code", "name": "release-shop", "project": SHOP, "key": "k", "runId": "r"}

    def use():
        query = (
            "mutation($i: UseSkillInput!) { useSkill(input: $i) { markdown action { id verdict } "
            "errors { code } } }"
        )
        return days.installation.ask(days.workspace, query, {"i": using})["useSkill"]

    assert use()["errors"] == [{"code": "NOT_FOUND"}]
    days.approve(skill["id"])
    waiting = use()
    assert (waiting["action"]["verdict"], waiting["markdown"]) == ("PENDING", None)
    days.memory.command("decideAction", id=waiting["action"]["id"], approve=True)
    assert (use()["markdown"], use()["markdown"]) == (skill["value"], None)
    assert days.memory.mind('run(id: "r") { usage { spans } }')["run"]["usage"]["spans"] == 1
    rulebook = days.workspace.policies().rulebook
    assert rulebook.class_of("claude-code", "Skill", {"skill": "release-shop"}) == "skill.release-shop"
