"""Text as the log can keep it."""

from mindscape.domain.errors import Refused

MAX_NAME = 256


def checked_name(name: str, field: str) -> str:
    name = name.strip()
    if not 0 < len(name) <= MAX_NAME or not name.isprintable():
        raise Refused(f"The {field} must have 1 to {MAX_NAME} printable characters.", field=field)
    return name


def storable(text: str) -> str:
    """Postgres holds neither NUL nor half a surrogate pair."""
    if "\0" in text:
        text = text.replace("\0", "\u2400")
    if not text.isascii():
        try:
            text.encode()
        except UnicodeEncodeError:
            return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text
