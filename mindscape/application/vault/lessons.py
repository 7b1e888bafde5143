"""Drafting the notes of the lessons that have climbed to a page."""

from collections.abc import Collection

from mindscape.application.vault.lens import Lens
from mindscape.domain.meditation.kinds import Rung
from mindscape.domain.meditation.report import wording_of
from mindscape.domain.memory.classifier import classify_text
from mindscape.domain.vault.drafts import Draft, Kind, key_of
from mindscape.domain.vault.lesson_note import MOST_RUNS, lesson_note
from mindscape.projections.meditation.records import records_of
from mindscape.projections.vault.exported import runs_named


async def lesson_keys(lens: Lens) -> set[str]:
    """Of all lessons, so that the note of one that was reverted goes."""
    return {key_of(Kind.LESSON, str(number)) for number in (await records_of(lens.spans)).changes.lessons}


async def lesson_drafts(lens: Lens, ids: Collection[str]) -> list[Draft]:
    if not ids:
        return []
    records, drafts = await records_of(lens.spans), []
    changes = records.changes
    for number, lesson in changes.lessons.items():
        if str(number) not in ids or (rung := changes.rung(number) or Rung.NOTE) < Rung.PAGE:
            continue
        rule = wording_of(changes, number, await records.enacted(changes.climbed(number)))
        if rule and classify_text(rule).level.rank <= lens.terms.ceiling.rank:
            latest = lesson.occurrences[::-1][:MOST_RUNS]
            noted = set(await runs_named(lens.memory, {it.trace for it in latest if it.trace}))
            runs = {it.run: lens.local(it.at_us).date() for it in latest if it.run in noted}
            drafts.append(lesson_note(number, lesson.noted.agent, rung, rule, runs, len(lesson.occurrences)))
    return drafts
