"""Guard a server on loopback, which every user of the machine can reach, with a secret address.

The secret is the path's first part. A cookie would also go to every other port of this host.
"""

import hashlib
import hmac
import os
import re
import secrets
import tempfile
from pathlib import Path

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse, RedirectResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from passdown.formats.problems import InvalidError
from passdown.store.context import Context
from passdown.worktree import durable, settings


def new_secret() -> str:
    return secrets.token_hex(16)


def kept_secret(context: Context) -> str:
    """Return this memory's secret from the user's own folder, and make it the first time."""
    folder = Path(settings.home(), "server-secrets")
    folder.mkdir(0o700, parents=True, exist_ok=True)
    folder.chmod(0o700)
    if not (ignore := folder / ".gitignore").exists():
        ignore.write_bytes(b"*\n")  # the user's home may itself be a repository
    name = hashlib.sha256(os.fsencode(os.path.realpath(context.root))).hexdigest()[:16]
    # An address that was given out for reading must not open the server that writes.
    file = folder / (f"{name}-read-only" if context.read_only else name)
    if not file.exists() or not file.stat().st_size:
        with tempfile.NamedTemporaryFile(dir=folder, delete=False) as stream:  # the user's alone
            stream.write(f"{new_secret()}\n".encode())
        durable.move(stream.name, str(file))
    secret = file.read_text("utf-8-sig", errors="replace").strip()
    if not re.fullmatch(r"[A-Za-z0-9_-]{32,}", secret):
        message = f"{file} must hold a secret of at least 32 letters and digits, in UTF-8"
        raise InvalidError(message, "Delete it, and the server makes a new one.")
    return secret


class Guard:
    """Passes on a request that has the secret, in its path or as a bearer token."""

    def __init__(self, app: ASGIApp, secret: str, command: str) -> None:
        self._app, self._secret = app, secret
        self._refusal = f"This needs its secret. Use the whole address that `{command}` printed.\n"
        self._tickets: dict[str, str] = {}

    def ticket(self, address: str) -> str:
        """Make a path that leads to the address once, and is worthless after that."""
        self._tickets[path := f"/{new_secret()}"] = address
        return path

    def _is_secret(self, given: str) -> bool:
        return hmac.compare_digest(given.encode(errors="replace"), self._secret.encode())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope["type"] != "lifespan":
            scheme, _, token = Headers(scope=scope).get("authorization", "").partition(" ")
            if self._is_secret(scope["path"].removeprefix("/").partition("/")[0]):
                scope = {**scope, "root_path": f"/{self._secret}"}
            elif address := self._tickets.pop(scope["path"], None):
                app = RedirectResponse(address)
            elif scheme.lower() != "bearer" or not self._is_secret(token.strip()):
                app = PlainTextResponse(self._refusal, 403)  # 401 would start a client's OAuth
        await app(scope, receive, send)
