import subprocess
import sys

import pytest

from tests.client.arrivals import environment_of
from tests.examples.test_agents import UNTRACED
from tests.support.scratch import CHECKOUT

EXAMPLES = {
    "langgraph_approval": (
        {"to": "accounts@example.com", "text": "Please pay."},
        [
            "Sent to ana@example.com: Your invoice is due on Friday.",
            "Sent to accounts@example.com: Please pay.",
            "Not sent. The request for email.send was rejected. The owner said: It is settled.",
        ],
    ),
    "pydantic_ai_approval": (
        {"order": "B-52", "dollars": 25},
        [
            "Refunded $40 for A-17.",
            "Refunded $25 for B-52.",
            "Not refunded. The request for payment.refund was rejected. The owner said: It is settled.",
        ],
    ),
}


@pytest.mark.parametrize("example", EXAMPLES)
def test_a_framework_resumes_after_an_approval_an_edit_and_a_rejection(tenant, example):
    edit, expected = EXAMPLES[example]
    decisions = [{}, {"arguments": edit}, {"approve": False, "reason": "It is settled."}]
    with subprocess.Popen(
        [sys.executable, f"examples/{example}.py"],
        cwd=CHECKOUT,
        env=environment_of(tenant, **UNTRACED),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as agent:
        try:
            for decision, result in zip(decisions, expected, strict=True):
                asked = agent.stdout.readline()
                assert asked.startswith("Approve, edit or reject"), asked or agent.stderr.read()
                input = {"id": asked.split()[-1], "approve": True} | decision
                assert tenant.command("decideAction", **input)["errors"] == []
                assert agent.stdout.readline() == f"{result}\n"
            assert (agent.communicate(timeout=60), agent.returncode) == (("", ""), 0)
        finally:
            agent.kill()
    tenant.settle()
    mind = tenant.mind("actions { nodes { word traceId outcome { favourable } } } traces { nodes { id } }")
    actions = mind["actions"]["nodes"][::-1]
    done = {"favourable": True}
    assert [(each["word"], each["outcome"]) for each in actions] == [
        ("APPROVED", done),
        ("EDITED", done),
        ("REJECTED", None),
    ]
    assert {each["traceId"] for each in actions} == {each["id"] for each in mind["traces"]["nodes"]}
