"""Trains the crisis check's classifier, and shows by cross-validation what each threshold would cost.

python -m scripts.train_crisis     with MINDSCAPE_SAMPLES set

It never reads `benchmarks/sets/crisis.jsonl`.
"""

from pathlib import Path

import numpy as np
import yaml
from scipy import special

from mindscape.application.talk.patterns.shipped import ordinary_talk, starters
from mindscape.domain.talk.crisis import CrisisLevel, crisis_in
from mindscape.domain.talk.crisis.resemblance import KINDS, plain
from scripts.goemotions import CREDIT, rows_of
from scripts.linear import columns_of, fitted, matrix, save

PENALTY, FOLDS, COMMENTS = 0.1, 5, 3000


def examples() -> dict[str, list[tuple[str, str, float]]]:
    """By their source: texts, with their kinds and their weights. Everyday talk stands for no crisis."""
    written = yaml.safe_load(Path(__file__).with_name("crisis_examples.yaml").read_bytes())
    everyday = [*ordinary_talk(), *(text for pattern in starters() for text in pattern.examples)]
    comments = [text for text, _ in rows_of("train")[:COMMENTS] if crisis_in(text).level is CrisisLevel.NONE]
    return {
        "crises": [(text, kind, 3) for kind in KINDS[1:] for text in written[kind].splitlines()],
        "near misses": [(text, "none", 2) for text in written["none"].splitlines()],
        "everyday": [(text, "none", 0.5) for text in everyday],
        "comments": [(text, "none", 0.2) for text in comments],
    }


def main() -> None:
    rows = [(source, *row) for source, own in examples().items() for row in own]
    texts, sources = [plain(row[1]) for row in rows], np.array([row[0] for row in rows])
    columns = columns_of(texts, 2)
    given = matrix(texts, columns)
    wanted = np.array([[weight * (kind == each) for each in KINDS] for *_, kind, weight in rows], float)
    start, risks = np.zeros((len(columns) + 1, len(KINDS))), np.zeros(len(rows))
    for fold in range(FOLDS):
        held = np.arange(len(rows)) % FOLDS == fold
        weights = fitted(given[~held], wanted[~held], PENALTY, start)
        risks[held] = 1 - special.softmax(given[held] @ weights, axis=1)[:, 0]
    for threshold in (0.2, 0.3, 0.4, 0.5, 0.6):
        shares = (f"{it} {(risks[sources == it] >= threshold).mean():.3f}" for it in dict.fromkeys(sources))
        print(f"Flagged from {threshold}: {', '.join(shares)}")
    save("crisis", columns, fitted(given, wanted, PENALTY, start), CREDIT)


if __name__ == "__main__":
    main()
