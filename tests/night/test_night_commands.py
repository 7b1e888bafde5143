import json

from tests.support.memory import drained


def test_a_night_is_run_and_read_from_a_terminal(tenant):
    assert "no night yet" in tenant.cli("dreams").stdout
    assert "keeps the time of Pacific/Auckland." in tenant.cli("timezone", "Pacific/Auckland").stdout
    refused = tenant.cli("timezone", "Mars/Olympus")
    assert (refused.returncode, "Traceback" in refused.stderr) == (1, False)
    tenant.command("sendOverride", organism="mindscape.backup", kind="PAUSE")
    tenant.command("remember", messages=[{"text": "I like figs.", "at": "2020-01-01T10:00:00Z"}])
    drained(tenant)

    dreamt = tenant.cli("dream")
    assert (dreamt.returncode, "archived 1 faded message" in dreamt.stdout) == (0, True), dreamt
    [entry] = json.loads(tenant.cli("dreams", "--days", "0", "--json").stdout)
    assert dreamt.stdout == f"{entry['day']}  {entry['summary']}\n"
