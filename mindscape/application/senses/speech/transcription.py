"""The work on one recording. It is done in turns, and a draft in the spool says how far it has come."""

from collections.abc import Callable, Generator
from datetime import datetime, timedelta

import msgspec
from msgspec import Struct

from mindscape.application.clock import now
from mindscape.application.memory.journal import Journal
from mindscape.application.memory.remembering import remember
from mindscape.application.senses.acoustic.overhearing import Overhearing
from mindscape.application.senses.speech.ports import RATE, Ears, Spool, Window
from mindscape.application.senses.speech.recordings import advance, recording, recordings
from mindscape.application.workspaces import Workspace
from mindscape.domain.access import Principal, Role
from mindscape.domain.errors import Refused
from mindscape.domain.memory.messages import Message
from mindscape.domain.senses import cast
from mindscape.domain.senses.speech.recordings import KEY, Cover, Recording, RecordingAdvanced, RecordingState
from mindscape.domain.senses.speech.segments import Segment, Utterance, Voice, joined
from mindscape.domain.steps import Step, StepKind, StepOutcome
from mindscape.domain.wording import counted

_MOST_TRIES = 3


class Draft(Struct):
    heard: int = 0
    """In samples."""
    length: float | None = None
    segments: list[Segment] = msgspec.field(default_factory=list)
    lines: list[Utterance] | None = None
    """Settled before any is remembered, so that a crash repeats the very same."""
    voices: int = 0
    tries: int = 0
    """Turns that began here and did not end."""


class Company(Struct):
    """The voices of a conversation that may go on in another recording."""

    recording: str
    before: int
    """How many it had whose sound is forgotten. Their labels are not given again."""
    voices: list[Voice]


