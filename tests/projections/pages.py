"""A vault's part of a history: it is imported, edited, and imported again."""

from dataclasses import dataclass
from datetime import timedelta

from hypothesis import strategies as st

from mindscape.application.vault.shelving import Shelving
from mindscape.domain.access import Principal, Role
from mindscape.domain.vault.pages.offers import Delivery, Survey, Text
from tests.projections.memories import Work
from tests.support.otlp import NOON

FIRST = {
    "/v/Garden.md": "The [[Fig]] is pruned in March. #outside",
    "/v/Shed.md": "Tools for the [[Garden]].",
}
SECOND = {"/v/Garden.md": "The [[Fig]] is pruned in March. #outside", "/v/trees/Fig.md": "By the [[Shed]]."}


@dataclass
class Import:
    notes: dict
    seconds: float

    def run(self, _, workspace):
        at = NOON + timedelta(seconds=self.seconds)
        shelving = Shelving(workspace, Principal("owner", Role.OWNER, workspace.name), lambda: at, 2**20)
        wanted = shelving.survey(Survey(target="/v", notes=self.notes)).wanted
        texts = [Text(path, self.notes[path], self.notes[path], at) for path in wanted]
        shelving.deliver(Delivery(root="/v", notes=texts))


@st.composite
def page_steps(draw, moments):
    return [Import(FIRST, draw(moments)), Import(SECOND, draw(moments)), Work()]
