"""Answer hooks from the memory. Every run starts here, so it imports no more than `prime` does."""

import contextlib
from collections.abc import Callable, Sequence

from passdown.clients import events
from passdown.clients.protocols import PROTOCOLS, Event, context_reply, stop_reply
from passdown.clients.runs import Run
from passdown.formats.marked import has_block
from passdown.formats.text import count, one_line
from passdown.problems import PassdownError
from passdown.services.api import Services
from passdown.services.telling import Teller
from passdown.store.kind import PRIME_BUDGET
from passdown.store.store import Context, Store
from passdown.worktree.tree import STATE

_START_EVENTS = ("PreCompress", "BeforeAgent", "UserPromptSubmit", "SubagentStart")
_LOADED = "\nA hook has run `passdown prime` for you. There is no need to run it again.\n"

Opener = Callable[..., Context]


def start(
    client: str,
    event: Event,
    open_context: Opener,
    *,
    budget: int | None = None,
    full: bool = False,
    topic: str = "",
    files: Sequence[str] = (),
    track: str = "",
) -> Event | None:
    """The reply that loads the memory, or None for silence."""
    room = PROTOCOLS[client].cap - len(_LOADED)
    budget = min(budget or (room if full else PRIME_BUDGET), room)
    name = events.text(event, "hook_event_name")
    name = name if name in _START_EVENTS else "SessionStart"
    try:
        store = Store(open_context(waits=False))
        if name in ("PreCompress", "BeforeAgent") and not _after_compression(event, store):
            return None
        primed = Services(store.context).prime(
            budget=budget, full=full, topic=topic, files=files, track=track
        )
        with contextlib.suppress(OSError, PassdownError):
            source = event.get("source")
            if _watch(event, store, afresh=name != "BeforeAgent" and source != "compact"):
                teller = _teller(event, store)
                # Not at a plain start: Copilot answers the first prompt at the same time.
                if name == "BeforeAgent" or source in ("compact", "clear") or not events.run(event):
                    teller.forget()
                teller.primed(primed)
    except Exception as fault:  # even a bug must not fail the run
        if name in ("PreCompress", "BeforeAgent"):
            return None  # it was said at the start, and these come with every prompt
        trouble = _trouble(fault)
        shown = {} if client == "cursor" else {"systemMessage": trouble}
        return context_reply(client, name, trouble) | shown
    return None if primed.empty else context_reply(client, name, primed.text + _LOADED)


def recall(
    client: str, moment: str, event: Event, asked: events.Question, open_context: Opener
) -> Event | None:
    """The reply with the facts that this moment calls for, or None for silence."""
    try:
        store = Store(open_context(hasty=True))
        if not _in_use(store):
            return None
        teller = _teller(event, store)
        told = [
            asked.prompt and teller.for_prompt(asked.prompt),
            asked.error and teller.for_error(asked.error),
            asked.files and teller.for_files(asked.files),
            asked.subagent and teller.for_subagent(),
        ]
    except Exception:  # the start hook has said what is wrong
        return None
    text = "\n".join(part for part in told if isinstance(part, str) and part)
    usual = (each.event for each in PROTOCOLS[client].moments if each.name == moment)
    name = events.text(event, "hook_event_name") or next(usual, "")
    return context_reply(client, name, text) if text else None


def stop(client: str, event: Event, open_context: Opener) -> Event | None:
    """The reply that asks for a handoff: once a run, and only where that can be recorded."""
    continued = event.get("stop_hook_active") or event.get("loop_count")
    if continued or event.get("agent_id") or event.get("status") in ("aborted", "error"):
        return None
    try:
        store = Store(open_context(waits=False))
        if store.read_only:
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
        f"If nothing is worth keeping, just finish. {events.REMINDER_END}"
    )
    return stop_reply(client, reason)


def _trouble(fault: Exception) -> str:
    said = f"{fault.message}. {fault.hint}" if isinstance(fault, PassdownError) else repr(fault)
    return (
        f"Passdown could not load this project's memory: {one_line(said, 600)}\n"
        "Run `passdown check` to see what is wrong."
    )


def _teller(event: Event, store: Store) -> Teller:
    return Teller(store, events.run(event), events.subagent(event))


def _after_compression(event: Event, store: Store) -> bool:
    """Gemini takes no context while it compresses, so the memory waits for the next prompt."""
    run = Run(store, events.run(event))
    if event["hook_event_name"] == "BeforeAgent":
        return run.unset("compressed")
    if event.get("trigger") == "manual":  # `auto` comes whether or not anything is compressed
        run.set("compressed")
    return False


def _in_use(store: Store) -> bool:
    """Whether the project uses Passdown. Hooks leave no trace in one that does not."""
    if store.tree.exists(STATE):
        return True
    agents = store.tree.read(store.tree.resolve("AGENTS.md"))
    return agents is not None and has_block(agents, "agents")


def _watch(event: Event, store: Store, *, afresh: bool) -> Run | None:
    """The run, begun now if need be."""
    if not _in_use(store):
        return None
    run = Run(store, events.run(event))
    if afresh or not run.begun:
        run.begin()
    return run
