from datetime import UTC, datetime, timedelta

import pytest

from tests.support.acting import Pair, refusal


def test_an_agent_climbs_from_t0_to_t4_fails_and_is_demoted_and_the_past_shows_each_stage(tenant):
    ada, stages = Pair(tenant), []

    def stage(receipt, tier):
        trust = ada.trust(position=receipt["position"])
        assert (receipt["errors"], trust["tier"]) == ([], tier)
        stages.append((receipt["position"], datetime.now(UTC).isoformat(), trust))
        return trust

    stage(ada.set_tier("T0"), "T0")
    for verdict, count, tier in [
        ("WITHHELD", 2, "T1"),
        ("SUGGESTED", 3, "T2"),
        ("PENDING", 5, "T3"),
        ("ALLOWED", 10, "T4"),
    ]:
        assert ada.trust()["next"]["approvalsNeeded"] == count
        assert "needs a score" in refusal(ada.promote(tier))
        asked = [ada.ask() for _ in range(count)]
        assert {(each["verdict"], each["told"]) for each in asked} == {(verdict, verdict == "ALLOWED")}
        for each in asked if verdict == "PENDING" else ():
            ada.decide(each)
        ada.review([] if verdict == "PENDING" else asked)
        proposed = ada.trust()
        assert proposed["next"] | {"mark": 0} == {
            "tier": tier,
            "mark": 0,
            "approvalsNeeded": 0,
            "proposed": True,
        }
        assert proposed["tier"] < tier
        stage(ada.promote(tier), tier)

    untold = ada.ask()
    assert (untold["verdict"], untold["told"], ada.begin(untold)["errors"]) == ("ALLOWED", False, [])
    demoted = stage(ada.report(untold, False), "T3")
    assert (demoted["shift"], demoted["good"], demoted["bad"]) == (
        "DEMOTED",
        pytest.approx(60, 1e-4),
        pytest.approx(9),
    )
    assert demoted["score"] == pytest.approx(0.7858, abs=1e-3)
    assert demoted["next"] == {"tier": "T4", "mark": 0.95, "approvalsNeeded": 81, "proposed": False}
    [last] = ada.trust("history(first: 1) { nodes { shift previousTier action { id } } }")["history"]["nodes"]
    assert last == {"shift": "DEMOTED", "previousTier": "T4", "action": {"id": untold["id"]}}

    for position, at, then in stages:
        for when in ({"position": position}, {"at": at}):
            assert ada.trust("tier score", **when) == {
                "tier": then["tier"],
                "score": pytest.approx(then["score"], 1e-4),
            }


def test_a_new_pair_asks_first_and_its_own_successes_earn_nothing(tenant):
    ada = Pair(tenant)
    assert ada.trust("tier score") == {"tier": "T2", "score": pytest.approx(0.05)}
    assert ada.ask()["reasons"][0]["message"] == "ada is at T2 for email.send: it asks first."
    ada.set_tier("T3")
    for _ in range(3):
        assert ada.report(ada.ask(), True)["errors"] == []
    assert ada.trust("score good") == {"score": pytest.approx(0.05), "good": 0}


def test_each_action_counts_once_by_its_last_word(tenant):
    ada = Pair(tenant)

    def evidence():
        return tuple(round(weight, 3) for weight in ada.trust("good bad").values())

    approved = ada.decide(ada.ask())["action"]
    assert evidence() == (3, 0)
    ada.report(approved, True)
    assert evidence() == (3, 0)
    for _ in range(2):
        ada.report(approved, False)
    assert "reported as failed" in refusal(ada.report(approved, True))
    assert evidence() == (0, 9)
    ada.decide(ada.ask(arguments={"to": "cy"}), arguments={"to": "bo"})
    ada.decide(ada.ask(), False)
    assert evidence() == (1, 13)
    ada.set_tier("T1")
    suggested = ada.ask()
    ada.review([suggested, suggested])
    assert evidence() == (4, 13)
    ada.review([suggested], False)
    assert evidence() == (1, 16)
    ada.report(ada.decide(suggested)["action"], False)
    ada.review([suggested], False)
    assert evidence() == (1, 22)


def test_good_evidence_halves_in_90_days_and_bad_in_180_and_time_never_demotes(tenant):
    ada = Pair(tenant)
    ada.decide(ada.ask())
    ada.decide(ada.ask(), False)
    ada.set_tier("T4")
    tenant.settle()
    later = (datetime.now(UTC) + timedelta(days=180)).isoformat()
    assert ada.trust("tier good bad", at=later) == {
        "tier": "T4",
        "good": pytest.approx(0.75, 1e-4),
        "bad": pytest.approx(1.5, 1e-4),
    }


def test_failures_demote_one_tier_at_a_time_and_never_below_t2(tenant):
    ada = Pair(tenant)
    ada.set_tier("T4")
    tiers = []
    for action in [ada.ask() for _ in range(3)]:
        ada.report(action, False)
        tiers.append(ada.trust()["tier"])
    assert tiers == ["T3", "T2", "T2"]


def test_a_permission_from_a_tier_does_not_outlast_it(tenant):
    ada = Pair(tenant)
    ada.set_tier("T3")
    hoarded = ada.ask()
    ada.review([ada.ask()], False)
    assert "no longer allowed" in refusal(ada.begin(hoarded))


def test_after_two_retries_the_owner_is_asked_until_it_succeeds(tenant):
    ada = Pair(tenant)
    ada.set_tier("T4")
    for action in [ada.ask() for _ in range(3)]:
        assert ada.ask()["reasons"][0]["ground"] == "TIER"
        ada.report(action, False)
    escalated = ada.ask()
    assert (escalated["verdict"], escalated["reasons"][0]["ground"]) == ("PENDING", "ESCALATION")
    ada.report(ada.decide(escalated)["action"], True)
    assert ada.ask()["reasons"][0]["ground"] == "TIER"


def test_a_declined_promotion_is_proposed_again_on_new_evidence_and_a_grant_gives_one_tier(tenant):
    ada = Pair(tenant)
    ada.set_tier("T0")
    ada.review([ada.ask() for _ in range(5)])
    ada.promote("T1", grant=False)
    assert not ada.trust()["next"]["proposed"]
    ada.review([ada.ask()])
    assert ada.trust()["next"]["proposed"]
    assert "no promotion to T2" in refusal(ada.promote("T2"))
    assert ada.promote("T1")["errors"] == []
    assert "no promotion to T1" in refusal(ada.promote("T1"))


def test_a_failure_under_a_ceiling_costs_the_tier_that_counts(tenant):
    ada = Pair(tenant)
    ada.set_tier("T4")
    tenant.command("applyPolicy", text="tiers: [{ceiling: T3}]")
    ada.report(ada.ask(), False)
    assert ada.ask()["verdict"] == "PENDING"


def test_only_a_success_that_the_owner_approved_ends_an_escalation(tenant):
    ada = Pair(tenant)
    tenant.command("applyPolicy", text="{retry_budget: 0, gates: {allow: [{id: any, action: '*'}]}}")
    spare = ada.ask()
    ada.report(ada.ask(), False)
    ada.report(spare, True)
    escalated = ada.ask()
    assert escalated["verdict"] == "PENDING"
    ada.report(ada.decide(escalated)["action"], True)
    assert ada.ask()["verdict"] == "ALLOWED"
