"""What an unknown name is, by how near the embedder puts it to known examples."""

import numpy as np

from mindscape.application.memory.ports import EmbedderSource
from mindscape.domain.memory.readings import EntityKind

_EXAMPLES: dict[EntityKind | None, str] = {
    EntityKind.PERSON: (
        "Amara, Bogdan, Chiara, Dmitri, Farid, Greg, Hiroshi, Ingrid, Jess, Kwame, Lena Fischer, Marco "
        "Rossi, Nadia Hassan, Priya Nair, Sean Murphy, Tom Baker, Wei Zhang, Yusuf, Kowalski, Henderson, "
        "Beyonce, Messi"
    ),
    EntityKind.PLACE: (
        "Antwerp, Bavaria, Bordeaux, Cusco, Denver, Durban, Glasgow, Jaipur, Krakow, Kyoto, Leipzig, "
        "Manhattan, Naples, Patagonia, Perth, Seville, Tuscany, Utrecht, Yorkshire, the Alps, Izmir, a "
        "city, a small town"
    ),
    EntityKind.TOPIC: (
        "Webpack, Postgres, Kubernetes, Gradle, Nginx, Redux, Sphinx, Hadoop, Jupyter, Nuxt, a software "
        "library, a web framework, Audio API, Debugger"
    ),
    None: (
        "Nike, Toyota, Netflix, Samsung, Pepsi, Lego, Star Trek, Minecraft, Batman, Christmas, Olympics, "
        "Buddhism, Canadian, Mexican, Labrador, Lakers, Arsenal, Documentation, Summary, Awesome, Pizza, "
        "Monopoly, Jazz"
    ),
}
_NEAREST = 3
_MARGIN = 0.075
"""With less of a lead than this, towns are taken for people and libraries for towns."""

_MOST_REMEMBERED = 10_000


class EmbeddedHunches:
    def __init__(self, source: EmbedderSource) -> None:
        self._source = source  # Holding the model itself would keep it from being unloaded.
        self._examples = {kind: source.get().embed(names.split(", ")) for kind, names in _EXAMPLES.items()}
        self._known: dict[int, EntityKind | None] = {}

    def kind_of(self, name: str) -> EntityKind | None:
        key = hash(name)  # So that no word of an erased message stays here.
        if key not in self._known:
            if len(self._known) >= _MOST_REMEMBERED:
                self._known.clear()
            (vector,) = self._source.get().embed([name])
            scores = {
                kind: np.sort(each @ vector)[-_NEAREST:].mean() for kind, each in self._examples.items()
            }
            best, second = sorted(scores, key=lambda kind: -scores[kind])[:2]
            self._known[key] = best if scores[best] - scores[second] >= _MARGIN else None
        return self._known[key]
