"""A conda channel of one small package on loopback. It answers as an HTTP proxy too."""

import hashlib
import io
import json
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

RECORD = {"name": "greeting", "version": "1", "build": "0", "build_number": 0, "subdir": "noarch"}
ARCHIVE = "greeting-1-0.tar.bz2"


def _package():
    contents = {
        "info/index.json": json.dumps(RECORD).encode(),
        "info/paths.json": json.dumps(
            {"paths_version": 1, "paths": [{"_path": "hello.txt", "path_type": "hardlink"}]}
        ).encode(),
        "hello.txt": b"hello",
    }
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w:bz2") as tar:
        for name, content in contents.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return archive.getvalue()


class Channel(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.base = f"http://127.0.0.1:{self.server_port}"
        self.url = f"{self.base}/conda-forge"
        self.requests = []
        self.stall_at = None  # The end of a path whose download hangs until `released` is set.
        self.stalled = False
        self.released = threading.Event()
        package = _package()
        record = RECORD | {"depends": [], "size": len(package), "sha256": hashlib.sha256(package).hexdigest()}
        self.files = {
            "/conda-forge/noarch/repodata.json": json.dumps({"packages": {ARCHIVE: record}}).encode(),
            f"/conda-forge/noarch/{ARCHIVE}": package,
        }

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02]).start()
        return self

    def __exit__(self, *_):
        self.released.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """Tests cut connections off on purpose."""


class _Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append(self.path)
        content = self.server.files.get(urlsplit(self.path).path)
        self.send_response(404 if content is None else 200)
        self.send_header("Content-Length", len(content or b""))
        self.end_headers()
        return content

    def do_GET(self):
        content = self.do_HEAD()
        if content and self.server.stall_at and self.path.endswith(self.server.stall_at):
            self.server.stalled = True
            self.server.released.wait()
        self.wfile.write(content or b"")

    def log_message(self, *_):
        pass
