"""`prime`, which also answers agent clients' hooks. It runs so often that it does without click."""

import contextlib
import json
import os
import sys
from typing import Any

from passdown.cli.session import Session
from passdown.formats import limits
from passdown.problems import UsageError
from passdown.services.api import Services

_EVENT_SECONDS = 2


def prime(session: Session, /, hook: str | None = None, stop: bool = False, **typed: Any) -> None:
    request = {name: value for name, value in typed.items() if value is not None}
    if hook is not None:
        _answer_hook(session, hook.lower(), stop, request)
    elif stop:
        raise UsageError("--stop goes with --hook", "Run `passdown prime --hook claude --stop`.")
    else:
        primed = Services(session.context()).prime(**request)
        session.reply(primed, primed.text)


def _answer_hook(session: Session, client: str, stop: bool, request: dict[str, Any]) -> None:
    from passdown.clients import hooks

    event = hooks.parse(_event())
    if session.directory == "." and os.path.isdir(folder := hooks.folder(event)):
        session.directory = folder
    if stop:
        reply = hooks.stop(client, event, session.open)
    else:
        reply = hooks.start(client, event, session.open, **request)
    if reply:
        # In ASCII, because a shell between us and the client may not speak UTF-8.
        sys.stdout.write(json.dumps(reply) + "\n")


def _event() -> bytes:
    """Standard input, without waiting on a terminal or on a pipe that nobody closes."""
    import select

    event = bytearray()
    with contextlib.suppress(OSError, ValueError, AttributeError):
        source = sys.stdin.fileno()
        while not os.isatty(source) and len(event) < limits.MARKDOWN_BYTES:
            if sys.platform != "win32" and not select.select([source], [], [], _EVENT_SECONDS)[0]:
                break
            if not (chunk := os.read(source, 1 << 16)):
                break
            event += chunk
    return bytes(event)
