"""What sensors read beyond usage: reported results, and how requests to act went."""

from sqlalchemy import BigInteger, Boolean, Column, Index, Integer, MetaData, text

from mindscape.domain.control.actions import ActionDecided, ActionEnded
from mindscape.domain.control.requests import ActionRequested
from mindscape.domain.control.results import ResultReported
from mindscape.domain.control.rulings import Effect, Ground
from mindscape.domain.control.sensors import Feed
from mindscape.domain.events import stream_id
from mindscape.projections.folding import Batch, Name, Projection, fact_table

metadata = MetaData()

results = fact_table(
    "results",
    metadata,
    Column("at_us", BigInteger, nullable=False),
    # Shared by the results of one check, project, agent and run, of which one may be a retry of another.
    Column("succession", Name, nullable=False),
    Column("name", Name, nullable=False),
    Column("kind", Name, nullable=False),
    Column("passed", Boolean),
    Column("passes", Integer),
    Column("failures", Integer),
    Column("value", Name),
    Column("attempt", Integer),
    Column("project_key", Name),
    Column("agent", Name),
    Index("results_in_order", "workspace", "position"),
    Index("results_by_time", "workspace", "at_us"),
    Index("results_in_succession", "workspace", "succession", "at_us", "position"),
)

# `hit` is what the feed's sensors count: a block, an approval, a failure. Only a request has the names.
action_signals = fact_table(
    "action_signals",
    metadata,
    Column("at_us", BigInteger, nullable=False),
    Column("id", Name, nullable=False),
    Column("feed", Name, nullable=False),
    Column("hit", Boolean, nullable=False),
    Column("agent", Name),
    Column("action", Name),
    Index("action_signals_by_time", "workspace", "feed", "at_us"),
    Index("action_signals_by_request", "workspace", "id", postgresql_where=text("agent IS NOT NULL")),
)


class SignalFold:
    def apply(self, batch: Batch) -> None:
        reported = []
        signals: list[tuple[int, int, str, str, bool, str | None, str | None]] = []
        for event in batch.events:
            when = (event.position, event.occurred_us)
            match it := event.payload:
                case ResultReported():
                    alike = "\0".join(part or "" for part in (it.project_key, it.agent, it.run_id))
                    check = (stream_id("succession", it.name, alike).hex, it.name, it.kind)
                    outcome = (it.passed, it.passes, it.failures, None if it.value is None else str(it.value))
                    reported.append((*when, *check, *outcome, it.attempt, it.project_key, it.agent))
                case ActionRequested():
                    blocked = any(
                        (each.ground, each.effect) == (Ground.GATE, Effect.BLOCK) for each in it.findings
                    )
                    signals.append((*when, it.id, Feed.REQUESTS.name, blocked, it.agent, it.action))
                case ActionDecided():
                    signals.append((*when, it.id, Feed.DECISIONS.name, it.approved, None, None))
                case ActionEnded():
                    signals.append((*when, it.id, Feed.OUTCOMES.name, not it.succeeded, None, None))
        batch.append(results, reported)
        batch.append(action_signals, signals)


_FOLDED = (ResultReported, ActionRequested, ActionDecided, ActionEnded)
SIGNALS = Projection("signals", 1, frozenset(payload.topic for payload in _FOLDED), metadata, SignalFold)
