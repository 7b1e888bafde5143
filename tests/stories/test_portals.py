import pytest

from mindscape.domain.portals import portal_of
from tests.support.glimpses import glimpse
from tests.support.otlp import agent, instant, span, tool


@pytest.mark.parametrize(
    ("name", "id", "outside"),
    [
        ("mcp__github__create_issue", "mcp:github", True),
        ("mcp__claude_ai_Gmail__send", "mcp:claude_ai_Gmail", True),
        ("mcp__playwright__browser_click", "mcp:playwright", False),
        ("mcp__ide__getDiagnostics", "mcp:ide", False),
        ("MultiEdit", "family:files", False),
        ("search_files", "family:files", False),
        ("exec_command", "family:shell", False),
        ("WebSearch", "family:search", True),
        ("WebFetch", "family:web", True),
        ("email.send", "family:mail", True),
        ("runSQLQuery", "family:database", False),
        ("Task", "family:subagents", False),
        ("mcp__broken", "tool:mcp__broken", False),
        ("天気", "tool:天気", False),
    ],
)
def test_a_tools_name_tells_its_portal(name, id, outside):
    assert (portal_of(name).id, portal_of(name).outside) == (id, outside)


def test_a_portal_has_totals_users_calls_and_what_is_in_flight(tenant):
    tenant.send(span(1, agent("ada"), end=9), span(2, tool("read_file"), parent=1, start=1, end=5))
    tenant.testify(
        glimpse(3, "tool", trace=2, start=2, end=None, tool="Edit"),
        glimpse(3, "tool", trace=2, start=2, end=3, tool="Edit", outcome="error"),
        glimpse(4, "tool", trace=2, start=4, end=None, tool="Edit"),
        glimpse(5, "tool", trace=2, start=6, end=7, tool="mcp__github__pr"),
    )
    selection = "portals { id callCount errorCount organisms { name callCount } inFlight { tool organism } }"
    files, github = tenant.mind(selection)["portals"]
    assert (files["id"], files["callCount"], files["errorCount"], github["id"]) == (
        "family:files",
        3,
        1,
        "mcp:github",
    )
    assert files["organisms"] == [{"name": "coder", "callCount": 2}, {"name": "ada", "callCount": 1}]
    assert files["inFlight"] == []
    [then] = tenant.mind(selection, at=instant(4.5))["portals"]
    assert then["inFlight"] == [
        {"tool": "Edit", "organism": "coder"},
        {"tool": "read_file", "organism": "ada"},
    ]

    def calls(arguments):
        fields = "totalCount nodes { status } pageInfo { endCursor }"
        return tenant.mind(f'portal(id: "family:files") {{ calls({arguments}) {{ {fields} }} }}')["portal"][
            "calls"
        ]

    first = calls("first: 2")
    rest = calls(f'after: "{first["pageInfo"]["endCursor"]}"')
    assert [call["status"] for call in first["nodes"] + rest["nodes"]] == ["UNFINISHED", "ERROR", "OK"]
    assert (first["totalCount"], calls("failed: true")["totalCount"]) == (3, 1)
    assert tenant.mind('portal(id: "mcp:none") { id }')["portal"] is None
