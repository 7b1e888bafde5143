"""The models of the extra `[entities]`. Importing this imports torch."""

import os
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForTokenClassification, AutoTokenizer, TokenClassificationPipeline
from transformers.utils import logging

from mindscape.domain.memory.readings import EntityKind
from mindscape.infrastructure.extractors.spotting import Spot

_BATCH = 8

GLINER_LABELS = {
    "person": EntityKind.PERSON,
    "location": EntityKind.PLACE,
    "organization": EntityKind.TOPIC,
    "product": EntityKind.TOPIC,
    "software": EntityKind.TOPIC,
    "creative work": EntityKind.TOPIC,
    "event": EntityKind.EVENT,
}
_TOKEN_LABELS = {
    **dict.fromkeys(("per", "person"), EntityKind.PERSON),
    **dict.fromkeys(("loc", "location", "gpe", "fac"), EntityKind.PLACE),
    **dict.fromkeys(("org", "organization", "corporation", "group", "misc"), EntityKind.TOPIC),
    **dict.fromkeys(("product", "work_of_art", "creative-work"), EntityKind.TOPIC),
    "event": EntityKind.EVENT,
}
"""Those of CoNLL, OntoNotes and WNUT. Others, such as dates and amounts, are no entities here."""


def leave_cores_free() -> None:
    """For the API and the database. On busy cores, torch's threads also spin as they wait."""
    torch.set_num_threads(min(4, max(1, (os.cpu_count() or 1) // 2)))


class GlinerSpotter:
    method = "GLiNER"

    def __init__(self, folder: Path) -> None:
        from gliner import GLiNER

        self._model = GLiNER.from_pretrained(str(folder)).eval()

    def spot(self, passages: list[str]) -> list[list[Spot]]:
        found = self._model.inference(passages, list(GLINER_LABELS), batch_size=_BATCH)
        return [
            [
                Spot(each["start"], each["end"], GLINER_LABELS[each["label"]], float(each["score"]))
                for each in own
            ]
            for own in found
        ]


class TokenSpotter:
    method = "token classifier"

    def __init__(self, folder: Path) -> None:
        logging.disable_progress_bar()
        logging.set_verbosity_error()
        model = AutoModelForTokenClassification.from_pretrained(folder)
        labels = {
            label.lower().removeprefix("b-").removeprefix("i-") for label in model.config.id2label.values()
        }
        if labels.isdisjoint(_TOKEN_LABELS):
            raise ValueError("it has no label for people, places or organisations")
        tokenizer = AutoTokenizer.from_pretrained(folder)
        self._pipeline: Any = TokenClassificationPipeline(
            model=model, tokenizer=tokenizer, aggregation_strategy="first", device="cpu"
        )

    def spot(self, passages: list[str]) -> list[list[Spot]]:
        return [
            [
                Spot(each["start"], each["end"], kind, float(each["score"]))
                for each in own
                if (kind := _TOKEN_LABELS.get(each["entity_group"].lower()))
            ]
            for own in self._pipeline(passages, batch_size=_BATCH)
        ]
