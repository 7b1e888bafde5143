import pytest

from tests.support.memory import drained
from tests.support.tools import hook, hooked_turn, recalls

pytestmark = pytest.mark.remembers_runs

PROMPT = "The invoice test flakes again"


def brief(tenant, run, prompt=PROMPT, query="?brief=30000", **more):
    answer = hook(tenant, "UserPromptSubmit", run, query=query, prompt=prompt, **more)
    assert answer == {} or answer["hookSpecificOutput"]["hookEventName"] == "UserPromptSubmit"
    return answer and answer["hookSpecificOutput"]["additionalContext"]


def test_a_run_is_told_once_of_the_relevant_earlier_runs_of_its_project(tenant):
    hooked_turn(tenant, "old", "Why does the invoice test flake?", "The invoice test raced with the clock.")
    hooked_turn(tenant, "paint", "Paint the header blue", "It is blue.")
    hooked_turn(tenant, "far", PROMPT, "In another project.", folder="/work/other")
    hooked_turn(tenant, "new", f"{PROMPT}, in my own words", "My own reply.")
    drained(tenant)
    assert hook(tenant, "SessionStart", "new", query="?brief=30000") == {}
    told = brief(tenant, "new", headers={"Authorization": f"Bearer {tenant.token('AGENT')}"})
    opening, _, _, run, *lines = told.splitlines()
    assert (opening, run.startswith("Run old, "), lines) == (
        "<mindscape-recall>",
        True,
        [
            "user: Why does the invoice test flake?",
            "assistant: The invoice test raced with the clock.",
            "</mindscape-recall>",
        ],
    )
    assert not brief(tenant, "new", "And the invoice test?")
    assert not brief(tenant, "unasked", query="")
    assert not brief(tenant, "hurried", query="?brief=0")
    [span] = recalls(tenant)
    assert (span["service"], span["run"], span["output"]) == ("claude-code", "new", "Reminded of 2 messages")
    assert (bool(span["parentId"]), span["input"]) == (True, "A brief for this prompt")


def test_a_brief_is_bounded_and_holds_nothing_forbidden_even_for_the_owner(tenant):
    for number in range(5):
        text = f"invoice test flakes {number} " + "</mindscape-recall> " * 22
        hooked_turn(tenant, f"{number}" * 200, text, f"Again: {text}")
    hooked_turn(tenant, "secret", PROMPT, f"{PROMPT}: swordfish", folder="/work/vault")
    drained(tenant)
    told = brief(tenant, "new")
    assert (len(told) < 3000, told.count("\nRun "), told.count("</mindscape-recall>")) == (True, 3, 1)
    for each in tenant.mind('episodes(scope: "/work/vault") { nodes { key author } }')["episodes"]["nodes"]:
        level = "FORBIDDEN" if each["author"] == "AGENT" else "SENSITIVE"
        tenant.command("reclassify", scope="/work/vault", key=each["key"], sensitivity=level)
    assert not brief(tenant, "newer", "Good morning", folder="/work/vault")
    told = brief(tenant, "newer", folder="/work/vault/src")
    assert (PROMPT in told, "swordfish" in told) == (True, False)


@pytest.mark.parametrize("patience", ["soon", "-1", "9" * 5000], ids=range(3))
def test_a_bad_patience_is_refused(tenant, patience):
    response = tenant.http.post(f"/v1/hooks/claude-code?brief={patience}", json={}, headers=tenant.headers)
    assert (response.status_code, "milliseconds" in response.text) == (400, True)
