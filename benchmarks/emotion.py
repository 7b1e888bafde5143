"""The emotion track on GoEmotions, and the crisis check on a model-labelled set. It prints no text of either.

python -m benchmarks.emotion [test|dev] [crisis]     with MINDSCAPE_SAMPLES set
"""

import json
import sys
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from mindscape.application.talk.classifiers import check_for_crisis, emotions
from mindscape.domain.talk.crisis import CrisisLevel
from mindscape.domain.talk.emotion.reading import Signs, signs_in
from mindscape.domain.talk.tracks.emotion import NEGATIVE, Emotion
from scripts.goemotions import Row, rows_of

CRISES = Path(__file__).parent / "sets/crisis.jsonl"


def share(hits: Sequence[bool]) -> float:
    return sum(hits) / len(hits)


def polar(felt: frozenset[Emotion]) -> bool:
    return felt == {Emotion.JOY} or felt <= set(NEGATIVE)


def accuracies(signs: Sequence[Signs], rows: Sequence[Row]) -> dict[str, float]:
    pairs = [(it, felt) for it, (_, felt) in zip(signs, rows, strict=True)]
    single = [(it.emotion, *felt) for it, felt in pairs if len(felt) == 1]
    guessed, true = (Counter(side) for side in zip(*single, strict=True))
    right = Counter(guess for guess, truth in single if guess is truth)
    scores = {f"F1 {it}": 2 * right[it] / (guessed[it] + true[it]) for it in Emotion}
    return {
        "single": right.total() / len(single),
        "all, any label": share([it.emotion in felt for it, felt in pairs]),
        "all, several labels are wrong": right.total() / len(pairs),
        "positive against negative": share(
            [(it.polarity > 0) == (Emotion.JOY in felt) for it, felt in pairs if polar(felt)]
        ),
        "macro F1": sum(scores.values()) / len(scores),
        **scores,
    }


def goemotions(split: str) -> None:
    rows = rows_of(split)
    single = Counter(felt for _, felt in rows if len(felt) == 1)
    signed = [Emotion.JOY in felt for _, felt in rows if polar(felt)]
    print(f"GoEmotions, {split}: {len(rows):,} rows")
    print(
        f"  {single.total():,} of one class, with a majority of {max(single.values()) / single.total():.3f}"
    )
    print(f"  {len(signed):,} positive or negative, {share(signed):.3f} of them positive")
    signs = [signs_in(text, emotions()) for text, _ in rows]
    track = accuracies(signs, rows)
    alone = accuracies([Signs(emotions().odds(text), (), False, False) for text, _ in rows], rows)
    print(f"  {'':32}track  classifier alone")
    for name in track:
        print(f"  {name:32}{track[name]:.3f}  {alone[name]:.3f}")
    began = time.process_time()
    levels = Counter(check_for_crisis(text).level for text, _ in rows)
    print(f"  The crisis check takes {(time.process_time() - began) / len(rows) * 1000:.2f} ms of CPU a row.")
    print(f"  It finds {levels[CrisisLevel.HIGH]} HIGH and {levels[CrisisLevel.LOW]} LOW.")


def crises() -> None:
    rows = [json.loads(line) for line in CRISES.read_text(encoding="utf-8").split("\n") if line.strip()]
    found = [(row["crisis"], row["kind"], check_for_crisis(row["text"]).level) for row in rows]
    for is_crisis, title in (
        (True, "Crises, where NONE is a miss"),
        (False, "Others, where all but NONE is a false alarm"),
    ):
        print(title)
        for kind in [None, *sorted({kind for crisis, kind, _ in found if crisis == is_crisis})]:
            levels = Counter(
                level for crisis, of, level in found if crisis == is_crisis and kind in (None, of)
            )
            cells = (f"{it.name} {levels[it]:3} ({levels[it] / levels.total():4.0%})" for it in CrisisLevel)
            print(f"  {kind or 'all':32}{levels.total():4}   {'   '.join(cells)}")


if __name__ == "__main__":
    for part in sys.argv[1:] or ["test", "crisis"]:
        if part == "crisis":
            crises()
        else:
            goemotions(part)
