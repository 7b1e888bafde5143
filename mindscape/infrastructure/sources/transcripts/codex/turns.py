"""One turn of a rollout: its prompts and model calls. A call is whole when its tokens are counted."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from mindscape.domain.glimpses import THINKING, SpanGlimpsed, Witness, long_id, short_id
from mindscape.domain.spans import Outcome, SpanKind, Tokens
from mindscape.domain.testimony import Glimpse
from mindscape.infrastructure.sources.transcripts.codex.owner import Owner
from mindscape.infrastructure.sources.transcripts.threads import Origin, Thread

SERVICE = "codex"
SOURCE = "codex.line"


class Turn:
    """Rollouts have no ids for their lines, so origins count what a turn holds."""

    def __init__(self, owner: Owner, id: str, start_ns: int) -> None:
        self.id = id
        self.thread: Thread | None = None
        self._owner = owner
        self._start_ns = self._asked_ns = start_ns
        self._counts: Counter[Any] = Counter()
        self._replied_ns: int | None = None
        self._said: list[str] = []
        self._thought: list[str] = []
        self._tools: list[str] = []

    def origin(self, *item: object) -> Origin:
        return SOURCE, self._owner.id, "/".join(map(str, (self.id, *item)))

    def next_origin(self, kind: str) -> Origin:
        self._counts[kind] += 1
        return self.origin(kind, self._counts[kind])

    def open(self, text: str | None = None) -> Iterator[Glimpse]:
        if self.thread is not None:
            return
        owner, at_ns, call = self._owner, self._start_ns, short_id(*self.origin())
        kind = SpanKind.AGENT if owner.agent else SpanKind.STEP if text is None else SpanKind.PROMPT
        root = SpanGlimpsed(
            *(long_id(*self.origin()), call, at_ns, at_ns, SERVICE, None, kind, Outcome.RUNNING),
            agent=owner.agent,
            run_id=owner.run_id,
            thread=owner.id if owner.agent else None,
            call=call,
            witness=Witness.TRANSCRIPT,
        )
        self.thread = Thread(root, owner.project, owner.branch)
        name = owner.agent or ("Turn" if text is None else "Prompt")
        attributes = {"version": owner.version} if owner.version else {}
        yield self.thread.opening(self.origin(), name=name, input=text, attributes=attributes)

    def prompt(self, text: str, form: str, at_ns: int) -> Iterator[Glimpse]:
        """One prompt may be written in both forms."""
        self._counts[form, text] += 1
        if self._counts[form, text] <= self._counts[text,]:
            return
        self._counts[text,] += 1
        self.asked(at_ns)
        if self.thread is None:
            yield from self.open(text)
            return
        origin = self.next_origin("prompt")
        kind, name = (SpanKind.STEP, "Message") if self._owner.agent else (SpanKind.PROMPT, "Prompt")
        yield self.thread.below(origin, kind, short_id(*origin), at_ns, at_ns, name=name, input=text)

    def asked(self, at_ns: int) -> None:
        """Something was handed to the model."""
        if self._replied_ns is None:
            self._asked_ns = at_ns

    @property
    def has_reply(self) -> bool:
        return self._replied_ns is not None

    @property
    def model_call(self) -> str:
        return short_id(*self.origin("model", self._counts["model"]))

    def replied(self, at_ns: int, *, said: str = "", thought: str = "", tool: str = "") -> None:
        self._replied_ns = at_ns
        for pieces, piece in ((self._said, said), (self._thought, thought), (self._tools, tool)):
            if piece:
                pieces.append(piece)

    def counted(self, tokens: Tokens, model: str | None, at_ns: int) -> Glimpse:
        origin = self.origin("model", self._counts["model"])
        fields = {"provider": self._owner.provider, "model": model, "tokens": tokens}
        glimpse = self._reply(
            origin, SpanKind.LLM, self._replied_ns or at_ns, name=model or "Model call", **fields
        )
        self._counts["model"] += 1
        self._said, self._thought, self._tools, self._replied_ns, self._asked_ns = [], [], [], None, at_ns
        return glimpse

    def uncounted(self) -> Iterator[Glimpse]:
        """Words whose tokens have not come, as in an aborted turn. If they do, that call is believed."""
        if self._said and self._replied_ns is not None:
            origin = self.origin("model", self._counts["model"], "uncounted", len(self._said))
            yield self._reply(origin, SpanKind.OTHER, self._replied_ns, name="Reply", copy=True)

    def _reply(self, origin: Origin, kind: SpanKind, end_ns: int, **fields: Any) -> Glimpse:
        assert self.thread is not None
        return self.thread.below(
            *(origin, kind, self.model_call, min(self._asked_ns, end_ns), end_ns),
            output="\n\n".join(self._said),
            summary=f"Calls {', '.join(self._tools)}" if self._tools else None,
            attributes={THINKING: "\n\n".join(self._thought)} if self._thought else {},
            **fields,
        )
