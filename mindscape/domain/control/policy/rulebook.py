"""All standing policies together, and what they say of a deed."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeVar

from mindscape.domain.control.policy.budgets import Budget
from mindscape.domain.control.policy.conditions import NO, PARTLY, UNREADABLE, YES, Answer, of_each
from mindscape.domain.control.policy.document import Document
from mindscape.domain.control.policy.matching import ANY, Arguments
from mindscape.domain.control.policy.rules import Gate
from mindscape.domain.control.rulings import Deed, Effect, Ground, Reason, Ruling, Terms
from mindscape.domain.control.tiers import Tier

N = TypeVar("N", bound=int)

_WORDS = {
    Effect.BLOCK: "The gate {} forbids this.",
    Effect.ASK: "The gate {} asks for approval.",
    Effect.WARN: "The gate {} warns of this.",
    Effect.ALLOW: "The gate {} allows this.",
}
_ORDER = list(Effect)


def action_of_tool(tool: str) -> str:
    """For a call that has no class."""
    return f"tool.{tool}"


@dataclass(frozen=True)
class Hit:
    gate: Gate
    reason: Reason


@dataclass(frozen=True)
class Finding:
    """A ruling before any spending is known."""

    terms: Terms
    hits: Sequence[Hit]
    budgets: Sequence[Budget]
    """Those that cover the deed."""
    remarks: Sequence[Reason]

    def ruling(self, overspent: Iterable[Reason] = ()) -> Ruling:
        """The strictest reason comes first. One that allows is left out beside one that blocks or asks."""
        reasons = [*(hit.reason for hit in self.hits), *overspent, *self.remarks]
        if any(reason.effect in (Effect.BLOCK, Effect.ASK) for reason in reasons):
            reasons = [reason for reason in reasons if reason.effect is not Effect.ALLOW]
        return Ruling(self.terms, tuple(sorted(reasons, key=lambda reason: _ORDER.index(reason.effect))))


class Rulebook:
    def __init__(self, documents: Sequence[Document], unreadable: Sequence[str] = ()) -> None:
        """`unreadable` names standing policies whose text is lost, and nothing passes while there is one."""
        self._documents = documents
        self._unreadable = unreadable
        self.gates = [gate for document in documents for gate in document.gates]
        self.budgets = [budget for document in documents for budget in document.budgets]
        self.terms = lru_cache(maxsize=4096)(self._terms)

    def _terms(self, agent: str, *actions: str) -> Terms:
        if len(actions) > 1:
            each = [vars(self.terms(agent, action)).values() for action in actions]
            return Terms(*map(min, zip(*each, strict=True)))
        rules = (rule for document in self._documents for rule in document.tiers)
        answered = [(rule, min(rule.agent.match(agent), rule.action.match(actions[0]))) for rule in rules]

        def strictest(name: str, default: N) -> N:
            given = ((getattr(rule, name), answer) for rule, answer in answered if answer is not NO)
            values = (v if answer is YES else min(v, default) for v, answer in given if v is not None)
            return min(values, default=default)

        usual = Terms()
        ceiling = strictest("ceiling", Tier.T2 if self._unreadable else usual.ceiling)
        return Terms(
            min(strictest("start", usual.start), ceiling),
            ceiling,
            strictest("retries", usual.retries),
            strictest("expires_in_seconds", usual.expires_in_seconds),
        )

    def _classes(self, agent: str, tool: str, arguments: Arguments) -> dict[str, Answer]:
        """Each that the call may be in. In one policy, the first that surely has it ends the search."""
        found: dict[str, Answer] = {}
        for document in self._documents:
            for each in document.classes:
                if (answer := each.match.of_call(agent, tool, arguments)) is not NO:
                    found[each.action] = max(answer, found.get(each.action, NO))
                if answer is YES:
                    break
        return found

    def class_of(self, agent: str, tool: str, arguments: Any) -> str | None:
        """Of several, the one on the strictest terms."""

        def strictness(action: str) -> tuple[Tier, Tier]:
            terms = self.terms(agent, action)
            return terms.start, terms.ceiling

        return min(self._classes(agent, tool, Arguments(arguments)), key=strictness, default=None)

    def find(self, deed: Deed) -> Finding:
        arguments = Arguments(deed.arguments)
        classes = {} if deed.tool is None else self._classes(deed.agent, deed.tool, arguments)
        actions, remarks = list(dict.fromkeys([deed.action, *classes])), list(self._losses())
        terms = self.terms(deed.agent, *actions)
        # Or trust earned for `git status` would carry whatever follows it on the line.
        if is_mixed := any(answer is not YES for answer in classes.values()):
            message = f"This call may do more than {deed.action}, so trust in that does not cover it."
            remarks.append(Reason(Ground.CEILING, Effect.ASK, message))
            if deed.tool is not None and YES not in classes.values():
                actions.append(action_of_tool(deed.tool))
        hits = [hit for gate in self.gates if (hit := _hit(gate, deed, actions, is_mixed, arguments))]
        budgets = [b for b in self.budgets if any(b.covers(deed.agent, action) for action in actions)]
        return Finding(terms, hits, budgets, remarks)

    def reads_arguments(self, deed: Deed) -> bool:
        """Whether what it finds may depend on them."""
        matches = [gate.match for gate in self.gates if gate.match and gate.match.action.match(deed.action)]
        if deed.tool is not None:
            matches += [each.match for document in self._documents for each in document.classes]
        return any(match.tests and match.of_caller(deed.agent, deed.tool) for match in matches)

    def _losses(self) -> Iterator[Reason]:
        for name in self._unreadable:
            message = (
                f"The policy {name} can no longer be read. The owner must apply it again, or withdraw it."
            )
            yield Reason(Ground.GATE, Effect.BLOCK, message)


def _hit(gate: Gate, deed: Deed, actions: Sequence[str], is_mixed: bool, arguments: Arguments) -> Hit | None:
    if (match := gate.match) is None:
        return None
    answer = YES if match.action is ANY else of_each(map(match.action.match, actions))
    if answer is NO:
        return None
    answer = min(answer, PARTLY if is_mixed else YES, match.of_call(deed.agent, deed.tool, arguments))
    if answer is NO or (gate.effect is Effect.ALLOW and answer is not YES):
        return None
    message = gate.description or _WORDS[gate.effect].format(gate.id)
    if answer is UNREADABLE:
        unread = " and ".join(match.unread(arguments))
        message += f" (It holds because {unread} is missing, or not in a form that it can judge.)"
    return Hit(gate, Reason(Ground.GATE, gate.effect, message, gate.id))
