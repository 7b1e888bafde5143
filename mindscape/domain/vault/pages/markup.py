"""Links, tags and headings, where Obsidian sees them: not in code or HTML comments, but between `%%`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.utils import EnvType

from mindscape.domain.vault.pages.frontmatter import Properties

_WIKILINK = re.compile(r"!?\[\[((?:(?!\[\[|\]\])[^\n]){1,1000}?)\]\]")
_TAG = re.compile(r"#([^\s\u2000-\u206f\u2e00-\u2e7f'!\"#$%&()*+,.:;<=>?@^`{|}~\[\]\\]+)")
_ELSEWHERE = re.compile(r"[a-z][a-z0-9+.-]*:|//", re.IGNORECASE)
_WHOLE_LINK = re.compile(r"\[\[.*\]\]|\[[^\]]*\]\(.*\)")


@dataclass(frozen=True)
class Mark:
    """A link's target as written, such as `dir/Note#Heading`, or a tag with its `#`."""

    text: str
    is_tag: bool = False


@dataclass(frozen=True)
class Block:
    """A paragraph, or a heading if it has a level."""

    lines: range
    text: str
    level: int
    marks: tuple[Mark, ...]


def _wikilink(state: StateInline, silent: bool) -> bool:
    if not (found := _WIKILINK.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        # In a table, the pipe before a label is escaped.
        target = found[1].partition("|")[0].removesuffix("\\") or found[1]
        state.push("wikilink", "", 0).content = target.strip()
    state.pos = found.end()
    return True


def _tag(state: StateInline, silent: bool) -> bool:
    found = _TAG.match(state.src, state.pos, state.posMax)
    if not found or found[1].isdecimal() or state.linkLevel or state.pending[-1:].strip():
        return False
    if not silent:
        state.push("tag", "", 0).content = found[0]
    state.pos = found.end()
    return True


_MARKDOWN = MarkdownIt("commonmark").disable(["inline", "text_join"], ignoreInvalid=True)
_MARKDOWN.inline.ruler.before("link", "wikilink", _wikilink)
_MARKDOWN.inline.ruler.before("link", "tag", _tag)


def blocks_of(body: str) -> Iterator[Block]:
    references: EnvType = {}
    tokens = _MARKDOWN.parse(body, references)
    for place, token in enumerate(tokens):
        if token.type == "inline" and (opening := tokens[place - 1]).map:
            level = int(opening.tag[1]) if opening.type == "heading_open" and not opening.level else 0
            yield Block(range(*opening.map), token.content, level, tuple(_marks(token.content, references)))


def marks_of(properties: Properties) -> Iterator[Mark]:
    """Only a value that is a link and nothing else counts, and only a tag that is one word."""
    for value in filter(_WHOLE_LINK.fullmatch, properties.values):
        yield from (mark for mark in _marks(value, {}) if not mark.is_tag)
    for name in properties.tags:
        if (found := _TAG.fullmatch(f"#{name.removeprefix('#')}")) and not found[1].isdecimal():
            yield Mark(found[0], is_tag=True)


def _marks(text: str, references: EnvType) -> Iterator[Mark]:
    if "[" not in text and "#" not in text:
        return
    for token in _MARKDOWN.inline.parse(text, _MARKDOWN, references, []):
        if token.type in ("wikilink", "tag"):
            yield Mark(token.content, token.type == "tag")
        elif token.type in ("link_open", "image") and token.markup != "autolink":
            target = str(token.attrs.get("href") or token.attrs.get("src") or "")
            if target and not _ELSEWHERE.match(target):
                yield Mark(unquote(target))
