import pytest

from mindscape.domain import masking
from mindscape.domain.text import storable_value
from mindscape_client.gating.arguments import MASK, Unfit, could_show_as, restored

ANA, BO = {"user": "ana", "password": "tulip"}, {"user": "bo", "password": "aster"}
URL = "https://ana:tulip@example.com/a"


def shown(real):
    return masking.mask(storable_value(real))


def test_the_client_knows_the_servers_mask():
    assert MASK == masking.MASK


@pytest.mark.parametrize(
    ("real", "wanted"),
    [
        (ANA, ANA | {"user": "cy"}),
        (ANA, {"user": "ana"}),
        ({"url": URL, "tries": 1}, {"url": URL, "tries": True, "new": None}),
        ({"text": "a\0b", "to": "cy"}, {"text": "a\0b", "to": "bo"}),
        ({"text": f"It said {MASK}", "to": "cy"}, {"text": f"It said {MASK}", "to": "bo"}),
        ({"logins": [ANA, BO]}, {"logins": [BO]}),
        ({"logins": [ANA, BO]}, {"logins": [BO, ANA]}),
        ({"logins": [ANA, BO]}, {"logins": [ANA, BO | {"admin": False}]}),
        ({"command": ["curl", "-k", URL]}, {"command": ["curl", URL]}),
        ({"cookie": ["a", "b"], "to": "cy"}, {"cookie": ["a", "b"], "to": "bo"}),
    ],
)
def test_secrets_come_back_where_the_owner_left_their_masks(real, wanted):
    assert could_show_as(real, shown(real))
    assert repr(restored(shown(wanted), shown(real), real)) == repr(wanted)


@pytest.mark.parametrize(
    ("real", "edited"),
    [
        ({"url": URL}, {"url": f"https://ana:{MASK}@example.org/a"}),
        (ANA, {"user": "ana", "secret": MASK}),
        ({"urls": [URL, URL.replace("tulip", "aster")]}, {"urls": [shown(URL)]}),
        ({"logins": [ANA, BO]}, {"logins": [shown(BO) | {"admin": True}]}),
        ({"logins": [ANA, BO]}, {"logins": [shown(BO) | {"admin": True}, shown(ANA)]}),
        ({URL: 1}, {shown(URL): 2}),
    ],
)
def test_a_secret_whose_place_is_in_doubt_is_not_guessed(real, edited):
    with pytest.raises(Unfit):
        restored(edited, shown(real), real)
