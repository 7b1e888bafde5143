"""The strong model's steps towards one reply."""

import asyncio
from collections.abc import Callable
from dataclasses import replace

from mindscape.application.language import NoAnswer
from mindscape.application.talk.ports import ChatModel, Heard, Prompt, Spoken, Stop, ToolResult
from mindscape.application.talk.prompting import prompt_for
from mindscape.application.talk.question import Question
from mindscape.application.talk.recording import pay
from mindscape.application.talk.toolbox import Toolbox
from mindscape.domain.language import ModelCall
from mindscape.domain.talk.cast import ASSISTANT
from mindscape.domain.talk.replies import Ending, ToolStatus

MOST_STEPS = 8
MOST_CALLS = 24

_ENDINGS = {
    Stop.REFUSED: (Ending.REFUSED, "The language model refused."),
    Stop.TOO_LONG: (Ending.CUT, "The reply reached its greatest length, and is cut there."),
}


class Conversation:
    def __init__(
        self, question: Question, model: ChatModel, toolbox: Toolbox, hear: Callable[[str], None]
    ) -> None:
        """`hear` is given all the text so far."""
        self._occasion, self._model, self._toolbox, self._hear = question.occasion, model, toolbox, hear
        self._prompt: Prompt = prompt_for(question, toolbox.specs)
        self._unpaid: list[ModelCall] = []
        self.text = ""
        self.ending = Ending.WHOLE
        self.notices: list[str] = []

    @property
    def given(self) -> str:
        """All that the model was shown."""
        steps = (*self._prompt.history, *self._prompt.turn)
        heard = (step for step in steps if isinstance(step, Heard))
        return "\n".join(text for it in heard for text in (*it.texts, *(each.text for each in it.results)))

    async def hold(self, stop: asyncio.Event) -> None:
        """Until it has ended, in whatever way. What was said by then is kept."""
        seconds = self._occasion.services.settings.talk_seconds
        stepping, stopped = asyncio.ensure_future(self._steps()), asyncio.ensure_future(stop.wait())
        try:
            await asyncio.wait([stepping, stopped], timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
            if not stepping.done() and stop.is_set():
                self._end(Ending.INTERRUPTED, "The reply was interrupted.")
            elif not stepping.done():
                self._end(
                    Ending.CUT, f"The reply took over {seconds} s (MINDSCAPE_TALK_SECONDS), and is cut."
                )
        finally:
            stepping.cancel()
            stopped.cancel()
            await asyncio.wait([stepping, stopped])
            await self._pay()
        if not stepping.cancelled():
            stepping.result()

    async def _steps(self) -> None:
        for step in range(1, MOST_STEPS + 1):
            await self._pay()
            if overspent := await self._occasion.overspent():
                return self._end(Ending.CUT, overspent)
            is_last = step == MOST_STEPS or len(self._toolbox.uses) >= MOST_CALLS
            try:
                spoken = await self._step(replace(self._prompt, may_call=not is_last))
            except NoAnswer as failure:
                return self._end(Ending.CUT, f"{failure}{' The reply is cut.' if self.text.strip() else ''}")
            results = await self._call(spoken, is_last)
            if spoken.stop in _ENDINGS:
                return self._end(*_ENDINGS[spoken.stop])
            if not results:
                return None
            if is_last:
                break
            self._prompt = replace(self._prompt, turn=[*self._prompt.turn, spoken, Heard(results=results)])
        return self._end(Ending.CUT, "The model kept calling tools, and was stopped.")

    async def _step(self, prompt: Prompt) -> Spoken:
        gap = ["\n\n"] if self.text else []

        def hear(piece: str) -> None:
            self.text += (gap.pop() if gap else "") + piece
            self._hear(self.text)

        return await self._model.step(prompt, hear, self._unpaid.append)

    async def _call(self, spoken: Spoken, is_last: bool) -> list[ToolResult]:
        results = []
        for call in spoken.calls[: MOST_CALLS + 1]:
            refusal = None
            if spoken.stop in _ENDINGS:
                refusal = "The model's answer ended before the call was whole."
            elif is_last or len(self._toolbox.uses) >= MOST_CALLS:
                refusal = f"One reply has at most {MOST_STEPS} steps and {MOST_CALLS} calls."
            outcome = await self._toolbox.call(call.name, call.arguments, refusal=refusal)
            results.append(ToolResult(call.id, outcome.told, outcome.status is not ToolStatus.DONE))
        beyond = spoken.calls[len(results) :]
        return [*results, *(ToolResult(call.id, results[-1].text, True) for call in beyond)]

    async def _pay(self) -> None:
        calls, self._unpaid[:] = list(self._unpaid), []
        await asyncio.shield(pay(self._occasion, ASSISTANT.name, self._occasion.span, calls))

    def _end(self, ending: Ending, notice: str) -> None:
        self.ending = ending
        self.notices.append(notice)
