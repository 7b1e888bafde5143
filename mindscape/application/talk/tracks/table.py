"""Every background track."""

from mindscape.application.talk.tracks.archive import ARCHIVE
from mindscape.application.talk.tracks.emotion import EMOTION
from mindscape.application.talk.tracks.episodes import EPISODES
from mindscape.application.talk.tracks.graph import GRAPH
from mindscape.application.talk.tracks.patterns import PATTERNS
from mindscape.application.talk.tracks.reasoning import REASONING
from mindscape.application.talk.tracks.track import Track

TRACKS: tuple[Track, ...] = (
    PATTERNS,
    EMOTION,
    REASONING,
    EPISODES,
    GRAPH,
    ARCHIVE,
)
