"""Sending overrides to a tenant's organisms, and following them."""

from tests.support.processes import eventually


def send(tenant, organism, kind, **more):
    receipt = tenant.command("sendOverride", "id", organism=organism, kind=kind, **more)
    assert receipt["errors"] == []
    return receipt["id"]


def standing(tenant, id, **when):
    return tenant.mind(f"override(id: {id}) {{ status result before after }}", **when)["override"] or {
        "status": None
    }


def answered(tenant, id):
    """Its status, its result, and the values before and after."""
    eventually(lambda: standing(tenant, id)["status"] not in (None, "SENT", "ACKNOWLEDGED"))
    return tuple(standing(tenant, id).values())
