"""The organisms that listen. Each is dormant until it is set up."""

from dataclasses import replace
from functools import partial

from mindscape.domain.organisms import Zone
from mindscape.domain.own_cast import own_organism
from mindscape.domain.reports import Registration

_MONTH = 31 * 24 * 3600
"""A channel that stays broken is not reported again."""

_own = partial(own_organism, silent_after=_MONTH)
_L, _T, _A = Zone.LISTENING, Zone.THINKING, Zone.ACTING

OMI = _own("omi", "Omi Stream Receiver", _L, "jellyfish", "Takes what the wearable hears.", "speech", "queue")
ACOUSTIC = _own("acoustic", "Acoustic Monitor", _L, "siren", "Listens for a smoke alarm, and calls for help.")
CHANNELS = _own(
    "channels", "Channel Watcher", _L, "hydra", "Reads mail, chats and calendars.", "queue", "email"
)
OBSERVER = _own("observer", "Outside Observer", _L, "owl", "Reads feeds, and never posts.", "tagger")
SPEECH = _own("speech", "Speech", _T, None, "Turns audio into words.", "diarization")
DIARIZATION = _own("diarization", "Diarization", _T, "cerberus", "Tells who said what.", "queue")
TAGGER = _own("tagger", "Knowledge Tagger", _T, None, "Keeps what is relevant and new in the feeds.", "queue")
EMAIL = _own("email", "Email Agent", _A, "centaur", "Sorts mail, drafts replies, and sends what you approve.")

_WAKING = {
    OMI.name: "Run `mindscape connect omi`.",
    ACOUSTIC.name: "Run `mindscape connect omi`, or import a recording.",
    CHANNELS.name: "Run `mindscape connect` with imap, telegram, calendar or webhook.",
    OBSERVER.name: "Run `mindscape connect feed`.",
    SPEECH.name: "Install the extra `speech`, and import a recording.",
    DIARIZATION.name: "Import a recording.",
    TAGGER.name: "Run `mindscape connect feed`.",
    EMAIL.name: "Run `mindscape connect imap`.",
}
SENSES = (OMI, ACOUSTIC, CHANNELS, OBSERVER, SPEECH, DIARIZATION, TAGGER, EMAIL)


def asleep(organism: Registration) -> Registration:
    return replace(organism, dormant_until=_WAKING[organism.name], key="dormant")
