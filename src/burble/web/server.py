"""Listen on a port, and run an application there."""

import errno
import logging
import signal
import socket
import sys
from asyncio import CancelledError
from ipaddress import ip_address
from types import FrameType

import uvicorn
from fastapi import FastAPI

from burble.errors import BadOption

_SECONDS_TO_FINISH = 2


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:  # the second for a name that cannot be encoded
        if isinstance(error, OSError) and error.errno in (errno.EADDRINUSE, errno.EACCES):
            fault = "in use" if error.errno == errno.EADDRINUSE else "reserved"
            raise BadOption(f"Port {port} is {fault}. Name another with --port, or 0 for any free one.") from None
        raise BadOption(f"{host!r} is not an address of this machine. For all of them, use --host 0.0.0.0.") from None


def is_public(listener: socket.socket) -> bool:
    return not ip_address(listener.getsockname()[0]).is_loopback


def address_of(listener: socket.socket) -> str:
    """One that a browser on this machine can open."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def server_for(app: FastAPI) -> uvicorn.Server:
    """It keeps no log of requests, whose paths hold the ids of visitors' models."""
    config = uvicorn.Config(
        app, log_level="warning", access_log=False, ws="none", timeout_graceful_shutdown=_SECONDS_TO_FINISH
    )
    logging.getLogger("uvicorn.error").addFilter(_is_fault)
    return uvicorn.Server(config)


def serve(app: FastAPI, listener: socket.socket) -> None:
    """Run until a signal comes, and then let uploads delete their files, as the signal's own ending would not."""
    server, received = server_for(app), []

    def stop(number: int, frame: FrameType | None) -> None:
        received.append(number)
        server.should_exit = True

    for name in ("SIGHUP", "SIGTERM", "SIGQUIT", "SIGBREAK"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) != signal.SIG_IGN:  # as SIGHUP is under nohup
            signal.signal(number, stop)
    server.run([listener])
    if received:
        sys.exit(128 + received[0])


def _is_fault(record: logging.LogRecord) -> bool:
    """A request that Ctrl-C cuts short deserves no traceback."""
    return not (record.exc_info and isinstance(record.exc_info[1], CancelledError))
