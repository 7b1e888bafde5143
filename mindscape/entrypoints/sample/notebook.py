"""The made-up household's vault. It lies on no disk, and is imported like one that does."""

from datetime import datetime

from mindscape.application.clock import now
from mindscape.application.vault.shelving import Shelving
from mindscape.application.workspaces import Workspace
from mindscape.domain.access import Principal, Role
from mindscape.domain.events import SYSTEM
from mindscape.domain.vault.pages.offers import Delivery, Survey, Text
from mindscape.settings import Settings

_ROOT = "/sample/Notebook"
_NOTES = {
    f"{_ROOT}/Allotment.md": """---
aliases: [Plot 9]
tags: [garden]
---
## Beds
Leeks follow the broad beans. The [[Sowing calendar]] has the dates.

## Soil
Heavy clay, so each bed gets two barrows of [[Compost]] before the frost.
""",
    f"{_ROOT}/garden/Compost.md": "Turn the heap when it cools. No weeds from the [[Allotment]]. #garden",
    f"{_ROOT}/garden/Sowing calendar.md": "Start leeks on the sill, then in the [[Cold frame]]. #garden",
    f"{_ROOT}/kitchen/Leek soup.md": "Sweat four leeks from the [[Allotment]], then add stock. #recipe",
}


def shelve_notes(workspace: Workspace, at: datetime) -> None:
    shelving = Shelving(
        workspace, Principal(SYSTEM, Role.AGENT, workspace.name), now, Settings.max_message_bytes
    )
    wanted = shelving.survey(Survey(target=_ROOT, notes=_NOTES)).wanted
    shelving.deliver(
        Delivery(root=_ROOT, notes=[Text(path, _NOTES[path], _NOTES[path], at) for path in wanted])
    )
