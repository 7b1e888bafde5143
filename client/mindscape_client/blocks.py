"""Blocks that are not steps: a run, and a wait."""

from mindscape_client import context, encoding, stamps
from mindscape_client.context import FRAME, Frame
from mindscape_client.reporter import Reporter


class Run:
    """The steps within it belong to one conversation or job. It yields the id."""

    def __init__(self, id: object) -> None:
        self.id = stamps.long_id() if id is None else encoding.text(id, 256)
        self._frames: list[Frame] = []

    def __enter__(self) -> str:
        outer = context.innermost()
        step, ref, span = (outer.step, outer.ref, outer.span) if outer else (None, None, None)
        frame = Frame(outer, step, ref, self.id, span)
        self._frames.append(frame)
        FRAME.set(frame)
        return self.id

    def __exit__(self, *_: object) -> None:
        # Several tasks may be within the one run.
        frame = context.innermost()
        frame = frame if frame is not None and frame in self._frames else self._frames[-1]
        self._frames.remove(frame)
        frame.leave()

    async def __aenter__(self) -> str:
        return self.__enter__()

    async def __aexit__(self, *_: object) -> None:
        self.__exit__()


class Wait:
    """The organism is waiting until the last such block ends. Then it is as it last said."""

    def __init__(self, reporter: Reporter, waiting_for: object, reasoning: object) -> None:
        self._reporter = reporter
        self._state = (
            '"state":"WAITING"'
            + encoding.short("waitingFor", waiting_for)
            + encoding.member("reasoning", reasoning)
        )

    def __enter__(self) -> None:
        self._reporter.presence.waits[self] = self._state
        self._tell()

    def __exit__(self, *_: object) -> None:
        if self._reporter.presence.waits.pop(self, None):
            self._tell()

    async def __aenter__(self) -> None:
        self.__enter__()

    async def __aexit__(self, *_: object) -> None:
        self.__exit__()

    def _tell(self) -> None:
        presence = self._reporter.presence
        try:
            self._reporter.state([presence.state, *presence.waits.values()][-1])
        except Exception as error:
            self._reporter.failed(error)
