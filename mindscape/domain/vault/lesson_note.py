"""A lesson's note."""

from collections.abc import Mapping
from datetime import date

from mindscape.domain.meditation.kinds import Rung
from mindscape.domain.vault.drafts import Draft, Kind, Listing, key_of
from mindscape.domain.vault.indexes import FOLDERS, up_to
from mindscape.domain.vault.markup import Property, callout, inline, link, note, plain, section
from mindscape.domain.wording import counted

MOST_RUNS = 50


def lesson_note(
    number: int, agent: str, rung: Rung, rule: str, runs: Mapping[str, date], total: int
) -> Draft:
    """`runs` are those with the mistake that have a note."""
    title = f"Lesson {number}"
    properties: dict[str, Property] = {
        "type": "lesson",
        "tags": ["mindscape/lesson"],
        "agent": plain(agent),
        "rung": rung.name.lower(),
        "occurrences": total,
    }
    lines = [f"{link(key_of(Kind.RUN, id))} · {day}" for id, day in runs.items()]
    blocks = [f"# {title}", up_to(Kind.LESSON), callout("tip", "The rule", [inline(rule, 1000)])]
    text = note(properties, [*blocks, *section("Where the mistake was made", lines)])
    listing = Listing("all", "all agents", "The latest first", f"{number:06}", counted(total, "occurrence"))
    return Draft(key_of(Kind.LESSON, str(number)), title, FOLDERS[Kind.LESSON], [title], text, True, listing)
