import json
import os
import signal
import subprocess
import threading

import pytest
from click.testing import CliRunner

from mindscape.domain.talk.persona import USUAL_SOUL
from mindscape.entrypoints.cli import mindscape
from mindscape.entrypoints.cli.replies import Printer
from tests.support import forks
from tests.support.chat import calls, says
from tests.support.otlp import span
from tests.support.talk import turns

TRACE = f"trace:{1:032x}"


@pytest.fixture
def run(tenant):
    environment = dict.fromkeys(os.environ) | tenant.server.environment | {"MINDSCAPE_WORKSPACE": tenant.name}
    return lambda *arguments, input=None: CliRunner().invoke(mindscape, arguments, input, environment)


def test_a_question_is_answered_in_the_thread_of_its_selection_with_its_bundle(run, tenant):
    tenant.send(span(1))
    first = run("ask", "--about", TRACE, "why", "so", "slow")
    second = json.loads(run("ask", "--about", TRACE, "--json", "--bundle", "-", input="And now?\n").stdout)

    assert first.stdout.strip()
    assert "No language model wrote this.\n" in first.stderr
    assert first.stderr.endswith(f"To go on: mindscape ask --thread {second['thread']} TEXT\n")
    assert f"{1:032x}" in json.dumps(second["bundle"])
    assert f"{1:032x}" in run("ask", "--bundle", "--thread", second["thread"]).stdout
    assert [it["text"] for it in turns(tenant, second["thread"], "text")] == ["why so slow", "And now?"]

    run(
        "ask", "--thread", "p", "--since", "2026-03-01T00:00Z", "--at", "2026-03-02T00:00Z", input="Anything?"
    )
    assert tenant.mind('thread(id: "p") { about }')["thread"]["about"] == [
        "period:1772323200000:1772409600000"
    ]


def test_a_bad_question_is_refused_in_a_line(run):
    assert str(run("ask", input="").exception) == "Say something."
    assert "selects nothing" in str(run("ask", "--about", "kiln", "why").exception)
    assert "needs --since" in run("ask", "--until", "2026-03-01", "why").stderr
    assert "must lie before" in run("ask", "--since", "2026-03-02", "--until", "2026-03-01", "why").stderr


def test_a_reply_streams_without_escapes_and_ctrl_c_interrupts_it(tenant, chat, tmp_path):
    held = threading.Event()
    chat.plays(calls("no_such_tool"), says("One \x1b[2Jline\nand", held, " the rest."))
    environment = tenant.server.environment | {"MINDSCAPE_WORKSPACE": tenant.name}
    command = [*tenant.server.command, "ask", "--thread", "my talk", "Tell me all"]
    with (tmp_path / "errors").open("w+") as errors:
        if forks.can_fork(environment):
            asking = forks.launch(command, env=environment, cwd=tmp_path, stderr=errors)
        else:
            asking = subprocess.Popen(
                command, env=environment, stdout=subprocess.PIPE, stderr=errors, text=True
            )
        try:
            assert asking.stdout.readline() == "One \\x1b[2Jline\n"
            asking.send_signal(signal.SIGINT)
            assert (asking.wait(60), asking.stdout.read()) == (130, "and\n")
        finally:
            held.set()
            asking.kill()
            asking.stdout.close()
    after = (tmp_path / "errors").read_text()
    assert "Tool no_such_tool: not run." in after
    assert after.endswith("mindscape ask --thread 'my talk' TEXT\n")
    assert turns(tenant, "my talk", "reply { ending }") == [{"reply": {"ending": "INTERRUPTED"}}]


@pytest.mark.parametrize(
    ("invented", "printed"),
    [(False, "See this one.\n"), (True, "See this one\nSee this [not in the log] one.\n")],
)
def test_a_citation_streams_as_its_words_and_a_draft_that_proves_wrong_is_corrected(
    capsys, invented, printed
):
    printer, draft = Printer(), "See [[event:7|this]] one"
    for end in range(len(draft) + 1):
        printer.show(draft[:end])
    parts = [("See ", False), ("this", invented), (" one.", False)]
    printer.finish({"parts": [{"text": text, "invented": it} for text, it in parts]})
    assert capsys.readouterr().out == printed


def test_the_soul_is_shown_set_and_brought_back(run, tmp_path):
    assert run("soul").stdout == USUAL_SOUL
    (file := tmp_path / "Soul.md").write_bytes(b"# Me\r\n\r\nI am terse.\r\n")
    assert (
        "called Pearl, and its manner is direct"
        in run("soul", str(file), "--name", "Pearl", "--manner", "direct").stdout
    )
    assert run("soul").stdout == "# Me\n\nI am terse.\n"

    assert "is empty" in str(run("soul", "-", input=" ").exception)
    assert "UTF-8" in str(run("soul", "-", input=b"\xff").exception)
    assert json.loads(run("soul", "-", "--json", input="Red \x1b[31m").stdout)["name"] == "Pearl"
    assert run("soul").stdout == "Red \\x1b[31m\n"

    usual = {"name": "Coral", "manner": "ADAPTIVE", "soul": USUAL_SOUL}
    assert json.loads(run("soul", "--default", "--json").stdout) == usual
