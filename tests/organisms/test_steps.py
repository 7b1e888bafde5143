import json
from unittest.mock import patch

from mindscape.application.reports import Report
from mindscape.domain.glimpses import Witness
from mindscape.domain.steps import Rejected, Step, StepKind
from mindscape.projections.organisms import steps
from tests.support.glimpses import glimpse
from tests.support.otlp import agent, instant, span, tool, trace_id
from tests.support.reports import time

EXPLAINED = (
    "kind name reason detail decision { considered chosen rejected { option why } } change { before after }"
)


def marked(**attributes):
    return {f"mindscape.{name}": value for name, value in attributes.items()}


def test_steps_and_marked_spans_explain_themselves_alike(reef):
    choice = {"reason": "Fast enough.", "considered": ["scan", "index"], "chosen": "index"}
    decided = Step(
        kind=StepKind.DECISION,
        name="search",
        started_at=time(1),
        rejected=[Rejected("scan", "Slow.")],
        detail={"rows": 3},
        **choice,
    )
    changed = Step(kind=StepKind.CHANGE, name="city", started_at=time(2), before="Porto", after="Ghent")
    withheld = Step(kind=StepKind.WITHHELD, name="nudge", started_at=time(3), reason="It is night.")
    reef.say(Report(organism="mail", steps=[decided, changed, withheld]))
    rejection = {"rejected": ["scan"], "rejected_why": ["Slow."], "detail": json.dumps({"rows": 3})}
    reef.send(
        span(1, marked(kind="decision", **choice, **rejection), name="search", start=1),
        span(2, marked(kind="CHANGE", before="Porto", after="Ghent"), name="city", start=2),
        span(3, marked(kind="withheld", reason="It is night."), name="nudge", start=3),
    )
    [reported], [sent] = (
        reef.organism(name, f"steps {{ nodes {{ {EXPLAINED} }} }}") for name in ("mail", "shop")
    )
    assert reported == sent
    nothing = {"reason": None, "detail": None, "decision": None, "change": None}
    decision = {
        "considered": ["scan", "index"],
        "chosen": "index",
        "rejected": [{"option": "scan", "why": "Slow."}],
    }
    assert sent["nodes"] == [
        nothing | {"kind": "WITHHELD", "name": "nudge", "reason": "It is night."},
        nothing | {"kind": "CHANGE", "name": "city", "change": {"before": "Porto", "after": "Ghent"}},
        nothing
        | {"kind": "DECISION", "name": "search", "reason": "Fast enough."}
        | {"detail": {"rows": 3}, "decision": decision},
    ]
    waterfall = reef.mind(f'trace(id: "{trace_id(1)}") {{ spans {{ nodes {{ {EXPLAINED} }} }} }}')
    assert waterfall["trace"]["spans"]["nodes"] == sent["nodes"][::-1]
    assert reef.mind("steps(kinds: [WITHHELD]) { nodes { organism } }")["steps"]["nodes"] == [
        {"organism": "shop"},
        {"organism": "mail"},
    ]
    assert reef.organism("shop", "steps { nodes { status decision { chosen } } }", at=1.5) == (
        {"nodes": [{"status": "RUNNING", "decision": None}]},
    )


def test_a_span_registers_its_organism_once_and_reports_its_state_leaving_out_what_is_not_valid(reef):
    who = marked(organism="mail", label="Mail", zone="ACTING", connections=["memory"], always_on=True)
    who |= marked(creature="Not A Word", silent_after_seconds="soon")
    spans = [
        span(1, who | marked(state="waiting", waiting_for="approval", progress=7.5), start=0),
        span(2, who | marked(state="asleep", rejected="{not json", considered=5), start=200),
    ]
    reef.send(*spans)
    reef.send(*spans)
    fields = "label zone connections alwaysOn creature state waitingFor progress"
    assert reef.organism("mail", fields, at=5) == (
        "Mail",
        "ACTING",
        ["memory"],
        True,
        None,
        "WAITING",
        "approval",
        None,
    )
    assert reef.organism("mail", "state silent", at=205) == ("IDLE", False)
    assert reef.mind(
        "position steps(first: 1) { nodes { decision { considered rejected { option } } } }"
    ) == {
        "position": 5,
        "steps": {"nodes": [{"decision": {"considered": ["5"], "rejected": [{"option": "{not json"}]}}]},
    }


def test_pages_and_figures_count_a_merged_span_once(reef):
    for number in range(1, 21):
        call = {"start": 100 * number, "tool": "Bash", "aliases": [number], "agent": "ada"}
        ended = {"end": 101 * number, "outcome": "error" if number % 5 == 0 else "ok"}
        reef.testify(
            *(glimpse(number, "tool", line=line, end=None, **call) for line in range(6)),
            glimpse(number, "tool", **call, **ended),
            glimpse(100 + number, "tool", witness=Witness.HOOK, **call, **ended),
        )
    reef.testify(glimpse(50, "thought", start=0, end=0), glimpse(51, "prompt", start=0, end=None))
    reef.send(span(1, agent("bo"), trace=2, start=2500))

    seen, after = [], ""
    for _ in range(5):
        page = reef.mind(
            f"steps(first: 5{after}) {{ totalCount nodes {{ id }} pageInfo {{ endCursor hasNextPage }} }}"
        )
        seen += [int(node["id"], 16) for node in page["steps"]["nodes"]]
        after = f', after: "{page["steps"]["pageInfo"]["endCursor"]}"'
    assert seen == [1, *range(20, 0, -1), 51, 50]
    assert (page["steps"]["totalCount"], page["steps"]["pageInfo"]["hasNextPage"]) == (23, False)
    assert reef.mind("steps(last: 2) { nodes { status } }")["steps"]["nodes"] == [
        {"status": "UNFINISHED"},
        {"status": "OK"},
    ]

    def figures(at, arguments="windowSeconds: 3600"):
        fields = "count errors errorRate p50Ms p95Ms p99Ms truncated"
        return tuple(reef.organism("coder", f"statistics({arguments}) {{ {fields} }}", at=at)[0].values())

    assert figures(3000) == (21, 4, 4 / 21, 10_000, 19_000, 20_000, False)
    assert figures(2010, "windowSeconds: 210, kinds: [TOOL]") == (2, 0, 0, 18_000, 19_000, 19_000, False)
    assert figures(9000) == (0, 0, None, None, None, None, False)
    with patch.object(steps, "MOST_MEASURED", 16):
        assert reef.organism("coder", "statistics { count truncated since }", at=3000) == (
            {"count": 2, "truncated": True, "since": instant(1900)},
        )


def test_a_step_has_one_line_and_names_the_portal_of_its_tool(reef):
    reef.send(span(1, name="plan", start=1), span(2, tool("mcp__github__issues"), start=2))
    assert reef.mind("steps { nodes { summary portalId } }")["steps"]["nodes"] == [
        {"summary": "mcp__github__issues", "portalId": "mcp:github"},
        {"summary": "plan", "portalId": None},
    ]
