"""The served site: on loopback, and drawn from the files as they are now."""

import errno
import hashlib
import hmac
import json
import os
import re
import socket
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from passdown.formats.problems import (
    ConflictError,
    NotFoundError,
    PassdownError,
    StorageError,
    UsageError,
    storage_error,
)
from passdown.memory import Memory
from passdown.store.index import watch
from passdown.store.index.scan import survey
from passdown.store.operations.declare import context_of
from passdown.store.operations.secret_address import Guard, new_secret
from passdown.store.store import Store
from passdown.web.drawing import ASSETS, EDIT_SCRIPT, asset, environment, policy
from passdown.web.editing import Editor, Outcome
from passdown.web.site import Query, Site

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
_KEPT_SECONDS = 60
_LONGEST_REQUEST = 1 << 20
_NOTICES: dict[object, tuple[int, str]] = {
    NotFoundError: (404, "There is no such page"),
    UsageError: (400, "That cannot be looked up"),
}


def _reply(text: str, status: int = 200, type: str = "text/html") -> Response:
    return Response(text.encode(errors="replace"), status, _HEADERS, f"{type}; charset=utf-8")


def version_of(own: Store) -> str:
    """Return a text that changes on an edit, a commit, a write or a new hour."""
    seen: list[object] = [f"{own.now():%F %H}", own.git.head()]
    for store in own.stores:
        seen += [store.settings.text, *(folder.digest for folder in survey(store.sources()))]
        for path in store.index.key_values("source"):  # a fact goes stale when its source changes
            with suppress(OSError, PassdownError):
                status = os.stat(os.path.join(store.tree.root, store.tree.resolve(path)))
                seen.append((path, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    seen += [record.text for kind in own.kinds for record in kind.private_records(own)]
    return hashlib.sha256(ascii(seen).encode()).hexdigest()[:16]


class _Server:
    """Keeps one Site, with all that its pages have worked out, until the memory changes."""

    def __init__(self, memory: Memory, editor: Editor | None, base: str) -> None:
        self._memory, self._editor, self._base = memory, editor, base
        self._person = editor.person if editor else ""
        self._reading, self._writing = threading.Lock(), threading.Lock()
        self._kept: Site | None = None
        self._expires = 0.0
        Store(context_of(memory)).index.compact()  # slow once, and bad settings fail here

    def read(self, request: Request) -> Response:
        if not _OWN_HOST.fullmatch(request.headers.get("host", "")):
            return _reply(f"This site answers only to {HOST} and localhost.\n", 421, "text/plain")
        foreign = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if foreign and request.headers.get("sec-fetch-dest") != "document":
            return _reply("Other sites may link here, and no more.\n", 403, "text/plain")
        path, version = request.path_params["path"] or "index.html", "failed"
        type = _TYPES.get(path.rpartition(".")[2], "text/plain")
        if path in ASSETS or (self._editor and path == EDIT_SCRIPT):
            return _reply(asset(path), type=type)
        try:
            with self._reading:
                version = version_of(Store(context_of(self._memory)))
                query = request.query_params.multi_items()
                text = version if path == "version" else self._draw(version, path, query)
            return _reply(text, type=type)
        except (OSError, PassdownError) as cause:
            if path == "version":  # a page keeps watching, and so comes back when this is mended
                return _reply(version, type=type)
            return self._notice(cause, version)

    def _draw(self, version: str, path: str, query: Query) -> str:
        if not self._kept or self._kept.version != version or time.monotonic() > self._expires:
            self._kept = Site(self._memory, False, version, self._person)
            self._expires = time.monotonic() + _KEPT_SECONDS
        with closing(self._kept.snapshot):
            if route := self._kept.route(path, query):
                return route()
        hint = "It may have been renamed or removed. Search for it, or start from Now."
        raise NotFoundError("", hint)

    def _notice(self, cause: OSError | PassdownError, version: str) -> Response:
        fault = storage_error(cause) if isinstance(cause, OSError) else cause
        status, title = _NOTICES.get(type(fault), (500, "The memory cannot be read"))
        page = environment(False, bool(self._editor)).get_template("notice.html")
        name = os.path.basename(self._memory.root)
        values = {"name": name, "version": version, "base": self._base, "person": self._person}
        html = page.render(values, path="", here="", memory=None, title=title, fault=fault)
        return _reply(html, status)

    async def write(self, editor: Editor, request: Request) -> Response:
        """Take a POST only from the site's own pages, and only with the secret of this launch."""
        host, secret = (request.headers.get(name, "") for name in ("host", "x-passdown-secret"))
        if not _OWN_HOST.fullmatch(host) or request.headers.get("origin") != f"http://{host}":
            return _outcome(Outcome(False, "Only this site's own pages may write."), 403)
        if not hmac.compare_digest(secret.encode(), editor.secret.encode()):
            hint = "Open the address that `passdown view --edit` printed: it holds the key."
            return _outcome(Outcome(False, f"This page may not write. {hint}"), 403)
        body = bytearray()
        async for chunk in request.stream():
            body += chunk
            if len(body) > _LONGEST_REQUEST:
                return _outcome(Outcome(False, "The request is over 1 MB. Send less."), 413)
        return await run_in_threadpool(self._act, editor, bytes(body))

    def _act(self, editor: Editor, body: bytes) -> Response:
        try:
            asked = json.loads(body)
        except (ValueError, RecursionError):
            return _outcome(Outcome(False, "The request is not JSON."), 400)
        try:
            with self._writing:
                return _outcome(editor.answer(asked), 200)
        except (OSError, PassdownError) as cause:
            fault = storage_error(cause) if isinstance(cause, OSError) else cause
            status = 400 if isinstance(fault, UsageError) else 409
            return _outcome(Outcome(False, f"Refused: {fault.message}. {fault.hint}"), status)


def _outcome(outcome: Outcome, status: int) -> Response:
    return _reply(json.dumps(outcome._asdict()), status, "application/json")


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


def serve(
    memory: Memory,
    port: int | None,
    ready: Callable[[str, str, str], None],
    editor: Editor | None = None,
) -> None:
    """Serve until interrupted. `ready` gets the address to read, to write, and for a single use."""
    watch.start()
    secret = new_secret()
    server = _Server(memory, editor, f"/{secret}/")
    routes = [Route("/{path:path}", server.read, methods=["GET"])]
    if editor:  # else no route writes
        routes.append(Route("/act", partial(server.write, editor), methods=["POST"]))
    guard = Guard(Starlette(routes=routes), secret, "passdown view")
    config = uvicorn.Config(
        guard,
        log_level="error",
        lifespan="off",
        ws="none",
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=2,
    )
    with _listen(port) as listener, suppress(KeyboardInterrupt):
        origin = f"http://{HOST}:{listener.getsockname()[1]}"
        reading = f"{origin}/{secret}/"
        # A browser sends no fragment to any server, and no page holds this key.
        whole = f"{reading}#key={editor.secret}" if editor else reading
        ready(reading, whole, origin + guard.ticket(whole))
        uvicorn.Server(config).run([listener])
