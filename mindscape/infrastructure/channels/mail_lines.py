"""What the connections for reading and for sending share."""

import socket
import ssl
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress


@contextmanager
def cut_after(seconds: float, line: Callable[[], socket.socket | None]) -> Iterator[None]:
    """A socket's own time limit is for each read, and a server that drips never meets it."""

    def cut() -> None:
        with suppress(OSError):
            if open_line := line():
                socket.socket.shutdown(open_line, socket.SHUT_RDWR)

    timer = threading.Timer(seconds, cut)
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


def trouble(error: Exception) -> str:
    """Of the server. It quotes nothing that the server said."""
    if isinstance(error, ssl.SSLCertVerificationError):
        return f"has a certificate that is not trusted: {error.verify_message.rstrip('.')}."
    if isinstance(error, ssl.SSLError):
        return "does not speak TLS there. Check the port and the security."
    if isinstance(error, TimeoutError):
        return "did not answer in time."
    if isinstance(error, OSError) and error.strerror:
        return f"cannot be reached: {error.strerror}."
    return "broke off, took too long, or refused a command."
