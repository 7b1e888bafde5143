"""A process that imports the modules named, and then forks a `mindscape` command for each request.

Its standard input is a socket. A request there is four descriptors: the command's three standard streams,
and a line on which the arguments come in, and the process id and then the exit status go out.
"""

import gc
import json
import os
import signal
import socket
import sys
import time
from importlib import import_module

from tests.support.standby import fork_a_worker


def wait_for_a_request(requests):
    """Returns only in a child."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while descriptors := socket.recv_fds(requests, 1, 4)[1]:
        if not os.fork():
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            return descriptors
        for descriptor in descriptors:
            os.close(descriptor)
    os._exit(0)


def report_on_a_child(line, streams):
    """Returns only in that child."""
    if not (child := os.fork()):
        return
    try:
        for descriptor in streams:
            os.close(descriptor)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        os.write(line, b"%d\n" % status)
    finally:
        os._exit(0)


def become(request, streams, defaults):
    os.setsid()
    for number, descriptor in enumerate(streams):
        os.dup2(descriptor, number)
        os.close(descriptor)
    os.chdir(request["cwd"])
    os.environ.clear()
    os.environ.update(defaults | request["env"])
    time.tzset()
    sys.argv = request["command"]


def prepare():
    gc.disable()
    sys.modules["httpx._main"] = None  # As the command itself does.
    inherited = set(os.environ)
    for module in sys.argv[1:]:
        import_module(module)
    set_by_imports = {name: os.environ[name] for name in os.environ.keys() - inherited}
    gc.freeze()
    gc.enable()

    with socket.socket(fileno=os.dup(0)) as requests:
        *streams, line = wait_for_a_request(requests)
    report_on_a_child(line, streams)
    with socket.socket(fileno=line) as caller, caller.makefile() as lines:
        become(json.loads(lines.readline()), streams, set_by_imports)
        caller.sendall(b"%d\n" % os.getpid())
    if sys.argv[1:2] == ["serve"] and "--no-worker" not in sys.argv:
        fork_a_worker()


if __name__ == "__main__":
    prepare()
    from mindscape.entrypoints.cli import main

    main()
