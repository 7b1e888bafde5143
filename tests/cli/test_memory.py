import json
import os

import pytest
from click.testing import CliRunner

from mindscape.entrypoints.cli import mindscape
from tests.support.memory import drained


@pytest.fixture
def run(tenant):
    environment = dict.fromkeys(os.environ) | tenant.server.environment | {"MINDSCAPE_WORKSPACE": tenant.name}
    return lambda *arguments, input=None: CliRunner().invoke(
        mindscape, arguments, input, environment, color=True
    )


def test_what_is_remembered_is_recalled_with_its_reason_and_can_be_filtered(run, tenant):
    said = ("--scope", "home", "--speaker", "Ines", "--conversation", "tea", "--at", "2026-03-02T12:00Z")
    assert run("remember", *said, "I", "moved", "to", "Ghent.").output == "Remembered.\n"
    assert json.loads(run("remember", "--scope", "home", "--json", input="Ghent\nis wet\n").output)[
        "position"
    ]
    drained(tenant)

    def recall(*filters):
        found = json.loads(run("recall", "--scope", "home", "--json", *filters, input="Ghent").output)
        return sorted(each["text"] for each in found)

    assert recall() == ["Ghent\nis wet", "I moved to Ghent."]
    assert recall("--at", "2026-04-01") == recall("--until", "2026-04-01") == ["I moved to Ghent."]
    assert (recall("--since", "2026-04-01"), len(recall("-n", "1"))) == (["Ghent\nis wet"], 1)
    assert recall("--author", "agent") == recall("--from-runs") == recall("--kind", "habit") == []
    heading, text, why = run(
        "recall", "--scope", "home", "--until", "2026-04-01", "Ghent"
    ).output.splitlines()
    assert ("1. 2026-03-02" in heading, "Ines · tea" in heading, text) == (True, True, "   I moved to Ghent.")
    assert "word" in why
    assert "give --scope" in run("recall", "Ghent").stderr


def test_recalled_text_sends_the_terminal_no_escapes(run, tenant):
    escapes = "\x1b]0;title\x07\x9b2J\u202e"
    run("remember", "--speaker", escapes, "--conversation", escapes, f"kiln {escapes}")
    tenant.settle()
    for options in ((), ("--whole",), ("--json",)):
        printed = run("recall", *options, "kiln").output
        assert "title" in printed
        assert [each for each in ("\x1b]", "\x07", "\x9b", "\u202e") if each in printed] == []


def test_bad_input_is_refused_in_a_line(run):
    assert str(run("remember", input="").exception) == "A message needs text."
    assert "not UTF-8" in str(run("remember", input=b"\xff").exception)
    assert "Give a question" in str(run("recall", " ").exception)
    assert run("recall", "--kind", "colour", "kiln").exit_code == 2
