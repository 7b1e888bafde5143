"""The Consistency Check: all that is new since the last, and in turn a stretch of what is older."""

from collections.abc import Collection, Iterator

from sqlalchemy import select

from mindscape.application.memory.journal import Milestone
from mindscape.application.night.night import Night
from mindscape.application.verify import check_stretch
from mindscape.domain.errors import Refused
from mindscape.domain.night.cast import CONSISTENCY
from mindscape.domain.night.upkeep import Derived, MessagesRepaired, observed
from mindscape.domain.wording import counted
from mindscape.projections.memory import mending, posts, vectors

_STRETCH = 5000
OLDER = 15_000
"""Events a night. It keeps a quiet night short, however long the log."""

_CHECKED = "consistency: new"
_REVISITED = "consistency: old"


class ConsistencyCheck:
    organism = CONSISTENCY
    title = "Check the log against its chain, and memory against the log"

    def run(self, night: Night, milestone: Milestone) -> None:
        name = night.workspace.name
        head = night.snapshot(*(part.projection for part in mending.PARTS)).position
        with night.views.connect() as connection:
            marks = select(posts.reached(name, _CHECKED, 0), posts.reached(name, _REVISITED, 0))
            checked, revisited = connection.execute(marks).one()
        new = [(after, min(head, after + _STRETCH)) for after in range(checked, head, _STRETCH)]
        repairs, damage = 0, None
        for mark, stretches in ((_CHECKED, new), (_REVISITED, _older(revisited, checked))):
            for after, upto in stretches:
                night.wait()
                # Nothing is repaired from a stretch that cannot be trusted, and no mark passes it.
                if found := check_stretch(night.views, name, after, upto):
                    damage = damage or found
                    break
                repairs += self._repair(night, milestone, after, upto)
                with night.views.begin() as connection:
                    posts.place(connection, name, mark, upto)
        if damage:
            raise Refused(
                f"Event {damage.position} is damaged. {damage.problem} "
                "`mindscape verify` lists all such events, and only a backup can bring them back."
            )
        looked = f"{counted(head - checked, 'new event')} and {min(checked, OLDER):,} older"
        milestone.summary = f"Checked {looked}. The chain holds, and it made {counted(repairs, 'repair')}."

    def _repair(self, night: Night, milestone: Milestone, after: int, upto: int) -> int:
        name, repairs = night.workspace.name, 0
        skipped = night.workspace.skips().skipped
        for part in mending.PARTS:
            with night.views.connect() as connection:
                logged = mending.events_of(connection, name, part, after, upto)
                folded = [event for event in logged if (part.projection.name, event.position) not in skipped]
                suspects = mending.astray(connection, name, part, folded)
            if suspects:
                with night.views.begin() as connection:
                    mended = mending.mend(connection, name, part, suspects)
                repairs += self._record(night, milestone, part.name, mended)
        with night.views.begin() as connection:
            mended = vectors.replace_unsound(connection, name, after, upto)
        return repairs + self._record(night, milestone, Derived.VECTORS, mended)

    def _record(self, night: Night, milestone: Milestone, part: Derived, messages: Collection[int]) -> int:
        if messages:
            deed = MessagesRepaired(night.day, part, tuple(sorted(messages)))
            night.record([observed(deed, night.id, night.cause)])
            done = f"Repair the {part} of {counted(len(messages), 'message')}"
            milestone.step((), done, "They did not agree with the log.")
        return len(messages)


def _older(revisited: int, checked: int) -> Iterator[tuple[int, int]]:
    """Stretches that go on from the last night's, and round to the start."""
    left, after = min(checked, OLDER), revisited
    while left:
        after = 0 if after >= checked else after
        upto = min(checked, after + min(left, _STRETCH))
        yield after, upto
        left, after = left - (upto - after), upto
