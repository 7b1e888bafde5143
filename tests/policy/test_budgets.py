from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from decimal import Decimal

import pytest

from mindscape.application.control.actions import decide_action, request_action
from mindscape.application.control.policy import apply_policy, ruling_for
from mindscape.application.prices import set_price
from mindscape.application.workspaces import Workspace
from mindscape.domain.access import Principal, Role
from mindscape.domain.control.policy.document import read_document
from mindscape.domain.control.requests import Request
from mindscape.domain.control.rulings import Deed
from mindscape.domain.errors import Refused
from mindscape.domain.instants import from_micros, to_micros
from mindscape.domain.prices import Rate
from mindscape.projections.control import unprojected
from tests.support import otlp
from tests.support.installation import CAUSE

NOW = otlp.NOON + timedelta(hours=1)
SPENDING = """query($at: DateTime) { mind(at: $at) { policies { budgets {
    spending { runId spentUsd declaredUsd unpricedCalls exhausted } } } } }"""


class Shop:
    """A token of the model `own` costs a dollar."""

    def __init__(self, installation, *budgets, start="T4"):
        self.installation, self.workspace, self.calls = installation, installation.workspace(), 0
        self.owner = Principal("owner", Role.OWNER, self.workspace.name)
        self.price("own")
        text = f"tiers: [{{start: {start}}}]\nbudgets: [{', '.join(budgets)}]"
        apply_policy(self.workspace, text, None, CAUSE)

    def price(self, model):
        set_price(self.workspace, model, None, Rate(Decimal(10**6), Decimal(0)), None, CAUSE)

    def call(self, usd, model="own", agent=None, run=None, **options):
        self.calls += 1
        said = {"gen_ai.operation.name": "chat", "gen_ai.request.model": model}
        said |= {"gen_ai.usage.input_tokens": usd, "gen_ai.agent.name": agent, "gen_ai.conversation.id": run}
        attributes = {key: value for key, value in said.items() if value is not None}
        self.record(otlp.span(1, attributes, trace=self.calls, **options))

    def record(self, span):
        self.installation.record(self.workspace, otlp.export(span))

    def project(self):
        self.installation.project(self.workspace)

    def objections(self, agent="ada", action="buy", at=NOW, **more):
        ruling = ruling_for(self.workspace, Deed(agent, action, **more), at)
        return [f"{reason.effect} {reason.rule}" for reason in ruling.reasons]

    def ask(self, usd, agent="ada", action="buy", run=None, through=None):
        request = Request(Deed(agent, action, cost=Decimal(usd), run_id=run))
        return request_action(through or self.workspace, request, self.owner, NOW)[0].action.request

    def spending(self, at=NOW):
        self.project()
        [policy] = self.installation.ask(self.workspace, SPENDING, {"at": at.isoformat()})["mind"]["policies"]
        return [[tuple(each.values()) for each in budget["spending"]] for budget in policy["budgets"]]


@pytest.mark.parametrize("projected", [True, False])
def test_calls_and_declared_costs_exhaust_a_budget_whether_or_not_they_are_projected(installation, projected):
    shop = Shop(installation, "{id: day, usd: 10, per: day}", "{id: week, usd: 7, per: week, then: warn}")
    for step, expected in [
        (lambda: shop.call(50, start=-86_400 * 9), []),
        (lambda: shop.call(4), []),
        (lambda: shop.ask("3"), ["warn week"]),
        (lambda: shop.ask("3.01"), ["warn week"]),
        (lambda: shop.call(3, "new"), ["warn week"]),
        (lambda: shop.price("new"), ["block day", "warn week"]),
    ]:
        step()
        if projected:
            shop.project()
        assert shop.objections() == expected
    assert shop.objections(at=NOW + timedelta(days=1)) == ["warn week"]
    assert shop.spending()[0] == [(None, "10", "3", 0, True)]
    assert shop.spending(NOW - timedelta(minutes=1))[0] == [(None, "7", "0", 0, False)]


