"""Every step, night after night, over a conversation of LoCoMo."""

import json
import re
from collections import Counter, defaultdict
from datetime import datetime, timedelta

import pytest

from benchmarks.conversations import conversations
from mindscape.application.night.commands import set_time_zone
from mindscape.entrypoints.chores import night_steps
from mindscape.settings import Settings
from tests.support.installation import CAUSE
from tests.support.memory import Memory, said
from tests.support.nights import run_night

# What the events themselves say, by their topics: the kind, and the list that it counts or else one each.
COUNTED = {
    "duplicate.merged": ("MERGED", None),
    "entities.promoted": ("PROMOTED", "entities"),
    "community.formed": ("COMMUNITIES_FORMED", None),
    "community.changed": ("COMMUNITIES_CHANGED", None),
    "community.dissolved": ("COMMUNITIES_DISSOLVED", None),
    "messages.archived": ("MESSAGES_ARCHIVED", "messages"),
    "entities.archived": ("ENTITIES_ARCHIVED", "entities"),
    "night.reindexed": ("REINDEXED", "messages"),
    "night.repaired": ("REPAIRED", "messages"),
}
STATE = """dreams(days: 366) { day summary counts { kind count } }
    strata(first: 500) { counts { tier kind count } entities { id tier } } archive { messages entities }"""


def counted_from_the_log(memory):
    days = defaultdict(Counter)
    logged = "SELECT topic, payload FROM mindscape.events WHERE workspace = %s"
    for topic, stored in memory.installation.sql(logged, memory.workspace.name):
        fields = json.loads(stored)
        if topic == "night.habit_reviewed":
            days[fields["day"]]["HABITS_KEPT" if fields["kept"] else "STREAKS_ENDED"] += 1
        elif topic in COUNTED:
            kind, listed = COUNTED[topic]
            days[fields["day"]][kind] += len(fields[listed]) if listed else 1
    return days


def recall_at_ten(memory, questions):
    asked = (f"q{n}: recall(query: {json.dumps(each.text)}) {{ key }}" for n, each in enumerate(questions))
    found = [{hit["key"] for hit in hits} for hits in memory.mind(" ".join(asked)).values()]
    return sum(
        len(q.evidence & keys) / len(q.evidence) for q, keys in zip(questions, found, strict=True)
    ) / len(questions)


@pytest.mark.usefixtures("samples")
def test_thirty_nights_fill_all_tiers_keep_recall_and_tell_the_truth(installation):
    talk, memory = conversations()[0], Memory(installation)
    set_time_zone(memory.workspace, "Europe/Lisbon", CAUSE)
    times = [datetime.fromisoformat(turn["at"]) for session in talk.sessions for turn in session]
    for number, session in enumerate(talk.sessions):
        turns = (said(t["text"], t["key"], t["speaker"], at=datetime.fromisoformat(t["at"])) for t in session)
        memory.remember(*turns, conversation=str(number), bulk=True)
    memory.work()
    before = recall_at_ten(memory, talk.questions)

    steps = night_steps(installation.storage, Settings(database_url=installation.url))
    first, apart = min(times).replace(hour=2) + timedelta(days=1), (max(times) - min(times)).days // 28 + 1
    for number in range(30):
        last = first + timedelta(days=number * apart)
        run_night(installation, memory.workspace, *steps, at=last)

    assert last > max(times)
    assert abs(recall_at_ten(memory, talk.questions) - before) <= 0.01 < before
    mind, truth = memory.mind(STATE), counted_from_the_log(memory)
    assert {each["tier"] for each in mind["strata"]["counts"] if each["count"]} == {"L0", "L1", "L2"}
    assert len(mind["dreams"]) == 30
    for dream in mind["dreams"]:
        counts = {each["kind"]: each["count"] for each in dream["counts"]}
        assert counts == truth[dream["day"]]
        numbers = [int(each.replace(",", "")) for each in re.findall(r"\d+(?:,\d{3})*", dream["summary"])]
        assert numbers == list(counts.values())
    kinds = {kind for counts in truth.values() for kind in counts}
    assert kinds >= {"MERGED", "PROMOTED", "COMMUNITIES_FORMED", "MESSAGES_ARCHIVED"}
    assert "REPAIRED" not in kinds

    run_night(installation, memory.workspace, *steps, at=last + timedelta(minutes=5))
    assert memory.mind(STATE) == mind
