"""A stand-in for a bad network, between a client and the real server."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx


class Relay(ThreadingHTTPServer):
    """`fault(body)` may give a status, one with a GraphQL error code, a body, "lose the reply" or "hang"."""

    def __init__(self, target):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.http = httpx.Client(base_url=target, trust_env=False, verify=False, timeout=60)
        self.fault = lambda body: None
        self.requests = []
        self.ended = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,)).start()
        return self

    def __exit__(self, *_):
        self.ended.set()
        self.shutdown()
        self.server_close()
        self.http.close()

    def reports(self):
        inputs = [json.loads(body)["variables"]["input"] for _, body in self.requests]
        return [each for each in inputs if "organism" in each]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.requests.append((self.headers, body))
        match fault := self.server.fault(body):
            case "hang":
                self.server.ended.wait()
            case int():
                self._answer(fault, b"<html>From a proxy</html>")
            case bytes():
                self._answer(200, fault)
            case (status, code):
                error = {"message": "No.", "extensions": {"code": code}}
                self._answer(status, json.dumps({"errors": [error]}).encode())
            case _:
                headers = {name: value for name, value in self.headers.items() if name != "Host"}
                response = self.server.http.post(self.path, content=body, headers=headers)
                if fault != "lose the reply":
                    self._answer(response.status_code, response.content)

    def _answer(self, status, content):
        self.send_response(status)
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Location", f"{self.server.url}/elsewhere")
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass
