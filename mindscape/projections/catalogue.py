"""Every projection. One that is listed here is run, rebuilt, verified and held to the time-travel law."""

from mindscape.domain.errors import NotFound
from mindscape.projections.board.fold import BOARD
from mindscape.projections.control.marks import DIMENSION_MARKS
from mindscape.projections.control.overrides import OVERRIDES
from mindscape.projections.control.signals import SIGNALS
from mindscape.projections.control.spending import CHARGES
from mindscape.projections.control.tables import ACTIONS
from mindscape.projections.folding import Projection
from mindscape.projections.memory.episodes import EPISODES
from mindscape.projections.memory.graph.fold import GRAPH
from mindscape.projections.memory.keywords import KEYWORDS
from mindscape.projections.memory.withdrawals import WITHDRAWALS
from mindscape.projections.morning.intentions import INTENTIONS
from mindscape.projections.night.archive.fold import ARCHIVE
from mindscape.projections.night.diary import DIARY
from mindscape.projections.notes import NOTES
from mindscape.projections.organisms.fold import ORGANISMS
from mindscape.projections.prices import PRICES
from mindscape.projections.talk.patterns.fold import PATTERN_USES
from mindscape.projections.traces.fold import TRACES

PROJECTIONS: tuple[Projection, ...] = (
    PRICES,
    CHARGES,
    ORGANISMS,
    TRACES,
    NOTES,
    BOARD,
    EPISODES,
    WITHDRAWALS,
    KEYWORDS,
    GRAPH,
    INTENTIONS,
    ARCHIVE,
    ACTIONS,
    OVERRIDES,
    SIGNALS,
    DIMENSION_MARKS,
    DIARY,
    PATTERN_USES,
)


def projection_named(name: str) -> Projection:
    for projection in PROJECTIONS:
        if projection.name == name:
            return projection
    known = ", ".join(projection.name for projection in PROJECTIONS)
    raise NotFound(f"No projection is named {name!r}. Choose from: {known}.", field="projection")
