from mindscape.domain.spans import Tokens
from tests.support.glimpses import glimpse
from tests.support.otlp import SONNET


def run(trace, model, *calls):
    own, root = {"run_id": f"r{trace}", "trace": trace, "project": f"/src/{trace}"}, 100 * trace
    yield glimpse(root, "prompt", end=10 * trace, input="Mend the cart", **own)
    yield glimpse(root + 1, "llm", parent=root, model=model, tokens=Tokens(100_000 * trace), **own)
    for number, call in enumerate(calls, 2):
        tool, given = call.split()
        files = (f"/src/{trace}/{given}",) if tool == "Edit" else ()
        yield glimpse(
            root + number,
            "tool",
            parent=root,
            start=number,
            end=number,
            tool=tool,
            input=given,
            files=files,
            **own,
        )


def test_two_runs_are_compared_and_their_steps_aligned(tenant):
    tenant.testify(
        *run(1, SONNET, "Read a", "Read b", "Edit a", "Bash test"),
        *run(2, "claude-haiku-4-5", "Read a", "Read c", "Grep x", "Edit a", "Edit c"),
    )
    found = tenant.mind("""compareRuns(left: "r1", right: "r2") {
        totals { name left right difference } models { name right { llmCalls } }
        tools { name left { toolCalls } }
        files { path left right } steps { nodes { change } }
        firstDivergence { index left { tool } right { tool } }
    } unknown: compareRuns(left: "r1", right: "r9") { truncated }
    itself: compareRuns(left: "r1", right: "r1") { truncated firstDivergence { index } }""")
    compared = found["compareRuns"]
    assert [tuple(total.values()) for total in compared["totals"][:2]] == [
        ("durationMs", "10000", "20000", "10000"),
        ("costUsd", "0.3", "0.2", "-0.1"),
    ]
    assert [(each["name"], each["right"]["llmCalls"]) for each in compared["models"]] == [
        ("claude-haiku-4-5", 1),
        (SONNET, 0),
    ]
    assert {each["name"]: each["left"]["toolCalls"] for each in compared["tools"]} == {
        "Bash": 1,
        "Edit": 1,
        "Grep": 0,
        "Read": 2,
    }
    assert [tuple(file.values()) for file in compared["files"]] == [("a", True, True), ("c", False, True)]
    changes = [step["change"] for step in compared["steps"]["nodes"]]
    assert changes == ["SAME", "SAME", "OTHER_INPUT", "ONLY_RIGHT", "SAME", "REPLACED"]
    assert compared["firstDivergence"] == {"index": 3, "left": None, "right": {"tool": "Grep"}}
    assert tenant.mind('compareRuns(right: "r1") { left { id } }')["compareRuns"] == {"left": {"id": "r2"}}
    assert (found["unknown"], found["itself"]) == (None, {"truncated": False, "firstDivergence": None})
