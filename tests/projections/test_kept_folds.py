from mindscape.application.kept_folds import KeptFolds
from mindscape.projections.traces.fold import TRACES


def test_the_folds_of_quiet_workspaces_make_room_for_those_of_busy_ones():
    kept, folds = KeptFolds(), {name: TRACES.fold() for name in "abcd"}
    for name in "abcad":
        kept.keep(name, {TRACES.name: folds[name]}, 0, 50_000)
    assert [name for name in folds if kept.take(name, TRACES, 50_000) is folds[name]] == ["a", "c", "d"]
