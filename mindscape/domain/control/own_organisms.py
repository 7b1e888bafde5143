"""Which overrides Mindscape's own organisms take.

Projectors are not among them: the page that resumes an organism is drawn from their tables.
"""

from mindscape.domain.control.overrides import OverrideKind
from mindscape.domain.events import SYSTEM

_PAUSING = (OverrideKind.PAUSE, OverrideKind.RESUME)

OWN_OVERRIDES: dict[str, tuple[str, ...]] = {
    "mindscape.queue": (*_PAUSING, OverrideKind.SKIP, OverrideKind.RETRY),
    "mindscape.classifier": _PAUSING,
    "mindscape.embedder": _PAUSING,
    "mindscape.extractor": _PAUSING,
    "mindscape.scorer": _PAUSING,
    "mindscape.builder": _PAUSING,
    "mindscape.listener": _PAUSING,
    "mindscape.retention": (*_PAUSING, OverrideKind.RETRY),
    "mindscape.watcher": (*_PAUSING, OverrideKind.RETRY),
    "mindscape.health": _PAUSING,
    "mindscape.nudges": _PAUSING,
    "mindscape.briefing": (*_PAUSING, OverrideKind.RETRY),
    "mindscape.meditation": (*_PAUSING, OverrideKind.RETRY),
    "mindscape.omi": _PAUSING,
    "mindscape.acoustic": _PAUSING,
    "mindscape.channels": (*_PAUSING, OverrideKind.RETRY),
    "mindscape.observer": (*_PAUSING, OverrideKind.RETRY),
    "mindscape.speech": _PAUSING,
    "mindscape.diarization": (),
    "mindscape.tagger": (),
    "mindscape.email": _PAUSING,
    "mindscape.garden": (*_PAUSING, OverrideKind.RETRY),
    "mindscape.decay": (*_PAUSING, OverrideKind.RETRY),
    "mindscape.consolidation": (*_PAUSING, OverrideKind.RETRY),
    "mindscape.reindex": (*_PAUSING, OverrideKind.RETRY),
    "mindscape.habits": (*_PAUSING, OverrideKind.RETRY),
    "mindscape.consistency": (*_PAUSING, OverrideKind.RETRY),
    "mindscape.vault": (*_PAUSING, OverrideKind.RETRY),
    "mindscape.backup": (*_PAUSING, OverrideKind.RETRY),
    "mindscape.low-power": (*_PAUSING, OverrideKind.RETRY),
}


def is_own(organism: str) -> bool:
    return organism.partition(".")[0] == SYSTEM
