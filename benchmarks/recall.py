"""How long recall takes through the API, in one large scope and in a small one beside it."""

import argparse
import random
import statistics
import time
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from datetime import UTC, datetime, timedelta
from pathlib import Path
from uuid import uuid4

from benchmarks.conversations import RECALL, Conversation, conversations, drain, remember
from tests.support.scratch import scratch_folder
from tests.support.server import Server
from tests.support.tenant import Tenant

START = datetime(2022, 1, 1, tzinfo=UTC)
PAST = "2024-01-01T00:00:00Z"


def sessions(talks: Sequence[Conversation], count: int) -> Iterator[list[dict[str, str]]]:
    """LoCoMo's sessions again and again, each time later.

    After the first round, each turn ends with a sentence of another, so that no two vectors are alike.
    """
    originals = [session for talk in talks for session in talk.sessions]
    sentences = [part for session in originals for each in session for part in each["text"].split(". ")]
    chance, made, number = random.Random(1), 0, 0
    while made < count:
        session = []
        for each in originals[number % len(originals)][: count - made]:
            text = each["text"]
            if number >= len(originals):
                text = f"{text.rpartition('. ')[0] or text}. {chance.choice(sentences)}"
            at = START + timedelta(hours=5 * number, seconds=len(session))
            session.append(each | {"key": str(made), "text": text, "at": at.isoformat()})
            made += 1
        number += 1
        yield session


def fill(tenant: Tenant, scope: str, wanted: Iterator[list[dict[str, str]]]) -> None:
    """Sessions are stored whole and in order, so the count says where to go on."""
    held = tenant.mind(f'episodes(scope: "{scope}") {{ totalCount }}')["episodes"]["totalCount"]
    for number, session in enumerate(wanted):
        if int(session[-1]["key"]) >= held:
            remember(tenant, scope, str(number), session)


def measure(tenant: Tenant, name: str, questions: Sequence[str], token: str | None, **variables: str) -> None:
    milliseconds, full = [], 0
    for question in questions:
        began = time.perf_counter()
        answer = tenant.execute(RECALL, token, question=question, **variables).json()
        milliseconds.append((time.perf_counter() - began) * 1000)
        assert "errors" not in answer, answer["errors"]
        full += len(answer["data"]["mind"]["recall"]) == 10
    print(
        f"{name}: median {statistics.median(milliseconds):.0f} ms, "
        f"p95 {statistics.quantiles(milliseconds, n=20)[-1]:.0f} ms, first {milliseconds[0]:.0f} ms; "
        f"{full} of {len(questions)} questions got ten results",
        flush=True,
    )


def measure_all(tenant: Tenant, talks: Sequence[Conversation], count: int) -> None:
    def some(talks: Sequence[Conversation]) -> list[str]:
        return random.Random(2).choices([each.text for talk in talks for each in talk.questions], k=count)

    agent = tenant.token("AGENT", f"agent-{uuid4().hex[:8]}", ceiling="OPEN")
    measure(tenant, "The large scope", some(talks), None, scope="large")
    measure(tenant, "The small scope", some(talks[:1]), None, scope="small")
    measure(tenant, "The large scope, traced, under a ceiling", some(talks), agent, scope="large")
    measure(tenant, "The large scope in the past, exactly", some(talks)[:40], None, scope="large", at=PAST)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--messages", type=int, default=100_000, help="in the large scope")
    parser.add_argument("--questions", type=int, default=300)
    parser.add_argument("--home", type=Path, help="keep the data here, and go on from what it holds")
    parser.add_argument("--fill-only", action="store_true")
    options = parser.parse_args()
    talks = conversations()
    kept = nullcontext(options.home.absolute()) if options.home else scratch_folder()
    with kept as home, Server(home) as server:
        tenant, began = Tenant(server, "default"), time.perf_counter()
        fill(tenant, "small", sessions(talks[:1], 200))
        fill(tenant, "large", sessions(talks, options.messages))
        drain(tenant)
        held = ", ".join(
            f"{s['episodes']:,} {s['name']}" for s in tenant.mind("scopes { name episodes }")["scopes"]
        )
        print(f"Filled in {time.perf_counter() - began:.0f} s. Messages by scope: {held}", flush=True)
        if not options.fill_only:
            measure_all(tenant, talks, options.questions)


if __name__ == "__main__":
    main()
