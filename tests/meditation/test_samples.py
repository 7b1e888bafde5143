import json


def test_a_month_of_real_transcripts_gives_a_report_worth_acting_on(tenant, samples, tmp_path):
    assert tenant.cli("import", str(samples / "claude-code")).returncode == 0
    report = json.loads(tenant.cli("meditate", "--json").stdout)
    assert [it["topic"] for it in report["findings"][:3]] == ["loop", "expired_cache", "bypass"]
    assert {it["gate"] for it in report["proposed"]} == {"OWNER"}
    assert "Read the lines again" in tenant.cli("lessons", "list").stdout
    linked = tenant.cli("meditations", report["id"][:8], "--links").stdout
    assert f"]({tenant.server.url}/?workspace={tenant.name}&view=traces&trace=" in linked

    assert "no invariant yet" in tenant.cli("lessons", "patch", "1", cwd=tmp_path).stderr
    assert tenant.cli("lessons", "raise", "1", "invariant", "--wording", "Look first.").returncode == 0
    assert tenant.cli("lessons", "patch", "1", cwd=tmp_path).stdout.endswith("+- Look first.\n")
    assert tenant.cli("proposals", "show", "x").stderr.startswith("No proposal has that number.")
