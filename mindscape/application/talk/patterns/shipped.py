"""The data files of the library."""

from functools import cache
from importlib.resources import files
from typing import Any

import msgspec

from mindscape.domain.talk.patterns.pattern import Pattern


def _read(name: str) -> Any:
    import yaml

    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    return yaml.load(files(__package__).joinpath(name).read_bytes(), loader)


@cache
def starters() -> tuple[Pattern, ...]:
    return msgspec.convert(_read("starters.yaml"), tuple[Pattern, ...])


@cache
def ordinary_talk() -> tuple[str, ...]:
    return msgspec.convert(_read("ordinary.yaml"), tuple[str, ...])
