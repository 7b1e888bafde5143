"""Recording cues, through the same commands as any agent's reports and any transcript."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from mindscape.application.clock import now
from mindscape.application.control.actions import report_outcome, request_action
from mindscape.application.meditation.meditator import meditating_alone
from mindscape.application.memory.remembering import remember
from mindscape.application.reports import Report, record_report, register_organism
from mindscape.application.testimony import record_testimony
from mindscape.bootstrap import Storage
from mindscape.domain.access import Principal, Role
from mindscape.domain.control.requests import Request
from mindscape.domain.control.verdicts import Verdict
from mindscape.domain.events import SYSTEM, Cause
from mindscape.domain.memory.messages import Message
from mindscape.domain.reports import State
from mindscape.domain.steps import Step
from mindscape.domain.testimony import Glimpse, Note
from mindscape.domain.workspaces import SAMPLE_WORKSPACE
from mindscape.entrypoints.sample import nights
from mindscape.entrypoints.sample.cards import lay_out_cards
from mindscape.entrypoints.sample.cast import CAST
from mindscape.entrypoints.sample.checks import report_checks
from mindscape.entrypoints.sample.earning import earn_tiers
from mindscape.entrypoints.sample.governing import lay_down_policies
from mindscape.entrypoints.sample.household import talks
from mindscape.entrypoints.sample.meditating import ask_for_meditation
from mindscape.entrypoints.sample.notebook import shelve_notes
from mindscape.entrypoints.sample.routines import notes_to_self, welcome_nudges
from mindscape.entrypoints.sample.scene import Cue
from mindscape.infrastructure.sources.transcripts.claude_code.reader import TranscriptReader
from mindscape.infrastructure.sources.transcripts.reading import Found, Source
from mindscape.settings import Settings

_SENDER = Principal(SYSTEM, Role.AGENT, SAMPLE_WORKSPACE)


class Stage:
    def __init__(self, storage: Storage) -> None:
        self.is_new = SAMPLE_WORKSPACE not in storage.workspaces.heads()
        storage.workspaces.create(SAMPLE_WORKSPACE, Cause(SYSTEM, now()), exist_ok=True)
        self._workspace = storage.workspaces.get(SAMPLE_WORKSPACE)
        self._rates = storage.rates
        self._views = storage.views
        self._readers: dict[str, TranscriptReader] = {}

    def undisturbed(self) -> AbstractContextManager[bool]:
        """A fault in the sample's past would start a meditation on half a log."""
        return meditating_alone(self._workspace, self._views)

    def introduce(self, at: datetime) -> None:
        earn_tiers(self._workspace, at)
        lay_down_policies(self._workspace, at)
        report_checks(self._workspace, now())
        for member in CAST:
            # The key is all that it says, so it registers again only when that changes.
            register_organism(self._workspace, replace(member, at=at, key=repr(member)), _SENDER, now())
        shelve_notes(self._workspace, at)
        lay_out_cards(self._workspace, _SENDER, now())
        for conversation, messages in talks(at, nights.TALKS):
            self._remember(conversation, messages)
        welcome_nudges(self._workspace, at)
        self._remember("notes to self", list(notes_to_self(now())))

    def perform(self, cues: Iterable[Cue]) -> None:
        spoken: dict[str, list[State | Step]] = defaultdict(list)
        heard: dict[str, list[Message]] = defaultdict(list)
        found: list[Found] = []
        for cue in cues:
            if isinstance(cue.item, dict):
                source = Source(Path(f"{cue.speaker}.jsonl"), Settings.max_line_bytes)
                found += self._readers.setdefault(cue.speaker, TranscriptReader(source)).read(cue.item)
            elif isinstance(cue.item, Request):
                self._ask(cue.item, cue.at)
            elif isinstance(cue.item, Message):
                heard[cue.speaker].append(cue.item)
            else:
                spoken[cue.speaker].append(cue.item)
        found += [each for reader in self._readers.values() for each in reader.pause()]
        if testimony := [each for each in found if isinstance(each, Glimpse | Note)]:
            record_testimony(self._workspace, self._rates, testimony, _SENDER, Settings.max_nesting)
        for organism, items in spoken.items():
            report = Report(
                organism=organism,
                states=[item for item in items if isinstance(item, State)],
                steps=[item for item in items if isinstance(item, Step)],
            )
            for refusal in record_report(
                self._workspace, self._rates, report, _SENDER, now(), Settings.max_nesting
            ).refusals:
                raise refusal
        for conversation, messages in heard.items():
            self._remember(conversation, messages)

    def tend(self) -> None:
        nights.ask_for_nights(self._workspace)
        nights.brief_mornings(self._workspace, self._views)
        ask_for_meditation(self._workspace)

    def clear(self) -> None:
        """Between scenes."""
        self._readers.clear()

    def _ask(self, request: Request, at: datetime) -> None:
        action = request_action(self._workspace, request, _SENDER, at)[0].action
        if action.request.verdict is Verdict.ALLOWED and not action.used:
            report_outcome(self._workspace, action.request.id, True, None, _SENDER, at)

    def _remember(self, conversation: str, messages: list[Message]) -> None:
        remember(self._workspace, None, conversation, messages, _SENDER, now(), Settings.max_message_bytes)
