"""Tool calls as Claude Code's hooks tell of them, and the owner who rules on them."""

from tests.support.processes import eventually

ROUTE = "/v1/hooks/claude-code"
POLICY = """
classes:
  git.push: {tool: Bash, arguments: {command: {runs: git push}}}
  http.call: {tool: Bash, arguments: {command: {runs: curl}}}
  tests.run: {tool: Bash, arguments: {command: {runs: pytest}}}
  deploy: {tool: Deploy}
  mail.send: {tool: Mail}
tiers:
  - {action: tests.run, start: T3}
  - {action: deploy, start: T0}
  - {action: mail.send, start: T1}
gates:
  - {id: no-rm, type: hard, description: Delete nothing., tool: Bash, arguments: {command: {runs: rm}}}
  - {id: no-search, type: hard, agent: claude-code, tool: WebSearch}
  - {id: explorers-read, type: hard, agent: Explore, tool: Write}
  - {id: fetching, type: ask, tool: WebFetch}
  - {id: sudo, type: soft, description: Mind sudo., tool: Bash, arguments: {command: {pattern: sudo}}}
  - {id: listing, type: allow, tool: Bash, arguments: {command: {runs: ls}}}
"""
_ACTION = """id agent action verdict withdrawn usedAt word runId traceId tool reason arguments
    outcome { favourable reason }"""


def call(id, tool="Bash", **given):
    return {"tool_use_id": id, "tool_name": tool, "tool_input": given}


def decision(answer):
    """With its reason."""
    specific = answer.get("hookSpecificOutput", {})
    return specific.get("permissionDecision"), specific.get("permissionDecisionReason")


class Owner:
    def __init__(self, tenant):
        self.tenant = tenant
        self.apply(POLICY)

    def do(self, name, /, **input):
        assert self.tenant.command(name, **input)["errors"] == []

    def apply(self, text, name=None):
        self.do("applyPolicy", text=text, name=name)

    def grant(self, action, tier, agent="claude-code"):
        self.do("setTier", agent=agent, action=action, tier=tier)

    def actions(self, verdicts=""):
        """Oldest first."""
        head = self.tenant.ask("{ status { head } }")["status"]["head"]
        arguments = f"first: 100 {verdicts and f'verdicts: [{verdicts}]'}"
        found = self.tenant.mind(f"actions({arguments}) {{ nodes {{ {_ACTION} }} }}", position=head)
        return found["actions"]["nodes"][::-1]

    def pending(self, count=1):
        return eventually(lambda: len(found := self.actions("PENDING")) == count and found, patience=60)

    def decide(self, approve=True, **input):
        [action] = self.pending()
        self.do("decideAction", id=action["id"], approve=approve, **input)
        return action
