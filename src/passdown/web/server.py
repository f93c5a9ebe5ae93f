"""The served site: read-only, on loopback, and drawn from the files as they are now."""

import errno
import hashlib
import os
import re
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress

import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from passdown.index import indexing
from passdown.memory import Memory
from passdown.operations.declare import context_of
from passdown.problems import ConflictError, PassdownError, StorageError, UsageError, storage_error
from passdown.store.store import Store
from passdown.web.site import ASSETS, Site, asset, environment, policy

HOST = "127.0.0.1"
USUAL_PORT = 7277
# Any port, because a tunnel may forward another one. A rebound name of another site never matches.
_OWN_HOST = re.compile(r"(?i)(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?")
_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": f"{policy()}; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",  # else any site could load data/*.js
    "Cross-Origin-Opener-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}
# Some of what pages show has no stamp, such as a window that falls due.
_KEPT_SECONDS = 30


def _reply(text: str, status: int = 200, type: str = "text/html") -> Response:
    return Response(text.encode(errors="replace"), status, _HEADERS, f"{type}; charset=utf-8")


def version_of(memory: Memory) -> str:
    """A text that changes whenever the pages would: on an edit, a commit, a write, or the hour."""
    own = Store(context_of(memory))
    seen: list[object] = [f"{own.now():%F %H}", own.git.head()]
    for store in own.with_personal:
        seen += [
            store.settings.text,
            *(folder.digest for folder in indexing.survey(store.sources())),
        ]
        query = "SELECT DISTINCT value FROM keys WHERE name = 'source' ORDER BY value"
        for (path,) in store.index.query(query):  # a fact goes stale when its source changes
            with suppress(OSError, PassdownError):
                status = os.stat(os.path.join(store.tree.root, store.tree.resolve(path)))
                seen.append((path, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
        store.close_index()
    seen += [record.text for kind in own.kinds for record in kind.private_records(own)]
    return hashlib.sha256(ascii(seen).encode()).hexdigest()[:16]


class _Viewer:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._lock = threading.Lock()
        self._kept: Site | None = None
        self._expires = 0.0

    def answer(self, request: Request) -> Response:
        if not _OWN_HOST.fullmatch(request.headers.get("host", "")):
            return _reply(f"This site answers only to {HOST} and localhost.\n", 421, "text/plain")
        foreign = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if foreign and request.headers.get("sec-fetch-dest") != "document":
            return _reply("Other sites may link here, and no more.\n", 403, "text/plain")
        path = request.path_params["path"] or "index.html"
        if path in ASSETS:
            return _reply(asset(path), type=_TYPES[path.rpartition(".")[2]])
        with self._lock:
            version = "failed"
            try:
                version = version_of(self._memory)
                if path == "version":
                    return _reply(version, type="text/plain")
                return self._page(self._site(version), path, request)
            except OSError as cause:
                return self._failure(storage_error(cause), path, version)
            except PassdownError as fault:
                return self._failure(fault, path, version)
            finally:
                if self._kept:
                    self._kept.snapshot.close()

    def _site(self, version: str) -> Site:
        if not self._kept or self._kept.version != version or time.monotonic() > self._expires:
            self._kept = Site(self._memory, public=False, version=version)
            self._expires = time.monotonic() + _KEPT_SECONDS
        return self._kept

    def _page(self, site: Site, path: str, request: Request) -> Response:
        if path == "search.html":
            asked = request.query_params
            return _reply(site.search(asked.get("q", ""), asked.get("kind", ""), "all" in asked))
        if route := site.routes.get(path):
            return _reply(route(), type=_TYPES[path.rpartition(".")[2]])
        hint = "It may have been renamed or removed. Search for it, or start from Now."
        return self._notice(404, "There is no such page", PassdownError("", hint), site.version)

    def _failure(self, fault: PassdownError, path: str, version: str) -> Response:
        """The page keeps watching, so that it comes back when the fault is mended."""
        if isinstance(fault, UsageError):
            return self._notice(400, "That cannot be looked up", fault, "")
        if path == "version":
            return _reply(version, type="text/plain")
        return self._notice(500, "The memory cannot be read", fault, version)

    def _notice(self, status: int, title: str, fault: PassdownError, version: str) -> Response:
        page = environment(False).get_template("notice.html")
        name = os.path.basename(self._memory.root)
        values = {"name": name, "version": version, "base": "/", "path": "", "memory": None}
        return _reply(page.render(values, here="", title=title, fault=fault), status)


def application(memory: Memory) -> Starlette:
    return Starlette(routes=[Route("/{path:path}", _Viewer(memory).answer, methods=["GET"])])


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server((HOST, USUAL_PORT if port is None else port))
    except OSError as cause:
        if port is None:
            return _listen(0)
        hint = "Run `passdown view --port 0`, which picks a free port."
        if cause.errno == errno.EADDRINUSE:
            raise ConflictError(f"port {port} is in use", hint) from None
        reason = os.strerror(cause.errno) if cause.errno else cause
        raise StorageError(f"cannot listen on port {port}: {reason}", hint) from None


def serve(memory: Memory, port: int | None, ready: Callable[[str], None]) -> None:
    """Serve until interrupted. `ready` gets the address once it takes connections."""
    version_of(memory)  # bad settings fail here, and the first page finds the index built
    config = uvicorn.Config(
        application(memory),
        log_level="error",
        lifespan="off",
        ws="none",
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=2,
    )
    with _listen(port) as listener, suppress(KeyboardInterrupt):
        ready(f"http://{HOST}:{listener.getsockname()[1]}/")
        uvicorn.Server(config).run([listener])
