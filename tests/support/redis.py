"""A real Redis, of conda-forge's build unless the machine has one."""

import shutil
import socket
import subprocess
from contextlib import contextmanager

from mindscape.infrastructure.conda.prefix import ensure_prefix
from tests.support.processes import eventually
from tests.support.scratch import PACKAGE_CACHE, ROUTE, scratch_folder


def _program():
    if found := shutil.which("redis-server"):
        return found
    prefix = PACKAGE_CACHE.parent / "mindscape-test-redis"
    ensure_prefix(prefix, ["redis-server"], "Redis", ROUTE.channel)
    return prefix / "bin" / "redis-server"


class Redis:
    def __init__(self, folder):
        self.socket = folder / "redis.sock"
        self.url = f"unix://{self.socket}"

    def start(self):
        command = [_program(), "--port", "0", "--unixsocket", self.socket, "--save", ""]
        self.process = subprocess.Popen(command, cwd=self.socket.parent, stdout=subprocess.DEVNULL)
        eventually(self._answers)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def _answers(self):
        with socket.socket(socket.AF_UNIX) as probe:
            return probe.connect_ex(str(self.socket)) == 0


@contextmanager
def real_redis():
    with scratch_folder() as folder:
        redis = Redis(folder)
        redis.start()
        try:
            yield redis
        finally:
            redis.kill()
