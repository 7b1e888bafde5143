"""Using a skill. One operation asks, begins and gives the SKILL.md, so it is repeated after a wait."""

from __future__ import annotations

from typing import Any

from mindscape_client.gating.desk import RECEIPT, Desk
from mindscape_client.gating.flows import Flow
from mindscape_client.gating.passage import Passage
from mindscape_client.gating.verdicts import Action, Blocked, Edited

_USE = f"mutation($input: UseSkillInput!) {{ it: useSkill(input: $input) {{ markdown ... {RECEIPT} }} }}"
_SHARED = ("reason", "key", "expiresInSeconds", "runId", "traceId")


class SkillDesk(Desk):
    markdown: str | None = None
    refusal: str | None = None

    def request(self, input: dict[str, Any]) -> Flow[Action]:
        def call() -> Action:
            variables = {"input": input | {"agent": self._agent}}
            told = self._client.query(_USE, variables, timeout=self._reply)["it"]
            action, self.refusal = self._receipt(told, None, may_refuse=True)
            self.markdown = told["markdown"]
            return action

        return (yield from self._patiently(call))


class SkillPassage(Passage):
    _desk: SkillDesk

    def use(self, skill: str, project: str | None) -> Flow[str]:
        self._skill = {"name": skill, "project": project}
        self._open(name := f"skill.{skill}")
        with self._closed_on_error():
            action = yield from self._obtain(name)
            if self._desk.markdown is None and self._desk.refusal is None and action.refusal is None:
                action = yield from self._desk.request(self._asked)
            self._step.note(action)
            if (markdown := self._desk.markdown) is None:
                kind = Edited if action.edited else Blocked
                raise action.refusal or action.refuse(kind, f"cannot be used. {self._desk.refusal}")
        self._close(None)
        return markdown

    def _input(self, name: str, life: float | None) -> dict[str, Any]:
        usual, ref = super()._input(name, life), self._step.ref
        self._asked = {each: usual[each] for each in _SHARED} | self._skill | {"parentId": ref and ref.id}
        return self._asked
