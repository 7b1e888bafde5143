"""The catalogue of events, by their stable topics."""

import msgspec

from mindscape.domain.access import TokenIssued, TokenRevoked
from mindscape.domain.backups.arrival import LogImported
from mindscape.domain.backups.deeds import BackupMade
from mindscape.domain.backups.ledger import IdReserved
from mindscape.domain.board.cards import BOARD_PAYLOADS, BOARD_TOPICS
from mindscape.domain.control.actions import (
    ActionBegun,
    ActionDecided,
    ActionEnded,
    ActionReviewed,
    ActionWithdrawn,
)
from mindscape.domain.control.alerts import AlertsNoted
from mindscape.domain.control.overrides import OverrideAcknowledged, OverrideAnswered, OverrideSent
from mindscape.domain.control.policy.charges import CostCharged
from mindscape.domain.control.policy.policies import PolicyApplied, PolicyWithdrawn
from mindscape.domain.control.requests import ActionRequested
from mindscape.domain.control.results import ResultReported
from mindscape.domain.control.trust import PromotionDeclined, TierChanged, TrustRecovered, TrustWeighed
from mindscape.domain.erasure import ContentBarred, ContentErased
from mindscape.domain.events import Payload
from mindscape.domain.glimpses import SpanGlimpsed
from mindscape.domain.health import HealthSampled
from mindscape.domain.keeping import BodiesDropped, RetentionSet, ServiceSwitched
from mindscape.domain.meditation.changes import CHANGE_PAYLOADS
from mindscape.domain.meditation.feedback import FeedbackGiven
from mindscape.domain.meditation.findings import FindingMade
from mindscape.domain.meditation.practice import MeditationBegun, MeditationEnded, MeditationRequested
from mindscape.domain.memory.graph.curation import GraphCorrected
from mindscape.domain.memory.graph.findings import MessageUnderstood
from mindscape.domain.memory.lane import ReprocessRequested
from mindscape.domain.memory.messages import MessageRemembered, MessageSighted, MessagesWithdrawn
from mindscape.domain.memory.sensitivity import MessageClassified, MessageReclassified
from mindscape.domain.morning.manners import Manners
from mindscape.domain.morning.marks import HabitMarked, PromiseMarked
from mindscape.domain.morning.mornings import BriefingAssembled, BriefingHourSet
from mindscape.domain.morning.nudges import Nudge
from mindscape.domain.morning.streaks import HabitReviewed
from mindscape.domain.night.consolidation.events import CONSOLIDATION_PAYLOADS
from mindscape.domain.night.garden import (
    NightBegun,
    NightEnded,
    NightRequested,
    NightStepBegun,
    NightStepEnded,
    TimeZoneSet,
)
from mindscape.domain.night.narratives import DreamNarrated, NarrationBegun
from mindscape.domain.night.salience import EntitiesArchived, MessagesArchived, MessagesRenewed
from mindscape.domain.night.upkeep import MessagesReindexed, MessagesRepaired
from mindscape.domain.notes import NoteObserved
from mindscape.domain.prices import RateListed, RateSet
from mindscape.domain.reports import HeartbeatHeard, ItemsDropped, OrganismRegistered, StateReported
from mindscape.domain.senses.acoustic.episodes import EmergencyHeard
from mindscape.domain.senses.channels import ChannelAdvanced, ChannelConnected, ChannelDisconnected
from mindscape.domain.senses.feeds.funnel import FeedSifted
from mindscape.domain.senses.mail.mails import MailReceived, ReplyNoted
from mindscape.domain.senses.omi.ledger import ConversationFinished, DeliveryHeld, FragmentsHeard
from mindscape.domain.senses.speech.recordings import RecordingAdvanced, RecordingReceived
from mindscape.domain.senses.speech.speakers import SpeakerNamed
from mindscape.domain.skips import EventSkipped
from mindscape.domain.spans import SpanObserved
from mindscape.domain.talk.patterns.library import PatternRemoved, PatternSaved, PatternSwitched
from mindscape.domain.talk.patterns.reviews import UseReviewed
from mindscape.domain.talk.persona import PersonaSet
from mindscape.domain.talk.tracks.results import TrackEnded
from mindscape.domain.talk.turns import CallCharged, TurnAnswered, TurnAsked, TurnSubmitted
from mindscape.domain.vault.nightly import NightlyVaultSet
from mindscape.domain.vault.pages.shelf import PageFound, PageRead, PageRemoved, PassageBarred
from mindscape.domain.watches import FolderUnwatched, FolderWatched
from mindscape.domain.workspaces import WorkspaceCreated

