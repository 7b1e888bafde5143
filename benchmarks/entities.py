"""Person and place F1 on the test set of WNUT-17, and the speed of each extractor and of the classifier.

python -m benchmarks.entities [EXTRACTOR ...]     with MINDSCAPE_SAMPLES set
"""

import os
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from mindscape.bootstrap import make_embedder, make_extractor
from mindscape.domain.memory.classifier import classify
from mindscape.domain.memory.readings import EntityKind, Reading
from mindscape.settings import Settings
from tests.support.readings import episode

KINDS = {"person": EntityKind.PERSON, "location": EntityKind.PLACE}
BATCH = 64

Names = set[tuple[EntityKind, str]]


def posts(path: Path) -> Iterator[tuple[str, Names]]:
    for block in path.read_text().strip().split("\n\n"):
        rows = [line.split("\t") for line in block.split("\n")]
        names: list[tuple[str, str]] = []
        for word, tag in rows:
            if tag.startswith("B-"):
                names.append((tag[2:], word))
            elif tag.startswith("I-"):
                names[-1] = names[-1][0], names[-1][1] + word
        text = " ".join(word for word, _ in rows)
        yield text, {(KINDS[kind], name.casefold()) for kind, name in names if kind in KINDS}


def found_in(reading: Reading) -> Names:
    """The speaker and the speaker's kin are not names in the text."""
    named = (each for each in reading.mentions if each.method not in ("speaker", "kin"))
    return {(each.kind, "".join(each.name.split()).casefold()) for each in named}


def score(kind: EntityKind, found: Sequence[Names], true: Sequence[Names]) -> str:
    given, wanted = (
        {(n, name) for n, names in enumerate(each) for of, name in names if of is kind}
        for each in (found, true)
    )
    right = len(given & wanted)
    f1 = 2 * right / (len(given) + len(wanted))
    precision, recall = right / max(1, len(given)), right / len(wanted)
    return f"{kind} F1 {f1:.2f} (precision {precision:.2f}, recall {recall:.2f} of {len(wanted)})"


def main(extractors: Sequence[str]) -> None:
    if not (samples := os.environ.get("MINDSCAPE_SAMPLES")):
        sys.exit("Set MINDSCAPE_SAMPLES to a folder that holds wnut17/test.conll.")
    texts, true = zip(*posts(Path(samples) / "wnut17/test.conll"), strict=True)
    episodes = [episode(text, position=position) for position, text in enumerate(texts)]
    vectors = dict(enumerate(make_embedder(Settings()).get(600).embed(texts)))
    for name, given in [("rules", {}), *((name, vectors) for name in extractors)]:
        extractor = make_extractor(Settings(extractor=name))
        if remarks := extractor.read([episode("Warm up.")], given)[0].remarks:
            print(f"{name}: not measured. {remarks[0]}")
            continue
        began = time.process_time()
        batches = (extractor.read(episodes[n : n + BATCH], given) for n in range(0, len(episodes), BATCH))
        found = [found_in(reading) for batch in batches for reading in batch]
        cost = (time.process_time() - began) / len(episodes) * 1000
        scores = "; ".join(score(kind, found, true) for kind in KINDS.values())
        print(f"{name}{'' if given else ', without the embedder'}: {scores}; {cost:.2f} ms of CPU a post")
    classify(episodes[0])
    began = time.process_time()
    for each in episodes:
        classify(each)
    print(f"classifier: {(time.process_time() - began) / len(episodes) * 1000:.3f} ms of CPU a post")
    print(f"{len(episodes):,} posts; load {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main(sys.argv[1:] or ["rules", "dslim/bert-base-NER"])
