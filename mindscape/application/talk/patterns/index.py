"""Comparing a turn with the library's examples, whose vectors are made when they are first missed."""

import asyncio
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sqlalchemy import Engine

from mindscape.application.memory.ports import Embedder, EmbedderSource, ModelLoading
from mindscape.application.outages import outages
from mindscape.application.talk.patterns.shipped import ordinary_talk, starters
from mindscape.application.talk.tracks.threads import BEHIND
from mindscape.domain.talk.patterns.library import Shelved
from mindscape.domain.talk.patterns.matching import ORDINARY, Likeness
from mindscape.projections.talk.patterns import vectors
from mindscape.projections.talk.patterns.vectors import SHIPPED, Sheaf

if TYPE_CHECKING:
    from mindscape.domain.talk.patterns.likeness import Judge

_LOADING = 20.0
"""Seconds. A model that takes longer is being downloaded, and a later turn asks again."""
_KEPT = 16


@dataclass(frozen=True)
class Prepared:
    embedder: Embedder
    judge: "Judge"

    def compare(self, text: str) -> Likeness:
        """It blocks."""
        return self.judge.likeness(text, self.embedder.embed([text])[0])


class PatternIndex:
    def __init__(self, engine: Engine, source: EmbedderSource) -> None:
        self._engine = engine
        self._source = source
        self._judges: dict[tuple[tuple[str, str], ...], Judge] = {}
        # Each keeps its work to one of the tracks' few threads.
        self._loading, self._learning = asyncio.Lock(), asyncio.Lock()

    async def prepare(self, workspace: str, entries: Sequence[Shelved]) -> Prepared:
        """Raises `ModelLoading` or `ModelMissing`. Workspaces with the same examples share the work."""
        BEHIND.set(True)
        embedder = await self._embedder()
        sheaves = {ORDINARY: Sheaf(ordinary_talk())} | {
            it.pattern.id: Sheaf(it.pattern.examples, workspace if it.position else SHIPPED, it.position)
            for it in entries
            if it.pattern.examples
        }
        key = tuple((id, sheaf.digest(embedder.name)) for id, sheaf in sheaves.items())
        if (judge := self._judges.get(key)) is None:
            async with self._learning:
                judge = self._judges.get(key) or await asyncio.to_thread(
                    self._learn, workspace, sheaves, embedder
                )
        self._judges.pop(key, None)
        self._judges = dict([*self._judges.items(), (key, judge)][-_KEPT:])
        return Prepared(embedder, judge)

    def tidy(self, workspace: str) -> None:
        """It blocks."""
        with outages(), self._engine.begin() as connection:
            vectors.drop_superseded(connection, workspace)

    async def _embedder(self) -> Embedder:
        deadline = time.monotonic() + _LOADING
        async with self._loading:
            while True:
                try:
                    return await asyncio.to_thread(self._source.get)
                except ModelLoading:
                    if time.monotonic() > deadline:
                        raise
                    await asyncio.sleep(0.05)

    def _learn(self, workspace: str, sheaves: Mapping[str, Sheaf], embedder: Embedder) -> "Judge":
        import numpy as np

        from mindscape.domain.talk.patterns.likeness import Judge

        model, examples = embedder.name, {}
        shipped = [Sheaf(ordinary_talk()), *(Sheaf(it.examples) for it in starters())]
        for id, sheaf in sheaves.items():
            with outages(), self._engine.connect() as connection:
                rows = np.array(vectors.stored(connection, sheaf, model), np.float32)
            if len(rows) != len(sheaf.examples):
                rows = embedder.embed(sheaf.examples)
                with outages(), self._engine.begin() as connection:
                    vectors.drop_others(connection, [sheaf] if sheaf.position else shipped, model)
                    vectors.store(connection, sheaf, model, rows)
            examples[id] = sheaf.examples, rows
        # A pattern may have been removed meanwhile.
        self.tidy(workspace)
        return Judge(examples)
