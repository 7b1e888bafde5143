"""Walking the links between notes."""

from enum import StrEnum

DEEPEST = 10


class LinkDirection(StrEnum):
    OUTWARD = "outward"
    BACKWARD = "backward"
    BOTH = "both"
