from decimal import Decimal

import pytest

from tests.support.meditation import Days, bash, by_topic, call, stage, tool

OPUS = "claude-opus-4-5"
PROBLEMS = ("failing_tool", "slow_stage", "repeated_call", "unused_cache", "cheaper_model")


def fortnight(days, planted=()):
    """Four agents at work, with the odd slow step, failure and second look that any real fortnight has."""
    chance = days.random
    for number in range(56):
        day = number / 4
        broken = "failing_tool" in planted and number % 2 == 0
        slowed = "slow_stage" in planted and day >= 7
        twice = "repeated_call" in planted or number % 25 == 0
        error = "KeyError: price" if broken else "Request timed out" if number % 19 == 0 else None
        days.turn(
            day,
            stage(
                "Rank the offers",
                chance.uniform(1.5, 2.6) * (6 if slowed else 1),
                mark=slowed and "slow_stage",
            ),
            tool("get_price", str(number), error=error, mark=error and "failing_tool"),
            tool("get_stock", str(number), "3 left"),
            tool("get_stock", str(number) if twice else "other", "3 left", mark=twice and "repeated_call"),
            call(input=50, cache_write=3000, output=300),
        )
        sizes = (10_000, 11_000, 12_000)
        if "unused_cache" in planted:
            steps = [call(input=size, output=400, mark=size > 10_000 and "unused_cache") for size in sizes]
        else:
            steps = [call(input=9, cache_read=size - 1000, cache_write=1000, output=400) for size in sizes]
        days.turn(day, *steps, agent="writer")
        model = OPUS if "cheaper_model" in planted else "claude-haiku-4-5"
        days.turn(day, call(model, input=3000, output=5, mark="cheaper_model"), agent="sorter")
        if number % 8 == 0:
            asked = ("Mend the cart", "Explain the tax rules", "Rename Order to Purchase", "Add a dark theme")
            days.session(
                day,
                (f"{asked[number // 8 % 4]} {number}", bash("pytest", error="1 failed"), bash("pytest")),
                (
                    ("Thanks, now commit it", "Try again", "No problem, go on")[number % 3],
                    bash("git commit -am x"),
                ),
            )


@pytest.fixture(scope="module")
def troubled(installation):
    days = Days(installation)
    fortnight(days, PROBLEMS)
    return days, days.meditate(14)


@pytest.mark.parametrize(
    ("topic", "agent", "cases"),
    list(zip(PROBLEMS, ("shop", "shop", "shop", "writer", "sorter"), (29, 28, 56, 112, 56), strict=True)),
)
def test_each_planted_problem_is_found_with_its_own_evidence(troubled, topic, agent, cases):
    days, report = troubled
    found = by_topic(report)[topic]
    assert (found["organism"], found["cases"], len(found["evidence"])) == (agent, cases, 6)
    assert {it["spanId"] for it in found["evidence"]} <= days.marked[topic]
    first = found["evidence"][0]
    [event] = days.mind(f"why(event: {first['position']}) {{ span {{ spanId }} }}")["why"][:1]
    assert event["span"]["spanId"] == first["spanId"]


def test_nothing_else_is_found_and_savings_are_priced_and_marked_as_estimates(troubled):
    _, report = troubled
    found = by_topic(report)
    assert sorted(it["topic"] for it in report["findings"]) == sorted([*PROBLEMS, "lesson"])
    assert found["lesson"]["title"] == "`get_price` keeps failing with `KeyError: price`"
    # Opus 4.5 costs $5 and $25 for a million tokens, and Haiku 4.5 a fifth of that.
    assert Decimal(found["cheaper_model"]["savingUsd"]) == Decimal(56 * (3000 * 4 + 5 * 20)) / 10**6
    # Sonnet 4.5: $3 for input, $0.30 for a read and $3.75 for a write.
    saved = 21_000 * Decimal("2.7") - 2000 * Decimal("0.75")
    assert Decimal(found["unused_cache"]["savingUsd"]) == 56 * saved / 10**6
    assert [topic for topic in PROBLEMS if found[topic]["estimateBasis"]] == ["unused_cache", "cheaper_model"]
    assert "*Estimate: The same tokens" in report["markdown"]


