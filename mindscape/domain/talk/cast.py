"""The organisms that take part in a turn."""

from mindscape.domain.organisms import Zone
from mindscape.domain.reports import Registration
from mindscape.domain.talk.tracks.results import TrackName

_ABOUT = {
    TrackName.PATTERNS: ("Pattern Track", "Matches a turn against the library of patterns."),
    TrackName.EMOTION: ("Emotion Track", "Reads a turn's feeling, its needs and where it is heading."),
    TrackName.REASONING: ("Reasoning Track", "Has the cheap model think a question over."),
    TrackName.EPISODES: ("Episode Track", "Finds earlier messages on the same matter."),
    TrackName.GRAPH: ("Graph Track", "Walks from the entities of a turn to those around them."),
    TrackName.ARCHIVE: ("Archive Track", "Checks archived memories that matter again, and brings them back."),
}

TRACK_ORGANISMS = {
    track: Registration(
        name=f"mindscape.track.{track}",
        label=label,
        description=about,
        zone=Zone.THINKING,
        connections=["mindscape.assistant"],
        key="1",
    )
    for track, (label, about) in _ABOUT.items()
}

ASSISTANT = Registration(
    name="mindscape.assistant",
    label="Talk",
    description="Answers what it is asked about a selection, or about anything.",
    zone=Zone.ACTING,
    key="1",
)
