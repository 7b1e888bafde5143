"""GoEmotions (Demszky et al. 2020, CC BY 4.0), with its 27 emotions grouped into six as its authors do."""

import json
import os
import sys
from pathlib import Path

from mindscape.domain.talk.tracks.emotion import Emotion

CREDIT = "Trained on GoEmotions (Demszky et al. 2020), which is licensed under CC BY 4.0."

Row = tuple[str, frozenset[Emotion]]


def rows_of(split: str) -> list[Row]:
    if not (samples := os.environ.get("MINDSCAPE_SAMPLES")):
        sys.exit(f"Set MINDSCAPE_SAMPLES to a folder that holds goemotions/{split}.tsv.")
    folder = Path(samples) / "goemotions"
    groups = json.loads((folder / "ekman_mapping.json").read_text()) | {"neutral": ["neutral"]}
    group_of = {label: Emotion(group) for group, labels in groups.items() for label in labels}
    emotions = [group_of[label] for label in (folder / "labels.txt").read_text().split()]
    lines = (folder / f"{split}.tsv").read_text(encoding="utf-8").strip().split("\n")
    cells = (line.split("\t") for line in lines)
    return [(text, frozenset(emotions[int(it)] for it in labels.split(","))) for text, labels, _ in cells]
