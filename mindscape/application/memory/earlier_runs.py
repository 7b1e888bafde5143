"""Earlier runs, found by recalling what was said in them. So memory's rights are all that it needs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from mindscape.application.memory.recalling import Asker, Recollection, Wish, recall
from mindscape.application.services import Services
from mindscape.domain.access import Principal
from mindscape.projections.snapshot import Snapshot

_CANDIDATES = 200


@dataclass(frozen=True)
class Selection:
    runs: int
    messages: int
    """Of each run."""
    besides: str | None = None
    """A run to leave out."""
    share: float = 0
    """Of the best score, which a run must reach."""
    archived: bool = True
    """Whether to take what has faded too."""


async def earlier_runs(
    services: Services, snapshot: Snapshot, reader: Principal, wish: Wish, asker: Asker, selection: Selection
) -> dict[str, list[Recollection]]:
    """The best run first, and each one's messages in the order said. Only these are traced as recalled."""
    wish = replace(wish, from_runs=True, first=min(_CANDIDATES, services.settings.max_page_size))
    found = await recall(services, snapshot, reader, wish, asker, partial(_select, selection))
    runs = _by_run(found)
    return {run: sorted(said, key=lambda each: each.kept.episode.at) for run, said in runs.items()}


def _select(selection: Selection, found: Sequence[Recollection]) -> list[Recollection]:
    others = [each for each in found if each.kept.episode.ids.run_id != selection.besides]
    # The best sets the bar even if it is archived, or weak matches would take its place.
    bar = selection.share * others[0].score if others else 0
    runs = _by_run([each for each in others if selection.archived or not each.archived]).values()
    near = [said for said in runs if said[0].score >= bar][: selection.runs]
    return [each for said in near for each in said[: selection.messages]]


def _by_run(found: Sequence[Recollection]) -> dict[str, list[Recollection]]:
    runs: dict[str, list[Recollection]] = {}
    for each in found:
        if run := each.kept.episode.ids.run_id:
            runs.setdefault(run, []).append(each)
    return runs
