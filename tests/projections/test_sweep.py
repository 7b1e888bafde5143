from mindscape.entrypoints.sweep import Sweep


def test_idle_workspaces_take_turns_and_one_that_changed_is_looked_at_each_time():
    sweep, heads = Sweep(), {f"w{number}": 1 for number in range(100)}
    assert sweep.due(heads) == heads.keys()
    heads["w3"] = 2
    rounds = [sweep.due(heads) for _ in range(25)]
    assert all("w3" in due and len(due) <= 12 for due in rounds)
    assert set().union(*rounds) == heads.keys()
