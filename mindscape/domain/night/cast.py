"""The organisms of the night."""

from functools import partial

from mindscape.domain.organisms import Zone
from mindscape.domain.own_cast import own_organism

_HOUR = 3600

_own = partial(own_organism, silent_after=_HOUR)
_T, _A = Zone.THINKING, Zone.ACTING

GARDEN = _own("garden", "Nightly Garden", _T, None, "Leads the night's work, and keeps the diary.", "decay")
DECAY = _own(
    "decay", "Temporal Decay", _T, "luna-moth", "Moves what has faded to the archive.", "consolidation"
)
CONSOLIDATION = _own(
    "consolidation",
    "Consolidation",
    _T,
    None,
    "Merges duplicates, promotes what recurs, and finds communities.",
    "reindex",
)
REINDEX = _own("reindex", "Reindex", _T, None, "Has missing and stale vectors made.", "consistency")
HABITS = _own("habits", "Habit Review", _T, None, "Keeps count of streaks.")
CONSISTENCY = _own(
    "consistency",
    "Consistency Check",
    _A,
    "griffin",
    "Checks the chain, and repairs entities, keywords and vectors from it.",
    "backup",
)
VAULT = _own("vault", "Vault Writer", _A, None, "Brings the Obsidian vault up to date.")
BACKUP = _own("backup", "Backup", _A, "pegasus", "Copies the installation, and checks the copy.", "low-power")
LOW_POWER = _own("low-power", "Low-Power Mode", _A, None, "Unloads idle models until they are needed.")

STEPS = (DECAY, CONSOLIDATION, REINDEX, HABITS, CONSISTENCY, BACKUP, VAULT, LOW_POWER)
"""In the order of their work. The vault follows all that the diary counts, since it exports that entry."""
