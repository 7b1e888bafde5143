"""The Knowledge Tagger: holds items against the owner's topics and the scope's memory."""

from collections.abc import Sequence
from statistics import fmean

from sqlalchemy import Engine

from mindscape.application.memory.ports import Embedder, EmbedderSource, ModelMissing, Vectors
from mindscape.application.projector import Projector
from mindscape.application.rebuild import fill
from mindscape.application.workspaces import Workspace, Workspaces
from mindscape.domain.errors import Refused
from mindscape.domain.memory.graph.naming import Namer
from mindscape.domain.memory.messages import scope_id
from mindscape.domain.memory.readings import USER, EntityKind
from mindscape.domain.senses.feeds.funnel import REASONS, Drop
from mindscape.domain.senses.feeds.items import Item, lead_of
from mindscape.domain.senses.feeds.judging import (
    SAME_MEANING,
    Held,
    Signs,
    Verdict,
    Wordings,
    is_same_news,
    phrases_in,
    relevance,
    repeated,
)
from mindscape.projections.memory.episodes import EPISODES
from mindscape.projections.memory.interests import Interests
from mindscape.projections.memory.withdrawals import WITHDRAWALS

_PATIENCE = 60.0
_MOST_WAITING = 200
_KINDS = (EntityKind.PERSON, EntityKind.PLACE, EntityKind.TOPIC)


class Tagger:
    def __init__(self, views: Engine, workspaces: Workspaces, source: EmbedderSource) -> None:
        self._views, self._source = views, source
        self._projector = Projector(views, workspaces, [EPISODES, WITHDRAWALS])

    def judge(
        self, workspace: Workspace, scope: str, topics: Sequence[str], items: Sequence[Item]
    ) -> tuple[list[Verdict], bool]:
        """One for each, and whether an embedder helped. A model that is still loading is waited for."""
        # The worker's own projector may lag behind what another feed kept a moment ago.
        fill(self._projector, {workspace.name: workspace.store.max_notification_id() or 0})
        namer = Namer(workspace.store.key, scope_id(workspace.store.key, scope))
        try:
            embedder = self._source.get(_PATIENCE)
        except ModelMissing:
            embedder = None
        with self._views.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            interests = Interests(connection, workspace.name, namer.scope)
            if not (topics or interests.own):
                raise Refused(
                    "Its memory is empty, so nothing can be relevant yet. Connect it again with --topics."
                )
            sieve = _Sieve(interests, namer, topics, embedder)
            return [sieve.judge(item) for item in items], embedder is not None


class _Sieve:
    def __init__(
        self, interests: Interests, namer: Namer, topics: Sequence[str], embedder: Embedder | None
    ) -> None:
        self._interests, self._namer, self._topics, self._embedder = interests, namer, topics, embedder
        held = interests.held()
        self._wordings = Wordings(held)
        self._topic_vectors: dict[str, Vectors] = {}
        self._waiting: list[tuple[Held, Vectors]] = []
        """What feeds have given, and the lane has not embedded yet."""
        if embedder:
            self._topic_vectors = {topic: embedder.embed([topic])[0] for topic in topics}
            done = interests.embedded(embedder.name, [it.position for it in held if it.position])
            waiting = [it for it in held if it.is_outside and it.position not in done][:_MOST_WAITING]
            self._waiting = [(it, embedder.embed([lead_of(it.text)])[0]) for it in waiting]

    def judge(self, item: Item) -> Verdict:
        if not item.words:
            return Verdict(REASONS[Drop.EMPTY], Drop.EMPTY)
        vector = self._embedder.embed([item.lead])[0] if self._embedder else None
        verdict = relevance(item, self._topics, self._signs(item, vector))
        if verdict.drop:
            return verdict
        if held := self._wordings.like(item) or self._like(item, vector):
            return repeated(held)
        held = Held(None, f"{item.words}\n{item.link}", is_outside=True)
        self._wordings.add(held)
        if vector is not None:
            self._waiting.append((held, vector))
        return verdict

    def _signs(self, item: Item, vector: "Vectors | None") -> Signs:
        in_title, in_all = self._ids(item.title), self._ids(item.lead)
        known = self._interests.known(in_all)
        names = len(known & in_title), len(known)
        if self._embedder is None or vector is None:
            return Signs({}, None, *names)
        cosines = [cosine for _, cosine in self._interests.nearest(self._embedder.name, vector, own=True)]
        # One stray remark is no interest, so the next nearest messages count too.
        memory = fmean((cosines[0], fmean(cosines))) if cosines else None
        return Signs({topic: float(it @ vector) for topic, it in self._topic_vectors.items()}, memory, *names)

    def _ids(self, text: str) -> set[str]:
        found = {id for phrase in phrases_in(text) for id in self._namer.ids(phrase, _KINDS)}
        return found - {self._namer.id(EntityKind.PERSON, USER)}

    def _like(self, item: Item, vector: "Vectors | None") -> Held | None:
        if self._embedder is None or vector is None:
            return None
        nearest = self._interests.nearest(self._embedder.name, vector, own=False)
        alike = self._interests.held([position for position, cosine in nearest if cosine >= SAME_MEANING])
        alike += [held for held, theirs in self._waiting if theirs @ vector >= SAME_MEANING]
        return next((held for held in alike if is_same_news(item, held)), None)
