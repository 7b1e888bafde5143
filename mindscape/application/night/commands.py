"""What the owner asks of the night."""

from datetime import datetime
from zoneinfo import ZoneInfo

from mindscape.application.clock import machine_zone
from mindscape.application.control.overrides import is_paused
from mindscape.application.workspaces import Workspace
from mindscape.domain.errors import Refused
from mindscape.domain.events import Cause
from mindscape.domain.night.cast import GARDEN


def zone_of(workspace: Workspace) -> ZoneInfo:
    return ZoneInfo(workspace.garden().time_zone or machine_zone())


def set_time_zone(workspace: Workspace, name: str | None, cause: Cause) -> int:
    return workspace.decide(lambda: workspace.garden().set_time_zone(name, cause))


def request_night(workspace: Workspace, cause: Cause, as_of: datetime | None = None) -> int:
    """A worker runs it. `as_of` simulates a night at that instant; several are run in the order asked."""
    if is_paused(workspace, GARDEN.name):
        raise Refused(f"The Nightly Garden is paused. Run `mindscape override {GARDEN.name} resume`.")
    return workspace.decide(lambda: workspace.garden().request(cause, as_of))
