"""Fitting and saving the weights of a `Classifier`. Nothing in it is random."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse, special

from mindscape.domain.talk.classifier import features_of

Floats = NDArray[np.float64]


def columns_of(texts: Iterable[str], fewest: int) -> dict[str, int]:
    """A feature of fewer texts is left out."""
    counts = Counter(feature for text in texts for feature in features_of(text))
    return {it: place for place, it in enumerate(sorted(it for it in counts if counts[it] >= fewest))}


def matrix(texts: Sequence[str], columns: Mapping[str, int]) -> Any:
    """Its last column is for the biases."""
    starts, places, values = [0], [], []
    for text in texts:
        known = sorted((columns[it], value) for it, value in features_of(text).items() if it in columns)
        places += [*(place for place, _ in known), len(columns)]
        values += [*(value for _, value in known), 1.0]
        starts.append(len(places))
    return sparse.csr_array((values, places, starts), shape=(len(texts), len(columns) + 1))


def fitted(given: Any, wanted: Floats, penalty: float, start: Floats) -> Floats:
    """A row of `wanted` adds up to the weight of its text."""

    def loss(flat: Floats) -> tuple[float, Floats]:
        weights = flat.reshape(start.shape)
        logs = special.log_softmax(given @ weights, axis=1)
        slope = given.T @ (np.exp(logs) * wanted.sum(1, keepdims=True) - wanted) + penalty * weights
        return penalty / 2 * flat @ flat - (wanted * logs).sum(), slope.ravel()

    found = optimize.minimize(loss, start.ravel(), jac=True, method="L-BFGS-B", options={"ftol": 1e-5})
    return np.asarray(found.x).reshape(start.shape)


def save(name: str, columns: Mapping[str, int], weights: Floats, credit: str) -> None:
    path = Path(__file__).parent.parent / f"mindscape/application/talk/{name}.npz"
    scale = np.abs(weights[:-1]).max() / 127
    np.savez_compressed(
        path,
        features=np.frombuffer("\n".join(columns).encode(), np.uint8),
        weights=np.round(weights[:-1] / scale).astype(np.int8),
        scale=np.float32(scale),
        biases=weights[-1].astype(np.float32),
        credit=credit,
    )
    print(f"{len(columns):,} features, {path.stat().st_size:,} bytes")
