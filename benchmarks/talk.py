"""What Mindscape adds before a reply's first token, with tracks that work and with tracks that all hang.

The model is a loopback server that answers at once, so the time from sending `say` to the first word at
a subscriber is all ours.
"""

import argparse
import asyncio
import statistics
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import anthropic

from benchmarks.conversations import conversations, drain
from benchmarks.recall import fill, sessions
from tests.support.chat import ScriptedChat, says, scripted_chat
from tests.support.otlp import span, span_id, trace_id
from tests.support.scratch import CHECKOUT, scratch_folder
from tests.support.server import MINDSCAPE, Server
from tests.support.talk import say, tracks
from tests.support.tenant import Tenant

_HANGING = [sys.executable, "-c", "from benchmarks.talk import serve_hanging; serve_hanging()"]
_ASKED = "I am worried again. Do you remember why Caroline chose counseling, and what should I do?"
_TRACES = 500


def serve_hanging() -> None:
    """Each track blocks a thread for ever, and is given up only at its time limit."""
    from mindscape.application.talk.tracks import table
    from mindscape.entrypoints.cli import mindscape

    async def hang(_: object) -> None:
        await asyncio.to_thread(threading.Event().wait, 45)

    table.TRACKS = tuple(replace(track, consider=hang) for track in table.TRACKS)
    mindscape(["serve", *sys.argv[2:]])


def first_tokens(
    tenant: Tenant, chat: ScriptedChat, turns: int, pause: float, **input: object
) -> list[float]:
    found = []
    with tenant.socket() as socket, ThreadPoolExecutor(1) as pool:
        socket.subscribe("subscription { replies { text done } }")
        time.sleep(0.2)
        for _ in range(turns + 3):
            rest = threading.Event()
            chat.plays(says("It ", rest, "depends."))
            began = time.perf_counter()
            saying = pool.submit(say, tenant, _ASKED, **input)
            socket.until(lambda draft: draft["text"])
            found.append(1000 * (time.perf_counter() - began))
            rest.set()
            socket.until(lambda draft: draft["done"])
            said = saying.result()
            time.sleep(pause)
    outcomes = {name: run["outcome"].lower() for name, run in tracks(tenant, said).items()}
    print(f"    the last turn's tracks: {outcomes}")
    return found[3:]


def first_tokens_alone(chat: ScriptedChat, turns: int) -> list[float]:
    """For scale: the last turn's request, sent by the SDK with nothing around it."""
    address = chat.environment["ANTHROPIC_BASE_URL"]
    request, found = {name: it for name, it in chat.requests[-1].items() if name != "stream"}, []
    with anthropic.Anthropic(base_url=address, api_key=chat.environment["ANTHROPIC_API_KEY"]) as client:
        for _ in range(turns):
            began = time.perf_counter()
            with client.messages.stream(**request) as stream:
                next(iter(stream.text_stream))
                found.append(1000 * (time.perf_counter() - began))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--messages", type=int, default=2000)
    parser.add_argument("--turns", type=int, default=30)
    parser.add_argument("--pause", type=float, default=0.6, help="seconds between a reply and the next turn")
    options = parser.parse_args()
    with scripted_chat() as chat, scratch_folder() as home:
        chat.thoughts = says('{"insights": [{"steps": ["So."], "insight": "Thus.", "confidence": 0.8}]}')
        with Server(home) as server:
            tenant = Tenant(server, "default")
            fill(tenant, "large", sessions(conversations(), options.messages))
            for trace in range(1, _TRACES + 1, 50):
                tenant.send(*(span(n, trace=t) for t in range(trace, trace + 50) for n in range(1, 11)))
            drain(tenant)
        for name, command in (("Tracks at work", MINDSCAPE), ("All tracks hang", _HANGING)):
            environment = chat.environment | {"PYTHONPATH": CHECKOUT, "MINDSCAPE_TALK_DAILY_USD": 1000}
            with Server(home, command=command, **environment) as server:
                tenant = Tenant(server, "default")
                for case, input in (
                    ("in a long thread", {"thread": name}),
                    ("about a span", {"about": [f"span:{trace_id(1)}:{span_id(2)}"]}),
                ):
                    took = first_tokens(tenant, chat, options.turns, options.pause, scope="large", **input)
                    p95 = statistics.quantiles(took, n=20)[-1]
                    print(
                        f"{name}, {case}: median {statistics.median(took):.0f} ms, p95 {p95:.0f} ms",
                        flush=True,
                    )
        print(f"The SDK alone: median {statistics.median(first_tokens_alone(chat, options.turns)):.0f} ms")


if __name__ == "__main__":
    main()
