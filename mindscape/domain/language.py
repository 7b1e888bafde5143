"""What is known of one call to a language model, besides its words."""

from dataclasses import dataclass
from datetime import datetime

from mindscape.domain.spans import Tokens


@dataclass(frozen=True)
class ModelCall:
    provider: str
    model: str
    started_at: datetime
    ended_at: datetime
    tokens: Tokens | None = None
    failure: str | None = None
    """Why it gave no answer. Never words of the prompt or the reply."""
