"""An action in its organism's trace."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from mindscape_client import encoding
from mindscape_client.gating.verdicts import Action, NotAllowed, Pending
from mindscape_client.steps import Context, Options, Step

if TYPE_CHECKING:
    from mindscape_client.reporter import Reporter


class ActionStep(Step):
    """It runs as a micro-step, and ends as withheld if the action does not go ahead."""

    def __init__(self, reporter: Reporter, name: str, context: Context) -> None:
        options = cast(Options, dict(context))
        self._reason = options.pop("reason", None)
        self._shown: object = None
        super().__init__(reporter, "MICRO_STEP", name, options)

    def note(self, action: Action) -> None:
        """The input is the server's copy of the arguments, in which secrets are masked."""
        self._shown = action.arguments
        self.detail |= {"action": action.id, "verdict": action.verdict, "tier": action.tier}
        if action.edited:
            self.detail["edited"] = True

    def hold(self, refusal: NotAllowed) -> None:
        if refusal.action is not None:
            self.note(refusal.action)
        if isinstance(refusal, Pending):
            self.pause()
        else:
            self._kind, self._reason = "WITHHELD", str(refusal)

    def end(self, output: object = None) -> None:
        if self._alive is not None:
            self._head += encoding.member("input", self._shown) + encoding.member("reason", self._reason)
        super().end(output)
