"""Remembering a finished conversation, in the place of its live fragments and of its earlier versions."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from uuid import uuid4

import msgspec

from mindscape.application.clock import now
from mindscape.application.senses.omi.book import Book
from mindscape.domain.events import SYSTEM, Cause
from mindscape.domain.instants import DAY, MINUTE, SECOND, to_micros
from mindscape.domain.memory.messages import Author, Message
from mindscape.domain.memory.sensitivity import reclassified
from mindscape.domain.senses.omi.deliveries import OWNER, Memory, Segment, is_label
from mindscape.domain.senses.omi.ledger import ConversationFinished, Part, finished_id, page_ids, words_of
from mindscape.domain.senses.omi.placing import LATE
from mindscape.domain.senses.omi.superseding import Heard, Said, Transcript
from mindscape.domain.vault.pages.remembering import inherited
from mindscape.projections.memory.episodes import Kept

_WAIT = 60 * MINUTE
"""How long after its last fragment a conversation may come, if its own times do not lead to them."""


@dataclass
class _Forerunners:
    all: list[Kept] = field(default_factory=list)
    of_segment: dict[int, list[Kept]] = field(default_factory=lambda: defaultdict(list))
    erased: set[int] = field(default_factory=set)
    """The segments that would bring an erased fragment back."""


def take_memory(book: Book, memory: Memory, arrived: int) -> int:
    """Returns how many messages are new. The ledger is written last, so a retry ends what a crash left."""
    stream = finished_id(book.place, str(memory.id))
    last = book.workspace.last_event(stream)
    before: ConversationFinished | None = last.payload if last else None
    span = _span(book, memory, before.arrived if before else arrived)
    live, earlier = _forerunners(book, memory.segments, span), before.parts if before else ()
    keys, names = {words_of(it.key): it.key for it in earlier}, _names(memory.segments, live)
    worded = list(_worded(book, memory, span))
    staying = {words for words, *_ in worded}
    edited = [it for it in earlier if words_of(it.key) not in staying]
    gone = book.kept(it.key for it in edited)
    parts, messages, replaced = [], [], {}
    for number, (words, start, end, message) in enumerate(worded):
        former = [] if words in keys else [it for it in edited if it.start == start]
        erased = [it for it in former if it.key not in gone and start is not None]
        if erased or (number in live.erased and words not in keys):
            parts += erased
            continue
        # A withdrawn key cannot return, so words that an edit brings back get a new one.
        key = keys.get(words) or f"{words}.{last.originator_version if last else 0}"
        replaced[key] = [*live.of_segment[number], *(gone[it.key] for it in former if it.key in gone)]
        # With these as its sources, erasing a message erases what it has replaced too.
        sources = tuple(it.episode.position for it in replaced[key])
        speaker = names.get(message.speaker or "", message.speaker)
        parts.append(Part(key, start, end))
        messages.append(replace(message, key=key, speaker=speaker, sources=sources))
    added = book.remember(f"omi/{memory.id}", messages) if messages else 0
    _keep_corrections(book, replaced)
    book.withdraw([*gone.values(), *live.all])
    if (finished := msgspec.structs.replace(span, parts=tuple(parts))) != before:
        book.note(stream, finished, arrived)
    return added


def _span(book: Book, memory: Memory, arrived: int) -> ConversationFinished:
    length = round(max((it.end for it in memory.segments), default=0) * SECOND)
    until = to_micros(memory.finished_at) if memory.finished_at else None
    given = memory.started_at or (None if until else memory.created_at)
    began = to_micros(given) if given else (until or arrived) - length
    return ConversationFinished(book.place, began, max(until or 0, began + length), arrived)


def _worded(
    book: Book, memory: Memory, span: ConversationFinished
) -> Iterator[tuple[str, float | None, float | None, Message]]:
    """Its messages, the segments first, each with a digest of its words and with its seconds."""
    repeats: Counter[str] = Counter()

    def digest(speaker: str, text: str) -> str:
        repeats[said := f"{speaker}\0{text}"] += 1
        return book.digest(memory.id, said, repeats[said])

    for it in () if memory.discarded else memory.segments:
        at = book.local(span.began + round(it.start * SECOND))
        message = Message(text=it.text, speaker=it.voice, author=Author.PERSON, at=at, overheard=True)
        yield digest(it.voice, it.text), it.start, it.end, message
    for text in () if memory.discarded else memory.remarks:
        message = Message(text=text, speaker="Omi", author=Author.AGENT, at=book.local(span.ended))
        yield digest("", text), None, None, message


def _names(segments: Sequence[Segment], live: _Forerunners) -> dict[str, str]:
    """For Omi's labels, the names that the owner gave to those voices while it was live."""
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for number, segment in enumerate(segments):
        if is_label(segment.voice):
            votes[segment.voice].update(it.episode.names.speaker or "" for it in live.of_segment[number])
    likeliest = {voice: names.most_common(1)[0][0] for voice, names in votes.items() if names}
    return {
        voice: name for voice, name in likeliest.items() if name not in ("", OWNER) and not is_label(name)
    }


def _forerunners(book: Book, segments: Sequence[Segment], span: ConversationFinished) -> _Forerunners:
    pages = page_ids(book.place, span.began - LATE, min(span.ended, span.began + DAY) + 2 * LATE)
    pages |= page_ids(book.place, span.arrived - _WAIT, span.arrived)
    # One that is sent again takes nothing that has been said since.
    fragments = {
        it.key: it for it, then in book.arrivals(pages) if then <= span.arrived or span.covers(it.at)
    }
    kept, found = book.kept(fragments), _Forerunners()
    standing = [it for it in fragments.values() if it.key in kept]
    heard = [
        Heard(Said(kept[it.key].episode.text, *it.seconds(span.began)), it.talk, span.covers(it.at))
        for it in standing
    ]
    repeated = Transcript([Said(it.text, it.start, it.end) for it in segments]).repeated(heard)
    for place, numbers in repeated.items():
        found.all.append(kept[standing[place].key])
        for number in numbers:
            found.of_segment[number].append(found.all[-1])
    talks = {standing[place].talk for place in repeated}
    # Their words are gone, so only their times can tell.
    for key in book.positions(fragments.keys() - kept.keys()):
        if (it := fragments[key]).talk in talks or span.covers(it.at):
            middle = sum(it.seconds(span.began)) / 2
            found.erased.update(n for n, each in enumerate(segments) if each.start <= middle <= each.end)
    return found


def _keep_corrections(book: Book, replaced: Mapping[str, Sequence[Kept]]) -> None:
    """The owner's word on a message's sensitivity holds for what takes its place."""
    corrected = {
        key: words
        for key, earlier in replaced.items()
        if (words := [(it.episode, it.level) for it in earlier if it.corrected and it.level])
    }
    events = [
        reclassified(heir.episode.position, level, Cause(SYSTEM, now()), uuid4())
        for key, heir in book.kept(corrected).items()
        if not heir.corrected and (level := inherited(heir.episode, corrected[key]))
    ]
    if events:
        book.workspace.observe(events)
