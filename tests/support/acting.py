"""An agent and its owner, over the API."""

ACTION = """action {
  id verdict firstVerdict tier told edited word arguments requestedArguments usedAt expiresAt
  reasons { ground effect rule message } decision { favourable by reason }
}"""
TRUST = "tier heldTier shift score good bad failuresInARow next { tier mark approvalsNeeded proposed }"


class Pair:
    """One agent and one class of action. The agent's commands use a token that is bound to it."""

    def __init__(self, tenant, agent="ada", action="email.send", token=None):
        self.tenant, self.names = tenant, {"agent": agent, "action": action}
        self.token = token or tenant.token("AGENT", f"{agent} {action}", agent=agent)

    def run(self, name, token, fields=ACTION, **input):
        kind, receipt = (
            f"{name[0].upper()}{name[1:]}Input",
            f"{{ position errors {{ field message }} {fields} }}",
        )
        query = f"mutation($input: {kind}!) {{ {name}(input: $input) {receipt} }}"
        return self.tenant.ask(query, token=token, input=input)[name]

    def request(self, **input):
        return self.run("requestAction", self.token, **self.names | input)

    def ask(self, **input):
        receipt = self.request(**input)
        assert receipt["errors"] == []
        return receipt["action"]

    def decide(self, action, approve=True, **input):
        return self.run("decideAction", None, id=action["id"], approve=approve, **input)

    def begin(self, action, arguments=None, requested=None):
        receipt = f"{{ position errors {{ field message }} {ACTION} }}"
        begin = f"beginAction(id: $id, arguments: $a, requested: $r) {receipt}"
        query = f"mutation($id: ID!, $a: JSON, $r: JSON) {{ {begin} }}"
        return self.tenant.ask(query, token=self.token, id=action["id"], a=arguments, r=requested)[
            "beginAction"
        ]

    def report(self, action, succeeded):
        return self.run("reportOutcome", self.token, id=action["id"], succeeded=succeeded)

    def review(self, actions, endorse=True):
        return self.tenant.command("reviewActions", ids=[each["id"] for each in actions], endorse=endorse)

    def set_tier(self, tier):
        return self.tenant.command("setTier", **self.names, tier=tier)

    def promote(self, tier, **input):
        return self.tenant.command("decidePromotion", **self.names, tier=tier, **input)

    def trust(self, fields=TRUST, **when):
        when = when or {"position": self.tenant.ask("{ status { head } }")["status"]["head"]}
        pair = 'agent: "{agent}", action: "{action}"'.format(**self.names)
        return self.tenant.mind(f"trust({pair}) {{ {fields} }}", **when)["trust"]


def refusal(receipt):
    [error] = receipt["errors"]
    assert receipt["position"] is None
    return error["message"]
