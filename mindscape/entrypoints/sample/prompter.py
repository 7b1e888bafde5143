"""How the sample's cast obeys overrides: they change which scenes play next."""

from collections.abc import Collection
from datetime import datetime

from mindscape.application.control.obeying import Duty
from mindscape.application.workspaces import Workspace
from mindscape.domain.control.overrides import Answer, Override, OverrideKind
from mindscape.entrypoints.sample import assistant
from mindscape.entrypoints.sample.cast import CAST
from mindscape.entrypoints.sample.programme import Script, written
from mindscape.entrypoints.sample.rounds import COPY
from mindscape.entrypoints.sample.scene import Scene

_OWN_SCENES: dict[str, tuple[Script, str]] = {
    "assistant": (assistant.question, "question"),
}


class Prompter:
    def __init__(self) -> None:
        self._encores: list[Script] = []
        """To be played before anything else."""
        self._skipped: set[Script] = set()
        self._draft: object | None = "Thank you. I will look at it this week."

    def duties(self) -> dict[str, Duty]:
        return {member.name: self._carry_out for member in CAST}

    def encore(self, start: datetime, paused: Collection[str]) -> Script | None:
        """One that a pause holds up keeps its place."""
        for script in list(self._encores):
            if not is_held(written(script, start), paused):
                self._encores.remove(script)
                return script
        return None

    def allows(self, script: Script, scene: Scene, paused: Collection[str]) -> bool:
        """Asked just before a scene is played."""
        if is_held(scene, paused):
            return False
        if script in self._skipped:
            self._skipped.remove(script)
            return False
        if script is assistant.letter:
            drafts = (cue.item for cue in scene.cues if cue.speaker == "mail")
            saved = (step for step in drafts if getattr(step, "name", None) == "mcp__mail__save_draft")
            self._draft = getattr(next(saved), "input", None)
        return True

    def _carry_out(self, workspace: Workspace, override: Override) -> Answer:
        name, kind = override.sent.organism, override.sent.kind
        if kind is OverrideKind.PAUSE:
            return Answer(True, "It finishes what it is doing, and takes part in nothing new.")
        if kind is OverrideKind.RESUME:
            return Answer(True, "It takes part again.")
        if name in workspace.steering().paused:
            return Answer(False, "It is paused. Resume it first.")
        if name == "mail":
            return self._decide_draft(override)
        if name == "photos":
            self._encores.append(_copy_again)
            return Answer(True, "It copies the photos again, next.")
        script, noun = _OWN_SCENES[name]
        if kind is OverrideKind.RETRY:
            self._skipped.discard(script)
            self._encores.append(script)
            return Answer(True, f"It takes up a {noun} again, next.")
        self._skipped.add(script)
        return Answer(True, f"It leaves its next {noun} out.")

    def _decide_draft(self, override: Override) -> Answer:
        if (draft := self._draft) is None:
            return Answer(False, "No draft is waiting.")
        self._draft = override.values.value
        if override.sent.kind is OverrideKind.EDIT:
            return Answer(True, "Changed the draft.", draft, self._draft)
        if override.sent.kind is OverrideKind.REJECT:
            return Answer(True, "Threw the draft away.", draft)

        def send_reply(scene: Scene) -> None:
            with scene.work("mail", "Send the reply", "The owner approved it.", done="Sent"):
                scene.tool("mcp__mail__send", 1.2, str(draft), "Sent")

        self._encores.append(send_reply)
        return Answer(True, "It sends the draft next.", "A draft", "In the outbox")


def is_held(scene: Scene, paused: Collection[str]) -> bool:
    return any(cue.speaker in paused for cue in scene.cues)


def _copy_again(scene: Scene) -> None:
    with scene.work("photos", "Copy the photos", "The owner asked for another try.", done="12 MB copied"):
        scene.tool("shell", 2.6, COPY, "sent 12.4M bytes")
