"""`prime`, which also answers agent clients' hooks. It runs so often that it does without click."""

import contextlib
import os
from collections.abc import Sequence
from typing import Any

from passdown.cli import output
from passdown.cli.session import Session
from passdown.formats.problems import PassdownError, UsageError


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
    event = events.parse(events.receive())
    client = events.sender(hook, event)
    asked = events.question(client, moment, event) if moment in RECALLING else None
    if asked is not None and not any(asked):
        return
    with contextlib.suppress(OSError, PassdownError):  # the folder may be gone
        if session.directory == ".":
            session.directory = events.folder(client, event)
        if events.is_echo(hook, client, session.directory):
            return
        files = asked.files if asked and not asked.error else ()
        if files and _ends_at_the_index(session, files, events.run(event)):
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


def _ends_at_the_index(session: Session, files: Sequence[str], run: str) -> bool:
    """Say whether no record can be about these files. If so, note that the run is at work."""
    from passdown.store.index import reach
    from passdown.worktree.git import is_worktree
    from passdown.worktree.seen import Seen
    from passdown.worktree.tree import Tree, find_root

    root = find_root(session.directory, ())
    is_usual = session.operator_docs_root is None and not session.personal and is_worktree(root)
    if not is_usual or reach.may_apply(root, files):
        return False
    Seen(Tree(root)).resume(run or os.environ.get("PASSDOWN_RUN", ""))
    return True
