"""The sentences of a message that its author wrote, without listings, logs, quotations and markup."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

MOST_CHARACTERS = 12_000
MOST_SENTENCES = 150
_LONGEST_SENTENCE = 600
"""Patterns see one sentence at a time, so these three bound their work on any text."""

_SHORT_LISTING = 3

_LINE = re.compile(r"[^\n]+")
_FENCE = re.compile(r"[ \t]{0,12}(`{3,}+|~{3,}+)[^`]*$")
_TAG = re.compile(r"(?<!`)<([A-Za-z][\w-]{1,40})(?: [^<>]{0,300})?>")
_CLOSING_TAG = re.compile(r"</([A-Za-z][\w-]{1,40})>")
_BULLET = re.compile(r"[ \t]{0,12}(?:(?P<heading>#{1,6} )|[-*+•] (?:\[[ x]\] )?|\d{1,3}[.)] )")
_NOT_PROSE = re.compile(
    r"""(?x) \ {4} | \t | \ {0,3} (?: [>|{}$#│├└] | // | @@ | [-+]{3} | \[?\d{4}[-/]\d\d[-/]\d\d[T\ ]\d\d:
    | \[?\d\d:\d\d:\d\d | \[?(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL|FAILED|PASSED)\b
    | \[[\w\ ]{1,40}\]\s*$
    | Traceback\ \( | File\ " | at\ \S+\ ?\( | \d+[→:]\S* \s\s | \w{3}\ [\ \d]\d\ \d\d:\d\d:\d\d | diff\ --git
    | (?:def|func|fn|class|const|let|var|import|return)\ [^\n]{0,200}[=({:;] )"""
)
_PUNCTUATION_OF_CODE = re.compile(r"[{}=;<>\\|]")
_INLINE_CODE = re.compile(r"`[^`]{1,200}`")
_LABEL = re.compile(r"\*\*[^*]{1,80}(?::\*\*|\*\*(?= ?[:(\u2013\u2014-]| *$))")
_MARKUP = re.compile(
    r"(`[^`]{1,200}`)|\]\([^() ]{1,300}\)|https?://[^\s)]+|[\w.+-]{1,64}@\w[\w-]*\.[\w.]+|[*\[\]]"
)
_END = re.compile(
    r"(?<!\bMr)(?<!\bMs)(?<!\bMrs)(?<!\bDr)(?<!\bSt)(?<!\bMt)(?<!\bProf)(?<!\bvs)(?<!e\.g)(?<!i\.e)"
    r"(?<!\b[A-Z](?=\.))"
    r"[.!?]{1,9}[\"')]?(?:\s+|$)|[。\uff01\uff1f]"
)
_PLAIN = str.maketrans("\u2018\u2019“”\u2013\u00a0", "''\"\"— ")


class Form(Enum):
    PROSE = auto()
    TITLE = auto()
    """A heading or a label, in which a capital letter means nothing."""
    QUOTED = auto()
    """It begins within quotation marks, so its words are someone else's."""
    CODE = auto()
    """A line of a short listing."""


@dataclass(frozen=True)
class Sentence:
    start: int
    text: str
    """As long as in the message, with spaces in the place of markup."""
    form: Form = Form.PROSE

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def sentences_of(text: str) -> tuple[list[Sentence], bool]:
    """The first of them, and whether there were more."""
    sentences: list[Sentence] = []
    room = MOST_CHARACTERS
    for line in _own_lines(text):
        for sentence in _split(Sentence(line.start, line.text[: MOST_CHARACTERS + 1], line.form)):
            room -= len(sentence.text)
            if room < 0 or len(sentences) == MOST_SENTENCES:
                return sentences, True
            sentences.append(sentence)
        if len(line.text) > MOST_CHARACTERS:
            return sentences, True
    return sentences, False


def _untagged(text: str) -> str:
    """What stands between tags was put there by a program: reminders, recalled memories, output."""
    last_closing = {found[1]: found.start() for found in _CLOSING_TAG.finditer(text)}
    parts, done = list[str](), 0
    for tag in _TAG.finditer(text) if last_closing else ():
        if tag.start() >= done and last_closing.get(tag[1], 0) >= tag.end():
            end = text.index(f"</{tag[1]}>", tag.end()) + len(tag[1]) + 3
            parts += text[done : tag.start()], "\n" * (end - tag.start())
            done = end
    return "".join([*parts, text[done:]])


def _own_lines(text: str) -> Iterator[Sentence]:
    fence, listing = "", list[Sentence]()
    for found in _LINE.finditer(_untagged(text)):
        start, line = found.start(), found[0]
        if (marker := _FENCE.match(line)) and marker[1].startswith(fence):
            if len(listing) <= _SHORT_LISTING:
                yield from listing
            fence, listing = "" if fence else marker[1], []
        elif fence:
            if len(listing) <= _SHORT_LISTING:
                listing.append(Sentence(start, line[:_LONGEST_SENTENCE], Form.CODE))
        elif bullet := _BULLET.match(line):
            yield Sentence(
                start + bullet.end(), line[bullet.end() :], Form.TITLE if bullet["heading"] else Form.PROSE
            )
        elif not _NOT_PROSE.match(line) and not _is_code(line[:_LONGEST_SENTENCE]):
            yield Sentence(start, line)


def _is_code(line: str) -> bool:
    marks = len(_PUNCTUATION_OF_CODE.findall(_INLINE_CODE.sub("", line)))
    return marks > 2 and marks * 25 > len(line)


def _split(line: Sentence) -> Iterator[Sentence]:
    if line.form is Form.CODE:
        yield line
        return
    label = _LABEL.match(line.text)
    text = _MARKUP.sub(lambda found: found[1] or " " * len(found[0]), line.text.translate(_PLAIN))
    start = label.end() if label else 0
    if label:
        yield Sentence(line.start, text[:start], Form.TITLE)
    quoted = False
    for end in [*(found.end() for found in _END.finditer(text, start)), len(text)]:
        if text[start:end].strip():
            form = Form.QUOTED if quoted and line.form is Form.PROSE else line.form
            # The rest of an endless one is left out: its pieces could be mistaken for whole statements.
            yield Sentence(line.start + start, text[start:end][:_LONGEST_SENTENCE].rstrip(), form)
        quoted ^= text.count('"', start, end) % 2 == 1
        start = end
