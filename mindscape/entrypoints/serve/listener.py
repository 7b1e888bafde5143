"""The one port, taken before anything slow begins."""

import errno
import ipaddress
import socket

from mindscape.domain.errors import Refused, Unavailable

HOST_REMEDY = "Give --host an address of this machine, such as 127.0.0.1, or 0.0.0.0 for all of them."


def listen(host: str, port: int) -> socket.socket:
    try:
        found = socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM)
    except (socket.gaierror, UnicodeError):
        raise Refused(f"Cannot find the host {host!r}. {HOST_REMEDY}") from None
    # Of a name's addresses, IPv4's is the one that every client tries.
    family, _, _, _, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
    both = address[0] == "::" and socket.has_dualstack_ipv6()
    try:
        return socket.create_server(address, family=family, dualstack_ipv6=both)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise Unavailable(
                f"Port {port} on {host} is taken. Stop the program on it, or choose another with --port."
            ) from None
        if error.errno == errno.EACCES:
            raise Refused(f"Port {port} needs privileges. Choose one above 1023 with --port.") from None
        raise Refused(f"Cannot listen on {host}: {error.strerror}. {HOST_REMEDY}") from None


def local_url(listener: socket.socket) -> str:
    """Where a client on this machine finds the listener."""
    host, port = listener.getsockname()[:2]
    address = ipaddress.ip_address(host)
    if address.is_unspecified:
        address = ipaddress.ip_address("127.0.0.1" if address.version == 4 else "::1")
    return f"http://{address}:{port}" if address.version == 4 else f"http://[{address}]:{port}"


def is_loopback(listener: socket.socket) -> bool:
    return ipaddress.ip_address(listener.getsockname()[0]).is_loopback
