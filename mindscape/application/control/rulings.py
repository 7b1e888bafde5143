"""What the policy and a pause say of a deed: when it is asked for, approved and begun."""

from dataclasses import replace
from datetime import datetime
from typing import Any

from mindscape.application.control.covering import Loaded
from mindscape.application.control.overrides import is_paused
from mindscape.application.control.policy import ruling_for
from mindscape.application.workspaces import Workspace
from mindscape.domain.control.policy.rulebook import Rulebook
from mindscape.domain.control.rulings import Deed, Effect, Ground, Reason, Ruling
from mindscape.domain.errors import Refused


def ruling_on(workspace: Workspace, deed: Deed, at: datetime, rulebook: Rulebook | None = None) -> Ruling:
    """All that speaks of a deed, but for trust."""
    ruling = ruling_for(workspace, deed, at, rulebook)
    if not is_paused(workspace, deed.agent):
        return ruling
    pause = Reason(Ground.PAUSE, Effect.ASK, f"{deed.agent} is paused, so its actions wait for the owner.")
    return replace(ruling, reasons=(*ruling.reasons, pause))


def ruling_at_use(workspace: Workspace, loaded: Loaded, real: Any, now: datetime) -> Ruling:
    """Masked arguments might pass a gate that the real ones do not, and the other way round."""
    deed = loaded.deed
    if real is not None:
        return ruling_on(workspace, replace(deed, arguments=real), now)
    if loaded.body is None:
        raise Refused("Its arguments are erased. Give those that were allowed, or ask again.", "arguments")
    if loaded.hides_secrets(workspace.store.key) and workspace.policies().rulebook.reads_arguments(deed):
        if deed.tool is not None:
            # The hook has the real call, and has just had it judged.
            return without_gates(ruling_on(workspace, deed, now), _gates_on_arguments(workspace))
        field = "requested" if loaded.is_edited else "arguments"
        said = f"The policy must see the secrets that are masked. Give `{field}` as you asked, or ask again."
        raise Refused(said, field)
    return ruling_on(workspace, deed, now)


def unsure_gates(workspace: Workspace, loaded: Loaded, now: datetime) -> set[str]:
    """Those that may object only to a mask. They are asked again when the permission is used."""
    if not loaded.hides_secrets(workspace.store.key):
        return set()
    reasons = ruling_for(workspace, loaded.deed, now).reasons
    return _gates_on_arguments(workspace).intersection(reason.rule for reason in reasons)


def _gates_on_arguments(workspace: Workspace) -> set[str]:
    return {gate.id for gate in workspace.policies().rulebook.gates if gate.match and gate.match.tests}


def without_gates(ruling: Ruling, gates: set[str]) -> Ruling:
    reasons = (each for each in ruling.reasons if each.ground is not Ground.GATE or each.rule not in gates)
    return replace(ruling, reasons=tuple(reasons))


def pass_gates(ruling: Ruling, field: str, ground: Ground = Ground.GATE) -> None:
    for reason in ruling.reasons:
        if (reason.ground, reason.effect) == (ground, Effect.BLOCK):
            raise Refused(f"The policy blocks it. {reason.message}", field=field)
