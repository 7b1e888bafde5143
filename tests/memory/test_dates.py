from datetime import date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mindscape.domain.memory.dates import periods_in

THURSDAY = datetime.fromisoformat("2022-03-10T12:00Z")


def days(text, at=THURSDAY, **options):
    return [f"{each.first}..{each.last}" for each in periods_in(text, at, **options)]


def test_yesterday_is_counted_from_the_messages_own_day():
    (period,) = periods_in("I sold the bike yesterday", THURSDAY)
    assert (period.start, period.end, period.first, period.last) == (16, 25, *[date(2022, 3, 9)] * 2)


def test_today_is_the_day_at_the_senders_offset():
    assert days("I signed today", datetime.fromisoformat("2025-02-03T21:30-08:00")) == [
        "2025-02-03..2025-02-03"
    ]


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("the day before yesterday", "2022-03-08", None),
        ("last Thursday", "2022-03-03", None),
        ("next Monday", "2022-03-14", None),
        ("on Friday", "2022-03-04", None),
        ("three days ago", "2022-03-07", None),
        ("last week", "2022-02-28", "2022-03-06"),
        ("last weekend", "2022-03-05", "2022-03-06"),
        ("in two weeks", "2022-03-21", "2022-03-27"),
        ("in the last 3 days", "2022-03-07", "2022-03-10"),
        ("4 months ago", "2021-11-01", "2021-11-30"),
        ("last year", "2021-01-01", "2021-12-31"),
        ("in June", "2021-06-01", "2021-06-30"),
        ("in May 2019", "2019-05-01", "2019-05-31"),
        ("on Friday, 7th of May, 2021", "2021-05-07", None),
        ("on Sept. 3, 2020", "2020-09-03", None),
        ("by February 29", "2020-02-29", None),
        ("since 2021-12-24", "2021-12-24", None),
        ("the last week of January 2022", "2022-01-25", "2022-01-31"),
        ("last winter", "2021-12-01", "2022-02-28"),
        ("in the summer of 2020", "2020-06-01", "2020-08-31"),
        ("in 2019", "2019-01-01", "2019-12-31"),
    ],
)
def test_words_name_their_days(text, first, last):
    assert days(f"It was {text}, I think.") == [f"{first}..{last or first}"]


def test_looking_ahead_takes_the_coming_one():
    assert days("by Friday or in June", ahead=True) == ["2022-03-11..2022-03-11", "2022-06-01..2022-06-30"]


@pytest.mark.parametrize(
    "text", ["this may fail", "these 2 may fail", "30 February 2022", "port 2022", "v1.2022-01-01", "May I?"]
)
def test_what_only_looks_like_a_date_is_none(text):
    assert days(text) == []


@given(
    st.lists(
        st.sampled_from("in on last next the 0 31 999 2020 May Friday week years ago of , \u017f".split())
    ),
    st.integers(1000, 8999),
)
def test_no_words_make_it_fail(words, year):
    assert all(each.first <= each.last for each in periods_in(" ".join(words), THURSDAY.replace(year=year)))
