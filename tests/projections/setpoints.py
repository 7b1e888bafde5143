"""Results for the time-travel law, and a policy with a setpoint on each way of reading the log."""

from dataclasses import dataclass
from decimal import Decimal

from hypothesis import strategies as st

from mindscape.application.control.policy import apply_policy
from mindscape.application.control.results import report_result
from mindscape.domain.access import Principal, Role
from mindscape.domain.control.results import Result
from mindscape.domain.events import Cause
from tests.support.reports import time

POLICY = """
name: targets
setpoints:
  pass_at_1: {min: 0.7, project: shop}
  unit: {sensor: reported, min: 2}
  tool_error_rate: {max: 0.1, window: 1h}
  cost_per_run: 1
  action_failure_rate: 0.1
"""


@dataclass
class SetTargets:
    at: float

    def run(self, _, workspace):
        apply_policy(workspace, POLICY, None, Cause("owner", time(self.at)))


@dataclass
class Check:
    passed: bool
    value: int
    at: float

    def run(self, _, workspace):
        result = Result(name="unit", passed=self.passed, value=Decimal(self.value), project="/src/shop")
        report_result(workspace, result, Principal("ci", Role.AGENT, workspace.name), time(self.at))


@st.composite
def result_steps(draw, moments):
    checks = st.builds(Check, st.booleans(), st.integers(0, 4), moments)
    return [SetTargets(draw(moments)), *draw(st.lists(checks, min_size=1, max_size=4))]