PAYLOADS: dict[str, type[Payload]] = {
    payload.topic: payload
    for payload in (
        ActionBegun,
        ActionDecided,
        ActionEnded,
        ActionRequested,
        ActionReviewed,
        ActionWithdrawn,
        AlertsNoted,
        BackupMade,
        BodiesDropped,
        BriefingAssembled,
        BriefingHourSet,
        CallCharged,
        ContentBarred,
        ContentErased,
        CostCharged,
        DreamNarrated,
        EntitiesArchived,
        EventSkipped,
        FolderUnwatched,
        FolderWatched,
        GraphCorrected,
        HabitMarked,
        HabitReviewed,
        HealthSampled,
        HeartbeatHeard,
        IdReserved,
        ItemsDropped,
        LogImported,
        Manners,
        MessageClassified,
        MessageReclassified,
        MessageRemembered,
        MessageSighted,
        MessagesWithdrawn,
        MessageUnderstood,
        MessagesReindexed,
        MessagesRepaired,
        NarrationBegun,
        MessagesArchived,
        MessagesRenewed,
        NightBegun,
        NightEnded,
        NightRequested,
        NightStepBegun,
        NightStepEnded,
        NightlyVaultSet,
        NoteObserved,
        Nudge,
        OrganismRegistered,
        OverrideAcknowledged,
        OverrideAnswered,
        OverrideSent,
        PageFound,
        PageRead,
        PageRemoved,
        PassageBarred,
        PatternRemoved,
        PatternSaved,
        PatternSwitched,
        PersonaSet,
        PolicyApplied,
        PolicyWithdrawn,
        PromiseMarked,
        PromotionDeclined,
        RateListed,
        RateSet,
        ReprocessRequested,
        ResultReported,
        RetentionSet,
        ServiceSwitched,
        SpanGlimpsed,
        SpanObserved,
        StateReported,
        TierChanged,
        TimeZoneSet,
        TokenIssued,
        TokenRevoked,
        TrackEnded,
        TrustRecovered,
        TrustWeighed,
        TurnAnswered,
        TurnAsked,
        TurnSubmitted,
        UseReviewed,
        WorkspaceCreated,
        *CONSOLIDATION_PAYLOADS,
        *(MeditationRequested, MeditationBegun, MeditationEnded, FindingMade, FeedbackGiven),
        *CHANGE_PAYLOADS,
        *(ChannelConnected, ChannelDisconnected, ChannelAdvanced),
        FeedSifted,
        *(FragmentsHeard, ConversationFinished, DeliveryHeld, EmergencyHeard),
        *(MailReceived, ReplyNoted),
        *(RecordingReceived, RecordingAdvanced, SpeakerNamed),
    )
} | {payload.topic: payload for payload in BOARD_PAYLOADS}

PLAIN_BODIES = {DreamNarrated.topic, MessageRemembered.topic, PersonaSet.topic, *BOARD_TOPICS}
"""Their bodies are text as it was written, even where that looks like JSON."""

_DECODERS = {topic: msgspec.json.Decoder(payload) for topic, payload in PAYLOADS.items()}
_ENCODER = msgspec.json.Encoder()


def encode_payload(payload: Payload) -> bytes:
    return _ENCODER.encode(payload)


def decode_payload(topic: str, version: int, stored: bytes) -> Payload:
    """Read a payload as today's version of its topic."""
    payload = PAYLOADS[topic]
    if version == payload.version:
        return _DECODERS[topic].decode(stored)
    if version > payload.version:
        raise ValueError(f"{topic} version {version} was written by a later release of Mindscape")
    fields = msgspec.json.decode(stored)
    for step in range(version, payload.version):
        fields = payload.upcast(step, fields)
    return msgspec.convert(fields, payload)
