"""Given past events, when a command comes, then a new event or a refusal."""

from datetime import timedelta
from decimal import Decimal
from uuid import uuid4

import pytest

from mindscape.domain.access import Bounds, Keyring, Role, TokenRevoked, evolve_keyring, token_digest
from mindscape.domain.errors import NotFound, Refused
from mindscape.domain.instants import EPOCH
from mindscape.domain.prices import Rate, set_rate
from mindscape.domain.skips import Skips, evolve_skips
from mindscape.domain.workspaces import create_workspace
from tests.support.installation import CAUSE

ISSUED = Keyring().issue("ci", Role.VIEWER, Bounds(), "secret", CAUSE)


def test_a_token_is_kept_only_as_a_digest():
    assert "secret" not in repr(ISSUED)
    assert evolve_keyring(None, [ISSUED]).tokens[token_digest("secret")].role is Role.VIEWER


def test_a_name_is_free_again_once_its_token_is_revoked():
    keyring = evolve_keyring(None, [ISSUED])
    with pytest.raises(Refused, match="exists"):
        keyring.issue("ci", Role.AGENT, Bounds(), "other", CAUSE)

    revoked = keyring.revoke("ci", CAUSE)
    assert (revoked.originator_version, revoked.payload) == (2, TokenRevoked("ci", token_digest("secret")))

    keyring = evolve_keyring(keyring, [revoked])
    with pytest.raises(NotFound):
        keyring.revoke("ci", CAUSE)
    assert keyring.issue("ci", Role.AGENT, Bounds(), "other", CAUSE).originator_version == 3


@pytest.mark.parametrize(("name", "agent"), [("", None), ("a\nb", None), ("x" * 257, None), ("ok", "ada")])
def test_a_bad_name_or_a_viewer_bound_to_an_agent_is_refused(name, agent):
    with pytest.raises(Refused):
        Keyring().issue(name, Role.VIEWER, Bounds(agent), "secret", CAUSE)


@pytest.mark.parametrize("name", ["", "Upper", "-a", "a b", "a\n", "é", "x" * 64])
def test_a_workspace_name_must_be_plain(name):
    with pytest.raises(Refused):
        create_workspace(name, CAUSE)


def test_only_the_event_that_halts_a_projection_can_be_skipped_and_only_once():
    skipped = Skips().skip("traces", 7, CAUSE)
    assert skipped.sources == (7,)
    for halted_at in (None, 7):
        with pytest.raises(Refused):
            evolve_skips(None, [skipped]).skip("traces", halted_at, CAUSE)


def test_a_rate_occurs_when_it_takes_effect():
    rate, date = Rate(Decimal(1), Decimal(2)), CAUSE.at - timedelta(days=9)
    assert set_rate(uuid4(), "m", None, rate, date, CAUSE).occurred_at == date
    assert set_rate(uuid4(), "m", None, rate, None, CAUSE).occurred_at == EPOCH
    with pytest.raises(Refused, match="quarter-hour"):
        set_rate(uuid4(), "m", None, rate, date + timedelta(minutes=1), CAUSE)
    with pytest.raises(Refused, match="output price"):
        set_rate(uuid4(), "m", None, Rate(Decimal(1), Decimal(-2)), None, CAUSE)
