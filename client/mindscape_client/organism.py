"""The Observable contract: all that a process can say of itself."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, TypeVar, get_args, overload

from mindscape_client import encoding
from mindscape_client.blocks import Run, Wait
from mindscape_client.client import Client, shared_client
from mindscape_client.context import Ref
from mindscape_client.encoding import member, short
from mindscape_client.gating.acting import Acting
from mindscape_client.guidance import Guidance, Project
from mindscape_client.overrides import Kind, Override
from mindscape_client.presence import SILENT_AFTER
from mindscape_client.recalling import Recollection, Wishes
from mindscape_client.reporter import Reporter
from mindscape_client.steering import Steering
from mindscape_client.steps import Context, Options, Step

if TYPE_CHECKING:
    from typing_extensions import Unpack

F = TypeVar("F", bound=Callable[..., Any])
H = TypeVar("H", bound=Callable[[Override], Any])

Zone = Literal["listening", "thinking", "acting"]
State = Literal["idle", "active", "processing", "waiting", "blocked"]

_STATES = {state: f'"state":"{state.upper()}"' for state in get_args(State)}


class Organism(Acting):
    """A process, or a part of one, that explains itself. Reporting never waits, and never raises.

    `connections` names the organisms that it feeds, and `overrides` what it lets a person do, such as "skip".
    While it is at work, or if it is `always_on`, it shows as silent after `silent_after` seconds without a
    heartbeat. With `adopt_spans`, OpenTelemetry spans that begin within a step become its children.
    """

    def __init__(
        self,
        name: str,
        *,
        label: str | None = None,
        description: str | None = None,
        zone: Zone | None = None,
        creature: str | None = None,
        connections: Iterable[str | Organism] | None = None,
        overrides: Iterable[str] | None = None,
        always_on: bool = False,
        silent_after: float | None = None,
        adopt_spans: bool = False,
        client: Client | None = None,
    ) -> None:
        self.name = encoding.text(name, 256)
        self._model: tuple[object, object, str] = (None, None, "")
        self.client = shared_client() if client is None else client
        self.remember = self.client.remember
        self._reporter = reporter = Reporter(self.client._sender, self.name, adopt_spans)
        steering = Steering(self.client._finder, reporter)
        self._steering = reporter.sender.steerings.setdefault(self.name, steering)
        try:
            seconds = encoding.number(silent_after, 1, 86_400)
            fed = [
                each.name if isinstance(each, Organism) else each for each in encoding.entries(connections)
            ]
            place = None if zone is None else encoding.text(zone).upper()
            if place is not None and place.lower() not in get_args(Zone):
                reporter.complain("zone", f"A zone is one of {', '.join(get_args(Zone))}; not {zone!r}.")
                place = None
            profile = (
                *(short("label", label), short("description", description)),
                *(short("zone", place), short("creature", creature)),
                encoding.texts("connections", fed or None),
                ',"alwaysOn":true' if always_on else "",
                f',"silentAfterSeconds":{int(seconds)}' if seconds else "",
            )
            declared = [encoding.text(each) for each in encoding.entries(overrides)]
            reporter.register("".join(profile), declared, bool(always_on), int(seconds or SILENT_AFTER))
        except Exception as error:
            reporter.failed(error)

    def state(
        self,
        state: State,
        *,
        metric: object = None,
        sub_label: str | None = None,
        progress: float | None = None,
        reasoning: str | None = None,
        waiting_for: str | None = None,
    ) -> None:
        """How it is now, in full: nothing carries over from the state before. `progress` is from 0 to 1."""
        try:
            said = _STATES.get(encoding.text(state).lower())
            if said is None:
                raise ValueError(f"A state is one of {', '.join(_STATES)}; not {state!r}.")
            said = (
                f"{said}{short('metric', metric)}{short('subLabel', sub_label)}"
                f"{member('reasoning', reasoning)}{short('waitingFor', waiting_for)}"
            )
            if progress is not None and (share := encoding.number(progress, 0, 1)) is not None:
                said += f',"progress":{share}'
            self._reporter.presence.state = said
            self._reporter.state(said)
        except Exception as error:
            self._reporter.failed(error)

    def waiting(self, waiting_for: str, *, reasoning: str | None = None) -> Wait:
        """A block in which it waits for something or someone."""
        return Wait(self._reporter, waiting_for, reasoning)

    def on(self, kind: Kind, /) -> Callable[[H], H]:
        """Decorates the handler of an override, and registers that the organism takes it.

        It returns what changed, as a sentence or a `Changed`, or raises `CouldNot`.
        """
        if kind not in get_args(Kind):
            raise ValueError(f"An override is one of {', '.join(get_args(Kind))}; not {kind!r}.")

        def decorate(handler: H) -> H:
            self._steering.handle(kind, handler)
            return handler

        return decorate

    def pause_point(self, doing: str | None = None, *, timeout: float | None = None) -> bool:
        """Wait here while it is paused. `doing` is what comes next. False if still paused after `timeout`."""
        return self._steering.runs_freely or self._steering.stop_here(doing, timeout)

    async def apause_point(self, doing: str | None = None, *, timeout: float | None = None) -> bool:
        return self._steering.runs_freely or await self._steering.astop_here(doing, timeout)

    def run(self, id: object = None) -> Run:
        """A block whose steps, of any organism, belong to one conversation or job."""
        return Run(id)

    @overload
    def milestone(self, name: F, /, **options: Unpack[Options]) -> F: ...
    @overload
    def milestone(self, name: str | None = None, /, **options: Unpack[Options]) -> Step: ...
    def milestone(self, name: Any = None, /, **options: Unpack[Options]) -> Any:
        """A meaningful unit of work."""
        return self._timed("MILESTONE", name, options)

    @overload
    def step(self, name: F, /, **options: Unpack[Options]) -> F: ...
    @overload
    def step(self, name: str | None = None, /, **options: Unpack[Options]) -> Step: ...
    def step(self, name: Any = None, /, **options: Unpack[Options]) -> Any:
        """A micro-step: one part of a milestone."""
        return self._timed("MICRO_STEP", name, options)

    @overload
    def tool(self, name: F, /, **options: Unpack[Options]) -> F: ...
    @overload
    def tool(self, name: str | None = None, /, **options: Unpack[Options]) -> Step: ...
    def tool(self, name: Any = None, /, **options: Unpack[Options]) -> Any:
        """A call of the tool of this name."""
        return self._timed("TOOL", name, options)

    def llm(self, model: str, /, *, provider: str | None = None, **options: Unpack[Options]) -> Step:
        """A call of a language model. Give the step its `tokens`, and it is priced."""
        # An agent names the same model again and again.
        last = self._model
        if model is not last[0] or provider is not last[1]:
            last = self._model = (model, provider, short("model", model) + short("provider", provider))
        return Step(self._reporter, "LLM", model, options, last[2])

    def thinking(self, about: str, /, **options: Unpack[Options]) -> Step:
        """A thought that takes time."""
        return Step(self._reporter, "THOUGHT", about, options)

    def thought(self, text: str, /, **options: Unpack[Context]) -> Ref:
        """What it is thinking at this instant."""
        # One too long for a name is its output as well.
        is_long = type(text) is str and len(text) > encoding.MAX_SHORT_TEXT
        return self._reporter.instant("THOUGHT", text, options, member("output", text) if is_long else "")

    def decision(
        self,
        question: str,
        /,
        *,
        chosen: object,
        rejected: Mapping[Any, str | None] | Iterable[object] | None = None,
        considered: Iterable[object] | None = None,
        **options: Unpack[Context],
    ) -> Ref:
        """`rejected` maps each option to why not. By default, `considered` is the chosen and the rejected."""
        try:
            own = encoding.choice(chosen, rejected, considered)
        except Exception as error:
            return self._reporter.failed(error)
        return self._reporter.instant("DECISION", question, options, own)

    def withheld(self, action: str, /, **options: Unpack[Context]) -> Ref:
        """What it chose not to do. Say why in `reason`."""
        return self._reporter.instant("WITHHELD", action, options)

    def change(
        self, what: str, /, *, before: object = None, after: object = None, **options: Unpack[Context]
    ) -> Ref:
        """What is different as a result of its work."""
        own = member("before", before) + member("after", after)
        return self._reporter.instant("CHANGE", what, options, own)

    def recall(self, query: str, /, **wishes: Unpack[Wishes]) -> list[Recollection]:
        """As the client's, and traced as this organism's."""
        return self.client._recaller.recall(query, wishes, self.name)

    async def arecall(self, query: str, /, **wishes: Unpack[Wishes]) -> list[Recollection]:
        import asyncio

        return await asyncio.to_thread(self.recall, query, **wishes)

    def guidance(self, project: Project = None, *, timeout: float = 10) -> Guidance:
        """Its settings, rules and skills. On any failure, the last that it had for that project."""
        return self.client._guide.read(self.name, project, timeout)

    async def aguidance(self, project: Project = None, *, timeout: float = 10) -> Guidance:
        import asyncio

        return await asyncio.to_thread(self.guidance, project, timeout=timeout)

    def _timed(self, kind: str, name: Any, options: Options) -> Any:
        if callable(name) or isinstance(name, classmethod):
            return Step(self._reporter, kind, None, options)(name)
        return Step(self._reporter, kind, name, options)
