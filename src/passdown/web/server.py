"""The served site: drawn on loopback from the files as they are now, with `--edit`'s actions."""

import errno
import hashlib
import hmac
import json
import os
import re
import secrets
import socket
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from functools import partial
from typing import Any, NamedTuple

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
from passdown.formats.text import at_most, one_line
from passdown.memory import Memory
from passdown.services.pages.declare import Action, Values
from passdown.services.pages.snapshot import Item
from passdown.store.answers import PERSONAL
from passdown.store.context import Context
from passdown.store.index import watch
from passdown.store.index.scan import survey
from passdown.store.operations.declare import context_of
from passdown.store.operations.secret_address import Guard, new_secret
from passdown.store.store import Store
from passdown.web.drawing import (
    ASSETS,
    EDIT_SCRIPT,
    actions,
    asset,
    environment,
    item_class,
    policy,
)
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
MOST_TARGETS = 1000
_MOST_NAMED, _MOST_NOTICES = 3, 4
_AGAIN = "Reload the page, and try again."
_Write = tuple[Context, str]  # where it was made, and its id
_NOTICES: dict[object, tuple[int, str]] = {
    NotFoundError: (404, "There is no such page"),
    UsageError: (400, "That cannot be looked up"),
}


class Outcome(NamedTuple):
    """Reports an action. `undo` names its writes, which may be some even if it is not `ok`."""

    ok: bool
    message: str
    undo: str = ""
    url: str = ""  # the page of the record that it made or changed last


class Editor:
    """Acts as git's user. Started from an agent's shell, it stays that agent."""

    def __init__(self, memory: Memory) -> None:
        context = context_of(memory)
        store = Store(context)
        store.refuse_if_read_only()
        self.person = "an agent" if context.is_agent else _person(store)
        self.secret = secrets.token_urlsafe(24)
        named = context if context.is_agent else context._replace(author=self.person, run="")
        self._context = named._replace(start=context.root)  # pages give paths from the root
        self._undoable: dict[str, tuple[str, list[_Write]]] = {}

    def answer(self, asked: Any) -> Outcome:
        """Do what a page asks: `{"undo": NAME}`, or an `action` on `targets`, with its form."""
        match asked:
            case {"undo": str(name)}:
                return self._undo(name)
            case {"action": str(name), "targets": [*targets], "now": dict(now), "was": dict(was)}:
                is_sound = 0 < len(targets) <= MOST_TARGETS and all(map(_is_target, targets))
                if is_sound and (action := actions().get(name)):
                    return self._act(action, targets, now, was)
        raise UsageError(f"that is no action on 1 to {MOST_TARGETS:,} records", _AGAIN)

    def _act(self, action: Action, targets: Sequence[Values], *forms: Values) -> Outcome:
        """Make one write for each target, so that one which fails holds up no other."""
        done, failures, notices, made = list[str](), list[str](), list[str](), list[_Write]()
        verb, url = action.done, ""
        now, was = ({f.name: f.read(form.get(f.name)) for f in action.fields} for form in forms)
        for target in targets:
            context = self._context_of(target["store"])
            guarded = context._replace(precondition=partial(_refuse_if_changed, target))
            try:
                written = action.call(Memory(guarded), target["id"], now, was)
            except PassdownError as fault:
                if not targets[1:]:
                    raise
                failures.append(f"{_quoted(target['name'])}: {fault.message}. {fault.hint}")
                continue
            result = next(iter(_items(written.id, Store(context))), None)
            name = _quoted(target["name"] or (result.record.title if result else ""))
            if why := result and action.unmet(result):
                failures.append(f"{name} {why}.")
            else:
                done.append(name)
            notices += [notice for notice in written.notices if not (why and why in notice)]
            made += [(context, written.change)] if written.change else []
            verb = "Asked for approval:" if written.waiting else verb
            url = result.url if result else ""
        names = ", ".join(at_most(done, _MOST_NAMED))
        share = f"{len(done):,} of {len(targets):,}" if targets[1:] or failures else ""
        headline, undo = f"{verb} {': '.join(filter(None, [share, names]))}.", made and made[0][1]
        self._undoable[undo or ""] = headline, made
        said = [headline, *at_most(failures, _MOST_NAMED), *notices[:_MOST_NOTICES]]
        return Outcome(not failures, " ".join(said), undo or "", url)

    def _context_of(self, store: str) -> Context:
        own = self._context
        if store in ("", own.name):
            return own
        return own.as_personal() if store == PERSONAL else Store(own).team(store)

    def _undo(self, name: str) -> Outcome:
        headline, made = self._undoable.get(name, ("", []))
        if not made:
            raise ConflictError("that is undone, or was not done here", "Run `passdown log`.")
        while made:
            context, change = made[-1]
            Memory(context).undo(change)
            made.pop()
        return Outcome(True, f"Undone: {headline}")


def _quoted(title: str) -> str:
    return f"“{one_line(title, 80).rstrip('.')}”"


def _person(store: Store) -> str:
    if store.author.startswith("human:"):
        return store.author
    name = store.git.attempt("config", "user.name").stdout.decode(errors="replace").split()
    if not name:
        hint = "Run `git config user.name NAME`, or set PASSDOWN_AUTHOR=human:NAME."
        raise UsageError("--edit writes in your name, and git does not know it", hint)
    return f"human:{' '.join(name)}"


def _is_target(given: object) -> bool:
    """Tell whether this names a record as its page did, with the stamp of each one `seen`."""
    match given:
        case {"id": str(), "name": str(), "store": str(), "seen": dict()}:
            return True
    return False


def _items(id: str, store: Store) -> list[Item]:
    return [item_class(r.kind)(store.current(r), store) for r in store.index.get(id)]


def _refuse_if_changed(target: Values, store: Store) -> None:
    for id in {*target["seen"], *(record.id for record in store.index.get(target["id"]))}:
        if target["seen"].get(id) not in [item.stamp for item in _items(id, store)]:
            message = f"{id} has changed since this page showed it, so nothing was done to it"
            raise ConflictError(message, "Reload the page, and read it again.")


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
        Store(context_of(memory)).index.close()  # it may be slow once, and bad settings fail here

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
