"""A step that takes time: a milestone, a micro-step, a spell of thinking, a tool call or a model call."""

from __future__ import annotations

import time
import weakref
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, TypedDict, TypeVar

from mindscape_client import context, decorating, encoding, stamps, telemetry
from mindscape_client.buffer import END, WHOLE
from mindscape_client.context import FRAME, Frame, Link, Ref
from mindscape_client.encoding import MAX_TEXT

if TYPE_CHECKING:
    from mindscape_client.reporter import Reporter

F = TypeVar("F", bound=Callable[..., Any])

# How LangGraph and pydantic-ai pause for a person.
_PAUSES = {"GraphInterrupt", "NodeInterrupt", "ApprovalRequired", "CallDeferred"}


class Context(TypedDict, total=False):
    """What any step can say of itself."""

    reason: str | None
    detail: Mapping[str, Any] | None
    parent: Link
    caused_by: Link


class Options(Context, total=False):
    """`capture` has a decorator record arguments and result. Only tools do so unasked."""

    input: object
    capture: bool


class Step:
    """Use it in a `with` or `async with` block or as a decorator, or call `start` and `end`.

    What `output` and `detail` hold at its end is sent with it.
    """

    def __init__(
        self, reporter: Reporter, kind: str, name: object, options: Options, extra: str = ""
    ) -> None:
        self.output: object = None
        self.detail: dict[str, Any] = encoding.as_object(options["detail"]) if "detail" in options else {}
        self.ref: Ref | None = None
        """Its ids, from its start on."""
        self.run_id: str | None = None
        self._reporter = reporter
        self._kind = kind
        self._name = name
        self._options = options
        self._extra = extra
        self._head = self._first_detail = self._tokens = self._outcome = ""
        self._began = 0
        self._announced = self._used = False
        self._frame: Frame | None = None
        self._span: Any = None
        self._outer_context: Any = None
        self._alive: weakref.ref[Step] | None = None

    def start(self) -> Step:
        """Unlike a block, this does not make it the parent of what follows."""
        self._begin(context.innermost())
        return self

    def end(self, output: object = None) -> None:
        """One that was never started takes no time."""
        if self.ref is None:
            self.start()
        alive, self._alive, reporter = self._alive, None, self._reporter
        # In a forked child, the steps that were running are the parent's to end.
        if alive is None or reporter.presence.running.pop(alive, True):
            return
        try:
            ended = time.time_ns()
            output = self.output if output is None else output
            said = "" if output is None else f',"output":{encoding.quoted(output, MAX_TEXT)}'
            json = (
                f'{{"kind":"{self._kind}"{self._head}{said}{self._outcome}{self._tokens}'
                f',"endedAt":"{stamps.instant(ended if ended > self._began else self._began)}"'
                f"{encoding.detail(self.detail) if self.detail else ''}}}"
            )
            reporter.sender.put(reporter.presence, END if self._announced else WHOLE, json)
        except Exception as error:
            reporter.failed(error)

    def fail(self, why: object = None) -> None:
        """Have it end as an error, without raising one."""
        if isinstance(why, BaseException):
            why = encoding.described(why)
        self._outcome = ',"outcome":"ERROR"' + encoding.short("message", why)

    def pause(self) -> None:
        """Have it end as waiting for a person."""
        self._outcome = ',"outcome":"WAITING"'

    def tokens(
        self,
        *,
        input: int | None = None,
        output: int | None = None,
        cache_read: int | None = None,
        cache_write: int | None = None,
    ) -> None:
        """What a model call used. `input` leaves out what was read from the cache or written to it."""
        if self._kind != "LLM":
            self._reporter.complain("tokens", "Only a step made by `llm` has tokens.")
            return
        count = encoding.count
        said = f'"input":{count(input)},"output":{count(output)}'
        if cache_read is not None or cache_write is not None:
            said += f',"cacheRead":{count(cache_read)},"cacheWrite":{count(cache_write)}'
        self._tokens = f',"tokens":{{{said}}}'

    def __enter__(self) -> Step:
        if (outer := FRAME.get()) is not None and outer.abandoned:
            outer = context.innermost()
        self._begin(outer)
        if self.ref is None or self._frame is not None:
            return self
        span = self._span
        if self._reporter.adopts_spans:
            try:
                adopting, own = telemetry.adopt(self.ref.trace_id, self.ref.id, span)
                if adopting is not None:
                    span, self._outer_context = own, telemetry.switch(adopting)
            except Exception as error:
                self._reporter.failed(error, lost=False)
        self._frame = Frame(outer, self, self.ref, self.run_id, span)
        FRAME.set(self._frame)
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        frame, outer, self._frame, self._outer_context = self._frame, self._outer_context, None, None
        if frame is None:
            return
        if frame.leave() and outer is not None:
            telemetry.switch(outer)
        if error is not None and not _is_plain_end(error):
            if is_pause(error):
                self.pause()
            else:
                self.fail(error)
        self.end()

    async def __aenter__(self) -> Step:
        return self.__enter__()

    async def __aexit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self.__exit__(kind, error, traceback)

    def __call__(self, function: F) -> F:
        """Each call of the function is a step like this one."""
        self._used = True
        reporter, kind, options, extra = self._reporter, self._kind, self._options, self._extra
        name = decorating.name_of(function) if self._name is None else self._name

        def make(arguments: object) -> Step:
            return Step(
                reporter, kind, name, {"input": arguments, **options} if arguments else options, extra
            )

        return decorating.decorate(function, make, bool(options.get("capture", kind == "TOOL")))

    def _begin(self, outer: Frame | None) -> None:
        self._used = True
        if self._alive is not None:
            return
        reporter, options = self._reporter, self._options
        try:
            if self.ref is not None:
                self.output, self._tokens, self._outcome, self._announced = None, "", "", False
            self._began, self._span = time.time_ns(), telemetry.current_span()
            self.ref, self.run_id, head = reporter.head(self._name, options, self._began, outer, self._span)
            given = options.get("input")
            said = "" if given is None else f',"input":{encoding.quoted(given, MAX_TEXT)}'
            self._head = f"{head}{self._extra}{said}"
            self._first_detail = encoding.detail(self.detail) if self.detail else ""
            self._alive = weakref.ref(self, reporter.presence.forget)
            reporter.presence.running[self._alive] = None
            if reporter.sender.unstarted:
                reporter.sender.start()
        except Exception as error:
            reporter.failed(error)

    def _announce(self) -> bytes | None:
        """Its start, once. The sender asks only running steps, so a quick one is sent just whole."""
        if self._announced:
            return None
        self._announced = True
        # To the server, a thought without an end is an instant. So it runs as a micro-step.
        kind = "MICRO_STEP" if self._kind == "THOUGHT" else self._kind
        return encoding.utf8(f'{{"kind":"{kind}"{self._head}{self._first_detail}}}')

    def __del__(self) -> None:
        if not self._used:
            self._reporter.complain(
                "unused",
                f"The step {encoding.text(self._name, 100)!r} was never started, so it is not reported. "
                "Use it in a `with` block or as a decorator, or call its `end`.",
            )


def is_pause(error: BaseException) -> bool:
    return not _PAUSES.isdisjoint(each.__name__ for each in type(error).__mro__)


def _is_plain_end(error: BaseException) -> bool:
    return isinstance(error, GeneratorExit) or (isinstance(error, SystemExit) and error.code in (None, 0))
