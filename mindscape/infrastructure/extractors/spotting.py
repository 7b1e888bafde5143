"""The model that `MINDSCAPE_EXTRACTOR` names. Importing this loads none of its libraries."""

from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from typing import NamedTuple, Protocol

from mindscape.application.memory.ports import ModelMissing
from mindscape.domain.memory.extraction.prose import Form, Sentence, sentences_of
from mindscape.domain.memory.messages import Author, Episode
from mindscape.domain.memory.readings import EntityKind, Mention
from mindscape.infrastructure.models.hub import Found, Model
from mindscape.infrastructure.models.loading import Loader

RULES = "rules"
DEFAULT_GLINER = "gliner-community/gliner_small-v2.5"

_PATIENCE = 60.0
"""Seconds that the first batch waits for the model, since what rules alone have read is not read again."""

_LEAST_SCORE = 0.5
_LONGEST_PASSAGE = 600


class Spot(NamedTuple):
    start: int
    end: int
    kind: EntityKind
    score: float


class Spotter(Protocol):
    method: str

    def spot(self, passages: list[str]) -> list[list[Spot]]: ...


def spotter_model(setting: str) -> Model | None:
    if setting == RULES:
        return None
    return Model(DEFAULT_GLINER if setting == "gliner" else setting, "MINDSCAPE_EXTRACTOR")


class SpotterLoader(Loader[Spotter]):
    def __init__(self, model: Model) -> None:
        super().__init__(model, _read_spotter)

    def spot(self, episodes: Sequence[Episode]) -> list[list[Mention]]:
        """The names in each. Raises `ModelLoading` or `ModelMissing`."""
        if find_spec("gliner") is None:
            remedy = "Install `mindscape[entities]`, or unset MINDSCAPE_EXTRACTOR"
            raise ModelMissing(f"The model {self.model.name} needs the extra [entities].", remedy)
        spotter = self.get(_PATIENCE)
        passages = [
            (place, passage) for place, episode in enumerate(episodes) for passage in _passages(episode)
        ]
        passages.sort(key=lambda pair: len(pair[1].text))  # A batch is as slow as its longest.
        try:
            spots = spotter.spot([passage.text for _, passage in passages]) if passages else []
        except Exception as error:
            # Its own words could quote a message.
            why = f"The model {self.model.name} failed with {type(error).__name__}."
            raise ModelMissing(why, "Choose another with MINDSCAPE_EXTRACTOR") from None
        found: list[list[Mention]] = [[] for _ in episodes]
        for (place, passage), own in zip(passages, spots, strict=True):
            found[place] += filter(None, (_mention(passage, spot, spotter.method) for spot in own))
        return found


def _read_spotter(found: Found) -> Spotter:
    from mindscape.infrastructure.extractors.spotters import GlinerSpotter, TokenSpotter, leave_cores_free

    leave_cores_free()
    is_gliner = (found.folder / "gliner_config.json").is_file()
    return GlinerSpotter(found.folder) if is_gliner else TokenSpotter(found.folder)


def _passages(episode: Episode) -> Iterator[Sentence]:
    """Neighbouring sentences together, as far as they fit: a model gains from context."""
    sentences = [] if episode.ids.author is Author.SYSTEM else sentences_of(episode.text)[0]
    passage = None
    for sentence in (each for each in sentences if each.form is Form.PROSE):
        if passage and sentence.end - passage.start <= _LONGEST_PASSAGE:
            passage = Sentence(
                passage.start, passage.text.ljust(sentence.start - passage.start) + sentence.text
            )
        else:
            yield from filter(None, [passage])
            passage = sentence
    yield from filter(None, [passage])


def _mention(passage: Sentence, spot: Spot, method: str) -> Mention | None:
    name = " ".join(passage.text[spot.start : spot.end].split())
    if spot.score < _LEAST_SCORE or not 1 < len(name) <= 80:
        return None
    start, end = passage.start + spot.start, passage.start + spot.end
    return Mention(
        kind=spot.kind, name=name, start=start, end=end, certainty=min(spot.score, 0.95), method=method
    )
