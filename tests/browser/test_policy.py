from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

MARKUP = "<img src=x onerror=alert(1)>"
POLICY = f"""name: shop
gates:
  hard:
    - {{id: no-rm, description: "{MARKUP}", action: files.delete}}
    - tenant-isolation
classes:
  git.push: {{tool: Bash}}
tiers:
  - {{action: pay.*, start: T4, retry_budget: 0}}
budgets:
  - {{id: weekly, usd: 20, per: week}}
setpoints:
  - ci_pass_rate ≥ 0.85
  - pass_at_1 ≥ 0.70
"""


def test_the_policy_page_follows_results_and_time(screen, workspace):
    page, shown, now = screen.page, screen.region("Policy"), datetime.now(UTC)

    def command(name, /, **input):
        kind = f"{name[0].upper()}{name[1:]}Input"
        query = f"mutation($input: {kind}!) {{ {name}(input: $input) {{ errors {{ message }} }} }}"
        assert workspace.ask(query, input=input)[name]["errors"] == []

    page.goto(workspace.link(view="policy"))
    expect(shown).to_contain_text("mindscape policy init")

    for days in (10, 1):
        command("reportResult", name="unit", passed=True, at=(now - timedelta(days=days)).isoformat())
    command("applyPolicy", text=POLICY)
    command("requestAction", agent="ada", action="pay.rent", costUsd="5")
    first, policy = screen.card("pass_at_1"), screen.card("Policy shop")
    expect(first).to_contain_text("100%wanted ≥ 70% · 1 first attempt in 7 days")
    expect(screen.card("ci_pass_rate")).to_contain_text("No evidence yet")
    for words in (
        "by owner",
        "$5.00 spent, $15.00 left",
        MARKUP,
        "stops nothing",
        "T4 · 0 retries",
        "git.push",
    ):
        expect(policy).to_contain_text(words)
    policy.get_by_text("Its text, 14 lines").click()
    assert policy.locator("pre").text_content() == POLICY

    before = datetime.now(UTC)
    command("reportResult", name="unit", passes=3, failures=1, detail=MARKUP)
    for words in ("Missed", "20 points below", "Down 50 points, worse"):
        expect(first).to_contain_text(words)
    expect(shown.get_by_role("status")).to_have_text("1 of 2 setpoints missed")
    expect(screen.region("Reported results")).to_contain_text(f"Failedunit 3 passed, 1 failed{MARKUP}")
    first.get_by_role("slider").press("ArrowLeft")
    expect(first.locator("figcaption")).to_contain_text("100% from 1 first attempt")
    assert screen.serious_faults() == []
    expect(screen.tense).to_have_text("Live")

    screen.travel_to(before)
    expect(first).to_contain_text("Steady")
    screen.travel_to(now - timedelta(hours=1))
    expect(shown).to_contain_text("No policy stood at this instant")
