"""Each client's hook protocol. Every run starts here, so it imports no more than `prime` does."""

import contextlib
import json
from collections.abc import Callable, Sequence
from typing import Any

from passdown.clients.runs import Run
from passdown.formats.marked import has_block
from passdown.formats.text import count, one_line
from passdown.memory import Memory
from passdown.operations.declare import context_of
from passdown.problems import PassdownError, UsageError
from passdown.store.kind import PRIME_BUDGET
from passdown.store.store import Store
from passdown.worktree.tree import STATE

# The bytes of context that are known to arrive whole. Cursor names no limit, so it gets the least.
CAPS = {"claude": 10_000, "codex": 9_900, "gemini": 50_000, "cursor": 9_900}
CURSOR_HOOKS = ".cursor/hooks.json"
_LOADED = "\nA hook has run `passdown prime` for you. There is no need to run it again.\n"

Event = dict[str, Any]
Opener = Callable[[], Memory]


def command(client: str, *, stop: bool = False) -> str:
    return f"passdown prime --hook {client}" + (" --stop" if stop else "")


def parse(data: bytes) -> Event:
    """What the client sent. A hook still answers when that is missing or garbled."""
    try:
        event = json.loads(data)
    except (ValueError, RecursionError):
        return {}
    return event if isinstance(event, dict) else {}


def folder(event: Event) -> str:
    """Where the agent is working, which need not be where its hooks are started."""
    roots = event.get("workspace_roots")
    named = event.get("cwd") or (roots[0] if roots and isinstance(roots, list) else "")
    return named if isinstance(named, str) else ""


def start(
    client: str,
    event: Event,
    open_memory: Opener,
    *,
    budget: int | None = None,
    full: bool = False,
    topic: str = "",
    files: Sequence[str] = (),
) -> Event | None:
    """The reply that loads the memory, or None for silence."""
    if client not in CAPS:
        hint = f"Name one of: {', '.join(CAPS)}."
        raise UsageError(f"there is no hook for {client!r}", hint)
    room = CAPS[client] - len(_LOADED)
    budget = min(budget or (room if full else PRIME_BUDGET), room)
    name = event.get("hook_event_name")
    try:
        memory = open_memory()
        store = Store(context_of(memory))
        if _is_echo(client, event, store):
            return None
        if name in ("PreCompress", "BeforeAgent") and not _after_compression(event, store):
            return None
        primed = memory.prime(budget=budget, full=full, topic=topic, files=files)
        with contextlib.suppress(OSError, PassdownError):
            _watch(event, store, afresh=name != "BeforeAgent" and event.get("source") != "compact")
    except Exception as fault:  # even a bug must not fail the run
        if name in ("PreCompress", "BeforeAgent"):
            return None  # it was said at the start, and these come with every prompt
        trouble = _trouble(fault)
        shown = {} if client == "cursor" else {"systemMessage": trouble}
        return _context(client, name, trouble) | shown
    return None if primed.empty else _context(client, name, primed.text + _LOADED)


def stop(client: str, event: Event, open_memory: Opener) -> Event | None:
    """The reply that asks for a handoff: once a run, and only where that can be recorded."""
    continued = event.get("stop_hook_active") or event.get("loop_count")
    if client not in CAPS or continued or event.get("status") in ("aborted", "error"):
        return None
    try:
        store = Store(context_of(open_memory()))
        if store.read_only or _is_echo(client, event, store):
            return None
        run = _watch(event, store, afresh=False)
        changed = run.unrecorded() if run and not run.is_set("reminded") else []
        if not (run and changed and run.set("reminded")):
            return None
    except Exception:  # a missed reminder costs less than a run that cannot end
        return None
    names = ", ".join(one_line(path, 80) for path in changed[:3]) + (", …" if changed[3:] else "")
    reason = (
        f"This run changed {count(len(changed), 'file')} ({names}) and left no note or handoff. "
        'If the state or the next steps changed, run `passdown handoff --state "TEXT" --next '
        '"TEXT"`; for a small step, `passdown note "TEXT"`. The passdown tools do the same. '
        "If nothing is worth keeping, just finish. This reminder comes only once."
    )
    if client == "cursor":
        return {"followup_message": reason}
    return {"decision": "deny" if client == "gemini" else "block", "reason": reason}


def _context(client: str, name: object, text: str) -> Event:
    if client == "cursor":
        return {"additional_context": text}
    name = name if name in ("BeforeAgent", "UserPromptSubmit", "SubagentStart") else "SessionStart"
    return {"hookSpecificOutput": {"hookEventName": name, "additionalContext": text}}


def _trouble(fault: Exception) -> str:
    said = f"{fault.message}. {fault.hint}" if isinstance(fault, PassdownError) else repr(fault)
    return (
        f"Passdown could not load this project's memory: {one_line(said, 600)}\n"
        "Run `passdown check` to see what is wrong."
    )


def _is_echo(client: str, event: Event, store: Store) -> bool:
    """Cursor also runs Claude Code's hooks. Where it has its own, those alone answer."""
    if client != "claude" or not event.keys() & {"cursor_version", "workspace_roots"}:
        return False
    own = store.tree.read(store.tree.resolve(CURSOR_HOOKS))
    return own is not None and command("cursor") in own.text


def _run(event: Event, store: Store) -> Run:
    return Run(store, str(event.get("session_id") or event.get("conversation_id") or ""))


def _after_compression(event: Event, store: Store) -> bool:
    """Gemini takes no context while it compresses, so the memory waits for the next prompt."""
    run = _run(event, store)
    if event["hook_event_name"] == "BeforeAgent":
        return run.unset("compressed")
    if event.get("trigger") == "manual":  # `auto` comes whether or not anything is compressed
        run.set("compressed")
    return False


def _watch(event: Event, store: Store, *, afresh: bool) -> Run | None:
    """The run, begun now if need be. A project that does not use Passdown is left untouched."""
    if not store.tree.exists(STATE):
        agents = store.tree.read(store.tree.resolve("AGENTS.md"))
        if agents is None or not has_block(agents, "agents"):
            return None
    run = _run(event, store)
    if afresh or not run.begun:
        run.begin()
    return run
