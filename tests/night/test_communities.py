from itertools import combinations

from mindscape.domain.night.consolidation.communities import groups_of, is_hub, shifts


def companies(*cliques):
    pairs = (pair for clique in cliques for pair in combinations(clique, 2))
    return [(int("".join(pair), 36), pair) for pair in pairs]


def after(seated, *cliques):
    """The communities after a night. A new one is named by its members."""
    before = {seat.entity: id for id, seats in seated.items() for seat in seats}
    tied = companies(*cliques)
    found = {id: set(seats) for id, seats in seated.items()}
    for shift in shifts(seated, groups_of(tied, "".join(cliques), before), tied, str):
        id = shift.community or "".join(seat.entity for seat in shift.joined)
        found[id] = found.get(id, set()) - set(shift.left) | set(shift.joined)
    return {id: seats for id, seats in found.items() if seats}


def shown(seated):
    return {id: "".join(sorted(seat.entity for seat in seats)) for id, seats in seated.items()}


def test_the_larger_half_of_a_split_keeps_the_identity():
    whole = after({}, "abcdefg")
    assert shown(after(whole, "abc", "defg")) == {"abcdefg": "defg", "abc": "abc"}


def test_two_that_grow_together_go_on_as_the_larger():
    two = after({}, "abc", "defg")
    assert shown(two) == {"abc": "abc", "defg": "defg"}
    assert shown(after(two, *["abcdefg"] * 2)) == {"defg": "abcdefg"}


def test_a_group_of_strangers_does_not_inherit_from_one_member():
    assert shown(after(after({}, "abcd"), "awxyz")) == {"awxyz": "awxyz"}


def test_the_same_ties_in_any_order_give_the_same_groups():
    tied = companies("abcd", "defg", "ghij", "jkla")
    forth, back = (groups_of(each, "abcdefghijkl", {}) for each in (tied, tied[::-1]))
    assert len(forth) > 1
    assert [set(group) for group in forth] == [set(group) for group in back]


def test_a_small_graph_is_not_cut_into_pairs():
    assert shown(after({}, "abc", "cd")) == {"abcd": "abcd"}


def test_one_message_makes_no_community():
    assert groups_of([(1, "abc")], "abc", {}) == []


def test_a_hub_is_in_many_messages_and_in_a_large_share_of_them():
    assert [is_hub(*counts) for counts in ((30, 100), (30, 1000), (5, 6))] == [True, False, False]
