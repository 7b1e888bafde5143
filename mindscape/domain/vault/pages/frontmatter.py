"""A note's properties. The YAML is composed and never constructed, so dates and templates do no harm."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import yaml

_FRONTMATTER = re.compile(r"---[ \t]*\n(.*?)^---[ \t]*$\n?", re.DOTALL | re.MULTILINE)
_EXPORTED = re.compile(r"""^["']?mindscape["']?[ \t]*:""", re.MULTILINE)
_LONGEST = 64_000


@dataclass(frozen=True)
class Properties:
    tags: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    values: tuple[str, ...] = ()
    """Every text in it, any of which may be a link."""
    fault: str | None = None


def plain_lines(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def parted(text: str) -> tuple[str, str]:
    """The frontmatter without its fences, and the rest."""
    found = _FRONTMATTER.match(text)
    return (found[1], text[found.end() :]) if found else ("", text)


def is_exported(text: str) -> bool:
    """Whether `mindscape vault export` wrote it."""
    return bool(_EXPORTED.search(parted(text)[0]))


def properties_of(frontmatter: str) -> Properties:
    if len(frontmatter) > _LONGEST:
        return Properties(fault=f"has more than {_LONGEST:,} characters")
    try:
        root = yaml.compose(frontmatter, yaml.SafeLoader)
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        return Properties(fault="is not valid YAML" + (f" (line {mark.line + 2})" if mark else ""))
    if not isinstance(root, yaml.MappingNode):
        return Properties(fault=root and "is no list of properties")
    named = {key.value.casefold(): value for key, value in root.value if isinstance(key, yaml.ScalarNode)}
    tags, aliases = (tuple(_texts(named.get(name))) for name in ("tags", "aliases"))
    return Properties(tags, aliases, tuple(_texts(root)))


def _texts(node: yaml.Node | None) -> Iterator[str]:
    """Each node once, however often an anchor repeats it."""
    waiting, seen = [node], set()
    while waiting:
        if id(node := waiting.pop()) in seen:
            continue
        seen.add(id(node))
        if isinstance(node, yaml.SequenceNode):
            waiting += reversed(node.value)
        elif isinstance(node, yaml.MappingNode):
            waiting += (value for _, value in reversed(node.value))
        elif node is not None and not node.tag.endswith(":null") and node.value.strip():
            yield node.value.strip()
