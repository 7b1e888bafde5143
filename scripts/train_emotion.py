"""Trains the emotion classifier on GoEmotions' train split, and chooses its penalty on the dev split.

python -m scripts.train_emotion     with MINDSCAPE_SAMPLES set

Nothing in it is random, and it never reads the test split.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse, special

from mindscape.domain.talk.emotion.classifier import features_of
from mindscape.domain.talk.tracks.emotion import Emotion
from scripts.goemotions import Row, rows_of

WEIGHTS = Path(__file__).parent.parent / "mindscape/application/talk/tracks/emotion.npz"
CREDIT = "Trained on GoEmotions (Demszky et al. 2020), which is licensed under CC BY 4.0."
PENALTIES = (1.0, 0.5, 0.25)
FEWEST_ROWS = 4
"""A rarer feature is left out."""

Floats = NDArray[np.float64]


def matrix(rows: Sequence[Row], columns: Mapping[str, int]) -> Any:
    """Its last column is for the biases."""
    starts, places, values = [0], [], []
    for text, _ in rows:
        known = sorted((columns[it], value) for it, value in features_of(text).items() if it in columns)
        places += [*(place for place, _ in known), len(columns)]
        values += [*(value for _, value in known), 1.0]
        starts.append(len(places))
    return sparse.csr_array((values, places, starts), shape=(len(rows), len(columns) + 1))


def targets(rows: Sequence[Row]) -> Floats:
    """A row with several emotions counts for each in equal shares."""
    return np.array([[(each in felt) / len(felt) for each in Emotion] for _, felt in rows])


def fitted(given: Any, wanted: Floats, penalty: float, start: Floats) -> Floats:
    def loss(flat: Floats) -> tuple[float, Floats]:
        weights = flat.reshape(start.shape)
        logs = special.log_softmax(given @ weights, axis=1)
        slope = given.T @ (np.exp(logs) - wanted) + penalty * weights
        return penalty / 2 * flat @ flat - (wanted * logs).sum(), slope.ravel()

    found = optimize.minimize(loss, start.ravel(), jac=True, method="L-BFGS-B", options={"ftol": 1e-5})
    return np.asarray(found.x).reshape(start.shape)


def main() -> None:
    train, dev = rows_of("train"), [row for row in rows_of("dev") if len(row[1]) == 1]
    counts = Counter(feature for text, _ in train for feature in features_of(text))
    features = sorted(feature for feature, count in counts.items() if count >= FEWEST_ROWS)
    columns = {feature: place for place, feature in enumerate(features)}
    given, wanted, held_out = matrix(train, columns), targets(train), matrix(dev, columns)
    weights, tried = np.zeros((len(features) + 1, len(Emotion))), []
    for penalty in PENALTIES:
        weights = fitted(given, wanted, penalty, weights)
        accuracy = ((held_out @ weights).argmax(1) == targets(dev).argmax(1)).mean()
        print(f"penalty {penalty}: accuracy {accuracy:.4f} on dev", flush=True)
        tried.append((accuracy, weights))
    _, weights = max(tried, key=lambda it: it[0])
    scale = np.abs(weights[:-1]).max() / 127
    np.savez_compressed(
        WEIGHTS,
        features=np.frombuffer("\n".join(features).encode(), np.uint8),
        weights=np.round(weights[:-1] / scale).astype(np.int8),
        scale=np.float32(scale),
        biases=weights[-1].astype(np.float32),
        credit=CREDIT,
    )
    print(f"{len(features):,} features, {WEIGHTS.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
