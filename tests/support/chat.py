"""A loopback server that streams as Anthropic's Messages API does, by a script."""

import json
import threading
import time
from collections import deque
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.language import KEY

STRONG, CHEAP = "claude-opus-4-6", "claude-haiku-4-5"
USAGE = {"input_tokens": 1000, "cache_read_input_tokens": 2000, "cache_creation_input_tokens": 0}


@dataclass
class Says:
    """One step. Among its pieces, an `Event` holds the stream until it is set."""

    pieces: tuple = ()
    calls: list = field(default_factory=list)
    stop: str | None = None
    cut: bool = False


def says(*pieces, **options):
    return Says(pieces, **options)


def calls(name, before="", /, **arguments):
    return Says((before,) if before else (), [(name, arguments)])


def _events(step, model):
    usage = USAGE | {"output_tokens": 1}
    message = {"id": "msg_1", "type": "message", "role": "assistant", "model": model, "content": []}
    yield "message_start", {"message": message | {"stop_reason": None, "usage": usage}}
    if step.pieces:
        yield "content_block_start", {"index": 0, "content_block": {"type": "text", "text": ""}}
        for piece in step.pieces:
            if isinstance(piece, threading.Event):
                piece.wait(60)
            else:
                yield "content_block_delta", {"index": 0, "delta": {"type": "text_delta", "text": piece}}
        if step.cut:
            return
        yield "content_block_stop", {"index": 0}
    for index, (name, arguments) in enumerate(step.calls, bool(step.pieces)):
        block = {"type": "tool_use", "id": f"toolu_{time.monotonic_ns()}", "name": name, "input": {}}
        yield "content_block_start", {"index": index, "content_block": block}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(arguments)}
        yield "content_block_delta", {"index": index, "delta": delta}
        yield "content_block_stop", {"index": index}
    stop = step.stop or ("tool_use" if step.calls else "end_turn")
    yield "message_delta", {"delta": {"stop_reason": stop}, "usage": {"output_tokens": 50}}
    yield "message_stop", {}


class _Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        step = self.server.step_for(request) if KEY in str(self.headers) else 401
        with suppress(ConnectionError):
            if isinstance(step, dict):
                self.send_response(200)
                self.send_header("Content-Type", "application/json")
                self.end_headers()
                self.wfile.write(json.dumps(step).encode())
                return
            self.send_response(step if isinstance(step, int) else 200)
            self.send_header(
                "Content-Type", "application/json" if isinstance(step, int) else "text/event-stream"
            )
            self.send_header("Retry-After-Ms", "1")
            self.end_headers()
            if isinstance(step, int):
                self.wfile.write(b'{"type": "error", "error": {"type": "api_error", "message": "Scripted"}}')
                return
            for kind, data in _events(step, request["model"]):
                self.wfile.write(f"event: {kind}\ndata: {json.dumps({'type': kind} | data)}\n\n".encode())

    def log_message(self, *_):
        pass


class ScriptedChat(ThreadingHTTPServer):
    """A step is a `Says`, a status, or a function from the request to either."""

    daemon_threads = True
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.environment = {
            "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{self.server_port}",
            "ANTHROPIC_API_KEY": KEY,
            "MINDSCAPE_LLM": "anthropic",
            "MINDSCAPE_TALK_MODEL": STRONG,
            "MINDSCAPE_LLM_MODEL": CHEAP,
        }
        self.reset()

    def reset(self):
        self.requests, self.background = [], []
        """Those of the reply, and those of track 4."""
        self.script, self.otherwise = deque(), says("So it is.")
        self.thoughts = says('{"insights": []}')
        self.judgement = 400
        """For a meditation: a status, or a whole message."""

    def plays(self, *steps):
        self.script.extend(steps)

    def step_for(self, request):
        if not request.get("stream"):
            # The lane asks for relations, and does without.
            return self.judgement if "Soul.md" in str(request["system"]) else 400
        if request["model"] == CHEAP:
            self.background.append(request)
            step = self.thoughts
        else:
            self.requests.append(request)
            step = self.script.popleft() if self.script else self.otherwise
        return step(request) if callable(step) else step


def shown(request, tag):
    """The data that a request's turn has within a tag; None if it has none."""
    for message in reversed(request["messages"]):
        for block in message["content"]:
            if block.get("text", "").startswith(f"<{tag}>"):
                return json.loads(block["text"].removeprefix(f"<{tag}>").removesuffix(f"</{tag}>"))
    return None


def results(request):
    """What the last step's tool calls gave."""
    return [it["content"] for it in request["messages"][-1]["content"] if it["type"] == "tool_result"]


@contextmanager
def scripted_chat():
    with ScriptedChat() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
