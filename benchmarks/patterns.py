"""Top-1 accuracy of track 2, with the starter library, for a stranger's first turn.

python -m benchmarks.patterns [--development]

Both sets are model-labelled. Tune on the development set alone. No text of either is printed.
"""

import json
import sys
from collections import Counter
from pathlib import Path

from mindscape.application.memory.ports import Embedder
from mindscape.application.talk.patterns.shipped import ordinary_talk, starters
from mindscape.bootstrap import make_embedder
from mindscape.domain.talk.patterns.library import Library
from mindscape.domain.talk.patterns.likeness import Judge
from mindscape.domain.talk.patterns.matching import (
    ORDINARY,
    Likeness,
    Past,
    matches_for,
    own_words,
    strengths,
)
from mindscape.domain.talk.persona import Manner
from mindscape.settings import Settings

SETS = Path(__file__).with_name("sets")


def likenesses_of(texts: list[str], embedder: Embedder) -> list[Likeness]:
    examples = {ORDINARY: ordinary_talk()} | {it.id: it.examples for it in starters()}
    judge = Judge({id: (each, embedder.embed(each)) for id, each in examples.items()})
    return list(map(judge.likeness, texts, embedder.embed(texts)))


def best(prose: str, likeness: Likeness | None) -> str | None:
    entries, strength = Library(b"", starters(), ()).in_use, strengths(starters(), prose, likeness)
    matches = matches_for(entries, strength, prose, Past({}, {}), Manner.ADAPTIVE)
    return matches[0].id if matches else None


def report(title: str, labels: list[str | None], found: list[str | None]) -> None:
    pairs = list(zip(labels, found, strict=True))
    right, all = Counter(label for label, it in pairs if label == it), Counter(labels)
    shown, missed = len(labels) - all[None], sum(bool(label) and not it for label, it in pairs)
    print(f"{title}: {right.total()} of {len(labels)} right ({right.total() / len(labels):.1%})")
    print(f"  with a pattern: {right.total() - right[None]} of {shown}; {missed} matched nothing")
    print(f"  with none: {right[None]} of {all[None]}")
    print("  " + ", ".join(f"{id} {right[id]}/{all[id]}" for id in sorted(filter(None, all))))


def main() -> None:
    name = "patterns-development" if "--development" in sys.argv else "patterns"
    cases = [json.loads(line) for line in (SETS / f"{name}.jsonl").read_text().splitlines() if line.strip()]
    texts, labels = [own_words(it["text"]) for it in cases], [it["pattern"] for it in cases]
    likenesses = likenesses_of(texts, make_embedder(Settings.from_environment()).get(300))
    report("With the embedder", labels, list(map(best, texts, likenesses)))
    report("By markers alone", labels, [best(text, None) for text in texts])


if __name__ == "__main__":
    main()
