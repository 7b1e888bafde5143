"""A scripted HTTP server on loopback, which can page, stall, drip and fail.

with Loopback() as server:
    server.script["/feed"] = [Reply(status=503), Reply(stall=True), Reply(b"at last")]
    server.script["/pages"] = lambda request: Reply({"page": request.query["page"]})
    fetch(server.url + "/feed")
"""

import json
import threading
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Reply:
    body: bytes | str | dict | list = b""
    """A dict or a list is sent as JSON."""
    status: int = 200
    headers: dict = field(default_factory=dict)
    stall: bool = False
    """Says nothing until the server ends."""
    drip: str | None = None
    """"headers" or "body": from there on, twenty bytes a second."""
    cut: bool = False
    """Hangs up halfway through the body."""


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: Message
    body: bytes


class Loopback(ThreadingHTTPServer):
    def __init__(self, script=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script = script or {}
        """By path: a reply, a function of the request, or a list of these, whose last is repeated."""
        self.requests = []
        self.ended = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02]).start()
        return self

    def __exit__(self, *_):
        self.ended.set()
        self.shutdown()
        self.server_close()

    def reply_to(self, request):
        self.requests.append(request)
        found = self.script.get(request.path, Reply(status=404))
        if isinstance(found, list):
            found = found.pop(0) if len(found) > 1 else found[0]
        return found(request) if callable(found) else found


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url, sent = urlsplit(self.path), self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.command, url.path, dict(parse_qsl(url.query)), self.headers, sent)
        reply = self.server.reply_to(request)
        if reply.stall:
            self.server.ended.wait()
            return
        body, headers = reply.body, {}
        if isinstance(body, dict | list):
            body, headers = json.dumps(body), {"Content-Type": "application/json"}
        body = body.encode() if isinstance(body, str) else body
        headers |= {"Content-Length": len(body)} | reply.headers
        lines = [f"HTTP/1.0 {reply.status} Scripted", *(f"{name}: {it}" for name, it in headers.items())]
        head = "\r\n".join([*lines, "", ""]).encode("latin-1")
        whole = head + (body[: len(body) // 2] if reply.cut else body)
        at_once = {None: len(whole), "headers": 0, "body": len(head)}[reply.drip]
        try:
            self.wfile.write(whole[:at_once])
            for byte in whole[at_once:]:
                if self.server.ended.wait(0.05):
                    return
                self.wfile.write(bytes([byte]))
        except ConnectionError:
            """The client has had enough."""

    do_POST = do_PUT = do_DELETE = do_HEAD = do_GET  # noqa: N815

    def log_message(self, *_):
        pass
