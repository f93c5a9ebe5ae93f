"""`prime`, which also answers agent clients' hooks. It runs so often that it does without click."""

import contextlib
import os
from typing import TYPE_CHECKING, Any

from passdown.cli.session import Session, write_hook_reply
from passdown.formats.problems import PassdownError, UsageError

if TYPE_CHECKING:
    from passdown.clients.events import Question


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
        moment = "stop" if stop else at or "start"
        if (reply := _hook_reply(session, hook.lower(), moment, plugin, request)) is not None:
            write_hook_reply(reply)
    elif stop or at or plugin:
        flag = "--stop" if stop else f"--at {at}" if at else "--plugin"
        raise UsageError(f"{flag} goes with --hook", f"Run `passdown prime --hook claude {flag}`.")
    else:
        from passdown.services.api import Services

        services = Services(session.context())
        primed = services.prime(**request) if session.json else services._briefing(**request)
        session.reply(primed, primed.text)


def _hook_reply(
    session: Session, hook: str, moment: str, plugin: bool, request: dict[str, Any]
) -> dict[str, Any] | None:
    from passdown.clients import events
    from passdown.clients.protocols import GUARD, MID_RUN, PROTOCOLS, START, STOP

    if hook not in PROTOCOLS and moment == START:
        raise UsageError(f"there is no hook for {hook!r}", f"Name one of: {', '.join(PROTOCOLS)}.")
    if moment not in (START, STOP, *MID_RUN):
        raise UsageError(f"there is no moment {moment!r}", f"Name one of: {', '.join(MID_RUN)}.")
    if hook not in PROTOCOLS:
        return None  # exit 2 would keep the run from going on
    event = events.parse(events.receive())
    client = events.sender(hook, event)
    # Before a tool, Cursor may take no output for broken JSON.
    silence: dict[str, Any] | None = {} if (client, moment) == ("cursor", GUARD) else None
    asked = events.question(client, moment, event) if moment in MID_RUN else None
    if asked is not None and not any(asked):
        return silence
    with contextlib.suppress(OSError, PassdownError):  # the folder may be gone
        if session.directory == ".":
            session.directory = events.folder(client, event)
        if events.is_echo(hook, client, moment, session.directory):
            return silence
        if asked and asked.ran:
            from passdown.services.lessons.mistakes import Ledger
            from passdown.worktree.tree import Tree, find_root

            with contextlib.suppress(Exception):  # a missed lesson must not cost the facts
                ledger = Ledger(Tree(find_root(session.directory, ())))
                asked = asked._replace(lesson=ledger.keep(asked.ran))
            if not any(asked := asked._replace(ran=None)):
                return silence
        if asked and _ends_at_the_index(session, asked, events.run(event), events.subagent(event)):
            return silence
    from passdown.clients import hooks

    with contextlib.suppress(OSError, PassdownError):
        if plugin and not hooks.plugin_speaks(client, moment, session.unnamed_context()):
            return silence
    if asked is not None:
        return hooks.recall(client, moment, event, asked, session.unnamed_context) or silence
    if moment == STOP:
        return hooks.stop(client, event, session.unnamed_context)
    return hooks.start(client, event, session.unnamed_context, request)


def _ends_at_the_index(session: Session, asked: "Question", run: str, subagent: str) -> bool:
    """Say whether no record can be about the call. After one, note that the run is at work."""
    if asked.error or asked.lesson or not (asked.files or asked.action):
        return False
    from passdown.store.index import reach
    from passdown.worktree.git import is_worktree
    from passdown.worktree.tree import Tree, find_root

    root = find_root(session.directory, ())
    is_own = not (session.personal or session.store)
    is_usual = is_own and session.operator_docs_root is None and is_worktree(root)
    if asked.action:
        return is_usual and not reach.may_stop(root, asked.action)
    from passdown.worktree.seen import Seen

    reader = (seen := Seen(Tree(root))).reader(run, subagent)
    if not is_usual or reach.may_apply(root, asked.files, lambda id: bool(seen.heard(reader, id))):
        return False
    for file in asked.files:
        if (other := reach.other_repository(root, file)) and reach.may_apply(other, [file]):
            return False
    seen.resume(run or os.environ.get("PASSDOWN_RUN", ""))
    return True
