import json

from tests.support.acting import Pair


def test_the_owner_lists_decides_reviews_and_promotes(tenant):
    ada = Pair(tenant)
    first, second = (ada.ask(arguments={"to": "cy\u202e"}, reason="Due.\x1b[2J") for _ in range(2))
    listed = tenant.cli("approvals", "list").stdout
    assert listed.startswith(f"{first['id'][:8]}  email.send by ada, at T2\n")
    assert '{"to": "cy\\u202e"}' in listed
    assert "Due.\\x1b[2J" in listed

    edited = tenant.cli("approvals", "approve", first["id"][:8], "--arguments", '{"to": "bo"}')
    assert edited.stdout == "Approved with edits: email.send by ada, at T2.\n"
    rejected = tenant.cli("approvals", "reject", second["id"], "--reason", "No.", "--json")
    assert json.loads(rejected.stdout)["action"]["verdict"] == "DENIED"
    late = tenant.cli("approvals", "approve", second["id"][:8])
    assert (late.returncode, "Nothing that waits" in late.stderr) == (1, True)

    bo = Pair(tenant, "bo")
    assert tenant.cli("trust", "set", "bo", "email.send", "t0").stdout == "bo is at T0 for email.send.\n"
    reviewed = tenant.cli("approvals", "endorse", bo.ask()["id"][:8], first["id"], bo.ask()["id"])
    assert (reviewed.stdout, reviewed.returncode) == ("Endorsed 2 actions.\n", 1)
    assert reviewed.stderr.startswith(f"{first['id']}: Only what was done unasked")
    assert "T1 is proposed" in tenant.cli("trust", "list").stdout
    assert tenant.cli("trust", "promote", "bo", "email.send").stdout == "bo is at T1 for email.send.\n"