class Transcription:
    def __init__(
        self, workspace: Workspace, it: Recording, cover: Cover, spool: Spool, ears: Ears, most_bytes: int
    ) -> None:
        self.id, self._it, self._cover = it.id, it, cover
        self._workspace, self._spool, self._ears, self._most_bytes = workspace, spool, ears, most_bytes
        self._draft, self._root = Draft(), it.id[:16]
        self._windows: Generator[Window] | None = None
        self._monitor = Overhearing(is_live=it.received.organism is not None)

    def turn(self, may_go_on: Callable[[], bool]) -> bool:
        """One window at least. Returns whether it is over."""
        written = self._spool.read(self._workspace.name, f"{self.id}.draft")
        draft = msgspec.msgpack.decode(written, type=Draft) if written else Draft()
        if draft.heard != self._draft.heard:
            self._windows = None  # Another worker has had a turn.
        self._draft = draft
        journal = Journal(self._workspace, bulk=False, trace=self._it.received.trace_id, within=self._root)
        try:
            if draft.tries >= _MOST_TRIES:
                raise Refused(f"Transcribing it broke off {_MOST_TRIES} times at {_clock(draft.heard)}.")
            draft.tries += 1
            self._save()
            has_ended = draft.lines is not None or self._listen(journal, may_go_on)
            draft.tries = 0
            self._save()
            if not has_ended:
                advance(self._workspace, self._standing(RecordingState.TRANSCRIBING))
                return False
            self._hand_on(journal, self._tell_apart(journal) if draft.lines is None else draft.lines)
            self._end(journal, None)
        except Refused as refusal:
            self._end(journal, str(refusal))
        except BaseException:
            self._windows = None
            raise
        finally:
            journal.close()
        return True

    def _listen(self, journal: Journal, may_go_on: Callable[[], bool]) -> bool:
        draft, audio = self._draft, self._spool.path(self._workspace.name, f"{self.id}.audio")
        self._windows = self._windows or self._ears.windows(audio, draft.heard)
        start, before, has_ended = draft.heard, len(draft.segments), True
        with journal.milestone(cast.SPEECH.name, "Transcribe", candid=True) as milestone:
            for window in self._windows:
                segments = self._ears.segments(window, with_voices=True)
                self._overhear(journal, window, segments)
                draft.heard, draft.length = window.end, window.length
                is_last = window.length is not None and abs(window.length - window.end / RATE) < 0.5
                if not is_last and not may_go_on():
                    has_ended = False
                    break
            found = counted(len(draft.segments) - before, "segment")
            milestone.summary = f"From {_clock(start)} to {_clock(draft.heard)}: {found} of speech."
        return has_ended

    def _overhear(self, journal: Journal, window: Window, segments: list[Segment]) -> None:
        """Every window of a recording passes here in order, with what is said in it. A crash repeats some."""
        self._draft.segments += segments
        self._monitor.listen(journal, self._began(window.length or window.end / RATE), window, segments)

    def _tell_apart(self, journal: Journal) -> list[Utterance]:
        draft, file = self._draft, f"{self._it.received.conversation}.voices"
        if not draft.segments:
            return []
        if written := self._spool.read(self._workspace.name, file):
            company = msgspec.msgpack.decode(written, type=Company)
        else:
            earlier = recordings(self._workspace, self._it.received.conversation, 100)
            company = Company(self.id, max((it.standing.voices for it in earlier), default=0), [])
        with journal.milestone(cast.DIARIZATION.name, "Tell the speakers apart") as milestone:
            places, company.voices = self._ears.tell_apart(draft.segments, company.voices)
            milestone.summary = f"{counted(len(set(places)), 'voice')}."
        labels = (f"Speaker {company.before + place + 1}" for place in places)
        said = zip(draft.segments, labels, strict=True)
        draft.lines = joined(Utterance(it.start, it.end, label, it.text) for it, label in said)
        draft.voices, company.recording = company.before + len(company.voices), self.id
        self._spool.put(self._workspace.name, file, [msgspec.msgpack.encode(company)])
        self._save()
        return draft.lines

    def _hand_on(self, journal: Journal, lines: list[Utterance]) -> None:
        if not lines:
            return
        if (present := recording(self._workspace, self.id)) is None or present.cover is None:
            raise Refused("It was erased.")
        cover, began = self._cover, self._began(self._draft.heard / RATE)
        messages = [
            Message(
                text=line.text,
                key=f"{KEY}{self.id[:16]}:{number}",
                speaker=line.speaker,
                overheard=True,
                at=began + timedelta(seconds=line.start),
                trace_id=journal.trace,
                span_id=self._root,
            )
            for number, line in enumerate(lines, 1)
        ]
        sender = Principal(self._it.actor, Role.AGENT, self._workspace.name)
        with journal.milestone(cast.DIARIZATION.name, "Hand to the lane") as milestone:
            remember(
                self._workspace, cover.scope, cover.conversation, messages, sender, now(), self._most_bytes
            )
            milestone.summary = f"{counted(len(messages), 'message')}."

    def _began(self, length: float) -> datetime:
        return self._cover.at - timedelta(seconds=length if self._cover.at_end else 0)

    def _end(self, journal: Journal, problem: str | None) -> None:
        self._draft.length = self._draft.length if problem else self._draft.heard / RATE
        root = Step(
            kind=StepKind.MILESTONE,
            name="Take in a recording",
            id=self._root,
            parent_id=self._it.received.span_id,
            started_at=self._it.received_at,
            outcome=StepOutcome.ERROR if problem else StepOutcome.OK,
            message=problem,
            reason=None if problem else f"{_clock(self._draft.heard)} of audio, which is now deleted.",
        )
        journal.end(cast.SPEECH.name, root)
        journal.close()
        state = RecordingState.FAILED if problem else RecordingState.DONE
        advance(self._workspace, self._standing(state), problem)
        self._windows = None
        self._spool.remove(self._workspace.name, f"{self.id}.draft", f"{self.id}.audio")

    def _standing(self, state: RecordingState) -> RecordingAdvanced:
        draft = self._draft
        length = None if draft.length is None else int(draft.length * 1000)
        made = len(draft.lines or ()) if state is RecordingState.DONE else 0
        return RecordingAdvanced(self.id, state, draft.heard * 1000 // RATE, length, made, draft.voices)

    def _save(self) -> None:
        self._spool.put(self._workspace.name, f"{self.id}.draft", [msgspec.msgpack.encode(self._draft)])


def _clock(samples: int) -> str:
    minutes, seconds = divmod(samples // RATE, 60)
    return f"{minutes}:{seconds:02}"
