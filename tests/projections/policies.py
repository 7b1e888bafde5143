"""Policies for the time-travel law: replaced and withdrawn, with budgets that calls and actions spend."""

from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal

from hypothesis import strategies as st

from mindscape.application.control.actions import request_action
from mindscape.application.control.policy import apply_policy, withdraw_policy
from mindscape.domain.access import Principal, Role
from mindscape.domain.control.requests import Request
from mindscape.domain.control.rulings import Deed
from mindscape.domain.errors import NotFound
from mindscape.domain.events import Cause
from tests.support.reports import time

TEXT = """
description: The shop's.
gate_sequence: [check]
gates: {allow: [{id: free, agent: buyer, action: buy}]}
classes: {git.push: {tool: Bash, arguments: {command: {runs: git push}}}}
tiers: [{agent: buyer, ceiling: %s, retry_budget: 1, expires_in: 1h}]
budgets:
  - {id: all, usd: 1, per: day, then: warn, agent: [buyer, shop, coder]}
  - {id: each, usd: 1, per: run, then: warn, agent: {not: ada}}
"""


@dataclass
class Apply:
    name: str
    ceiling: str | None
    at: float

    def run(self, _, workspace):
        cause = Cause("owner", time(self.at))
        if self.ceiling:
            apply_policy(workspace, TEXT % self.ceiling, self.name, cause)
        else:
            with suppress(NotFound):
                withdraw_policy(workspace, self.name, cause)


@dataclass
class Buy:
    at: float

    def run(self, installation, workspace):
        apply_policy(workspace, "tiers: [{agent: buyer, start: T3}]", "buyer", Cause("owner", time(self.at)))
        request = Request(Deed("buyer", "buy", cost=Decimal("0.6"), run_id="a"))
        request_action(workspace, request, Principal("owner", Role.OWNER, workspace.name), time(self.at))


@st.composite
def policy_steps(draw, moments):
    changes = st.builds(Apply, st.sampled_from(["shop", "other"]), st.sampled_from(["T4", None]), moments)
    buys = draw(st.lists(st.builds(Buy, moments), min_size=1, max_size=2))
    return [Apply("shop", "T3", draw(moments)), *buys, *draw(st.lists(changes, max_size=2))]
