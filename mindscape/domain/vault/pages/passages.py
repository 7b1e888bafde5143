"""A note in passages: one for each heading that has text below it, and more where that is long."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from urllib.parse import unquote

from mindscape.domain.vault.pages.frontmatter import parted, properties_of
from mindscape.domain.vault.pages.markup import Block, Mark, blocks_of, marks_of

_LONGEST = 2000
"""Characters, after which a passage ends at the next empty line; after twice as many, at any line."""

_MARKERS = " \t-*+>[]"
"""A line of only these, such as an empty item of a list, is no text."""


@dataclass
class Passage:
    headings: list[Block] = field(default_factory=list)
    """Those that it stands under, the outermost first."""
    lines: list[tuple[int, str]] = field(default_factory=list)
    """With their numbers in the body. Frontmatter has -1."""
    marks: list[Mark] = field(default_factory=list)

    @property
    def source(self) -> str:
        return "\n".join(line for _, line in self.lines)

    @property
    def body(self) -> str:
        """Without its own headings, and without runs of empty lines."""
        own = (line.rstrip() for n, line in self.lines if not any(n in each.lines for each in self.headings))
        return "\n\n".join("\n".join(lines) for filled, lines in groupby(own, bool) if filled)


@dataclass(frozen=True)
class Parsed:
    passages: list[Passage]
    aliases: tuple[str, ...]
    fault: str | None
    """What is wrong with its frontmatter, which then counts as plain text."""


def parse_note(text: str) -> Parsed:
    frontmatter, body = parted(text)
    properties = properties_of(frontmatter)
    first = Passage([], [(-1, line) for line in frontmatter.split("\n")], list(marks_of(properties)))
    return Parsed(list(_passages(first, body)), properties.aliases, properties.fault)


def _passages(passage: Passage, body: str) -> Iterator[Passage]:
    """Frontmatter, and a heading with nothing below it, go with the text that follows."""
    headings, marks, size = {}, defaultdict[int, list[Mark]](list), 0
    for block in blocks_of(body):
        if block.level:
            headings[block.lines.start] = block
        text, at, number = unquote(block.text), 0, block.lines.start
        for mark in block.marks:
            found = max(at, text.find(mark.text, at))
            at, number = found, min(number + text.count("\n", at, found), block.lines[-1])
            marks[number].append(mark)
    for number, line in enumerate(body.split("\n")):
        heading = headings.get(number)
        if size and (heading or size > _LONGEST * (2 if line.strip() else 1)):
            yield passage
            passage, size = Passage(passage.headings), 0
        if heading:
            passage.headings = [*(each for each in passage.headings if each.level < heading.level), heading]
        if not passage.headings or number not in passage.headings[-1].lines:
            size += len(line.strip(_MARKERS))
        passage.lines.append((number, line))
        passage.marks += marks.get(number, ())
    if passage.source.strip():
        yield passage
