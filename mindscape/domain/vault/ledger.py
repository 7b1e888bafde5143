"""What a vault's writer keeps between exports. It is derived: the notes themselves say whose they are."""

from msgspec import Struct, field

from mindscape.domain.vault.drafts import Cursor, Listing, Terms


class Filed(Struct, omit_defaults=True):
    path: str
    name: str
    """The stem that its file was given. It differs from the path's if the user has renamed it."""
    title: str = ""
    listing: Listing | None = None
    links: list[str] = field(default_factory=list)
    provisional: bool = False
    edited: bool = False
    suspect: bool = False
    """It was edited, and may hold text that has been withdrawn since."""


class Ledger(Struct, omit_defaults=True):
    origin: str = ""
    terms: Terms = Terms()
    """As they were asked for. A token may have had less."""
    cursor: Cursor | None = None
    notes: dict[str, Filed] = field(default_factory=dict)
    has_copies: bool = False
    """Of notes from before a withdrawal. Their names are not kept, since they may hold what was erased."""