def test_the_report_has_every_section_and_a_layer_without_evidence_says_so(troubled):
    _, report = troubled
    assert [line[3:] for line in report["markdown"].splitlines() if line.startswith("## ")] == [
        *("What matters most", "Performance and cost", "Knowledge quality", "Behavioural patterns"),
        *("Trust health", "Identity check", "Helpfulness", "Proposed changes", "Deferred"),
    ]
    empty = {it["layer"]: it["remarks"] for it in report["sections"] if not it["hasEvidence"]}
    assert empty == {
        "KNOWLEDGE": ["No evidence: memory has found no entity."],
        "TRUST": ["No evidence: no agent has asked before acting."],
    }
    assert all(it["what"] and it["against"] and it["reversal"] for it in report["proposed"])
    assert [it["kind"] for it in report["proposed"] if not it["replay"]] == ["LESSON"]


def test_settings_change_by_themselves_and_each_agent_reads_its_own(troubled):
    days, report = troubled
    assert {(it["gate"], it["status"], it["changedBy"]) for it in report["proposed"]} == {
        ("NONE", "APPLIED", "mindscape"),
        ("OWNER", "OPEN", None),
    }
    assert [days.settings(agent) for agent in ("shop", "writer", "sorter")] == [
        {"cache.get_stock": "1"},
        {"prompt_cache": "5m"},
        {"model": "claude-haiku-4-5"},
    ]


def test_a_later_meditation_covers_only_what_is_new_and_old_history_that_is_imported_late_is_new(troubled):
    days, _ = troubled
    assert days.meditate(14.1)["ending"] == "QUIET"
    for number in range(10):
        days.turn(-400 + number, tool("fax", error="The line is dead"), agent="clerk")
    assert [it["organism"] for it in days.meditate(14.2)["findings"]] == ["clerk", "clerk"]
    assert len(days.mind("meditations { id }")["meditations"]) == 2


def test_a_clean_fortnight_yields_no_finding_and_no_proposal(installation):
    days = Days(installation)
    fortnight(days)
    report = days.meditate(14)
    assert (report["ending"], report["findings"], report["proposed"]) == ("WHOLE", [], [])
    assert days.mind("proposals { id } lessons { id }") == {"proposals": [], "lessons": []}


def test_hangs_late_checks_and_a_tool_that_another_rescues_become_settings(installation):
    days = Days(installation)
    for number in range(20):
        bad = number % 4 == 0
        days.turn(number / 2, stage("Fetch", 100 if bad else 2), agent="hanger")
        days.turn(number / 2, stage("Render", 30), stage("Validate", 1, failed=bad), agent="late")
        rescue = [tool("calendar_api", str(number))] * bad
        days.turn(number / 2, tool("parse_mail", str(number), error=bad and "503 Unavailable"), *rescue)
    replays = {it["organism"]: it["replay"] for it in days.meditate(10)["proposed"]}
    assert [days.settings(agent) for agent in ("hanger", "late", "shop")] == [
        {"timeout.Fetch": "4"},
        {"before.Render": "Validate"},
        {"route.parse_mail": "calendar_api"},
    ]
    assert (
        replays["hanger"]
        == "5 calls would have been cut short, saving 8 minutes. 5 of them went on to succeed."
    )


def test_reading_subagents_on_a_large_model_are_priced_and_those_that_write_are_not(installation):
    days = Days(installation)
    work = [call(OPUS, input=100_000, output=1000, thread=name, mark=name) for name in ("reader", "writer")]
    looks = [tool("Grep", thread="reader"), tool("Write", thread="writer", files=("a.py",))]
    days.session(0, ("Look into the cart", *work, *looks))
    [found] = days.meditate(1)["findings"]
    assert (found["topic"], Decimal(found["savingUsd"])) == ("cheaper_model", Decimal("0.42"))
    assert {it["spanId"] for it in found["evidence"]} == days.marked["reader"]
