"""Reading a gauge off the history."""

from collections.abc import Collection

from mindscape.domain.control.reputation import Word
from mindscape.domain.meditation.commands import doing, went_wrong
from mindscape.domain.meditation.gauges import Gauge, Measure, Reading, reading_of
from mindscape.domain.meditation.history import Act, History, cost_of
from mindscape.domain.meditation.layers.behaviour import bypasses_in
from mindscape.domain.meditation.layers.helpfulness import harm
from mindscape.domain.meditation.layers.identity import lapses
from mindscape.domain.meditation.layers.repeats import repeats_in

HARM = Gauge(Measure.HARM)

_REFUSED = (Word.REJECTED, Word.FAULTED, Word.FAILED)


def read_gauge(
    history: History,
    gauge: Gauge,
    agent: str,
    projects: Collection[str] = (),
    since: int = 0,
    mistaken: Collection[str] = (),
) -> Reading:
    """Of what began from `since` on. `mistaken` are the runs in which a lesson's mistake was made."""
    keys = gauge.keys

    def counts(act: Act) -> bool:
        return act.agent == agent and act.start >= since and (not projects or act.project in projects)

    def is_named(act: Act) -> bool:
        return history.key_of(act) in keys or (bool(act.tool) and history.keyed(doing(act)) in keys)

    acts = list(filter(counts, history.acts))
    runs = [id for id, own in history.runs.items() if counts(own[0])]
    samples: list[float]
    match gauge.measure:
        case Measure.FAILURES:
            samples = [went_wrong(it) for it in acts if it.tool and is_named(it)]
        case Measure.SECONDS:
            samples = [it.seconds for it in acts if history.key_of(it) in keys]
        case Measure.TURN_SECONDS:
            samples = [it.seconds for it in acts if it.parent is None]
        case Measure.REPEATS:
            repeats = repeats_in(history)
            samples = [it in repeats for it in acts if it.tool in keys]
        case Measure.COST:
            samples = [
                float(cost_of(call)) for call, act in history.calls.items() if call.rate and counts(act)
            ]
        case Measure.BYPASSES:
            bypassed = {act.run for act, *_ in bypasses_in(history)}
            samples = [id in bypassed for id in runs]
        case Measure.RECURRENCE:
            samples = [id in mistaken for id in {*runs, *mistaken}]
        case Measure.REFUSALS:
            own = (
                it for it in history.answered if it.agent == agent and it.action in keys and it.at >= since
            )
            samples = [it.word in _REFUSED for it in own if it.word]
        case Measure.CORRECTIONS:
            samples = [it.fault is not None for it in history.extracted if it.at >= since]
        case Measure.REVIVALS:
            samples = [bool(it.used) for it in history.archived if it.at >= since]
        case Measure.BACKUP_WAIT:
            samples = [it.before_backup for it in history.nights if it.at >= since]
        case Measure.COMPLAINTS:
            samples = lapses(history, keys[0], since)
        case Measure.HARM:
            samples = harm(history, agent, since)
    return reading_of(list(map(float, samples)))
