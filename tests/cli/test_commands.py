import json
import signal
import subprocess

import pytest

from mindscape.entrypoints.cli import mindscape
from mindscape.projections.catalogue import PROJECTIONS
from tests.support.otlp import chat, export, instant, span
from tests.support.scratch import CHECKOUT, clean_environment
from tests.support.server import MINDSCAPE


def commands(group=mindscape, path=()):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        if hasattr(command, "commands"):
            yield from commands(command, (*path, name))
        else:
            yield " ".join((*path, name)), command


def test_every_command_has_help_and_json_and_is_in_the_manual():
    manual = (CHECKOUT / "docs/reference/cli.md").read_text()
    for name, command in commands():
        assert command.help, name
        assert name in ("worker", "mcp") or any("--json" in option.opts for option in command.params), name
        assert f"`{name}" in manual


def test_query_takes_text_a_file_or_standard_input_with_variables(tenant, tmp_path):
    tenant.send(span(1, trace=0x12E4), span(2, start=10))
    query = (
        "query($at: DateTime, $id: ID!) { mind(at: $at) { usage { spans } trace(id: $id) { spanCount } } }"
    )
    (file := tmp_path / "q.graphql").write_text(query)
    variables = ["-v", f"at={instant(5)}", "-v", f"id={0x12E4:032x}"]
    for done in (
        tenant.cli("query", query, *variables),
        tenant.cli("query", file, "--json", *variables),
        tenant.cli("query", *variables, input=query),
    ):
        assert json.loads(done.stdout) == {
            "data": {"mind": {"usage": {"spans": 1}, "trace": {"spanCount": 1}}}
        }
    failed = tenant.cli("query", "{ nothing }")
    assert (failed.returncode, failed.stderr) == (1, "Cannot query field 'nothing' on type 'Query'.\n")


def test_status_shows_each_projection(tenant):
    tenant.send(span(1))
    assert json.loads(tenant.cli("status", "--json").stdout).items() >= {"head": 2, "projected": 2}.items()
    assert tenant.cli("status").stdout.count("up to date") == len(PROJECTIONS)


def test_events_are_one_plain_line_each_whatever_was_recorded(tenant):
    tenant.send(*(span(number, start=number) for number in range(1, 600)))
    tenant.send(span(600, {"note": "deep"}, name="two\nlines \x1b[31m\u2028\x9b", start=600))
    lines = tenant.cli("events").stdout.splitlines()
    assert [int(line.split()[0]) for line in lines] == list(range(1, 602))
    assert lines[1].startswith(f'2 {instant(1)} span.observed owner name="span 1" trace_id=')
    assert all(line.isprintable() for line in lines)

    def positions(*options):
        return [
            json.loads(line)["position"]
            for line in tenant.cli("events", "--json", *options).stdout.splitlines()
        ]

    assert positions("--last", 550) == list(range(52, 602))
    assert positions("--at", instant(3), "--topic", "span.observed", "--after", 2) == [3, 4]
    assert "body.attributes.note=deep" in tenant.cli("events", "-n", 1, "--bodies").stdout


def test_events_can_be_followed_until_ctrl_c(tenant):
    command = [*MINDSCAPE, "events", "--follow", "-w", tenant.name]
    with subprocess.Popen(
        command, env=tenant.server.environment, stdout=subprocess.PIPE, text=True
    ) as following:
        try:
            assert "workspace.created" in following.stdout.readline()
            tenant.post(export(span(1, name="fresh")))
            assert "name=fresh" in following.stdout.readline()
        finally:
            following.send_signal(signal.SIGINT)
    assert following.returncode == 0


def test_a_workspace_and_a_token_are_made_used_from_elsewhere_and_revoked(tenant, tmp_path):
    name = f"{tenant.name}-2"
    assert tenant.cli("workspace", "create", name).returncode == 0
    assert name in tenant.cli("workspace", "list").stdout
    token = tenant.cli("token", "create", "laptop", "--role", "viewer", "-w", name).stdout.strip()
    elsewhere = clean_environment(tmp_path, MINDSCAPE_URL=tenant.server.url, MINDSCAPE_TOKEN=token)

    assert json.loads(tenant.cli("status", "--json", env=elsewhere).stdout)["workspace"] == name
    assert "may not manage" in tenant.cli("token", "list", env=elsewhere).stderr
    assert "MINDSCAPE_DATABASE_URL" in tenant.cli("verify", env=elsewhere).stderr
    assert tenant.cli("token", "revoke", "laptop", "-w", name).returncode == 0
    assert json.loads(tenant.cli("token", "list", "--json", "-w", name).stdout)[0]["revokedAt"]
    assert "revoked" in tenant.cli("status", env=elsewhere).stderr


def test_a_price_is_set_and_listed(tenant):
    tenant.send(span(1, chat(1000, 1000, model="own")))
    done = tenant.cli("price", "set", "own", "--input", "0.5", "--output", "2", "--from", "2026-01-01T00:00Z")
    assert done.returncode == 0, done.stderr
    tenant.settle()
    assert tenant.usage()["costUsd"] == "0.0025"
    assert " ".join(tenant.cli("price", "list").stdout.splitlines()[1].split()) == (
        "own - 0.5 2 - - from 2026-01-01T00:00Z owner"
    )


@pytest.mark.parametrize(
    ("arguments", "variables", "complaint"),
    [
        (["status"], {"MINDSCAPE_HOME": "{tmp}"}, "Start it with `mindscape serve`"),
        (["status"], {"MINDSCAPE_URL": "localhost"}, "MINDSCAPE_URL must be a URL"),
        (["status"], {"MINDSCAPE_MAX_PAGE_SIZE": "lots"}, "MINDSCAPE_MAX_PAGE_SIZE must be a whole number"),
        (["status", "-w", "nowhere"], {}, "No workspace is named 'nowhere'"),
        (["price", "set", "m", "--input", "$2", "--output", "1"], {}, "'$2' is not an amount"),
        (["rebuild", "--into", "later", "--position", "999999999"], {}, "There is no event"),
        (["skip", "traces"], {}, "is not halted"),
        (["workspace", "create", "No Good"], {}, "lower-case letters"),
        (["query", "missing.graphql"], {}, "neither a query nor a readable file"),
    ],
    ids=range(9),
)
def test_a_mistake_gets_one_line(tenant, tmp_path, arguments, variables, complaint):
    environment = tenant.server.environment | {
        name: value.format(tmp=tmp_path) for name, value in variables.items()
    }
    failed = tenant.cli(*arguments, env=environment)
    assert (failed.returncode, failed.stdout, failed.stderr.count("\n")) == (1, "", 1)
    assert complaint in failed.stderr
