"""Whatever is shortened for a model or a reader says so, in one form."""

CUT = "[CUT"


def cut(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]} {CUT}: {len(text) - most:,} more characters]"


def left_out(number: int, what: str) -> str:
    """For the end of a list."""
    return f"{CUT}: {number:,} more {what}]"


def begun(preview: str) -> str:
    """A preview ends in an ellipsis where it was cut, by an unknown amount."""
    return f"{preview[:-1]} {CUT}: the rest]" if preview.endswith("…") else preview
