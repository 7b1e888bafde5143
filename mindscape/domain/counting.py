"""What each span of a trace adds to the totals, and from when.

Producers repeat themselves: an agent span sums up its children, and two libraries trace one call.
So a span's tokens count only until a span below it has tokens of its own. Spans arrive in any order
and are viewed at any instant, so each rule gives a time rather than a yes or no: the instant from
which the spans that it rests on have all begun, or ended. All times are microseconds.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from mindscape.domain.instants import FOREVER
from mindscape.domain.prices import price_tier
from mindscape.domain.spans import MODEL_CALLS, Outcome, SpanKind, SpanObserved, Tokens

UNMETERED = -1
"""The price tier of a share without tokens."""

UNBILLED = -2
"""The same for a span that failed: a refused request costs nothing, rather than an unknown amount."""


class Share(NamedTuple):
    """Part of the totals: `spans` counts from `begun`, all else from `ended`. Amounts are signed."""

    begun: int
    ended: int
    agent: str | None
    provider: str | None
    model: str | None
    tool: str | None
    tier: int
    spans: int = 0
    prompts: int = 0
    llm_calls: int = 0
    tool_calls: int = 0
    errors: int = 0
    input: int = 0
    cache_read: int = 0
    cache_write: int = 0
    output: int = 0
    cache_write_1h: int = 0
    reasoning: int = 0

    def negated(self) -> "Share":
        fields: tuple[Any, ...] = self
        return Share(*fields[:_AMOUNTS], *[-amount for amount in fields[_AMOUNTS:]])


_AMOUNTS = Share._fields.index("spans")
_NO_TOKENS = Tokens()
_APART = frozenset({SpanKind.TOOL, SpanKind.EMBEDDING})


class Node:
    """A span in its tree."""

    __slots__ = (
        "agent",
        "agent_from",
        "call_below",
        "covered_from",
        "end",
        "parent_id",
        "plain_since",
        "shares",
        "span",
        "start",
        "tokens_below",
        "twin_call_below",
        "twin_tokens_below",
    )

    def __init__(self, span: SpanObserved) -> None:
        self.span = span
        self.start = span.start_ns // 1000
        self.end = span.end_ns // 1000
        self.parent_id = span.parent_id
        self.shares: list[Share] = []
        # Its position, while its one share has no agent and is all that its arrival changed.
        self.plain_since: int | None = None
        self.reset()

    def reset(self) -> None:
        self.agent = self.span.agent
        self.agent_from = self.start
        self.tokens_below = FOREVER
        self.call_below = FOREVER
        # The same, for spans that could be this very call: not embeddings, nor what a tool did.
        self.twin_tokens_below = FOREVER
        self.twin_call_below = FOREVER
        # From when a model call above accounts for this one, should this one report no tokens.
        self.covered_from = FOREVER

    def below(self) -> tuple[int, int, int, int]:
        return self.tokens_below, self.call_below, self.twin_tokens_below, self.twin_call_below


class Tally:
    """One trace. `add` returns how the totals change, whatever the order of arrival."""

    def __init__(self) -> None:
        self.nodes: dict[str, Node] = {}
        self.loop_closed_at: int | None = None
        """If the span added last made a span its own ancestor: from when that shows."""
        self.adopted: list[int] = []
        """The positions of plain spans that took the agent of the one added last. `add` leaves them out."""
        self._children: dict[str, list[Node]] = defaultdict(list)
        self._first_tool = FOREVER
        self._witnesses: dict[str, Node] = {}

    def add(self, span: SpanObserved, position: int) -> list[tuple[Node, Share]]:
        node = self.nodes[span.span_id] = Node(span)
        if node.parent_id is not None:
            self._children[node.parent_id].append(node)
        changed = {node: None}
        self._note_tools(node, changed)
        self.loop_closed_at, self.adopted = None, []
        if loop := self._loop_through(node):
            self._cut(loop, changed)
        else:
            self._link(node, changed)
        changes = [(each, share) for each in changed for share in self._settle(each)]
        if len(changes) == 1 and node.agent is None:
            node.plain_since = position
        return changes

    def _loop_through(self, node: Node) -> list[Node]:
        if node.span.span_id not in self._children:
            return []
        path, above = [node], self._parent(node)
        while above is not None and above is not node:
            path.append(above)
            above = self._parent(above)
        return path if above is node else []

    def _cut(self, loop: list[Node], changed: dict[Node, None]) -> None:
        """Make the loop's latest span a root: at any instant before it began, there is no loop."""
        latest = max(loop, key=lambda node: (node.span.start_ns, node.span.span_id))
        self._children[latest.parent_id or ""].remove(latest)
        latest.parent_id = None
        self.loop_closed_at = latest.start
        tree = [latest]
        for node in tree:
            node.reset()
            tree.extend(self._children.get(node.span.span_id, ()))
            changed[node] = None
        for node in tree[1:]:
            self._inherit(node)
        for node in reversed(tree):
            self._raise(node, changed)

    def _link(self, node: Node, changed: dict[Node, None]) -> None:
        self._inherit(node)
        below = list(self._children.get(node.span.span_id, ()))
        for child in below:
            self._absorb(node, child)
        self._raise(node, changed)
        while below:
            child = below.pop()
            covered_from = child.covered_from
            if not self._inherit(child):
                continue
            below.extend(self._children.get(child.span.span_id, ()))
            is_all = (child.covered_from, child.agent_from) == (covered_from, child.start)
            if is_all and child.plain_since and child not in changed:
                child.shares = [child.shares[0]._replace(agent=child.agent)]
                self.adopted.append(child.plain_since)
                child.plain_since = None
            else:
                changed[child] = None

    def _parent(self, node: Node) -> Node | None:
        return None if node.parent_id is None else self.nodes.get(node.parent_id)

    def _raise(self, node: Node, changed: dict[Node, None]) -> None:
        while (parent := self._parent(node)) is not None and self._absorb(parent, node):
            changed[parent] = None
            node = parent

    @staticmethod
    def _absorb(parent: Node, child: Node) -> bool:
        """Let a parent know what lies below it through one child. True if that is news."""
        kind, metered = child.span.kind, child.span.tokens is not None
        has_tokens = child.end if metered else FOREVER
        is_call = child.end if metered or kind in MODEL_CALLS else FOREVER
        before = parent.below()
        parent.tokens_below = min(parent.tokens_below, has_tokens, max(child.tokens_below, child.start))
        parent.call_below = min(parent.call_below, is_call, max(child.call_below, child.start))
        if kind not in _APART:
            twin_tokens, twin_call = (
                max(child.twin_tokens_below, child.start),
                max(child.twin_call_below, child.start),
            )
            parent.twin_tokens_below = min(parent.twin_tokens_below, has_tokens, twin_tokens)
            parent.twin_call_below = min(parent.twin_call_below, is_call, twin_call)
        return before != parent.below()

    def _inherit(self, node: Node) -> bool:
        parent = self._parent(node)
        if parent is None:
            return False
        before = (node.agent, node.covered_from)
        if node.agent is None and parent.agent is not None and parent.span.service == node.span.service:
            node.agent, node.agent_from = parent.agent, max(parent.agent_from, node.start)
        if node.span.kind not in (SpanKind.TOOL, SpanKind.AGENT):
            covers = parent.span.kind in MODEL_CALLS and parent.span.tokens is not None
            node.covered_from = max(node.start, min(parent.end if covers else FOREVER, parent.covered_from))
        return before != (node.agent, node.covered_from)

    def _note_tools(self, node: Node, changed: dict[Node, None]) -> None:
        """Without tool spans, the first model call that was handed a result stands for that tool call."""
        if node.span.kind is SpanKind.TOOL and node.start < self._first_tool:
            self._first_tool = node.start
            changed.update(dict.fromkeys(self._witnesses.values()))
        for result in node.span.tool_results:
            rival = self._witnesses.get(result.call_id)
            if rival is None or (node.end, node.span.span_id) < (rival.end, rival.span.span_id):
                self._witnesses[result.call_id] = node
                if rival is not None:
                    changed[rival] = None

    def _settle(self, node: Node) -> list[Share]:
        shares = self._shares(node) if node.agent_from == node.start else self._attributed_late(node)
        old, node.shares = node.shares, list(shares)
        if not old:
            return node.shares
        if old != node.shares:
            node.plain_since = None
        added = list(node.shares)
        withdrawn = []
        for share in old:
            if share in added:
                added.remove(share)
            else:
                withdrawn.append(share.negated())
        return withdrawn + added

    def _attributed_late(self, node: Node) -> Iterable[Share]:
        since = node.agent_from
        for share in self._shares(node):
            if since <= share.begun:
                yield share
                continue
            # By the senders' clocks the agent's span began later, and until then this one has no agent.
            yield share._replace(agent=None)
            late = share._replace(begun=since, ended=max(since, share.ended))
            yield late._replace(agent=None).negated()
            yield late

    def _shares(self, node: Node) -> Iterable[Share]:
        span, end = node.span, node.end
        tokens, is_model = span.tokens, span.kind in MODEL_CALLS
        tokens_below, call_below = node.tokens_below, node.call_below
        if span.kind is SpanKind.LLM:
            tokens_below, call_below = node.twin_tokens_below, node.twin_call_below
        tokens_until = 0 if tokens is None else tokens_below
        if tokens is None:
            call_until = min(call_below, node.covered_from) if is_model else 0
        else:
            call_until = tokens_until if is_model else call_below
        failed = span.outcome is Outcome.ERROR
        tier = price_tier(tokens) if tokens is not None else UNBILLED if failed else UNMETERED
        place = (node.agent, span.provider, span.model, span.tool, tier)
        own = tokens if tokens is not None and end < tokens_until else _NO_TOKENS
        amounts = (own.input, own.cache_read, own.cache_write, own.output, own.cache_write_1h, own.reasoning)
        yield Share(
            node.start,
            end,
            *place,
            1,
            int(span.kind is SpanKind.PROMPT),
            int(end < call_until),
            int(span.kind is SpanKind.TOOL),
            int(failed),
            *amounts,
        )
        if end < call_until < FOREVER:
            yield Share(call_until, call_until, *place, llm_calls=-1)
        if end < tokens_until < FOREVER:
            yield Share(tokens_until, tokens_until, *place, 0, 0, 0, 0, 0, *amounts).negated()
        for result in span.tool_results:
            if self._witnesses[result.call_id] is node and end < self._first_tool:
                call = Share(end, end, node.agent, None, None, result.tool, UNMETERED, tool_calls=1)
                yield call
                if self._first_tool < FOREVER:
                    yield call._replace(begun=self._first_tool, ended=self._first_tool).negated()
