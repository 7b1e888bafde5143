"""The two classifiers that ship. `scripts/train_emotion.py` and `train_crisis.py` make their weights."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import numpy as np

from mindscape.domain.talk.classifier import Classifier, Label
from mindscape.domain.talk.crisis import Crisis, crisis_in
from mindscape.domain.talk.crisis.resemblance import KINDS
from mindscape.domain.talk.tracks.emotion import Emotion


def _shipped(name: str, labels: Sequence[Label]) -> Classifier[Label]:
    with (files(__package__) / f"{name}.npz").open("rb") as file, np.load(file) as stored:
        features = stored["features"].tobytes().decode().split("\n")
        rows = {feature: row for row, feature in enumerate(features)}
        return Classifier(labels, rows, stored["weights"] * stored["scale"], stored["biases"])


@cache
def emotions() -> Classifier[Emotion]:
    return _shipped("emotion", tuple(Emotion))


@cache
def _crises() -> Classifier[str]:
    return _shipped("crisis", KINDS)


def check_for_crisis(text: str) -> Crisis:
    return crisis_in(text, _crises())
