"""Trains the emotion classifier on GoEmotions' train split, and chooses its penalty on the dev split.

python -m scripts.train_emotion     with MINDSCAPE_SAMPLES set

It never reads the test split.
"""

from collections.abc import Sequence

import numpy as np

from mindscape.domain.talk.tracks.emotion import Emotion
from scripts.goemotions import CREDIT, Row, rows_of
from scripts.linear import Floats, columns_of, fitted, matrix, save

PENALTIES = (1.0, 0.5, 0.25)
FEWEST_ROWS = 4


def targets(rows: Sequence[Row]) -> Floats:
    """A row with several emotions counts for each in equal shares."""
    return np.array([[(each in felt) / len(felt) for each in Emotion] for _, felt in rows])


def main() -> None:
    train, dev = rows_of("train"), [row for row in rows_of("dev") if len(row[1]) == 1]
    columns = columns_of((text for text, _ in train), FEWEST_ROWS)
    given, held_out = (matrix([text for text, _ in rows], columns) for rows in (train, dev))
    weights, tried = np.zeros((len(columns) + 1, len(Emotion))), []
    for penalty in PENALTIES:
        weights = fitted(given, targets(train), penalty, weights)
        accuracy = ((held_out @ weights).argmax(1) == targets(dev).argmax(1)).mean()
        print(f"penalty {penalty}: accuracy {accuracy:.4f} on dev", flush=True)
        tried.append((accuracy, weights))
    save("emotion", columns, max(tried, key=lambda it: it[0])[1], CREDIT)


if __name__ == "__main__":
    main()
