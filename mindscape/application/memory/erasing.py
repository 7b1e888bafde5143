"""Erasing content, with all that came from it, and showing beforehand what would go."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any
from uuid import uuid4

import msgspec

from mindscape.application.mapper import to_record
from mindscape.application.memory.selecting import Selection
from mindscape.application.ports import Record
from mindscape.application.workspaces import Workspace
from mindscape.domain.erasure import barrings, erasures
from mindscape.domain.events import Cause, Event
from mindscape.domain.matching import Sought, texts_in
from mindscape.domain.memory.messages import MessageRemembered, Names
from mindscape.domain.text import preview
from mindscape.projections.erasure import select_reached
from mindscape.projections.snapshot import Snapshot
from mindscape.projections.traces.turns import OBSERVATIONS, Observation, observations_at


@dataclass(frozen=True)
class Sample:
    position: int
    topic: str
    text: str | None
    names: Names | None


@dataclass(frozen=True)
class Preview:
    messages: int
    observations: int
    others: int
    samples: list[Sample]


def erase_content(workspace: Workspace, positions: Collection[int], cause: Cause) -> int:
    """The text is gone when this returns. Nothing is appended if it was gone already."""
    return workspace.store.erase(
        positions, lambda reached: _records(erasures(reached, cause, uuid4()))
    ).position


def erase_selection(workspace: Workspace, selection: Selection, cause: Cause) -> int:
    """The same, and it is barred from coming back."""

    def record(reached: Sequence[int]) -> list[Record]:
        id, searched, prints = uuid4(), selection.searched, selection.fingerprints
        events: list[Event[Any]] = [*erasures(reached, cause, id, searched)]
        for place in sorted({*prints, *selection.whole}) if reached else ():
            events += barrings(place, searched, prints.get(place, ()), place in selection.whole, cause, id)
        return _records(events)

    return workspace.store.erase(selection.positions, record).position


def _records(events: Sequence[Event[Any]]) -> list[Record]:
    return [to_record(event) for event in events]


async def preview_erasure(snapshot: Snapshot, selection: Selection, text: str | None, most: int) -> Preview:
    reached = await snapshot.rows(select_reached(snapshot.workspace, selection.positions))
    counts = Counter(topic for _, topic in reached)
    messages, observations = counts[MessageRemembered.topic], sum(counts[topic] for topic in OBSERVATIONS)
    # What was chosen comes before what merely derives from it, and messages first of all.
    chosen = selection.positions
    first = sorted(reached, key=lambda row: (row[1] != MessageRemembered.topic, row[0] not in chosen, row[0]))
    events = await observations_at(snapshot, [position for position, _ in first[: 4 * most]])
    sought = None if text is None else Sought(text)
    samples = [_sample(events[position], sought) for position, _ in first[: 4 * most]]
    shown = [sample for sample in samples if sample.text][:most]
    return Preview(messages, observations, len(reached) - messages - observations, shown)


def _sample(event: Observation, sought: Sought | None) -> Sample:
    topic, names = event.payload.topic, None
    text = None
    if sought:
        # The shortest text that has it reads better than the JSON around it.
        name = [event.opened_label.name] if topic in OBSERVATIONS else []
        places = (*sorted([*name, *event.texts], key=len), event.body, event.label)
        text = next(filter(None, map(sought.excerpt, places)), None)
    if topic == MessageRemembered.topic and event.label:
        text, names = text or preview(event.body), msgspec.json.decode(event.label, type=Names)
    elif topic in OBSERVATIONS:
        label = event.opened_label
        text = text or label.input or label.output or label.name
    else:
        text = text or preview(max(texts_in(event.label or event.body), key=len, default=None))
    return Sample(event.position, topic, text, names)
