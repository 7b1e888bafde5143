import os

from tests.client.arrivals import parents, run_agent, spans_of, told

# With these, LangChain would send the example's trace to the developer's own account.
UNTRACED = {name: "" for name in os.environ if name.startswith(("LANGSMITH_", "LANGCHAIN_"))}


def one_whole_trace(tenant, example, printed):
    result = run_agent(tenant, f"examples/{example}.py", **UNTRACED)
    assert (result.returncode, result.stdout, result.stderr) == (0, f"{printed}\n", "")
    spans = spans_of(tenant)
    traces = tenant.mind("traces { nodes { status incomplete } }")["traces"]["nodes"]
    assert traces == [{"status": "OK", "incomplete": False}]
    return spans


def test_the_plain_agent_explains_itself(tenant):
    spans = one_whole_trace(tenant, "plain_agent", "1 archived")
    assert (
        parents(spans).items()
        >= {
            "Tend the notes": None,
            "Notes in use": "Tend the notes",
            "Archive passport number": "Weigh passport number",
            "What to do with shopping list": "Weigh shopping list",
            "archive": "Move it",
        }.items()
    )
    assert spans["Move it"]["links"][0]["spanId"] == spans["What to do with shopping list"]["id"]
    assert spans["recall"]["parent"].startswith("Weigh")
    assert spans["archive"]["output"] == "archive/shopping list.md"
    states = [each["state"] for each in told(tenant, "organism.state_reported")]
    assert states == ["active", "active", "active", "waiting", "active", "idle"]
    assert [each["label"] for each in told(tenant, "organism.registered")] == ["Note Gardener"]


def test_the_pydantic_ai_agents_spans_and_reasons_make_one_trace(tenant):
    spans = one_whole_trace(tenant, "pydantic_ai_agent", "There is a table at Luna.")
    [agent], [tool] = ([name for name in spans if spans[name]["kind"] == kind] for kind in ("AGENT", "TOOL"))
    expected = {agent: "Answer the guest", tool: agent, "Where to eat": tool, "Book the table": tool}
    assert parents(spans).items() >= expected.items()
    usage = tenant.usage()
    assert (spans[tool]["tool"], usage["llmCalls"], usage["toolCalls"]) == ("find_table", 2, 1)


def test_the_langgraph_agents_spans_and_reasons_make_one_trace(tenant):
    spans = one_whole_trace(tenant, "langgraph_agent", "Prune them in March.")
    assert (
        parents(spans).items()
        >= {
            "LangGraph": "Answer from the notes",
            "search": "tools",
            "Rank the notes": "search",
            "How to search": "Rank the notes",
        }.items()
    )
    usage = tenant.usage()
    assert (usage["llmCalls"], usage["toolCalls"]) == (2, 1)
