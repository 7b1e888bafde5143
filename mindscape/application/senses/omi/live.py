"""Remembering live segments, each once, however often and however late they come."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from mindscape.application.senses.omi.book import Book
from mindscape.application.senses.omi.transcribed import yield_to_omi
from mindscape.domain.instants import MINUTE
from mindscape.domain.memory.messages import Author, Message
from mindscape.domain.senses.omi.deliveries import Live, Segment
from mindscape.domain.senses.omi.ledger import Fragment, FragmentsHeard, page_id, page_ids, words_of
from mindscape.domain.senses.omi.placing import Arrival, placed, talk_name, versions
from mindscape.domain.senses.omi.superseding import Heard, Said, Transcript

FILES = "files"
"""The channel of what is imported."""

_RECENT = 10 * MINUTE


def take_live(book: Book, live: Live, arrived: int, channel: str) -> int:
    """Returns how many messages are new."""
    known = book.arrivals(page_ids(book.place, arrived - _RECENT, arrived + _RECENT), channel)
    by_words = {words_of(it.fragment.key): it.fragment for it in known}
    latest, fresh, heard = max((it.end for it in live.segments), default=0), [], {}
    for segment in live.segments:
        words = book.digest(channel, segment.start, segment.end, segment.voice, segment.text)
        if words not in by_words:
            talk, at = placed(segment, latest, arrived, known)
            slot = None if segment.id is None else book.digest(segment.id)
            # "Good morning" may come again tomorrow, at the same second. A file that comes again is the same.
            key = words if channel == FILES else f"{words}.{arrived // _RECENT}"
            by_words[words] = Fragment(key, talk, at, segment.start, segment.end, slot)
            fresh.append(by_words[words])
            known.append(Arrival(by_words[words], arrived))
        heard[by_words[words]] = segment
    if fresh:
        book.note(page_id(book.place, arrived), FragmentsHeard(channel, arrived, tuple(fresh)), arrived)
    added = _remember(book, _unfinished(book, heard, arrived), known)
    yield_to_omi(book, known, arrived, arrived)
    return added


def _unfinished(book: Book, heard: dict[Fragment, Segment], arrived: int) -> dict[Fragment, Segment]:
    """Without those that a finished conversation has overtaken."""
    for finished in book.finished_since(arrived - _RECENT) if heard else ():
        if finished.arrived > arrived + _RECENT and not finished.covers(arrived):
            continue
        kept = book.kept(part.key for part in finished.parts if part.start is not None)
        parts = [
            Said(kept[it.key].episode.text, it.start or 0, it.end or 0)
            for it in finished.parts
            if it.key in kept
        ]
        repeated = Transcript(parts).repeated(
            [
                Heard(Said(segment.text, it.start, it.end), it.talk, finished.covers(it.at))
                for it, segment in heard.items()
            ]
        )
        heard = {it: segment for place, (it, segment) in enumerate(heard.items()) if place not in repeated}
    return heard


def _remember(book: Book, heard: Mapping[Fragment, Segment], known: Sequence[Arrival]) -> int:
    talks: dict[int, list[Message]] = defaultdict(list)
    outgrown = []
    for fragment, segment in heard.items():
        *others, standing = versions(fragment, known)
        if standing != fragment:
            continue
        earlier = list(book.kept(it.key for it in others).values())
        outgrown += earlier
        talks[fragment.talk].append(
            Message(
                text=segment.text,
                key=fragment.key,
                speaker=segment.voice,
                author=Author.PERSON,
                overheard=True,
                at=book.local(fragment.at),
                sources=tuple(it.episode.position for it in earlier),
            )
        )
    added = sum(book.remember(talk_name(talk), messages) for talk, messages in talks.items())
    book.withdraw(outgrown)
    return added
