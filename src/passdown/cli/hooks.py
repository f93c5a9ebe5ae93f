"""`prime`, which also answers agent clients' hooks. It runs so often that it does without click."""

import contextlib
import os
import sys
import time
from typing import Any

from passdown.cli import output
from passdown.cli.session import Session
from passdown.formats import limits
from passdown.formats.problems import PassdownError, UsageError

_EVENT_SECONDS = 2


def prime(
    session: Session,
    /,
    hook: str | None = None,
    stop: bool = False,
    at: str | None = None,
    plugin: bool = False,
    **typed: Any,
) -> None:
    request = {name: value for name, value in typed.items() if value is not None}
    if hook is not None:
        _answer_hook(session, hook.lower(), "stop" if stop else at or "start", plugin, request)
    elif stop or at or plugin:
        flag = "--stop" if stop else f"--at {at}" if at else "--plugin"
        raise UsageError(f"{flag} goes with --hook", f"Run `passdown prime --hook claude {flag}`.")
    else:
        from passdown.services.api import Services

        primed = Services(session.context()).prime(**request)
        session.reply(primed, primed.text)


def _answer_hook(
    session: Session, hook: str, moment: str, plugin: bool, request: dict[str, Any]
) -> None:
    from passdown.clients import events
    from passdown.clients.protocols import PROTOCOLS, RECALLING, START, STOP

    if hook not in PROTOCOLS and moment == START:
        raise UsageError(f"there is no hook for {hook!r}", f"Name one of: {', '.join(PROTOCOLS)}.")
    if moment not in (START, STOP, *RECALLING):
        raise UsageError(f"there is no moment {moment!r}", f"Name one of: {', '.join(RECALLING)}.")
    if hook not in PROTOCOLS:
        return  # exit 2 would keep the run from going on
    event = events.parse(_event())
    client = events.sender(hook, event)
    asked = events.question(client, moment, event) if moment in RECALLING else None
    if asked is not None and not any(asked):
        return
    from passdown.clients import checkouts

    with contextlib.suppress(OSError, PassdownError):  # the folder may be gone
        if session.directory == ".":
            session.directory = checkouts.folder(client, event)
        if checkouts.is_echo(hook, client, session.directory):
            return
        is_usual = session.operator_docs_root is None and not session.personal
        if is_usual and asked and checkouts.is_quiet(session.directory, asked, event):
            return
        if plugin:
            from passdown.clients import plugins

            if not plugins.hooks_speak(client, session.unnamed_context()):
                return
    from passdown.clients import hooks

    if asked is not None:
        reply = hooks.recall(client, moment, event, asked, session.unnamed_context)
    elif moment == STOP:
        reply = hooks.stop(client, event, session.unnamed_context)
    else:
        reply = hooks.start(client, event, session.unnamed_context, request)
    if reply:
        output.write_hook_reply(reply)


def _event() -> bytes:
    """Standard input, without waiting on a terminal or on a pipe that nobody closes."""
    event = bytearray()
    with contextlib.suppress(OSError, ValueError, AttributeError):
        source = sys.stdin.fileno()
        while not os.isatty(source) and len(event) < limits.MARKDOWN_BYTES:
            if not _is_readable_soon(source) or not (chunk := os.read(source, 1 << 16)):
                break
            event += chunk
    return bytes(event)


def _is_readable_soon(source: int) -> bool:
    if sys.platform == "win32":  # its `select` takes only sockets
        import _winapi
        import msvcrt

        deadline = time.monotonic() + _EVENT_SECONDS
        with contextlib.suppress(OSError):  # a file, or a closed pipe: neither makes a read wait
            while not _winapi.PeekNamedPipe(msvcrt.get_osfhandle(source))[0]:
                if time.monotonic() > deadline:
                    return False
                time.sleep(0.005)
        return True
    import select

    return bool(select.select([source], [], [], _EVENT_SECONDS)[0])