def test_a_budget_counts_only_its_agents_its_actions_and_its_run(installation):
    shop = Shop(
        installation,
        "{id: ada, usd: 5, per: month, agent: ada, then: ask}",
        "{id: buying, usd: 2, per: day, action: buy}",
        "{id: run, usd: 6, per: run}",
    )
    assert shop.objections(run_id="r") == []
    shop.call(6, agent="bo", run="r")
    shop.call(1, "unknown", agent="bo", run="r")
    assert (shop.objections(run_id="r"), shop.objections(run_id="s")) == (["block run"], [])
    assert [shop.ask(2, "bo", run="s").verdict, shop.ask(1, "cy").verdict] == ["allowed", "denied"]
    assert [shop.ask(6, action="rent").verdict, shop.ask(7, "bo", "rent").verdict] == ["pending", "denied"]
    assert shop.spending() == [
        [(None, "0", "0", 0, False)],
        [(None, "2", "2", 0, True)],
        [("r", "6", "0", 1, True), ("s", "2", "2", 0, False)],
    ]


def test_a_call_counts_once_its_late_parent_says_whose_it_is(installation):
    shop = Shop(installation, "{id: ada, usd: 5, per: day, agent: ada}")
    shop.call(5, parent=2)
    shop.project()
    assert shop.objections() == []
    shop.record(otlp.span(2, otlp.agent("ada"), trace=1))
    assert shop.objections() == ["block ada"]
    shop.project()
    assert shop.objections() == ["block ada"]


def test_a_budget_that_cannot_be_counted_holds(installation, monkeypatch):
    monkeypatch.setattr(unprojected, "MOST_UNPROJECTED", 1)
    shop = Shop(installation, "{id: day, usd: 10, per: day}")
    shop.call(1)
    shop.call(1)
    assert shop.objections() == ["block day"]
    shop.project()
    assert shop.objections() == []


def test_racing_requests_of_two_processes_do_not_overspend(installation):
    shop = Shop(installation, "{id: day, usd: 10, per: day}")
    processes = [shop.workspace, Workspace(shop.workspace.name, shop.workspace.store)]
    with ThreadPoolExecutor(8) as threads:
        asked = list(threads.map(lambda n: shop.ask(3, f"agent {n}", through=processes[n % 2]), range(12)))
    assert sorted(request.verdict for request in asked) == ["allowed"] * 3 + ["denied"] * 9
    assert shop.spending() == [[(None, "9", "9", 0, False)]]


def test_an_approval_is_charged_and_cannot_overspend(installation):
    shop = Shop(installation, "{id: day, usd: 10, per: day}", start="T2")
    first, second = shop.ask(6), shop.ask(6)
    decide_action(shop.workspace, first.id, True, None, None, shop.owner, NOW)
    with pytest.raises(Refused, match=r"\$10.00 a day: \$6.00 is spent, and this would add \$6.00"):
        decide_action(shop.workspace, second.id, True, None, None, shop.owner, NOW)
    decide_action(shop.workspace, second.id, False, None, "Too dear.", shop.owner, NOW)
    assert shop.spending() == [[(None, "6", "6", 0, False)]]


@pytest.mark.parametrize(
    ("per", "since", "until"),
    [
        ("day", "03-28T23", "03-29T22"),
        ("week", "03-22T23", "03-29T22"),
        ("month", "02-28T23", "03-31T22"),
    ],
)
def test_periods_follow_the_policys_clocks(per, since, until):
    [budget] = read_document(f"time_zone: Europe/Paris\nbudgets: [{{id: b, usd: 1, per: {per}}}]").budgets
    bounds = budget.period_at(to_micros(datetime.fromisoformat("2026-03-29T12:00Z")))
    assert [f"{from_micros(bound):%m-%dT%H}" for bound in bounds] == [since, until]


def test_the_ends_of_the_calendar_have_periods_too():
    text = "time_zone: Asia/Tokyo\nbudgets: [{id: w, usd: 1, per: week}, {id: m, usd: 1, per: month}]"
    for budget in read_document(text).budgets:
        for end in ("0001-01-01T00:00Z", "9999-12-31T23:59Z"):
            since, until = map(from_micros, budget.period_at(to_micros(datetime.fromisoformat(end))))
            assert since < until
