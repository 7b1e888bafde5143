from collections import Counter

from mindscape.entrypoints.tide import Tide


def calm_after(batches, topic, pace):
    tide = Tide()
    for number, size in enumerate(batches):
        tide.note(Counter({topic: size}), number * pace)
    end = (len(batches) - 1) * pace
    return tide.is_calm(end), tide.is_calm(end + 2)


def test_an_import_is_a_flood_however_small_its_batches_until_it_ends():
    assert calm_after([100] * 10, "span.glimpsed", 0.1) == (False, True)
    assert calm_after([1000], "message.remembered", 1) == (False, True)


def test_live_work_and_the_lanes_own_events_are_no_flood():
    assert calm_after([100] * 10, "span.glimpsed", 1) == (True, True)
    assert calm_after([400] * 10, "message.classified", 0.1) == (True, True)


def test_an_endless_flood_does_not_hold_work_up_for_ever():
    assert calm_after([500] * 700, "span.observed", 1) == (True, True)
