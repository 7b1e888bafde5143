"""The one writer of vaults. It knows neither the API nor the database, so the CLI and the night share it."""

import tempfile
from collections.abc import Callable, Collection, Iterator

import msgspec

from mindscape.application.vault.filing import Filing, Outcome
from mindscape.application.vault.ports import Folder, Press
from mindscape.domain.errors import Refused
from mindscape.domain.vault.drafts import (
    MOST_KEYS,
    MOST_RUNS,
    ChangesWanted,
    Cursor,
    Draft,
    DraftsWanted,
    Kind,
    Terms,
    is_of,
)
from mindscape.domain.vault.indexes import HUB, hub, indexes
from mindscape.domain.vault.ledger import Ledger
from mindscape.domain.vault.markup import LINK

Progress = Callable[[int, int], None]
"""Is told how many notes have been drafted, and of how many."""

_DRAFT = msgspec.json.Decoder(Draft)


def export_vault(press: Press, folder: Folder, terms: Terms, progress: Progress) -> Outcome:
    ledger = folder.ledger() or Ledger()
    changes = press.changes(ChangesWanted(terms, None if folder.was_interrupted else ledger.cursor))
    if ledger.origin not in ("", changes.origin):
        raise Refused("This folder is the vault of another workspace. Choose another folder.")
    ledger.origin, cursor = changes.origin, changes.cursor
    filing = Filing(folder, ledger, changes)
    due = {*changes.keys, *filing.survey(changes.whole)}
    due.update(
        key for key, filed in ledger.notes.items() if changes.whole or filed.provisional or filed.edited
    )
    for fixed in (hub({}, terms), *indexes({})):
        filing.place(fixed)
    # A note can be written only once all that it links to have files, and there may be too many to hold.
    with tempfile.TemporaryFile() as spool:
        for draft in _drafts(press, cursor, filing, ledger, due, progress):
            spool.write(msgspec.json.encode(draft) + b"\n")
        lists = list(indexes(ledger.notes))
        dropped = {key for key in ledger.notes if is_of(key, Kind.INDEX)} - {
            HUB,
            *(each.key for each in lists),
        }
        lists = list(filter(None, [*map(filing.retire, sorted(dropped)), *map(filing.place, lists)]))
        spool.seek(0)
        for line in spool:
            filing.write(_DRAFT.decode(line))
    for draft in lists:
        filing.write(draft)
    filing.write(hub(ledger.notes, cursor.terms))
    outcome = filing.close()
    # Events that concern no note move the log on all the time. They are no reason to write.
    if changes.keys or changes.whole:
        ledger.cursor = cursor
    ledger.terms = terms
    folder.keep(ledger)
    return outcome


def _drafts(
    press: Press, cursor: Cursor, filing: Filing, ledger: Ledger, due: set[str], progress: Progress
) -> Iterator[Draft]:
    """Of those that are due, then of those whose links that has changed. Each has been given its file."""
    asked: set[str] = set()
    while True:
        due.update(key for key, filed in ledger.notes.items() if not filing.relinked.isdisjoint(filed.links))
        if not (wanted := sorted(key for key in due - asked if not is_of(key, Kind.INDEX))):
            return
        total = len(asked) + len(wanted)
        for keys in _requests(wanted):
            progress(len(asked), total)
            asked.update(keys)
            found = {draft.key: draft for draft in press.drafts(DraftsWanted(cursor, keys))}
            # Those that go leave their names free.
            for key in sorted(keys, key=found.__contains__):
                if draft := filing.place(found[key]) if key in found else filing.retire(key):
                    due.update(linked for linked in LINK.findall(draft.text) if linked not in ledger.notes)
                    yield draft


def _requests(keys: Collection[str]) -> Iterator[list[str]]:
    runs = [key for key in keys if is_of(key, Kind.RUN)]
    others = [key for key in keys if not is_of(key, Kind.RUN)]
    for some, size in ((others, MOST_KEYS), (runs, MOST_RUNS)):
        yield from (some[start : start + size] for start in range(0, len(some), size))
