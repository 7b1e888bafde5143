"""How the sample's agents earned their tiers, in the weeks before its first trace."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from heapq import merge
from typing import Any

from mindscape.application.control import actions, trust
from mindscape.application.control.covering import Loaded
from mindscape.application.workspaces import Workspace
from mindscape.domain.access import Principal, Role
from mindscape.domain.control.requests import Request
from mindscape.domain.control.rulings import Deed
from mindscape.domain.control.tiers import Tier
from mindscape.domain.events import SYSTEM, Cause
from mindscape.domain.workspaces import SAMPLE_WORKSPACE

_AGENT = Principal(SYSTEM, Role.AGENT, SAMPLE_WORKSPACE)
_OWNER = Principal("owner", Role.OWNER, SAMPLE_WORKSPACE)

_Turn = tuple[datetime, Callable[[], object]]


@dataclass(frozen=True)
class _Case:
    """One action, and what came of it."""

    arguments: dict[str, Any]
    why: str
    approve: bool | None = None
    edits: dict[str, Any] | None = None
    succeeds: bool | None = None
    endorse: bool | None = None
    words: str | None = None
    """The owner's, or the agent's of a failure."""
    grant: Tier | None = None


@dataclass(frozen=True)
class _Career:
    agent: str
    action: str
    hour: float
    days_apart: int
    cases: list[_Case]
    start: Tier | None = None


_approved = partial(_Case, approve=True, succeeds=True)
_endorsed = partial(_Case, succeeds=True, endorse=True)

_TOPICS = ("fig pruning", "tide times", "cello strings", "trains to Ghent", "gutter guards", "choir scores")


def _reading(n: int) -> _Case:
    topic = _TOPICS[n % len(_TOPICS)]
    page = {"url": f"https://answers.example/{topic.replace(' ', '-').lower()}"}
    grant = {10: Tier.T3, 21: Tier.T4}.get(n)
    return (_approved if n <= 10 else _endorsed)(page, f"Maren asked about {topic}.", grant=grant)


def _letter(to: str, body: str) -> dict[str, Any]:
    return {"to": f"{to}@example.com", "body": body}


_COPY = {"from": "/home/sample/photos", "to": "/mnt/second-disk"}, "The day's photos have no copy yet."

_CAREERS = (
    _Career("assistant", "web.read", 19.2, 1, [_reading(n) for n in range(22)]),
    _Career("mail", "email.send", 11.3, 4, [
        _approved(_letter("library", "Please renew both books."), "They are due on Friday."),
        _Case(_letter("all-staff", "Thanks, noted."), "It asks for a reply.", False,
              words="Answer the sender, never the whole list."),
        _approved(_letter("odile", "Saturday suits me."), "She asked for a day."),
        _approved(_letter("wrenna", "I will read it tonight."), "She asked about her draft.",
                  edits=_letter("wrenna", "I will read it this week."), words="Do not promise tonight."),
        _approved(_letter("plumbers", "Tuesday morning is fine."), "The calendar is free then."),
        _Case(_letter("casimir", "I can take the migration."), "Nobody has offered.", False,
              words="Do not volunteer me for work."),
        _approved(_letter("choir", "I will be there on Thursday."), "They are counting heads."),
        _approved(_letter("tobiah", "Front row, as promised."), "He asked who is coming."),
    ]),
    _Career("photos", "files.copy", 5.8, 2, start=Tier.T4, cases=[
        *[_endorsed(*_COPY)] * 4,
        _Case(*_COPY, succeeds=False, words="The disk filled up, and the copy is cut short."),
        _endorsed(*_COPY),
        *[_Case(*_COPY, succeeds=True)] * 2,
    ]),
    _Career("feeds", "note.save", 8.6, 3, start=Tier.T1, cases=[
        *(_approved({"title": f"An article on {topic}"}, "It came up this week.") for topic in _TOPICS),
        _Case({"title": "Ten bookshops in Ghent"}, "Wrenna has been talking about the city."),
    ]),
    _Career("assistant", "gift.suggest", 21.5, 5, start=Tier.T0, cases=[
        _Case({"text": "A watch for Casimir?"}, "He was late.", endorse=False, words="No hints."),
        _Case({"text": "A notebook for Wrenna?"}, "She has begun a novel.", endorse=True),
        _Case({"text": "Fig jam for Odile?"}, "She lent you her ladder."),
    ]),
)  # fmt: skip


def earn_tiers(workspace: Workspace, until: datetime) -> None:
    """Once for a sample, since a decision cannot be made twice."""
    if any(trust.load_trust(workspace, each.agent, each.action).version for each in _CAREERS):
        return
    for _, take in merge(*(_turns(workspace, each, until) for each in _CAREERS), key=lambda turn: turn[0]):
        take()


def _turns(workspace: Workspace, career: _Career, until: datetime) -> Iterator[_Turn]:
    pair, apart = (workspace, career.agent, career.action), timedelta(days=career.days_apart)
    first = until - len(career.cases) * apart + timedelta(hours=career.hour)
    if career.start is not None:
        at = first - timedelta(hours=1)
        yield at, partial(trust.set_tier, *pair, career.start, "To begin with.", Cause(_OWNER.actor, at))
    for n, case in enumerate(career.cases):
        yield from _life(workspace, career, case, first + n * apart, timedelta(minutes=2 + n * 7 % 11))
        if case.grant:
            at = first + n * apart + timedelta(hours=2)
            yield at, partial(trust.decide_promotion, *pair, case.grant, True, None, Cause(_OWNER.actor, at))


def _life(
    workspace: Workspace, career: _Career, case: _Case, at: datetime, wait: timedelta
) -> Iterator[_Turn]:
    # `merge` resumes this only after the turn before has been taken, so the id is there in time.
    asked: list[Loaded] = []
    request = Request(Deed(career.agent, career.action, case.arguments), case.why)
    yield at, lambda: asked.append(actions.request_action(workspace, request, _AGENT, at)[0])
    id, words = asked[0].action.request.id, case.words
    if case.approve is not None:
        at += wait
        yield at, partial(actions.decide_action, workspace, id, case.approve, case.edits, words, _OWNER, at)
    if case.succeeds is not None:
        at += timedelta(seconds=4)
        detail = None if case.succeeds else words
        yield at, partial(actions.report_outcome, workspace, id, case.succeeds, detail, _AGENT, at)
    if case.endorse is not None:
        at += 6 * wait
        yield at, partial(actions.review_actions, workspace, [id], case.endorse, words, _OWNER, at)
