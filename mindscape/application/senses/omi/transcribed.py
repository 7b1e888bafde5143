"""Where Omi has transcribed the same sound as speech has, Omi's words stand: they say who the wearer is."""

from collections.abc import Sequence

from mindscape.application.senses.omi.book import Book
from mindscape.domain.instants import SECOND, to_micros
from mindscape.domain.memory.messages import scope_id, within_scope
from mindscape.domain.senses.omi.ledger import Fragment, FragmentsHeard, page_id, page_ids
from mindscape.domain.senses.omi.placing import LATE, Arrival, talk_name
from mindscape.domain.senses.omi.superseding import Heard, Said, Transcript
from mindscape.domain.senses.speech.recordings import KEY
from mindscape.projections.memory.episodes import as_kept, select_kept
from mindscape.projections.speech import select_writers

_LAG = 5 * SECOND
"""Between a sound and its live segment."""


def is_transcribed_by_omi(book: Book, channel: str, since: int, until: int) -> bool:
    known = book.arrivals(page_ids(book.place, since, until + LATE), channel)
    return any(
        not it.transcribed and it.at <= until + _LAG and since <= it.at + (it.end - it.start) * SECOND
        for it, _ in known
    )


def enter_transcribed(book: Book, channel: str, talk: int, since: int, until: int) -> list[int]:
    """Makes fragments of what speech has remembered of a stretch, and returns their times."""
    workspace, key = book.workspace, book.workspace.store.key
    scope, rows = scope_id(key, book.scope), workspace.store.rows
    conversation = within_scope(key, "conversation", scope, talk_name(talk))
    positions = [row.position for row in rows(select_writers(workspace.name, scope, conversation))]
    episodes = (as_kept(row).episode for row in rows(select_kept(workspace.name, positions)))
    said = {it.names.key: to_micros(it.at) for it in episodes if it.names.key.startswith(KEY)}
    pages = page_ids(book.place, since - 2 * LATE, until + 2 * LATE)
    entered = {it.key for it, _ in book.arrivals(pages, channel)}
    fresh = tuple(
        Fragment(name, talk, at, 0, 0, transcribed=True)
        for name, at in said.items()
        if at >= since and name not in entered
    )
    if fresh:
        book.note(page_id(book.place, until), FragmentsHeard(channel, until, fresh), until)
    yield_to_omi(book, book.arrivals(pages, channel), since, until)
    return [it.at for it in fresh]


def yield_to_omi(book: Book, known: Sequence[Arrival], since: int, until: int) -> None:
    """Withdraws what speech has heard about that time, and Omi has too."""
    near = [it for it, _ in known if since - 2 * LATE <= it.at <= until + 2 * LATE]
    if not any(it.transcribed for it in near):
        return
    kept = book.kept(it.key for it in near)
    ours = [it for it in near if it.transcribed and it.key in kept]
    heard = [Heard(_timeless(kept[it.key].episode.text), it.talk, True) for it in ours]
    live = sorted((it for it in near if not it.transcribed and it.key in kept), key=lambda it: it.at)
    rivals = [[kept[it.key] for it in live]]
    for finished in book.finished_since(since):
        if finished.began - LATE <= until and since <= finished.ended + LATE:
            parts = book.kept(it.key for it in finished.parts if it.start is not None)
            rivals.append(sorted(parts.values(), key=lambda it: it.episode.at))
    for rival in rivals:
        repeated = Transcript([Said(it.episode.text, 0, 0) for it in rival]).repeated(heard)
        book.supersede([(kept[ours[place].key], [rival[n] for n in by]) for place, by in repeated.items()])


def _timeless(text: str) -> Said:
    """Its seconds are not on Omi's clock, so they lie beside no part's."""
    return Said(text, float("-inf"), float("-inf"))
