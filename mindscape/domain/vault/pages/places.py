"""What a passage's label says of its note."""

from msgspec import Struct


class Link(Struct, frozen=True, omit_defaults=True):
    target: str
    """As written, without its heading and label."""
    entity: str
    """The id of the note that it leads to, or would lead to."""
    resolved: bool = True


class Place(Struct, frozen=True, omit_defaults=True):
    vault: str
    """The name of its folder."""
    path: str
    """Within the vault."""
    entity: str
    heading: str | None = None
    aliases: tuple[str, ...] = ()
    links: tuple[Link, ...] = ()
    tags: tuple[str, ...] = ()

    @property
    def title(self) -> str:
        return title_of(self.path)


def is_note(name: str) -> bool:
    return name.casefold().endswith((".md", ".markdown"))


def bare(path: str) -> str:
    return path.rpartition(".")[0] if is_note(path) else path


def title_of(path: str) -> str:
    return bare(path).rpartition("/")[2]


def trail(*steps: str | None) -> str:
    """Such as a note and the headings within it."""
    return " \u203a ".join(filter(None, steps))
