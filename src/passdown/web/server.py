"""The served site: on loopback, and drawn from the files as they are now."""

import errno
import gc
import hashlib
import hmac
import json
import os
import re
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import jinja2
import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from passdown.formats import yaml_values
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
from passdown.web.site import Site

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


def _reply(text: str, status: int = 200, type: str = "text/html") -> Response:
    return Response(text.encode(errors="replace"), status, _HEADERS, f"{type}; charset=utf-8")


def version_of(own: Store) -> str:
    """Return a text that changes on an edit, a commit, a write or a new hour."""
    seen: list[object] = [f"{own.now():%F %H}", own.git.head()]
    for store in own.stores:
        seen += [
            store.settings.text,
            *(folder.digest for folder in survey(store.sources())),
        ]
        for path in store.index.key_values("source"):  # a fact goes stale when its source changes
            with suppress(OSError, PassdownError):
                status = os.stat(os.path.join(store.tree.root, store.tree.resolve(path)))
                seen.append((path, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    seen += [record.text for kind in own.kinds for record in kind.private_records(own)]
    return hashlib.sha256(ascii(seen).encode()).hexdigest()[:16]


class _Viewer:
    """Keeps one Site, with all that its pages have worked out, until the memory changes."""

    def __init__(self, memory: Memory, editor: Editor | None, base: str) -> None:
        self._memory, self._editor, self._base = memory, editor, base
        self._lock = threading.Lock()
        self._kept: Site | None = None
        self._expires = 0.0

    def prepare(self) -> None:
        """Do before the first page all that is slow once. Bad settings fail here."""
        Store(context_of(self._memory)).index.compact()
        yaml_values.load("a: b", "")  # loads the parser, which the first write would need
        pages = environment(False, bool(self._editor))
        for name in pages.list_templates():
            with suppress(jinja2.TemplateError):  # another package's, which its page will report
                pages.get_template(name)

    def answer(self, request: Request) -> Response:
        if not _OWN_HOST.fullmatch(request.headers.get("host", "")):
            return _reply(f"This site answers only to {HOST} and localhost.\n", 421, "text/plain")
        foreign = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if foreign and request.headers.get("sec-fetch-dest") != "document":
            return _reply("Other sites may link here, and no more.\n", 403, "text/plain")
        path = request.path_params["path"] or "index.html"
        if path in ASSETS or (self._editor and path == EDIT_SCRIPT):
            return _reply(asset(path), type=_TYPES[path.rpartition(".")[2]])
        with self._lock:
            version = "failed"
            try:
                version = version_of(store := Store(context_of(self._memory)))
                if path == "version":
                    return _reply(version, type="text/plain")
                return self._page(self._site(store, version), path, request)
            except OSError as cause:
                return self._failure(storage_error(cause), path, version)
            except PassdownError as fault:
                return self._failure(fault, path, version)
            finally:
                if self._kept:
                    self._kept.snapshot.close()

    def _site(self, store: Store, version: str) -> Site:
        if not self._kept or self._kept.version != version or time.monotonic() > self._expires:
            person = self._editor.person if self._editor else ""
            self._kept = Site(self._memory, False, version, person, store)
            self._expires = time.monotonic() + _KEPT_SECONDS
        return self._kept

    def _page(self, site: Site, path: str, request: Request) -> Response:
        with suppress(NotFoundError):
            if route := site.route(path, request.query_params.multi_items()):
                return _reply(route(), type=_TYPES[path.rpartition(".")[2]])
        hint = "It may have been renamed or removed. Search for it, or start from Now."
        return self._notice(404, "There is no such page", PassdownError("", hint), site.version)

    def _failure(self, fault: PassdownError, path: str, version: str) -> Response:
        """Draw a fault on a page that keeps watching, and so comes back when it is mended."""
        if isinstance(fault, UsageError):
            return self._notice(400, "That cannot be looked up", fault, "")
        if path == "version":
            return _reply(version, type="text/plain")
        return self._notice(500, "The memory cannot be read", fault, version)

    def _notice(self, status: int, title: str, fault: PassdownError, version: str) -> Response:
        page = environment(False, bool(self._editor)).get_template("notice.html")
        name = os.path.basename(self._memory.root)
        values = {"name": name, "version": version, "base": self._base, "path": "", "memory": None}
        values |= {"person": self._editor.person if self._editor else ""}
        return _reply(page.render(values, here="", title=title, fault=fault), status)


class _Actions:
    """Takes a POST only from the site's own pages, and only with the secret of this launch."""

    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._lock = threading.Lock()

    async def answer(self, request: Request) -> Response:
        host, secret = (request.headers.get(name, "") for name in ("host", "x-passdown-secret"))
        if not _OWN_HOST.fullmatch(host) or request.headers.get("origin") != f"http://{host}":
            return _outcome(Outcome(False, "Only this site's own pages may write."), 403)
        if not hmac.compare_digest(secret.encode(), self._editor.secret.encode()):
            hint = "Open the address that `passdown view --edit` printed: it holds the key."
            return _outcome(Outcome(False, f"This page may not write. {hint}"), 403)
        body = bytearray()
        async for chunk in request.stream():
            body += chunk
            if len(body) > _LONGEST_REQUEST:
                return _outcome(Outcome(False, "The request is over 1 MB. Choose fewer."), 413)
        return await run_in_threadpool(self._act, bytes(body))

    def _act(self, body: bytes) -> Response:
        try:
            asked = json.loads(body)
        except (ValueError, RecursionError):
            return _outcome(Outcome(False, "The request is not JSON."), 400)
        try:
            with self._lock:
                return _outcome(self._editor.answer(asked), 200)
        except (OSError, PassdownError) as cause:
            fault = storage_error(cause) if isinstance(cause, OSError) else cause
            status = 400 if isinstance(fault, UsageError) else 409
            return _outcome(Outcome(False, f"Refused: {fault.message}. {fault.hint}"), status)


def _outcome(outcome: Outcome, status: int) -> Response:
    return _reply(json.dumps(outcome._asdict()), status, "application/json")


def _application(memory: Memory, editor: Editor | None, base: str) -> Starlette:
    """Build the site. Without an editor it has no route that writes."""
    viewer = _Viewer(memory, editor, base)
    viewer.prepare()
    routes = [Route("/act", _Actions(editor).answer, methods=["POST"])] if editor else []
    return Starlette(routes=[*routes, Route("/{path:path}", viewer.answer, methods=["GET"])])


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


class Addresses(NamedTuple):
    reading: str
    whole: str  # with the key to write, if there is an editor
    single_use: str  # for a browser's command line, which other users can read


def serve(
    memory: Memory,
    port: int | None,
    ready: Callable[[Addresses], None],
    editor: Editor | None = None,
) -> None:
    """Serve until interrupted. `ready` is called once it takes connections."""
    watch.start()
    secret = new_secret()
    guard = Guard(_application(memory, editor, f"/{secret}/"), secret, "passdown view")
    config = uvicorn.Config(
        guard,
        log_level="error",
        lifespan="off",
        ws="none",
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=2,
    )
    gc.collect()
    gc.freeze()  # else every few pages would wait while all the loaded code is looked through
    with _listen(port) as listener, suppress(KeyboardInterrupt):
        origin = f"http://{HOST}:{listener.getsockname()[1]}"
        reading = f"{origin}/{secret}/"
        # A browser sends no fragment to any server, and no page holds this key.
        whole = f"{reading}#key={editor.secret}" if editor else reading
        ready(Addresses(reading, whole, origin + guard.ticket(whole)))
        uvicorn.Server(config).run([listener])
