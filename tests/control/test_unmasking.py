import pytest

from mindscape.domain.control.unmasking import unmasked
from mindscape.domain.errors import Refused

A, B, M = "ghp_" + "a1" * 18, "ghp_" + "b2" * 18, "[masked]"


@pytest.mark.parametrize(
    ("original", "edited", "restored"),
    [
        ({"password": "pw", "to": "a"}, {"password": M, "to": "b"}, {"password": "pw", "to": "b"}),
        (f"use {A} on prod", f"now use {M} on staging", f"now use {A} on staging"),
        (f"x {A} y {B} z", f"w {M} y {M}", f"w {A} y {B}"),
        ([f"a {A}", f"b {B}"], [f"b {M}", "c", f"a {M}"], [f"b {B}", "c", f"a {A}"]),
        (["-v", f"a {A}"], [f"b {M}"], [f"b {A}"]),
        (f"use {A}", "use nothing", "use nothing"),
        (f"print {M}", f"print {M} {M}", f"print {M} {M}"),
    ],
)
def test_a_secret_goes_back_where_it_came_from(original, edited, restored):
    assert unmasked(edited, original) == restored


@pytest.mark.parametrize(
    ("original", "edited"),
    [
        ({"a": A}, {"b": M}),
        ({"a": A, "b": "plain"}, {"a": M, "b": M}),
        ({A: 1}, {M: 2}),
        ({"password": ["one", "two"]}, {"password": f"{M}!"}),
        (f"x {A} y {B}", f"y {M} x {M}"),
        (f"x {A} y {B}", f"y {M}"),
        (f"x {A}", f"x {M} {M}"),
        ([A, B], [M]),
        (["plain"], [M]),
    ],
)
def test_a_mask_that_could_stand_for_several_secrets_or_none_is_refused(original, edited):
    with pytest.raises(Refused, match="which secret"):
        unmasked(edited, original)
