"""A run's note."""

import re
from dataclasses import dataclass
from datetime import datetime

from mindscape.domain.traces import TraceStatus
from mindscape.domain.usage import Usage
from mindscape.domain.vault.drafts import Draft, Kind, Listing, key_of
from mindscape.domain.vault.filenames import short_id
from mindscape.domain.vault.indexes import FOLDERS, up_to
from mindscape.domain.vault.markup import Property, inline, link, note, plain, section
from mindscape.domain.vault.thread import Thread
from mindscape.domain.wording import counted, dollars, lapse

MOST_LISTED = 200

_MOST_ENTITIES = 30


@dataclass(frozen=True, kw_only=True)
class Run:
    """Only what the ceiling admits."""

    id: str
    title: str | None
    status: TraceStatus
    started: datetime
    ended: datetime
    agent: str | None
    project: str | None
    branch: str | None
    turns: int
    usage: Usage
    files: list[str]
    commits: list[str]
    entities: list[str]
    """Their keys, the most mentioned first."""


def run_note(run: Run, thread: Thread) -> Draft:
    key, started, cost = key_of(Kind.RUN, run.id), run.started, run.usage.cost_usd
    title = run.title or f"Run of {started:%Y-%m-%d %H:%M}"
    properties: dict[str, Property] = {
        "type": "run",
        "tags": ["mindscape/run"],
        "aliases": [plain(title)],
        "run": plain(run.id, 256),
        "agent": run.agent and plain(run.agent),
        "project": run.project and plain(run.project, 256),
        "branch": run.branch and plain(run.branch),
        "status": run.status.value,
        "started": started,
        "ended": None if run.status is TraceStatus.RUNNING else run.ended,
        "turns": run.turns,
        "tool_calls": run.usage.tool_calls,
        "tokens": run.usage.tokens,
        "cost_usd": None if cost is None else round(cost, 4),
    }
    figures = [counted(run.turns, "turn"), *([dollars(cost)] if cost else [])]
    length = lapse((run.ended - started).total_seconds())
    blocks = [f"# {inline(title, 120)}", up_to(Kind.RUN)]
    blocks.append(" · ".join([f"{started:%Y-%m-%d %H:%M}", length, *map(inline, figures)]))
    if thread.withheld:
        blocks.append(f"*Withheld for their sensitivity: {counted(thread.withheld, 'passage')}.*")
    if run.entities:
        blocks.append(f"Mentions {', '.join(map(link, run.entities[:_MOST_ENTITIES]))}.")
    within = f"{run.project}/" if run.project else ""
    files = [inline(path.removeprefix(within)) for path in run.files[:MOST_LISTED]]
    blocks += section("Files", files, len(run.files))
    blocks += section("Commits", [inline(each) for each in run.commits[:MOST_LISTED]], len(run.commits))
    blocks += ["## Thread", *(thread.blocks or ["Nothing that was said can be shown."])]
    place = [re.split(r"[/\\]", run.project.rstrip("/\\"))[-1]] if run.project else []
    detail = " · ".join(map(inline, filter(None, [f"{started:%H:%M}", *place, *figures])))
    month = f"{started:%Y-%m}"
    handle = run.id[:8] if re.match("[0-9a-f]{8}", run.id) else short_id(key)
    return Draft(
        key,
        plain(title, 80),
        f"{FOLDERS[Kind.RUN]}/{month}",
        [f"{started:%Y-%m-%d %H%M} {handle}"],
        note(properties, blocks),
        lasting=True,
        listing=Listing(month, f"{started:%B %Y}", f"{started:%Y-%m-%d}", started.isoformat(), detail),
        provisional=run.status in (TraceStatus.RUNNING, TraceStatus.WAITING),
    )
