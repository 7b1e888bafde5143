"""SRT and WebVTT, with the speakers that voice tags and "Name:" labels give."""

import html
import re
from itertools import pairwise
from pathlib import Path
from unicodedata import normalize

from mindscape.domain.errors import LimitExceeded, Refused
from mindscape.domain.senses.speech.segments import Utterance, joined
from mindscape.infrastructure.sources.packing import DAMAGED, unpacked

_START = re.compile(rb"(\xef\xbb\xbf)?\s*(WEBVTT|(\d+\s+)?\d+:\d+:\d+[,.]\d+\s*-->)")
_TIMING = re.compile(r"\d+:[\d:.,]*\s*-+>|.*-->\s*\d+:")
_TIME = r"(?:(\d{1,4}):)?([0-5]?\d):([0-5]?\d)[,.](\d{1,3})"
_TIMES = re.compile(rf"{_TIME}\s*-->\s*{_TIME}(?!\d)")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]+)>")
_MARKUP = re.compile(r"</?[A-Za-z][^<>]*>|<\d[\d:.]*>|\{\\[^{}]*\}")
_CHANGE = re.compile(r"(?:[-\u2013\u2014]|>>+)\s*(?=\D)")
_LABEL = re.compile(r"\[?([^\W\d][\w.'\u2019 ()/-]{0,39})\]?:(?:\s+|$)")
_NO_NAMES = {
    "note",
    "warning",
    "example",
    "question",
    "answer",
    "tip",
    "step",
    "chapter",
    "part",
    "subtitles",
}
_PARTICLES = {"van", "von", "de", "der", "den", "da", "di", "la", "bin", "al"}


def is_subtitles(path: Path) -> bool:
    with path.open("rb") as file:
        try:
            return bool(_START.match(unpacked(file).read(256)))
        except Exception:
            return False  # What is packed and damaged is reported by the readers that come after.


def read_subtitles(path: Path, most_bytes: int) -> tuple[list[Utterance], list[int]]:
    """Also returns the line of each cue whose times could not be read."""
    import webvtt

    try:
        with path.open("rb") as file:
            data = unpacked(file).read(most_bytes + 1)
    except DAMAGED:
        raise Refused("Its packed data is damaged or cut short.") from None
    if len(data) > most_bytes:
        raise LimitExceeded(f"Subtitles hold at most {most_bytes:,} bytes (MINDSCAPE_MAX_LINE_BYTES).")
    try:
        lines = [line.strip() for line in normalize("NFC", data.decode("utf-8-sig")).splitlines()]
    except UnicodeDecodeError as error:
        place = data.count(b"\n", 0, error.start) + 1
        raise Refused(f"line {place}: This is not UTF-8. Save the file as UTF-8.") from None
    text, unread = _sound_cues(lines)
    said: list[Utterance] = []
    labelled = None
    for cue in webvtt.from_string(text):
        times, tagged = (cue.start_time.in_milliseconds() / 1000, cue.end_time.in_milliseconds() / 1000), None
        for number, part in enumerate(_VOICE.split(cue.raw_text)):
            if number % 2:
                tagged, labelled = html.unescape(part).strip(), None
                continue
            for line in html.unescape(_MARKUP.sub("", part)).splitlines():
                labelled, words = (None, line) if tagged else _labelled(line.strip(), labelled)
                if words.strip():
                    said.append(Utterance(*times, tagged or labelled, " ".join(words.split())))
    return joined(said), unread


def _sound_cues(lines: list[str]) -> tuple[str, list[int]]:
    """As WebVTT. Left to itself, the library takes a cue with bad times for more words of the one before."""
    kept, unread, is_sound, is_vtt = ["WEBVTT"], [], False, "".join(lines[:9]).startswith("WEBVTT")
    for number, (line, after) in enumerate(pairwise([*lines, ""]), 1):
        if _TIMING.match(line):
            is_sound = bool(times := _TIMES.match(line))
            kept += ["", "{}:{}:{}.{} --> {}:{}:{}.{}".format(*times.groups("00"))] if times else []
            unread += [] if times else [number]
        elif not line:
            is_sound &= not is_vtt
        elif is_sound and not (line.isdecimal() and _TIMING.match(after)):
            kept.append(line.replace("-->", "--&gt;"))
    return "\n".join(kept), unread


def _labelled(line: str, before: str | None) -> tuple[str | None, str]:
    """A label holds until the next, or until a dash says that somebody else speaks."""
    if change := _CHANGE.match(line):
        line, before = line[change.end() :], None
    if label := _LABEL.match(line):
        words = label[1].split()
        is_name = not words[0][0].islower() and all(not w[0].islower() or w in _PARTICLES for w in words)
        if is_name and len(words) <= 4 and words[0].casefold() not in _NO_NAMES:
            return label[1].strip(), line[label.end() :]
    return before, line
