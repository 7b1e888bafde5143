"""The Knowledge Tagger's relevance filter on a model-labelled set, with and without the embedder.

python -m benchmarks.feeds [development]     which also prints its mistakes
"""

import json
import sys
from collections import Counter
from pathlib import Path

from benchmarks.scratch import scratch_installation
from mindscape.application.senses.feeds.tagger import Tagger
from mindscape.bootstrap import make_embedder
from mindscape.domain.senses.feeds.funnel import Drop
from mindscape.domain.senses.feeds.items import Item
from mindscape.settings import Settings
from tests.support.installation import Installation
from tests.support.memory import Memory, said
from tests.support.models import NoEmbedder


def measure(installation: Installation, is_development: bool) -> None:
    storage, embedder = installation.storage, make_embedder(Settings())
    embedder.get(600)
    sources = {"with the embedder": embedder, "by words alone": NoEmbedder()}
    counts = {way: Counter[tuple[bool, bool]]() for way in sources}
    file = Path(__file__).parent / f"sets/feeds{'-development' * is_development}.jsonl"
    for owner in map(json.loads, file.read_text().splitlines()):
        memory = Memory(installation)
        memory.remember(*map(said, owner["memory"]))
        memory.work()
        items = [Item(it["title"], it["text"]) for it in owner["items"]]
        for way, source in sources.items():
            tagger = Tagger(storage.views, storage.workspaces, source)
            verdicts, _ = tagger.judge(memory.workspace, "default", owner["topics"], items)
            for it, verdict in zip(owner["items"], verdicts, strict=True):
                passed = verdict.drop is not Drop.OFF_TOPIC
                counts[way][it["relevant"], passed] += 1
                if is_development and passed != it["relevant"]:
                    print(f"{way}, {'passed' if passed else 'missed'}: {it['title']}. {verdict.reason}")
    for way, n in counts.items():
        print(
            f"{way}: passed {n[True, True]} of {n[True, True] + n[True, False]} relevant items, "
            f"and {n[False, True]} of {n[False, True] + n[False, False]} others"
        )


def main() -> None:
    with scratch_installation() as installation:
        measure(installation, "development" in sys.argv)


if __name__ == "__main__":
    main()
