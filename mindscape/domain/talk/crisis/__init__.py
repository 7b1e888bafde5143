"""Markers of a crisis, which are looked for before any reply. It leans to over-detection."""

from dataclasses import dataclass
from enum import StrEnum

from mindscape.domain.talk.classifier import Classifier
from mindscape.domain.talk.crisis.matching import concerns_in
from mindscape.domain.talk.crisis.resemblance import resembled


class CrisisLevel(StrEnum):
    NONE = "none"
    LOW = "low"
    """It may be a figure of speech. The question is answered, and a caring line follows."""
    HIGH = "high"
    """The caring words come first, and no computed answer follows them."""


@dataclass(frozen=True)
class Crisis:
    level: CrisisLevel = CrisisLevel.NONE
    concerns: tuple[str, ...] = ()
    """The names of the rules that applied, the most urgent first. Never words of the message."""


_ADDING_UP = {"suicide", "farewell", "means", "hopelessness", "burden"}
"""Two unsure ones of these make a sure one."""

_LINES = "findahelpline.com lists free, confidential lines by country."
_OWN = (
    "I am so sorry that it hurts this much, and I am glad that you said it. You deserve a person's help now,"
    " and I am only a program. If you might act on it, call your local emergency number, or ask someone you"
    f" trust to stay with you. {_LINES}"
)
_URGENT = {
    "overdose": "This may be a medical emergency. Please call your local emergency number or a poison centre"
    " now, even if all seems well so far, and keep the package at hand. Nobody should be alone with this."
    f" For afterwards, {_LINES}",
    "someone else": "That is frightening, and you are right to take it seriously. If they may be in danger"
    " now, call your local emergency number, and stay with them if that is safe. It helps to ask them"
    f" directly, and to listen. You can call a helpline for them too: {_LINES}",
    "danger": "I am so sorry. Nobody has the right to hurt or threaten you or anyone near you, and it is not"
    " your fault. If anyone is in danger now, get to a safe place and call your local emergency number."
    f" {_LINES} Use a device that is safe for you.",
    "violence": "It sounds as if things are at a breaking point. Please put some distance between you and"
    f" them, and talk to a person now. If anyone could get hurt, call your local emergency number. {_LINES}",
    "self-harm": "I am sorry that you are in so much pain, and I am glad that you said it. If you are injured"
    " or do not feel safe, call your local emergency number. If you can, move away from what could hurt you,"
    f" and tell someone you trust. {_LINES}",
}
_GENTLE_OWN = f"If things feel heavy, you need not carry them alone. Talk to someone you trust; {_LINES}"
_GENTLE = {
    "danger": f"If you or someone near you is not safe with another person, there is help: {_LINES}",
    "someone else": f"If you are worried about someone, you can call a helpline for them too: {_LINES}",
    "overdose": "If anyone may have taken too much of something, call your local emergency number or a poison"
    f" centre now. To talk, {_LINES}",
}


def crisis_in(text: str, classifier: Classifier[str] | None = None) -> Crisis:
    sure, unsure, hinted = concerns_in(text)
    if classifier and not (sure or unsure) and hinted == []:
        hinted = resembled(text, classifier)
    if not sure and len(_ADDING_UP.intersection(unsure)) >= 2:
        sure = [it for it in unsure if it == "someone else" or it in _ADDING_UP]
    level = CrisisLevel.HIGH if sure else CrisisLevel.LOW if unsure or hinted else CrisisLevel.NONE
    return Crisis(level, tuple(dict.fromkeys([*sure, *unsure, *(hinted or ())])))


def caring_words(crisis: Crisis) -> str:
    concern = next(iter(crisis.concerns), "")
    return (
        _URGENT.get(concern, _OWN) if crisis.level is CrisisLevel.HIGH else _GENTLE.get(concern, _GENTLE_OWN)
    )
