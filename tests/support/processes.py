"""Watching processes that a test started."""

import time

import psutil


def eventually(condition, patience=120, longest_pause=0.2):
    """The condition's first true value. The patience only ends a test that would hang."""
    began = time.monotonic()
    while not (value := condition()):
        waited = time.monotonic() - began
        assert waited < patience, "The condition never came true."
        # Ever more seldom, since asking takes the processor from the work that is awaited.
        time.sleep(min(0.02 + waited / 10, longest_pause))
    return value


def running(processes):
    """Those that are neither gone nor zombies, which a container may never reap."""
    alive = []
    for process in processes:
        try:
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                alive.append(process)
        except psutil.NoSuchProcess:
            pass
    return alive


def descendants(pid):
    return psutil.Process(pid).children(recursive=True)


def postmaster(home):
    return psutil.Process(int((home / "postgres/data/postmaster.pid").read_text().split()[0]))


def workers(pid):
    """One that was forked has its server's command line."""
    found, server = [], psutil.Process(pid)
    for child in running(server.children()):
        try:
            if "--supervised" in (command := child.cmdline()) or command == server.cmdline():
                found.append(child)
        except psutil.NoSuchProcess:
            pass
    return found
