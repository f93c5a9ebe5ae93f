"""The two ways to reach the server: standard streams, and HTTP on loopback."""

import io
import os
import signal
import socket
import sys
from collections.abc import Callable
from typing import Any

import anyio
from mcp.server import Server
from mcp.server.stdio import stdio_server
from mcp.server.transport_security import TransportSecuritySettings

from passdown.formats import limits
from passdown.formats.problems import InvalidError, StorageError
from passdown.store.index import watch
from passdown.store.store import Context

_LOOPBACK = "127.0.0.1"


class _Requests(io.TextIOWrapper):
    """One request a line. A line that never ends must not fill the memory."""

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        line = super().readline(limits.JSON_BYTES + 1)
        limits.check_size("a request", len(line), limits.JSON_BYTES)
        return line


def serve_stdio(server: Server[Any]) -> None:
    """Serve until the client closes our input, which also happens when it dies."""

    async def serve() -> None:
        requests = _Requests(sys.stdin.buffer, encoding="utf-8", errors="replace")
        async with stdio_server(anyio.wrap_file(requests)) as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())

    watch.start()
    # The thread that reads our input cannot be interrupted. A write survives a kill at any point.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        anyio.run(serve)
    except* BrokenPipeError:
        pass
    except* InvalidError as refusals:
        raise refusals.exceptions[0] from None


def serve_http(
    server: Server[Any], context: Context, port: int, announce: Callable[[str], None]
) -> None:
    """Serve on loopback, to whoever has the memory's secret. Any web page is refused."""
    import uvicorn

    from passdown.store.operations.secret_address import Guard, kept_secret

    secret = kept_secret(context)
    watch.start()
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except OSError as cause:
        message = f"cannot listen on port {port}: {os.strerror(cause.errno or 0)}"
        raise StorageError(message, "Choose another with --port, or --port 0 for any.") from None
    with listener:
        port = listener.getsockname()[1]
        hosts = [f"{name}:{port}" for name in (_LOOPBACK, "localhost")]
        security = TransportSecuritySettings(
            allowed_hosts=hosts, allowed_origins=[f"http://{host}" for host in hosts]
        )
        app = server.streamable_http_app(json_response=True, transport_security=security)
        guard = Guard(app, secret, "passdown mcp --http")
        config = uvicorn.Config(guard, log_level="warning", timeout_graceful_shutdown=2)
        announce(f"http://{hosts[0]}/{secret}/mcp")
        uvicorn.Server(config).run([listener])
