"""Three weeks of the coder's checks. Its first attempts have been slipping, so one setpoint is missed."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from decimal import Decimal
from functools import partial
from uuid import uuid4

from mindscape.application.workspaces import Workspace
from mindscape.domain.control.results import CheckKind, Result
from mindscape.domain.events import Cause
from mindscape.domain.glimpses import long_id

_APART = timedelta(hours=9)
_PUSHES = 56
_FAILING = (
    "tests.test_cart test_three_packets_add_up",
    "tests.test_stock test_a_back_order_keeps_its_date",
    "tests.test_checkout test_a_refund_returns_the_postage",
)


def report_checks(workspace: Workspace, until: datetime) -> None:
    """Pushes are named by the clock, so a restart adds only those that are new."""
    last = int(until.timestamp() // _APART.total_seconds()) - 1
    results: list[Result] = []
    for push in range(last - _PUSHES + 1, last + 1):
        at = datetime.fromtimestamp(push * _APART.total_seconds(), until.tzinfo)
        results += _checks(push, last - push, at)
    cause = Cause("ci", until)
    workspace.observe(result.event(workspace.store.key, uuid4(), cause) for result in results)


def _checks(push: int, ago: int, at: datetime) -> Iterator[Result]:
    about = partial(
        Result, project="seed-shop", agent="claude-code", commit=long_id("commit", str(push))[:12]
    )
    check, tests = partial(about, key=str(push), at=at), 240 - ago
    if ago % (2 if ago < 18 else 7) == 1:
        failed = _FAILING[push % len(_FAILING)]
        yield check(name="unit", kind=CheckKind.TEST, passes=tests - 1, failures=1, attempt=1, detail=failed)
        again = at + timedelta(minutes=6)
        yield about(name="unit", kind=CheckKind.TEST, passes=tests, attempt=2, key=f"{push} again", at=again)
    else:
        yield check(name="unit", kind=CheckKind.TEST, passes=tests, attempt=1)
    coverage = Decimal(868 - ago - push * 7 % 5) / 10
    yield check(name="build", kind=CheckKind.CI, passed=ago % 13 != 9, at=at + timedelta(minutes=9))
    yield check(name="coverage", value=coverage, at=at + timedelta(minutes=10))
