"""A forked server's first worker, forked beforehand. One that is started again does its own imports."""

import atexit
import json
import os
import signal
import subprocess
import sys
from contextlib import suppress

import psutil


class _Standby:
    """As much of `Popen` as the server uses."""

    def __init__(self, pid, stdin):
        self.pid, self.stdin, self.returncode = pid, stdin, None
        self._process = psutil.Process(pid)

    def poll(self):
        with suppress(subprocess.TimeoutExpired):
            self.wait(0)
        return self.returncode

    def wait(self, timeout=None):
        try:
            self.returncode = int(self._process.wait(timeout))
        except psutil.TimeoutExpired:
            raise subprocess.TimeoutExpired("worker", timeout) from None
        return self.returncode

    def kill(self):
        if self.poll() is None:
            os.kill(self.pid, signal.SIGKILL)


def fork_a_worker():
    """Returns at once in the server, and in the child when the server starts its worker."""
    theirs, ours = os.pipe()
    if pid := os.fork():
        os.close(theirs)
        _offer(_Standby(pid, os.fdopen(ours, "wb")))
        return
    os.setsid()
    os.dup2(theirs, 0)
    os.dup2(2, 1)
    os.close(theirs)
    os.close(ours)
    if not (line := sys.stdin.buffer.readline()):
        os._exit(0)
    sys.argv[1:], environment = json.loads(line)
    os.environ.clear()
    os.environ.update(environment)


def _offer(standby):
    class Popen(subprocess.Popen):
        def __new__(cls, args, *_, env=None, **__):
            if not (isinstance(args, list) and "--supervised" in args):
                return super().__new__(cls)
            subprocess.Popen = cls.__base__
            atexit.unregister(dismiss)
            standby.stdin.write(json.dumps([args[args.index("worker") :], env]).encode() + b"\n")
            standby.stdin.flush()
            return standby

    def dismiss():
        standby.stdin.close()
        standby.wait()

    subprocess.Popen = Popen
    atexit.register(dismiss)
