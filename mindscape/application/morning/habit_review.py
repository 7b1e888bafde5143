"""The night's step that looks back on the day's habits."""

import asyncio

from mindscape.application.memory.journal import Milestone
from mindscape.application.night.night import Night
from mindscape.domain.morning.streaks import review
from mindscape.domain.night.cast import HABITS
from mindscape.domain.wording import counted
from mindscape.projections.memory.graph.fold import GRAPH
from mindscape.projections.morning.habits import active_habits
from mindscape.projections.morning.intentions import INTENTIONS


class HabitReview:
    organism = HABITS
    title = "Review habits"

    def run(self, night: Night, milestone: Milestone) -> None:
        habits = asyncio.run(active_habits(night.snapshot(GRAPH, INTENTIONS), night.zone))
        news = []
        for habit in habits:
            unit = habit.rhythm.unit if habit.rhythm else "day"
            for deed in review(habit.scope, habit.id, habit.rhythm, habit.days, night.day):
                if night.record([deed.event(night.cause)]):
                    news.append(deed)
                    told = f"{'Kept' if deed.kept else 'Missed'}: {habit.name}"
                    streak = f"Its streak {'is' if deed.kept else 'was'} {counted(deed.streak, unit)}."
                    milestone.step([habit.message], told, streak)
        kept = sum(deed.kept for deed in news)
        ended = counted(len(news) - kept, "streak")
        milestone.summary = f"Of {counted(len(habits), 'habit')}, {kept} newly seen kept, and {ended} ended."
