import select
import socket
import socketserver
import subprocess
import threading

import pytest

from scripts import subscriber, web
from tests.client.arrivals import environment_of


class Cable(socketserver.ThreadingTCPServer):
    """Leads to the server, while it is plugged in."""

    def __init__(self, port):
        super().__init__(("127.0.0.1", 0), None)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.port = port
        self.plugged = True

    def finish_request(self, near, _):
        with socket.create_connection(("127.0.0.1", self.port)) as far:
            while self.plugged:
                for end in select.select([near, far], [], [], 0.01)[0]:
                    if not (data := end.recv(65536)):
                        return
                    (far if end is near else near).sendall(data)


@pytest.fixture
def cable(tenant):
    with Cable(tenant.server.port) as cable:
        threading.Thread(target=cable.serve_forever, args=(0.01,)).start()
        yield cable
        cable.plugged = False
        cable.shutdown()


def test_the_subscriber_resumes_after_a_lost_connection_without_gap_or_repeat(tenant, cable):
    def think(name):
        return tenant.command("report", organism="gardener", steps=[{"kind": "THOUGHT", "name": name}])

    subscriber.build()
    command = ["node", subscriber.SUBSCRIBER / "dist/subscriber.js"]
    environment = environment_of(tenant, PATH=web.path_with_node(), MINDSCAPE_URL=cable.url)
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    token, head = tenant.token("VIEWER"), think("earlier")["position"]

    with subprocess.Popen(command, env=environment | {"MINDSCAPE_TOKEN": token}, **options) as node:
        try:
            assert node.stderr.readline() == f"Following {cable.url} after position {head}.\n"
            think("before")
            lines = [node.stdout.readline()]
            cable.plugged = False
            assert node.stderr.readline().startswith("No connection")
            think("meanwhile")
            cable.plugged = True
            lines.append(node.stdout.readline())
            think("after")
            lines.append(node.stdout.readline())
        finally:
            node.kill()
    assert [(int(position), *rest) for position, _, *rest in map(str.split, lines)] == [
        (head + number, "span.glimpsed", '"gardener"', f'"{name}"')
        for number, name in enumerate(["before", "meanwhile", "after"], 1)
    ]

    refused = subprocess.run(command, env=environment | {"MINDSCAPE_TOKEN": "wrong"}, timeout=60, **options)
    assert (refused.returncode, refused.stdout, "MINDSCAPE_TOKEN" in refused.stderr) == (1, "", True)
