"""The briefing's lines for mail that needs a reply."""

from typing import TYPE_CHECKING

from mindscape.domain.morning.briefing import MOST_LINES, Findings, Line, page_link
from mindscape.projections.senses.mail.mails import unanswered

if TYPE_CHECKING:
    from mindscape.application.morning.sections import Morning

_DAYS = 7


async def unanswered_mail(morning: "Morning") -> Findings:
    """A stranger's words go into no notification."""
    found, total = await unanswered(morning.snapshot, morning.midnight(-_DAYS), MOST_LINES)
    lines = [
        Line(
            it.envelope.subject or "(no subject)",
            page_link("senses", {"mail": it.id}),
            f"From {it.envelope.who}",
            may_leave=False,
        )
        for it in found
    ]
    return Findings(lines, total)
