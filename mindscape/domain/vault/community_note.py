"""A community's note."""

from collections.abc import Sequence
from datetime import date

from mindscape.domain.vault.drafts import Draft, Kind, Listing, key_of
from mindscape.domain.vault.filenames import short_id
from mindscape.domain.vault.indexes import FOLDERS, up_to
from mindscape.domain.vault.markup import Property, inline, link, note, plain, section
from mindscape.domain.wording import counted

_MOST_MEMBERS = 500


def community_note(
    scope_id: str, scope: str, id: str, name: str, formed: date, members: Sequence[str]
) -> Draft:
    """Its name follows its weightiest members, so its file is named by its id."""
    key, size = key_of(Kind.COMMUNITY, scope_id, id), len(members)
    properties: dict[str, Property] = {
        "type": "community",
        "tags": ["mindscape/community"],
        "aliases": [plain(name)],
        "scope": plain(scope, 256),
        "formed": formed,
        "members": size,
    }
    links = [link(key_of(Kind.ENTITY, scope_id, member)) for member in members[:_MOST_MEMBERS]]
    text = note(properties, [f"# {inline(name)}", up_to(Kind.COMMUNITY), *section("Members", links, size)])
    listing = Listing(scope_id, scope, "The largest first", f"{10**9 - size}", counted(size, "member"))
    names = [f"Community {short_id(key)}"]
    return Draft(key, plain(name), FOLDERS[Kind.COMMUNITY], names, text, lasting=True, listing=listing)
