"""Entity Extraction, the Confidence Scorer and the Graph Builder, on one batch."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from sqlalchemy import Engine

from mindscape.application.memory import explaining
from mindscape.application.memory.journal import Journal
from mindscape.application.memory.ports import Extractor, Vectors
from mindscape.application.projector import Projector
from mindscape.application.rebuild import fill
from mindscape.application.workspaces import Workspace, Workspaces
from mindscape.domain.memory.graph.building import Builder, Draft, Known
from mindscape.domain.memory.lane import BUILDER, EXTRACTOR, SCORER
from mindscape.domain.memory.messages import Episode
from mindscape.domain.vault.pages.edges import with_edges, without_twins
from mindscape.domain.wording import counted
from mindscape.projections.memory.graph.fold import GRAPH
from mindscape.projections.memory.graph.known import known_for
from mindscape.projections.memory.withdrawals import WITHDRAWALS


class Understander:
    def __init__(self, engine: Engine, workspaces: Workspaces, extractor: Extractor) -> None:
        self._engine = engine
        self._extractor = extractor
        self._projector = Projector(engine, workspaces, [GRAPH, WITHDRAWALS])

    def run(
        self,
        journal: Journal,
        episodes: Sequence[Episode],
        vectors: Mapping[int, Vectors],
        rounds: Mapping[int, int],
    ) -> None:
        workspace, messages = journal.workspace, counted(len(episodes), "message")
        with journal.milestone(EXTRACTOR, f"Read {messages}") as milestone:
            readings = list(zip(episodes, self._extractor.read(episodes, vectors), strict=True))
            explaining.extraction(milestone, readings)
        with journal.milestone(SCORER, f"Weigh what was found in {messages}") as milestone:
            key = workspace.store.key
            drafts = [
                Draft(episode, without_twins(reading, episode), rounds[episode.position], key)
                for episode, reading in readings
            ]
            known = self._look_up(workspace, drafts)
            tuning = workspace.changes().tuning
            builders = {
                scope: Builder(each, tuning.keep, tuning.dropped_kinds) for scope, each in known.items()
            }
            built = [builders[draft.episode.ids.scope].build(draft) for draft in drafts]
            built = [with_edges(each, episode, key) for each, episode in zip(built, episodes, strict=True)]
            explaining.scoring(milestone, built, tuning.keep)
        with journal.milestone(BUILDER, f"Add {messages} to the graph") as milestone:
            workspace.observe(each.event(episode) for each, episode in zip(built, episodes, strict=True))
            explaining.building(milestone, built, known)

    def _look_up(self, workspace: Workspace, drafts: Sequence[Draft]) -> dict[str, Known]:
        # The worker's own projector may lag, and a batch must know the one before it.
        fill(self._projector, {workspace.name: workspace.store.max_notification_id() or 0})
        scopes = defaultdict(list)
        for draft in drafts:
            scopes[draft.episode.ids.scope].append(draft)
        with self._engine.connect() as connection:
            return {scope: known_for(connection, workspace.name, scope, own) for scope, own in scopes.items()}
