"""The words that a reader of some HTML would see."""

import re
from html.parser import HTMLParser
from typing import NamedTuple

_UNSEEN = frozenset("script style title template noscript svg iframe object select".split())
_VOID = frozenset("area base br col embed hr img input link meta source track wbr".split())
_LINES = frozenset("div li tr dt dd figcaption".split())
_PARAGRAPHS = frozenset(
    "p blockquote pre ul ol dl table hr h1 h2 h3 h4 h5 h6 section article header footer aside figure".split()
)
_HIDING = re.compile(
    r"(?:^|;)(?:display:none|visibility:(?:hidden|collapse)|mso-hide:all|opacity:0(?:\.0*)?)(?:;|!|$)"
)
_FONT_SIZE = re.compile(r"(?:^|;)font-size:(?:(0(?:\.0*)?[a-z%]*)(?:;|!|$))?")
_INVISIBLE = dict.fromkeys([0x00AD, 0x034F, 0x200B, 0x2060, 0xFEFF, 0, *range(0xE0000, 0xE0080)])
_DEEPEST, _MOST_QUOTES = 400, 10


class _Open(NamedTuple):
    tag: str
    is_hidden: bool = False
    is_tiny: bool = False
    """Unlike hiding, a child can undo it, and mail that is laid out in columns does."""
    is_verbatim: bool = False
    quotes: int = 0


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.lines: list[tuple[int, list[str]]] = []
        self._open = [_Open("")]
        self._breaks = 1

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in ("p", "li", "td", "tr") and self._open[-1].tag == tag:
            self._open.pop()
        given, outer = dict(attrs), self._open[-1]
        style = "".join((given.get("style") or "").lower().split())
        is_hidden = outer.is_hidden or tag in _UNSEEN or "hidden" in given or bool(_HIDING.search(style))
        if not is_hidden:
            self._part(tag)
            self._breaks += tag == "br"
        if tag not in _VOID:
            size, quotes = _FONT_SIZE.search(style), min(outer.quotes + (tag == "blockquote"), _MOST_QUOTES)
            is_tiny = bool(size[1]) if size else outer.is_tiny
            self._open.append(_Open(tag, is_hidden, is_tiny, outer.is_verbatim or tag == "pre", quotes))

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.handle_starttag(tag, attrs)
        if tag not in _VOID:
            self.handle_endtag(tag)

    def handle_endtag(self, tag: str) -> None:
        for depth in range(len(self._open) - 1, max(0, len(self._open) - _DEEPEST), -1):
            if self._open[depth].tag == tag:
                if not self._open[depth].is_hidden:
                    self._part(tag)
                del self._open[depth:]
                return

    def handle_data(self, data: str) -> None:
        inner, data = self._open[-1], data.translate(_INVISIBLE)
        if inner.is_hidden or inner.is_tiny:
            return
        for number, words in enumerate(data.split("\n") if inner.is_verbatim else [data]):
            self._breaks += number > 0
            if self._breaks and words.strip():
                if self._breaks > 1 and self.lines:
                    self.lines.append((min(inner.quotes, self.lines[-1][0]), []))
                self.lines.append((inner.quotes, []))
                self._breaks = 0
            if not self._breaks:
                self.lines[-1][1].append(words)

    def _part(self, tag: str) -> None:
        self._breaks = max(self._breaks, 2 if tag in _PARAGRAPHS else int(tag in _LINES))
        if tag in ("td", "th") and not self._breaks:
            self.lines[-1][1].append(" ")


def text_of_html(html: str) -> str:
    """Paragraphs are parted by an empty line, and quoted lines begin with "> ".

    What an element's own attributes hide is left out. Style sheets are not applied.
    """
    reader = _Reader()
    # The parser gives up at a marked section that it does not know, where a browser sees a comment.
    reader.feed(html.replace("<![", "<!-["))
    # A browser drops a tag that never ends. The parser would scan the rest again from each "<" within it.
    if re.match("<[a-zA-Z/!?]", reader.rawdata):
        reader.rawdata = ""
    reader.close()
    return "\n".join(
        ("> " * quotes + " ".join("".join(words).split())).rstrip() for quotes, words in reader.lines
    )
