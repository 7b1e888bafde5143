"""Trying a draft of a policy on past actions and tool calls, a page at a time. Nothing is appended."""

import asyncio
import json
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from mindscape.domain.control.policy.document import Document
from mindscape.domain.control.policy.policies import Policies
from mindscape.domain.control.policy.rulebook import Rulebook, action_of_tool
from mindscape.domain.control.rulings import Deed, Effect, Reason
from mindscape.projections.control.deeds import PastDeed, Place, deeds_after
from mindscape.projections.snapshot import Snapshot

PAGE = 200
_SECONDS = 2


@dataclass(frozen=True)
class Caught:
    past: PastDeed
    action: str
    reasons: Sequence[Reason]
    """The strictest first."""


@dataclass
class Replay:
    next: Place | None
    actions: int = 0
    tool_calls: int = 0
    unjudged: int = 0
    caught: list[Caught] = field(default_factory=list)
    gates: Counter[str] = field(default_factory=Counter)
    classes: Counter[str] = field(default_factory=Counter)


async def replay(
    snapshot: Snapshot, draft: Document, name: str, standing: Policies, since: int, until: int, after: Place
) -> Replay:
    """Only the draft's gates are tried. The other standing policies lend it their classes."""
    others = (policy.document for policy in standing.standing.values() if policy.name != name)
    rulebook = Rulebook([draft, *(Document(classes=each.classes) for each in others if each)])
    deeds, following = await deeds_after(snapshot, since, until, after, PAGE)
    return await asyncio.to_thread(_judge, rulebook, deeds, Replay(following))


def _judge(rulebook: Rulebook, deeds: Sequence[PastDeed], page: Replay) -> Replay:
    for past in _in_time(deeds, page):
        page.actions += past.tool is None
        page.tool_calls += past.tool is not None
        deed = Deed(past.agent, past.action or action_of_tool(past.tool or ""), tool=past.tool)
        names = [name for name in (past.agent, past.subagent) if name]
        try:
            deed = replace(deed, arguments=json.loads(past.arguments or ""))
        except (ValueError, RecursionError):
            if any(rulebook.reads_arguments(replace(deed, agent=name)) for name in names):
                page.unjudged += 1
                continue
        if past.tool and (action := rulebook.class_of(deed.agent, past.tool, deed.arguments)):
            deed = replace(deed, action=action)
            page.classes[action] += 1
        findings = [rulebook.find(replace(deed, agent=name)) for name in names]
        hits = {hit.gate.id: hit for finding in findings for hit in finding.hits}
        finding = replace(findings[0], hits=list(hits.values()))
        page.gates.update(hits.keys())
        if reasons := [reason for reason in finding.ruling().reasons if reason.effect is not Effect.ALLOW]:
            page.caught.append(Caught(past, deed.action, reasons))
    return page


def _in_time(deeds: Sequence[PastDeed], page: Replay) -> Iterator[PastDeed]:
    """Long arguments under many patterns cut a page short."""
    deadline = time.monotonic() + _SECONDS
    for past in deeds:
        yield past
        if time.monotonic() > deadline:
            page.next = past.place
            return
