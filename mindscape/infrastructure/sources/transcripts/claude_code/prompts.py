"""Telling what a person typed from all else that travels in a user's line."""

import re
from enum import Enum, auto

_INJECTED = re.compile(r"<(ide_opened_file|ide_selection|system-reminder)>(?:(?!<\1>).)*?</\1>", re.DOTALL)
_OUTPUTS = ("<local-command-", "<bash-stdout>", "<bash-stderr>")


class Said(Enum):
    PROMPT = auto()
    COMMAND = auto()
    NOTIFICATION = auto()
    OUTPUT = auto()
    INTERRUPTION = auto()
    NOTHING = auto()


def classify(text: str) -> tuple[Said, str]:
    """What a text is, and its words as they were typed."""
    if "<" in text:
        text = _INJECTED.sub("", text)
    text = text.strip()
    if not text:
        return Said.NOTHING, ""
    if text.startswith(("<command-name>", "<command-message>")):
        name = _element(text, "command-name") or _element(text, "command-message")
        return Said.COMMAND, f"/{name.removeprefix('/')} {_element(text, 'command-args')}".strip()
    if text.startswith("<bash-input>"):
        return Said.COMMAND, f"!{_element(text, 'bash-input')}"
    if text.startswith("<task-notification>"):
        # Its summary goes first, since lists show only the start.
        return Said.NOTIFICATION, f"{_element(text, 'summary')}\n\n{text}".lstrip()
    if text.startswith(_OUTPUTS):
        return Said.OUTPUT, re.sub(r"</?(?:local-command|bash)-[a-z]+>", "\n", text).strip()
    if text.startswith("[Request interrupted by user"):
        return Said.INTERRUPTION, text
    return Said.PROMPT, text


def _element(text: str, name: str) -> str:
    return text.partition(f"<{name}>")[2].partition(f"</{name}>")[0].strip()
