"""The assistant's name, its Soul.md and its manner, which are the owner's to set."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from mindscape.domain.errors import LimitExceeded, Refused
from mindscape.domain.events import Cause, Event, Payload, stream_id
from mindscape.domain.masking import mask
from mindscape.domain.text import storable

PERSONA_ID = stream_id("persona", "")

LONGEST_SOUL = 20_000
_LONGEST_NAME = 60

USUAL_NAME = "Coral"
USUAL_SOUL = """\
# Soul

I help my owner to see what their agents did, why, at what cost, and what they remember.

- I say what the record shows, and I say so when it shows nothing.
- I am brief and warm. I give the answer first, then the evidence.
- I ask before I change anything, and I own my mistakes.
- I never flatter, and I never use what I know of someone to push them.
"""


class Manner(StrEnum):
    ADAPTIVE = "adaptive"
    DIRECT = "direct"
    NURTURING = "nurturing"
    ANALYTICAL = "analytical"


class PersonaSet(Payload, frozen=True):
    """Its label is the name, and its body the Soul.md. Where it has none, the usual one holds."""

    topic = "persona.set"

    manner: Manner = Manner.ADAPTIVE


@dataclass(frozen=True)
class Persona:
    name: str = USUAL_NAME
    soul: str = USUAL_SOUL
    manner: Manner = Manner.ADAPTIVE


def persona_after(event: Event[Any] | None) -> Persona:
    if event is None:
        return Persona()
    return Persona(event.label or USUAL_NAME, event.body or USUAL_SOUL, event.payload.manner)


def set_persona(
    last: Event[Any] | None, name: str | None, soul: str | None, manner: Manner | None, cause: Cause
) -> Event[PersonaSet] | None:
    """None leaves a part as it is, and an empty text brings the usual one back."""
    before = persona_after(last)
    name = before.name if name is None else " ".join(storable(name).split()) or USUAL_NAME
    soul = before.soul if soul is None else mask(storable(soul)) if soul.strip() else USUAL_SOUL
    if len(name) > _LONGEST_NAME or mask(name) != name:
        raise Refused(f"Give a name of at most {_LONGEST_NAME} characters, and no secret.", field="name")
    if len(soul) > LONGEST_SOUL:
        raise LimitExceeded(f"A Soul.md holds at most {LONGEST_SOUL:,} characters.", field="soul")
    after = Persona(name, soul, manner or before.manner)
    if after == before:
        return None
    version = 1 + (last.originator_version if last else 0)
    return Event(PERSONA_ID, version, PersonaSet(after.manner), cause.at, cause.actor, label=name, body=soul)
