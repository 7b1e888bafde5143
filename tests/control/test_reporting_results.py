import json
import re
import signal
import subprocess
import sys
from io import BytesIO

import pytest

from mindscape.domain.control.policy.document import read_draft
from mindscape.domain.control.sensors import SENSORS
from mindscape.domain.errors import Refused
from mindscape.infrastructure.sources.junit import Counts, count_tests
from tests.support.scratch import CHECKOUT

MANUAL = (CHECKOUT / "docs/reference/setpoints.md").read_text()
REPORT = """<?xml version="1.0"?><testsuites tests="99"><testsuite name="cart" tests="99">
  <testcase name="adds"><system-out>&lt;failure/&gt;</system-out></testcase>
  <testcase name="flaky"><flakyFailure/></testcase>
  <testcase classname="cart" name="rounds"><failure>A cent off.</failure><error/></testcase>
  <testsuite><testcase name="later"><skipped/></testcase><testcase status="notrun"/></testsuite>
</testsuite></testsuites>"""


def counted(xml):
    count_tests(BytesIO(xml.encode()), counts := Counts())
    return counts


@pytest.mark.parametrize(
    ("xml", "counts"),
    [
        (REPORT, Counts(2, 1, 2, ["cart rounds"])),
        ('<testsuite tests="9" failures="1" errors="2" skipped="1"/>', Counts(5, 3, 1)),
        ('<testsuite name="db"><error>No database.</error></testsuite>', Counts(0, 1, 0, ["db"])),
        ('<testsuites tests="many"/>', Counts()),
    ],
)
def test_a_junit_report_is_counted_by_its_cases(xml, counts):
    assert counted(xml) == counts


@pytest.mark.parametrize(
    ("xml", "words"),
    [
        ('<!DOCTYPE t [<!ENTITY a "aa">]><testsuite name="&a;"/>', "DOCTYPE"),
        ("<html/>", "not a JUnit report"),
        ("<testsuite>" * 200, "not a JUnit report"),
        ('<?xml version="1.0" encoding="nonsense"?><testsuite/>', "as XML"),
        (REPORT[:-5], "line 6"),
        ("", "as XML"),
    ],
)
def test_what_is_not_a_plain_report_is_refused(xml, words):
    with pytest.raises(Refused, match=words):
        counted(xml)


def test_the_manual_lists_every_sensor_and_its_policy_applies():
    assert [name for name in SENSORS if f"`{name}`" not in MANUAL] == []
    assert len(read_draft(re.search(r"(?s)```yaml\n(.*?)```", MANUAL)[1]).setpoints) == 4


def test_an_agent_reports_checks_and_writes_the_state_of_its_repository(tenant, tmp_path):
    tenant.command("applyPolicy", text="setpoints: pass_at_1 ≥ 0.70, gate_pass_rate ≥ 0.25")
    (inside := tmp_path / "shop" / "src").mkdir(parents=True)
    access = {"MINDSCAPE_URL": tenant.server.url, "MINDSCAPE_TOKEN": tenant.token("AGENT")}
    options = {"cwd": inside, "env": tenant.server.environment | access}
    for arguments in ("init -q ..", "-c user.name=a -c user.email=a@example.com commit -qm a --allow-empty"):
        subprocess.run(["git", *arguments.split()], check=True, **options)

    script = 'cat > report.xml; echo "$0"; exit 7'
    run = ("result", "run", "unit", "--junit", "report.xml", "--")
    failed = tenant.cli(*run, "sh", "-c", script, "$HOME", input=REPORT, **options)
    assert (failed.returncode, failed.stdout) == (7, "$HOME\n")
    stale = tenant.cli(*run, "true", **options)
    assert (stale.returncode, "did not write report.xml" in stale.stderr) == (0, True)
    assert tenant.cli("result", "junit", "old", "report.xml", **options).returncode == 0
    assert tenant.cli("result", "report", "size", "--value", "0", **options).stdout == "Reported size: 0.\n"

    checked = tenant.cli("policy", "state", "--check", **options)
    assert checked.returncode == 3
    assert checked.stdout.startswith(
        "pass_at_1 is missed: 0%, wanted >= 70%, from 2 first attempts in 7 days."
    )
    [file] = (inside.parent / ".control").iterdir()
    state, shown = json.loads(file.read_text()), json.loads(re.search(r"(?s)```json\n(.*?)```", MANUAL)[1])
    assert (file.name, state["missed"], state["setpoints"][1]["status"]) == (
        "state.json",
        ["pass_at_1"],
        "met",
    )
    assert [*state, *state["setpoints"][0]] == [*shown, *shown["setpoints"][0]]

    found = tenant.mind("results { nodes { kind passed passes value detail project commit } }")["results"]
    assert {(each.pop("project"), len(each.pop("commit"))) for each in found["nodes"]} == {("shop", 40)}
    assert [tuple(each.values()) for each in found["nodes"]] == [
        ("OTHER", None, None, "0", None),
        ("TEST", False, 2, None, "cart rounds"),
        ("TEST", True, None, None, None),
        ("TEST", False, 2, None, "cart rounds"),
    ]

    file.unlink()
    file.symlink_to(inside / "report.xml")
    assert "link" in tenant.cli("policy", "state", **options).stderr
    assert (inside / "report.xml").read_text() == REPORT


@pytest.mark.parametrize(
    ("command", "status", "words"),
    [
        (["true"], 0, "was not reported. No Mindscape is running"),
        (["no-such-program"], 127, "Cannot run no-such-program"),
        (["sh", "-c", "kill -TERM $PPID; exec sleep 60"], 128 + signal.SIGTERM, None),
    ],
)
def test_a_command_keeps_its_status_without_a_server(tmp_path, command, status, words):
    done = subprocess.run(
        [sys.executable, "-m", "mindscape", "result", "run", "unit", "--", *command],
        env={"PATH": "/usr/bin:/bin", "HOME": str(tmp_path), "MINDSCAPE_HOME": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == status
    assert words in done.stderr if words else done.stderr == ""
