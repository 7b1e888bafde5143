"""Which arguments a permission covers, where the log holds them masked or no longer holds them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from mindscape.domain.control.actions import Action, ActionDecided
from mindscape.domain.control.requests import digest_of
from mindscape.domain.control.rulings import Deed
from mindscape.domain.control.unmasking import unmasked
from mindscape.domain.errors import Refused
from mindscape.domain.events import Event
from mindscape.domain.masking import MASK


@dataclass(frozen=True)
class Loaded:
    action: Action
    events: Sequence[Event[Any]]

    @property
    def is_edited(self) -> bool:
        return self.action.digest != self.action.request.digest

    @property
    def body(self) -> str | None:
        """Of the arguments that stand. None once they are erased."""
        edits = (event for event in self.events if isinstance(event.payload, ActionDecided))
        return (next(edits) if self.is_edited else self.events[0]).body

    @property
    def deed(self) -> Deed:
        """With the arguments that stand, as far as the log keeps them, and without its cost."""
        request, arguments = self.action.request, json.loads(self.body or "null")
        return Deed(request.agent, request.action, arguments, None, request.run_id, request.tool)

    def hides_secrets(self, key: bytes) -> bool:
        """Whether the agent would act on other values than those in the log."""
        asked = self.events[0].body
        was_masked = asked is None or digest_of(key, json.loads(asked)) != self.action.request.digest
        return was_masked and (not self.is_edited or MASK in (self.body or ""))

    def real_arguments(self, key: bytes, given: Any, requested: Any) -> Any:
        """Those that will be acted on, if what the agent has sent tells them. Otherwise None."""
        if requested is not None and digest_of(key, requested) != self.action.request.digest:
            raise Refused("It was asked for with other arguments. Use those, or ask again.", "requested")
        if not self.is_edited:
            return requested if given is None else given
        edit = self.deed.arguments if given is None else given
        if MASK not in json.dumps(edit):
            return edit
        try:
            return None if requested is None else unmasked(edit, requested)
        except Refused:
            return None
