"""Counting the tests of a JUnit XML report, as a stream, so that its size does not matter."""

from dataclasses import dataclass, field
from typing import BinaryIO
from xml.parsers import expat

from mindscape.domain.errors import Refused

_SUITES = ("testsuites", "testsuite")
_DEEPEST = 100
_MOST_NAMED = 20
_LONGEST_NAME = 200


@dataclass
class Counts:
    passes: int = 0
    failures: int = 0
    skips: int = 0
    failed: list[str] = field(default_factory=list)
    """The names of the first few."""

    @property
    def total(self) -> int:
        return self.passes + self.failures + self.skips


@dataclass
class _Element:
    tag: str
    attributes: dict[str, str]
    counted_before: int
    children: set[str] = field(default_factory=set)

    def number(self, *names: str) -> int:
        given = (self.attributes.get(name, "") for name in names)
        return sum(int(text) for text in given if text.isdecimal() and len(text) < 10)


def count_tests(report: BinaryIO, counts: Counts) -> None:
    """Adds to `counts`."""
    path: list[_Element] = []

    def refuse_doctype(*_: object) -> None:
        # Entities are declared there, and with them go expansion bombs and references to other files.
        raise Refused("It has a DOCTYPE, which no JUnit report needs.")

    def start(name: str, attributes: dict[str, str]) -> None:
        tag = name.rpartition(":")[2]
        if (not path and tag not in _SUITES) or len(path) > _DEEPEST:
            raise Refused("It is XML, but not a JUnit report.")
        if path and tag in ("failure", "error", "skipped"):
            path[-1].children.add(tag)
        path.append(_Element(tag, attributes, counts.total))

    parser = expat.ParserCreate()
    parser.StartDoctypeDeclHandler = refuse_doctype
    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: _count(path.pop(), counts)
    try:
        parser.ParseFile(report)
    except (expat.ExpatError, LookupError, ValueError) as error:
        raise Refused(f"It cannot be read as XML: {error}.") from None


def _count(element: _Element, counts: Counts) -> None:
    """By the cases where there are any, since writers disagree on what a suite's own totals hold."""
    broke = element.children & {"failure", "error"}
    if broke and element.tag in ("testcase", *_SUITES):
        counts.failures += 1
        if len(counts.failed) < _MOST_NAMED:
            names = (element.attributes.get(key) for key in ("classname", "name"))
            counts.failed.append(" ".join(filter(None, names))[:_LONGEST_NAME])
    elif element.tag == "testcase":
        skipped = element.children or element.attributes.get("status") in ("notrun", "disabled", "skipped")
        counts.skips += bool(skipped)
        counts.passes += not skipped
    elif element.tag in _SUITES and counts.total == element.counted_before:
        failures, skips = element.number("failures", "errors"), element.number("skipped", "disabled")
        counts.passes += max(0, element.number("tests") - failures - skips)
        counts.failures += failures
        counts.skips += skips
