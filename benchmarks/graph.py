"""What scoring and building cost for a message as one scope grows, and how long its graph takes to read."""

import argparse
import random
import statistics
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from string import ascii_lowercase

from benchmarks.scratch import scratch_installation
from mindscape.application.memory.journal import Journal
from mindscape.application.memory.ports import Vectors
from mindscape.application.memory.understanding import Understander
from mindscape.application.workspaces import Workspace
from mindscape.bootstrap import collect_garbage_rarely
from mindscape.domain.memory.messages import Episode, Message, offer_messages
from mindscape.domain.memory.readings import Claim, EntityKind, Mention, Reading
from mindscape.projections.memory.episodes import as_kept, select_kept
from tests.support.installation import CAUSE, Installation

BATCH = 64
TIMED = 50
"""So many of the last batches."""

_WHOLE = (
    "facts { nodes { relation object { name } } } mentions { nodes { quotation } } aliases history { text }"
)
QUERIES = {
    "strata, 200 listed": "strata(first: 200) { episodes counts { count } entities { name tier weight } }",
    "50 entities": "entities { nodes { name } }",
    "a search": 'entities(search: "ab") { nodes { name } }',
    "a graph of 50": "memoryGraph { nodes { name } edges { source relations } }",
    "a usual entity, whole": f'entity(name: "Topicc") {{ {_WHOLE} related {{ together }} }}',
    "the commonest entity, whole": f'entity(name: "Maren") {{ {_WHOLE} related {{ together }} }}',
}


class Meter:
    """Milliseconds by the clock, and on the processor: this process's, and that of its Postgres backends."""

    def __init__(self, installation: Installation) -> None:
        self._installation = installation
        self.laps: list[tuple[float, float]] = []

    @contextmanager
    def lap(self) -> Iterator[None]:
        before, own, began = self._backends(), time.process_time(), time.perf_counter()
        yield
        clock, own = time.perf_counter() - began, time.process_time() - own
        theirs = sum(spent - before.get(pid, 0) for pid, spent in self._backends().items())
        self.laps.append((1000 * clock, 1000 * (own + theirs)))

    def report(self, name: str, share: int = 1) -> None:
        clock, processor = (statistics.median(each) / share for each in zip(*self.laps[-TIMED:], strict=True))
        print(f"{name}: {processor:,.1f} ms on the processor, {clock:,.1f} ms by the clock")

    def _backends(self) -> dict[int, float]:
        others = "backend_type = 'client backend' AND application_name = 'mindscape'"
        pids = self._installation.sql(f"SELECT pid FROM pg_stat_activity WHERE {others}")
        return {pid: int(Path(f"/proc/{pid}/schedstat").read_text().split()[0]) / 1e9 for (pid,) in pids}


def word(number: int) -> str:
    return (word(number // 26) if number >= 26 else "") + ascii_lowercase[number % 26]


class Marked:
    """Takes the first three words for a person, a topic and a place, so that extraction costs nothing."""

    def read(self, episodes: Sequence[Episode], vectors: Mapping[int, Vectors]) -> list[Reading]:
        return [self._read(episode) for episode in episodes]

    def _read(self, episode: Episode) -> Reading:
        text, kinds = episode.text, (EntityKind.PERSON, EntityKind.TOPIC, EntityKind.PLACE)
        mentions = tuple(
            Mention(kind=kind, name=name, start=at, end=at + len(name), certainty=0.8, method="mark")
            for kind, name in zip(kinds, text.split(), strict=False)
            for at in [text.index(name)]
        )
        relation, object = ("lives_in", 2) if episode.position % 50 == 0 else ("uses", 1)
        claim = Claim(
            subject=0, relation=relation, object=object, start=0, end=40, certainty=0.8, method="mark"
        )
        return Reading(mentions, (claim,))


def message(number: int, draw: random.Random) -> Message:
    def skewed(count: int) -> str:
        return word(int(count * draw.random() ** 2))

    person = "Maren" if number % 2 else f"Person{skewed(1000)}"
    rest = ". ".join(" ".join(skewed(5000) for _ in range(12)) for _ in range(2))
    text = f"{person} Topic{skewed(8000)} Place{skewed(1000)} {rest}."
    return Message(text=text, key=str(number), at=CAUSE.at + timedelta(minutes=number))


def build(installation: Installation, workspace: Workspace, count: int) -> None:
    storage, draw = installation.storage, random.Random(5)
    understander = Understander(storage.views, storage.workspaces, Marked())
    meter = Meter(installation)
    for first in range(0, count, BATCH):
        messages = [message(number, draw) for number in range(first, first + BATCH)]
        offers = offer_messages(
            "default", "c", messages, CAUSE, workspace.store.key, bulk=True, most_bytes=999
        )
        last = workspace.observe(offer.event for offer in offers).position
        with storage.views.connect() as connection:
            rows = connection.execute(select_kept(workspace.name, range(last - BATCH + 1, last + 1)))
            episodes = [as_kept(row).episode for row in rows]
        with meter.lap():
            journal = Journal(workspace, bulk=True)
            understander.run(journal, episodes, {}, {episode.position: 0 for episode in episodes})
            journal.close()
    meter.report(f"One message among {count:,}", BATCH)
    installation.project(workspace)
    installation.sql("ANALYZE")


def read(installation: Installation, workspace: Workspace) -> None:
    for name, selection in QUERIES.items():
        meter = Meter(installation)
        for _ in range(5):
            with meter.lap():
                installation.ask(workspace, f"{{ mind {{ {selection} }} }}")
        meter.report(name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--messages", type=int, default=100_000)
    options = parser.parse_args()
    collect_garbage_rarely()
    with scratch_installation() as installation:
        workspace = installation.workspace()
        build(installation, workspace, options.messages)
        read(installation, workspace)


if __name__ == "__main__":
    main()
