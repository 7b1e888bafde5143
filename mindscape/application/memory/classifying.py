"""The Sensitivity Classifier."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from mindscape.application.memory.journal import Journal
from mindscape.domain.memory.classifier import classify
from mindscape.domain.memory.lane import CLASSIFIER
from mindscape.domain.memory.sensitivity import LEVELS, Sensitivity, classified
from mindscape.domain.wording import counted
from mindscape.projections.memory.episodes import Kept


def classify_all(journal: Journal, batch: Sequence[Kept]) -> list[Kept]:
    """Returns them with their levels. The owner's word stands, if there is one already."""
    with journal.milestone(CLASSIFIER, f"Classify {counted(len(batch), 'message')}") as milestone:
        verdicts = [(kept, classify(kept.episode)) for kept in batch]
        journal.workspace.observe(classified(kept.episode, verdict) for kept, verdict in verdicts)
        for kept, verdict in sorted(verdicts, key=lambda pair: -pair[1].level.rank):
            reason = f"It touches on {', '.join(verdict.grounds)}." if verdict.grounds else "No rule applies."
            if verdict.level is Sensitivity.FORBIDDEN:
                reason += " It is neither embedded nor read further."
            name = f"Message {kept.episode.position} is {verdict.level}"
            milestone.step([kept.episode.position], name, reason)
        counts = Counter(verdict.level for _, verdict in verdicts)
        milestone.summary = ", ".join(f"{counts[level]:,} {level}" for level in LEVELS if counts[level])
    return [kept if kept.corrected else replace(kept, level=verdict.level) for kept, verdict in verdicts]
