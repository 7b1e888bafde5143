"""Steps of the time-travel law for actions and trust."""

from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal

from hypothesis import strategies as st

from mindscape.application.control import actions, trust
from mindscape.domain.access import Principal, Role
from mindscape.domain.control.requests import Request
from mindscape.domain.control.rulings import Deed
from mindscape.domain.control.tiers import Tier
from mindscape.domain.errors import Refused
from mindscape.domain.events import Cause
from tests.support.reports import time

TURNS = {
    "approve": lambda w, id, *who: actions.decide_action(w, id, True, None, None, *who),
    "edit": lambda w, id, *who: actions.decide_action(w, id, True, {"to": "bo"}, "Not Cy.", *who),
    "reject": lambda w, id, *who: actions.decide_action(w, id, False, None, "No.", *who),
    "withdraw": actions.withdraw_action,
    "begin": lambda w, id, *who: actions.begin_action(w, id, None, *who),
    "succeed": lambda w, id, *who: actions.report_outcome(w, id, True, None, *who),
    "fail": lambda w, id, *who: actions.report_outcome(w, id, False, "It bounced.", *who),
    "endorse": lambda w, id, *who: actions.review_actions(w, [id], True, None, *who),
    "fault": lambda w, id, *who: actions.review_actions(w, [id], False, "Rash.", *who),
}


@dataclass
class Act:
    """One request and its turns, each at its own moment, whether or not that runs backwards."""

    action: str
    tier: Tier | None
    at: float
    turns: list[tuple[str, float]]
    agent: str = "ada"

    def run(self, _, workspace):
        owner = Principal("owner", Role.OWNER, workspace.name)
        with suppress(Refused):
            if self.tier is not None:
                trust.set_tier(
                    workspace, self.agent, self.action, self.tier, "So.", Cause("owner", time(self.at))
                )
            deed = Deed(self.agent, self.action, {"to": "cy"}, Decimal("0.5"), "a")
            loaded, _ = actions.request_action(
                workspace, Request(deed, "Due.", None, 900), owner, time(self.at)
            )
            for turn, at in self.turns:
                with suppress(Refused):
                    TURNS[turn](workspace, loaded.action.request.id, owner, time(at))


@dataclass
class EveryTurn:
    at: float

    def run(self, installation, workspace):
        for tier, turns in [
            (Tier.T2, ["withdraw"]),
            (None, ["approve", "begin"]),
            (Tier.T0, ["endorse"]),
        ]:
            Act("note.write", tier, self.at, [(turn, self.at) for turn in turns], "scribe").run(
                None, workspace
            )
        cause = Cause("owner", time(self.at))
        trust.decide_promotion(workspace, "scribe", "note.write", Tier.T1, False, "Later.", cause)
        for tier, turn in [(Tier.T4, "fail"), (None, "succeed")]:
            Act("note.write", tier, self.at, [(turn, self.at)], "scribe").run(None, workspace)


def action_steps(moments):
    turns = st.lists(st.tuples(st.sampled_from(list(TURNS)), moments), max_size=3)
    classes, tiers = st.sampled_from(["email.send", "pay"]), st.none() | st.sampled_from(Tier)
    acts = st.lists(st.builds(Act, classes, tiers, moments, turns), max_size=3)
    return st.builds(lambda acts, at: [*acts, EveryTurn(at)], acts, moments)
