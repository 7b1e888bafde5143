"""Evidence recall@10 by turn on LoCoMo, through the API of a real server; and the lane's rate."""

import argparse
import math
import time
from collections import Counter
from collections.abc import Callable, Sequence
from statistics import mean

from benchmarks.conversations import RECALL, Conversation, Question, conversations, drain, remember
from mindscape.domain.memory.recall.terms import terms_of
from tests.support.scratch import scratch_folder
from tests.support.server import Server
from tests.support.tenant import Tenant

TUNED = 5
"""The weights were fitted on so many conversations, from the first."""

CATEGORIES = {1: "multi-hop", 2: "temporal", 3: "open", 4: "single-hop"}

Scores = list[tuple[Question, float]]


def bm25(conversation: Conversation) -> Callable[[str], list[str]]:
    """The textbook's, with k1 = 1.2 and b = 0.75, on the same stems and stop list as recall's."""
    turns = {m["key"]: Counter(terms_of(m["text"])) for session in conversation.sessions for m in session}
    holding = Counter(term for terms in turns.values() for term in terms)
    rarity = {term: math.log(1 + (len(turns) - n + 0.5) / (n + 0.5)) for term, n in holding.items()}
    average = mean(terms.total() for terms in turns.values())
    damping = {key: 1.2 * (0.25 + 0.75 * terms.total() / average) for key, terms in turns.items()}

    def search(question: str) -> list[str]:
        asked = sorted(set(terms_of(question)))
        scores = {
            key: sum(rarity[term] * n / (n + damping[key]) for term in asked if (n := terms.get(term)))
            for key, terms in turns.items()
        }
        return sorted(scores, key=lambda key: -scores[key])[:10]

    return search


def mindscape(tenant: Tenant, scope: str) -> Callable[[str], list[str]]:
    return lambda query: [
        each["key"] for each in tenant.ask(RECALL, question=query, scope=scope)["mind"]["recall"]
    ]


def scored(conversation: Conversation, search: Callable[[str], list[str]]) -> Scores:
    """The share of each question's evidence that is among the ten results. A neighbour earns nothing."""
    return [
        (q, len(q.evidence.intersection(search(q.text))) / len(q.evidence)) for q in conversation.questions
    ]


def report(method: str, each: Sequence[Scores]) -> None:
    for part, chosen in (("tuned on", each[:TUNED]), ("held out", each[TUNED:]), ("all", each)):
        if scores := [pair for scores in chosen for pair in scores]:
            kinds = ", ".join(
                f"{name} {mean(score for q, score in scores if q.category == category):.3f}"
                for category, name in CATEGORIES.items()
            )
            whole = mean(score for _, score in scores)
            print(f"{method}, {part}: {whole:.3f} on {len(scores):,} questions ({kinds})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--conversations", type=int, default=10, help="how many, from the first")
    parser.add_argument("--reranker", metavar="MODEL", help="as MINDSCAPE_RERANKER")
    options = parser.parse_args()
    chosen = conversations()[: options.conversations]
    with scratch_folder() as home, Server(home, MINDSCAPE_RERANKER=options.reranker) as server:
        fetched = server.cli("models", "fetch")
        assert fetched.returncode == 0, fetched.stderr
        tenant, began = Tenant(server), time.perf_counter()
        for scope, conversation in enumerate(chosen):
            for number, session in enumerate(conversation.sessions):
                remember(tenant, str(scope), str(number), session)
        drain(tenant)
        seconds, count = time.perf_counter() - began, sum(len(s) for each in chosen for s in each.sessions)
        print(f"The lane: {count:,} messages in {seconds:.0f} s, {count / seconds:.0f} a second", flush=True)
        report(
            "Mindscape", [scored(each, mindscape(tenant, str(scope))) for scope, each in enumerate(chosen)]
        )
    report("Stemmed BM25", [scored(each, bm25(each)) for each in chosen])


if __name__ == "__main__":
    main()
