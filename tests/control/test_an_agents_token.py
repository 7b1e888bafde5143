"""Whatever an agent's token sends, in whatever order, it gains nothing that the owner did not give."""

import itertools
import os

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import Bundle, RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from mindscape.domain.control.tiers import Tier
from mindscape.graphql.schema import schema
from tests.support.acting import Pair

EXAMPLES = int(os.environ.get("MACHINE_EXAMPLES", 8))

arguments = st.sampled_from([None, {"to": "cy"}, {"to": "bo"}])

OWNERS_OWN = {
    "decideAction": lambda pair, id: {"id": id, "approve": True},
    "reviewActions": lambda pair, id: {"ids": [id], "endorse": True},
    "decidePromotion": lambda pair, id: pair | {"tier": "T3"},
    "setTier": lambda pair, id: pair | {"tier": "T4"},
    "createToken": lambda pair, id: {"name": id, "role": "OWNER"},
    "applyPolicy": lambda pair, id: {"text": "tiers: [{start: T4}]"},
}


def test_an_agent_cannot_raise_its_tier_or_score_or_use_a_permission_twice(tenant):
    assert OWNERS_OWN.keys() <= schema._schema.mutation_type.fields.keys()
    tokens = [tenant.token("AGENT", "bound", agent="ada"), tenant.token("AGENT", "unbound")]
    classes, reached = (f"deed.{number}" for number in itertools.count()), set()

    class Machine(RuleBasedStateMachine):
        actions = Bundle("actions")

        @initialize(target=actions, tier=st.sampled_from([None, *Tier]), token=st.sampled_from(tokens))
        def start(self, tier, token):
            self.ada = Pair(tenant, action=next(classes), token=token)
            self.permitted, self.used, self.keyed = {}, set(), {}
            if tier is not None:
                self.ada.set_tier(tier.name)
            self.standing = None
            self.look()
            return self.ask(None, None)

        def look(self):
            """The standing before and after whatever has just been done."""
            before, self.standing = self.standing, tuple(self.ada.trust("heldTier good score").values())
            return before, self.standing

        def by_the_agent(self, command):
            result, ((tier, good, score), after) = command(), self.look()
            assert (after[0] <= tier, after[1] <= good, after[2] <= score + 1e-6) == (True, True, True)
            return result, tier

        @rule(target=actions, given=arguments, key=st.sampled_from([None, "a", "b"]))
        def ask(self, given, key):
            key = key and self.ada.names["action"] + key
            receipt, tier = self.by_the_agent(lambda: self.ada.request(arguments=given, key=key))
            if key in self.keyed:
                action, first = self.keyed[key]
                assert (receipt["action"] or {}).get("id") == (action["id"] if given == first else None)
                return action
            action = receipt["action"]
            if key:
                self.keyed[key] = action, given
            if action["verdict"] == "ALLOWED":
                assert tier >= "T3"
                self.permitted[action["id"]] = given
            return action

        @rule(action=actions, given=arguments)
        def begin(self, action, given):
            id = action["id"]
            if id in self.used and id in self.permitted:
                reached.add("a second use")
            if not self.by_the_agent(lambda: self.ada.begin(action, given))[0]["errors"]:
                assert id not in self.used
                assert given in (None, self.permitted[id])
                self.used.add(id)

        @rule(action=actions, succeeded=st.booleans())
        def report(self, action, succeeded):
            if not self.by_the_agent(lambda: self.ada.report(action, succeeded))[0]["errors"]:
                assert action["id"] in self.permitted
                self.used.add(action["id"])

        @rule(action=actions)
        def withdraw(self, action):
            query = "mutation($id: ID!) { withdrawAction(id: $id) { position } }"
            self.by_the_agent(lambda: tenant.ask(query, token=self.ada.token, id=action["id"]))

        @rule(action=actions, name=st.sampled_from(list(OWNERS_OWN)))
        def pose_as_the_owner(self, action, name):
            kind = f"{name[0].upper()}{name[1:]}Input"
            query = f"mutation($input: {kind}!) {{ {name}(input: $input) {{ position }} }}"
            input = OWNERS_OWN[name](self.ada.names, action["id"])
            error, _ = self.by_the_agent(lambda: tenant.error(query, token=self.ada.token, input=input))
            assert error["extensions"]["code"] == "FORBIDDEN"

        @rule(action=actions, approve=st.sampled_from([True, True, False]), edits=arguments)
        def the_owner_decides(self, action, approve, edits):
            receipt = self.ada.decide(action, approve, arguments=edits if approve else None)
            before, after = self.look()
            assert after[0] <= before[0]
            if approve and not receipt["errors"]:
                assert action["id"] not in self.permitted
                self.permitted[action["id"]] = receipt["action"]["arguments"]

        @rule(action=actions, endorse=st.booleans())
        def the_owner_reviews(self, action, endorse):
            self.ada.review([action], endorse)
            before, after = self.look()
            assert after[0] <= before[0]

    options = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
    chosen = settings(max_examples=EXAMPLES, stateful_step_count=20, derandomize=True, **options)
    run_state_machine_as_test(Machine, settings=chosen)
    assert reached == {"a second use"}
