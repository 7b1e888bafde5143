"""What the span of a recall was reminded of."""

from mindscape.domain.memory.recall.reminders import reminders_in
from mindscape.graphql.describing import described, object_type, resolver
from mindscape.graphql.explanations import Explained
from mindscape.graphql.memory.episodes import Episode, episode_type
from mindscape.graphql.scalars import BigInt
from mindscape.projections.memory.episodes import episodes_at


@object_type
class Reminder:
    """A message that an agent was given."""

    position: BigInt = described("The message's.")
    score: float = described("As it was then.")
    episode: Episode | None = described("Null if it is beyond this token, or the instant viewed.")


@object_type
class Reminded(Explained):
    @resolver
    async def recalled(self) -> list[Reminder] | None:
        """What a recall gave, the best first. Null for other spans, and once one of these is erased."""
        if (reminders := reminders_in(await self._results())) is None:
            return None
        reminders = reminders[: self.view.settings.max_page_size]
        found = await episodes_at(self.view.snapshot, [each.position for each in reminders])
        return [
            Reminder(
                position=BigInt(each.position),
                score=each.score,
                episode=episode_type(kept, self.view) if kept else None,
            )
            for each, kept in zip(reminders, found, strict=True)
        ]
