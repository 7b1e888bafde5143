"""The rules of the board, as decisions on its stream."""

from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mindscape.domain.board.cards import Column
from mindscape.domain.board.deck import Deck, evolve_deck
from mindscape.domain.board.hand import Hand, Held, Place
from mindscape.domain.board.words import board_name
from mindscape.domain.errors import Refused
from mindscape.domain.events import Cause
from mindscape.domain.instants import SECOND
from tests.support.installation import CAUSE


class Table:
    def __init__(self, cards=3):
        self.deck = Deck()
        for _ in range(cards):
            self.do("add", "shop", Column.TODO, "Work", "")

    def do(self, verb, *arguments, by="ada", at=0, **options):
        changes = getattr(Hand(self.deck, by, at * SECOND, **options), verb)(*arguments)
        self.deck = evolve_deck(self.deck, self.deck.events(changes, CAUSE))
        return [change.payload.topic.removeprefix("card.") for change in changes]

    def column(self, column=Column.TODO, board="shop"):
        return [card.number for card in self.deck.column(board, column)]


@settings(deadline=None, database=None, max_examples=50)
@given(st.lists(st.tuples(st.integers(1, 5), st.integers(1, 5), st.booleans()), max_size=40))
def test_a_column_keeps_the_order_that_its_moves_give_a_list(moves):
    table, expected = Table(5), [1, 2, 3, 4, 5]
    for number, beside, after in moves:
        table.do("move", number, Place(after=beside) if after else Place(before=beside))
        if number != beside:
            expected.remove(number)
            expected.insert(expected.index(beside) + after, number)
        assert table.column() == expected


def test_a_card_follows_its_neighbour_to_another_board_and_column():
    table = Table()
    table.do("move", 1, Place("bank", Column.REVIEW))
    table.do("move", 2, Place(before=1))
    assert (table.column(Column.REVIEW, "bank"), table.column()) == ([2, 1], [3])
    with pytest.raises(Refused, match="not in that column"):
        table.do("move", 3, Place("shop", before=1))


def test_a_claim_keeps_others_off_until_it_lapses_but_not_their_notes_nor_an_owner():
    table = Table()
    table.do("claim", 1, 60)
    attempts = [("claim", 60), ("renew", 60), ("release",), ("close",), ("delete",), ("edit", "x", None)]
    for verb, *rest in [*attempts, ("move", Place("bank"))]:
        with pytest.raises(Held, match="held by ada"):
            table.do(verb, 1, *rest, by="bo", at=59)
    with pytest.raises(Held):
        table.do("claim", 1, 60, by="ada")
    assert table.do("note", 1, "Mind the tax.", by="bo") == ["noted"]
    assert table.do("edit", 1, "Better", None, by="owner", overrules=True) == ["retitled"]
    assert table.do("renew", 1, 60, at=59) == ["renewed"]
    with pytest.raises(Refused, match="lapsed"):
        table.do("renew", 1, 60, at=119)
    assert table.do("claim", 1, 60, by="bo", at=119) == ["claimed"]


def test_an_instance_whose_claim_was_replaced_is_refused_under_the_same_name():
    table = Table()
    table.do("claim", 1, 60)
    first = table.deck.card(1).claim.id
    table.do("claim", 1, 60, at=60)
    with pytest.raises(Held):
        table.do("close", 1, at=61, claim_id=first)
    table.do("release", 1, at=61)
    with pytest.raises(Refused, match="has ended"):
        table.do("close", 1, at=61, claim_id=first)


def test_the_next_card_is_an_abandoned_one_and_then_the_top_of_to_do():
    table = Table(4)
    table.do("move", 1, Place(column=Column.DOING))
    table.do("move", 4, Place(column=Column.BACKLOG))
    taken = []
    for at in (0, 60, 61, 62):
        table.do("claim_next", "shop", Column.TODO, 60, at=at, by=f"at {at}")
        taken += [n for n, card in table.deck.cards.items() if card.claim and card.claim.holder == f"at {at}"]
    assert taken == [2, 2, 3]


def test_handing_on_ends_a_claim_and_a_released_card_is_next():
    table = Table()
    table.do("claim", 3, 60)
    table.do("move", 3, Place("bank"))
    assert table.deck.card(3).claim
    assert table.do("move", 3, Place(column=Column.REVIEW), "Please look.") == ["noted", "moved"]
    assert table.do("claim_next", "bank", Column.REVIEW, 60, by="bo") == ["claimed"]
    assert table.column(Column.REVIEW, "bank") == [3]
    table.do("claim", 2, 60)
    table.do("release", 2)
    assert table.column() == [2, 1]


def test_what_holds_already_records_nothing():
    table = Table()
    assert [table.do("close", 1), table.do("close", 1)] == [["closed"], []]
    assert [table.do("reopen", 1), table.do("reopen", 1)] == [["reopened"], []]
    assert table.do("release", 1) == table.do("move", 1, Place(after=3)) == []


def test_a_deleted_cards_number_is_not_used_again():
    table = Table()
    table.do("delete", 3)
    table.do("add", "shop", Column.TODO, "More", "")
    assert table.column() == [1, 2, 4]
    with pytest.raises(Refused, match="#3 was deleted"):
        table.do("note", 3, "Hello?")


def test_no_change_is_dated_before_the_last_when_the_clock_is_set_back():
    earlier = Cause("owner", CAUSE.at - timedelta(hours=1))
    assert Table().deck.timed(earlier).at == CAUSE.at


def test_a_projects_path_and_its_name_in_any_case_are_one_board():
    spellings = ["shop", " Shop ", "/src/shop", "/home/ana/shop/", r"C:\src\shop"]
    assert len({board_name(each, b"key").id for each in spellings}) == 1
    assert board_name("acme/shop", b"key").name == "acme/shop"
