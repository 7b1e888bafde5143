"""The other side of a gate."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from tests.support.processes import eventually

ACTION = """id action verdict withdrawn arguments requestedArguments usedAt reason costUsd runId traceId
    outcome { favourable reason }"""


class Owner:
    def __init__(self, tenant):
        self.tenant = tenant

    def actions(self):
        """The earliest first."""
        head = self.tenant.ask("{ status { head } }")["status"]["head"]
        found = self.tenant.mind(f"actions(first: 100) {{ nodes {{ {ACTION} }} }}", position=head)
        return found["actions"]["nodes"][::-1]

    def pending(self, count=1):
        def waiting():
            found = [each for each in self.actions() if each["verdict"] == "PENDING"]
            return len(found) >= count and found

        return eventually(waiting)

    def decide(self, id=None, approve=True, **input):
        id = id or self.pending()[0]["id"]
        assert self.tenant.command("decideAction", id=id, approve=approve, **input)["errors"] == []

    @contextmanager
    def deciding(self, **input):
        """The next request, while the block waits for that."""
        with ThreadPoolExecutor(1) as pool:
            decided = pool.submit(self.decide, **input)
            yield
            decided.result()

    def set_tier(self, tier, action="email.send"):
        assert self.tenant.command("setTier", agent="gardener", action=action, tier=tier)["errors"] == []
