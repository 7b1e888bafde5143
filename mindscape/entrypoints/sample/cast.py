"""The organisms of a made-up personal assistant."""

from typing import Any

from mindscape.domain.organisms import Zone
from mindscape.domain.reports import Registration

QUIET_SECONDS = 2 * 3600
"""Those that are always on speak up only once an hour."""


def _member(
    name: str, label: str, zone: Zone, creature: str | None, about: str, *feeds: str, **more: Any
) -> Registration:
    return Registration(
        name=name,
        label=label,
        zone=zone,
        creature=creature,
        description=about,
        connections=feeds,
        overrides=[*more.pop("overrides", ()), "pause", "resume"],
        silent_after_seconds=QUIET_SECONDS,
        **more,
    )


_L, _T, _A = Zone.LISTENING, Zone.THINKING, Zone.ACTING

CAST = (
    _member("listener", "Listener", _L, "jellyfish", "Takes in speech from a wearable.", "queue"),
    _member("alarm-ear", "Alarm Ear", _L, "siren", "Listens for a smoke alarm.", always_on=True),
    _member("inbox", "Inbox Watcher", _L, "hydra", "Watches mail and the calendar.", "mail"),
    _member("feeds", "Feed Reader", _L, "owl", "Reads feeds, and never posts.", "tagger"),
    _member("assistant", "Assistant", _T, None, "Answers questions.", overrides=["skip", "retry"]),
    _member("queue", "Speech Queue", _L, None, "Hands on conversations in order.", "transcriber"),
    _member("transcriber", "Transcriber", _T, "cerberus", "Tells voices apart, and writes down their words."),
    _member("tagger", "Tagger", _T, None, "Rates what was read for relevance and novelty."),
    _member("mail", "Mail Agent", _A, "centaur", "Drafts replies.", overrides=["approve", "reject", "edit"]),
    _member("photos", "Photo Keeper", _A, None, "Copies photos to a second disk.", overrides=["retry"]),
)
