"""The command, and the server's own following."""

import json
import os
import signal
import subprocess
from datetime import UTC, datetime, timedelta

import msgspec

from tests.support.fixtures import serving
from tests.support.glimpses import glimpse
from tests.support.otlp import export, span
from tests.support.processes import eventually
from tests.support.server import MINDSCAPE
from tests.support.tenant import Tenant
from tests.support.transcripts import as_lines, assistant, line, user, write


def append(path, *records):
    with path.open("ab") as file:
        file.write(as_lines(*records))


def prompts(tenant):
    return tenant.usage()["prompts"]


def test_a_folder_is_summed_up_and_a_file_that_grew_adds_only_its_new_part(tenant, tmp_path):
    path = write(tmp_path / "project/s1.jsonl", user(0, "Go"), line("progress", 0), assistant(1, "m1", "Hi"))
    write(tmp_path / "project/empty.jsonl")
    write(tmp_path / "project/s1/subagents/agent-a.meta.json", {"agentType": "Explore"})
    write(tmp_path / "traces.json", export(span(1)))
    (tmp_path / "notes.md").write_text("# Notes\n")

    done = tenant.cli("import", tmp_path)

    assert (done.returncode, done.stdout.splitlines()) == (
        0,
        [
            "Read 2 files (1 of OTLP, 1 of Claude Code) in 1 run.",
            "Added 4 events; 0 already known.",
            "Passed over:",
            "        1  files that go with a transcript",
            "        1  empty files",
            "        1  progress lines",
        ],
    )
    assert done.stderr.startswith(f"{tmp_path / 'notes.md'}: Passed over")

    with path.open("ab") as file:
        file.write(b"oops\n" + as_lines(user(9, "More")) + b'{"type": "us')
    again = tenant.cli("import", path, (tmp_path / "notes.md").rename(tmp_path / "notes.txt"), "--json")
    summary = json.loads(again.stdout)
    assert (again.returncode, summary["added"], summary["known"]) == (1, 1, 3)
    assert [problem.split(": ")[1][:20] for problem in summary["problems"]] == [
        "line 4",
        "This is no transcrip",
    ]
    assert "half a line" in summary["notes"][0]
    assert tenant.usage(position=summary["position"])["prompts"] == 2

    piped = tenant.cli("import", "-", "--json", input=as_lines(user(20, "Piped", session="s9")).decode())
    assert json.loads(piped.stdout)["runs"] == ["s9"]


def test_watch_follows_new_lines_and_new_files_until_ctrl_c(tenant, tmp_path):
    path = write(tmp_path / "s1.jsonl", user(0, "One"))
    environment = tenant.server.environment | {"MINDSCAPE_WORKSPACE": tenant.name}
    command = [*MINDSCAPE, "import", "--watch", tmp_path]
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as watch:
        try:
            eventually(lambda: prompts(tenant) == 1)
            append(path, user(1, "Two"))
            write(tmp_path / "later/s2.jsonl", user(2, "Three", session="s2"))
            eventually(lambda: prompts(tenant) == 3)
        finally:
            watch.send_signal(signal.SIGINT)
        said = watch.stdout.read()
    assert (watch.returncode, "Traceback" in said) == (0, False)


def test_the_server_follows_a_folder_and_catches_up_when_it_starts(postgres_url, tmp_path):
    folder, yesterday = tmp_path / "projects", datetime.now(UTC) - timedelta(days=1)
    with serving(postgres_url) as server:
        tenant = Tenant(server, "default")

        def watcher():
            found = tenant.mind('organism(id: "mindscape.watcher") { dormant waitingFor metric }')
            return found["organism"] or {}

        eventually(lambda: "mindscape connect" in watcher().get("waitingFor", ""))
        assert tenant.command("watchFolder", path="projects")["errors"][0]["field"] == "path"
        watch = {"path": str(folder), "since": yesterday.isoformat()}
        assert [tenant.command("watchFolder", **watch)["errors"] for _ in range(2)] == [[], []]
        tenant.settle()
        assert tenant.mind('events(topics: ["folder.watched"]) { totalCount }')["events"]["totalCount"] == 1
        os.utime(write(folder / "a/old.jsonl", user(0, "Not asked for", session="old")), (0, 0))
        path = write(folder / "a/s1.jsonl", user(1, "One"))
        eventually(lambda: prompts(tenant) == 1)

        port = int(server.url.rpartition(":")[2])
        server.stop()
        append(path, user(2, "While it was away"))
        for number in range(11):
            write(folder / f"b/{number}.jsonl", user(3, "More", session=str(number)))
        server.start(port)
        eventually(lambda: watcher() == {"dormant": False, "waitingFor": None, "metric": "Read 12 files"})
        assert prompts(tenant) == 13

        assert tenant.ask("{ watchedFolders { path } }") == {"watchedFolders": [{"path": str(folder)}]}
        assert tenant.command("unwatchFolder", path=str(folder))["errors"] == []
        assert tenant.ask("{ watchedFolders { path } }") == {"watchedFolders": []}
        eventually(lambda: watcher()["dormant"])
        assert tenant.usage('runId: "old"')["prompts"] == 0


def test_the_route_needs_a_token_and_a_bad_item_costs_only_itself(tenant):
    def post(body, headers=tenant.headers):
        return tenant.http.post("/v1/glimpses", content=json.dumps(body), headers=headers)

    good = json.loads(msgspec.json.encode(glimpse(1, "tool")))
    deep = json.loads("[" * 70 + "]" * 70)
    wrong = [
        {"trace_id": "A" * 32},
        {"start_ns": -1},
        {"tokens": {"input": 2**31}},
        {"service": ""},
        {"call": ""},
    ]
    bad = [good | {"span": good["span"] | change} for change in wrong] + [
        good | {"attributes": {"a": deep}},
        7,
    ]
    assert (post([good], {}).status_code, post({"not": "a list"}).status_code) == (401, 400)
    reply = post([7, good, *bad]).json()
    assert (reply["added"], [*map(int, reply["rejected"])]) == (1, [0, *range(2, len(bad) + 2)])
    assert tenant.usage(position=reply["position"])["toolCalls"] == 1


def test_what_the_server_rejects_is_told_with_its_file(tenant, tmp_path):
    before_1970 = line("system", 1, subtype="compact_boundary", compactMetadata={"durationMs": 2**31 - 1})
    write(tmp_path / "a.jsonl", user(0, "Go"))
    path = write(tmp_path / "b.jsonl", user(0, "Go"), before_1970 | {"timestamp": "1970-01-02T00:00:00Z"})
    summary = json.loads(tenant.cli("import", tmp_path, "--json").stdout)
    assert summary["problems"] == [
        f"{path}: The server rejected 1 event: its times must lie between 1970 and 2262."
    ]
