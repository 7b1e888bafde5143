"""Which scenes play when. A feature joins the sample with a line here."""

from collections.abc import Callable, Iterator
from datetime import datetime, time, timedelta

from mindscape.entrypoints.sample import asking, assistant, coder, rounds
from mindscape.entrypoints.sample.scene import Scene

Script = Callable[[Scene], None]

PAST_DAYS = 3

_DAY: tuple[tuple[time, Script], ...] = (
    *((time(hour), assistant.keep_watch) for hour in range(24)),
    (time(5, 45), rounds.copy_photos),
    (time(6, 15), rounds.read_feeds),
    (time(6, 45), assistant.day_ahead),
    (time(8, 10), assistant.conversation),
    (time(9, 40), assistant.letter),
    (time(10, 15), coder.long_session),
    (time(12, 30), assistant.crowded_conversation),
    (time(13, 20), assistant.question),
    (time(15, 5), assistant.letter),
    (time(16), coder.short_session),
    (time(18, 20), assistant.conversation),
    (time(20, 45), assistant.question),
)

LIVE: tuple[Script, ...] = (
    assistant.conversation,
    assistant.question,
    assistant.letter,
    coder.short_session,
    assistant.conversation,
    assistant.question,
    assistant.crowded_conversation,
    asking.gift,
)

_OPENING: tuple[tuple[int, Script], ...] = (
    (41, asking.full_disk),
    (26, asking.fleece),
    (12, asking.plumbers_quote),
    (2, asking.gift),
)
"""So many minutes before the server starts, so that something waits for whoever looks."""


def written(script: Script, start: datetime, key: str | None = None) -> Scene:
    scene = Scene(script.__name__, start, key)
    script(scene)
    scene.cues.sort(key=lambda cue: cue.at)
    return scene


def first_moment(now: datetime) -> datetime:
    return datetime.combine(now.date() - timedelta(days=PAST_DAYS), time()).astimezone()


def opening_scenes(now: datetime) -> Iterator[Scene]:
    """They are named by the day, so a restart does not ask the same again."""
    for ago, script in _OPENING:
        yield written(script, now - timedelta(minutes=ago), f"{script.__name__} {now.date()}")


def scenes_between(since: datetime, until: datetime) -> Iterator[Scene]:
    """Those of the last few days, in this machine's time zone, that ended between two instants."""
    for days in range(PAST_DAYS, -1, -1):
        for clock, script in _DAY:
            start = datetime.combine(until.date() - timedelta(days=days), clock).astimezone()
            if (
                since - timedelta(hours=2) < start <= until
                and since < (scene := written(script, start)).now <= until
            ):
                yield scene
