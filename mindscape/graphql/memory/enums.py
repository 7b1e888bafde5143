"""Import them from here: an enum must be described before any type uses it."""

from mindscape.domain.memory.messages import Author
from mindscape.domain.memory.sensitivity import Sensitivity
from mindscape.graphql.describing import describe_enum

__all__ = ["Author", "Sensitivity"]

describe_enum(
    Author,
    "Who wrote a message.",
    PERSON="A person.",
    AGENT="An agent or a model.",
    SYSTEM="A program, such as a system prompt. It is kept and recalled, but backs no fact.",
)
describe_enum(
    Sensitivity,
    "How guarded a message is. A token with a ceiling reads only up to it.",
    OPEN="Nothing personal.",
    PRIVATE="Personal, such as family or contact details.",
    SENSITIVE="Harmful if it got out, such as health or money.",
    FORBIDDEN="Opens doors, such as a passcode. It is kept and found by keyword, but no model reads it.",
)
