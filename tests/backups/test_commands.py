import json

from tests.support.fixtures import serving
from tests.support.memory import drained
from tests.support.scratch import scratch_folder
from tests.support.server import Server
from tests.support.tenant import Tenant

RECALL = 'recall(query: "Who moved to Ghent?") { key text score }'
MESSAGES = [{"key": "city", "text": "I moved to Ghent."}, {"key": "fruit", "text": "I ate a kumquat."}]


def succeeded(done):
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_backup_of_a_running_server_comes_back_on_a_private_postgres_without_what_was_erased(postgres_url):
    with scratch_folder() as safe, scratch_folder() as home:
        with serving(postgres_url, MINDSCAPE_BACKUP_DIR=safe) as server:
            tenant = Tenant(server, "default")
            del server.environment["MINDSCAPE_BACKUP_DIR"]
            tenant.command("remember", messages=MESSAGES)
            drained(tenant)
            made = json.loads(succeeded(tenant.cli("backup", "--json")))
            assert made["path"] in succeeded(tenant.cli("backup", "list"))
            assert succeeded(tenant.cli("backup", "check")) == f"{made['path']} is whole.\n"
            said = succeeded(tenant.cli("erase", "--key", "fruit", "--yes"))
            assert "rotate, which takes 7 more backups by hand. You have 1 backup." in said
            assert (safe / "erasures.jsonl").read_text().count('"erased"') == 1
            refused = tenant.cli("restore", safe)
            assert (refused.returncode, "already running" in refused.stderr) == (1, True)

        new = Server(home)
        try:
            assert "lost their text again" in succeeded(new.cli("restore", safe))
            assert json.loads(succeeded(new.cli("verify", "--json")))["ok"]
        finally:
            new.stop()
        assert (home / "owner-token").read_text().strip() == server.token


def test_a_log_moves_through_the_server_into_a_workspace_that_is_open_already(tenant, tmp_path):
    target, file = Tenant(tenant.server), tmp_path / "log.jsonl"
    tenant.command("remember", messages=MESSAGES)
    theirs, ours, head = tenant.token("VIEWER"), target.token("OWNER"), drained(tenant)
    assert target.mind(RECALL) == {"recall": []}
    viewer = {"Authorization": f"Bearer {theirs}"}
    assert [tenant.http.request(way, "/v1/log", headers=viewer).status_code for way in ("GET", "POST")] == [
        403
    ] * 2

    succeeded(tenant.cli("export", file))
    assert file.stat().st_mode & 0o777 == 0o600
    assert "--force" in tenant.cli("export", file).stderr
    assert "imported only when it is named" in target.cli("import", tmp_path).stderr
    remote = tenant.server.environment | {"MINDSCAPE_URL": tenant.server.url, "MINDSCAPE_TOKEN": ours}
    done = target.cli("import", "-", input=succeeded(tenant.cli("export")), env=remote)
    assert (done.returncode, done.stderr) == (0, "Revoked the 1 token that it came with. Make new ones.\n")
    assert target.mind(RECALL, position=head) == tenant.mind(RECALL, position=head) != {"recall": []}

    target.command("remember", messages=[*MESSAGES, {"key": "new", "text": "Ines moved to Ghent too."}])
    drained(target)
    assert {each["key"] for each in target.mind(RECALL)["recall"]} >= {"city", "new"}
    assert target.mind("episodes { totalCount }")["episodes"]["totalCount"] == 3
