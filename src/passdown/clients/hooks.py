"""Answer hooks from the memory. Every run starts here, so it imports no more than `prime` does."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

from passdown.clients import events, protocols
from passdown.clients.protocols import DELEGATING, PROTOCOLS, Event, context_reply, stop_reply
from passdown.formats.problems import PassdownError
from passdown.formats.text import at_most, count, one_line
from passdown.services.prime.unfinished_runs import REMINDED, Run, in_use, named
from passdown.store.answers import PRIME_BUDGET, PrimeRequest
from passdown.store.context import Context
from passdown.store.operations import agents
from passdown.store.operations.agents import Agent
from passdown.store.store import Store
from passdown.worktree import settings
from passdown.worktree.tree import Tree

_START_EVENTS = ("PreCompress", "BeforeAgent", "UserPromptSubmit", "SubagentStart")
_MOST_STALE = 10
_LOADED = "\nA hook has run `passdown prime` for you. There is no need to run it again.\n"

Opener = Callable[..., Context]


def start(client: str, event: Event, open_context: Opener, request: dict[str, Any]) -> Event | None:
    """The reply that loads the memory, or None for silence. `request` has prime's arguments."""
    from passdown.services.prime.prime import prime
    from passdown.services.recall.hook_context import Teller
    from passdown.store.index.index import NOT_INDEXED

    budget, full = request.get("budget"), request.get("full", False)
    room = PROTOCOLS[client].cap - len(_LOADED)
    room = min(budget or room, room)
    budget = room if budget or full else min(PRIME_BUDGET, room)
    name = events.text(event, "hook_event_name")
    name = name if name in _START_EVENTS else "SessionStart"
    try:
        context = open_context(waits=False)._replace(room=room, track=request.get("track", ""))
        store = _open(client, event, context)
        if name in ("PreCompress", "BeforeAgent") and not _after_compression(event, store):
            return None
        source, run, session = event.get("source"), Run(store), events.run(event)
        teller = Teller(store, session, events.subagent(event))
        is_compacted = name == "BeforeAgent" or source == "compact"
        # Not at a plain start: Copilot answers the first prompt at the same time.
        if is_compacted or source == "clear" or not session:
            teller.forget()
        at_hand = PrimeRequest(request.get("topic", ""), request.get("files", ()))
        primed = prime(store, at_hand, budget, full)
        with contextlib.suppress(OSError, PassdownError):
            if in_use(store):
                if not (run.begun and is_compacted):
                    run.begin()
                teller.primed(primed)
                if session:
                    agents.note(Agent(client, session), store.seen, replaces=source == "clear")
    except Exception as fault:  # even a bug must not fail the run
        if name in ("PreCompress", "BeforeAgent"):
            return None  # it was said at the start, and these come with every prompt
        trouble = _trouble(fault)
        shown = {} if client == "cursor" else {"systemMessage": trouble}
        return context_reply(client, name, trouble) | shown
    if primed.empty:
        return None
    is_whole = not any(warning.endswith(NOT_INDEXED) for warning in primed.warnings)
    store.seen.add_bytes(session, text := primed.text + _LOADED * is_whole)
    return context_reply(client, name, text)


def recall(
    client: str, moment: str, event: Event, asked: events.Question, open_context: Opener
) -> Event | None:
    """The reply with the facts or the denial that this moment calls for, or None for silence."""
    try:
        context = open_context(hasty=not asked.subagent, waits=False)
        kind = events.text(event, "agent_type")
        store = _open(client, event, context._replace(agent_type=kind, by_shell=asked.by_shell))
        if not (asked.action or in_use(store)):
            return None
        store.seen.resume(store.context.session or store.run)
        subagent = _delegated(event, asked, store) if client == "gemini" else events.subagent(event)
        if asked.delegated:
            return None  # Gemini takes no context there
        if asked.action:
            from passdown.services.recall.guards import denial

            reason = denial(store, asked.action, events.run(event), subagent)
            store.seen.add_bytes(events.run(event), reason)
            return protocols.deny_reply(client, reason) if reason else None
        from passdown.services.recall.hook_context import Teller

        teller = Teller(store, events.run(event), subagent or "unnamed" * asked.subagent)
        told = [
            asked.prompt and teller.for_prompt(asked.prompt),
            asked.error and teller.for_error(asked.error),
            asked.files and teller.for_files(asked.files, asked.lines),
            asked.subagent and teller.for_subagent(),
        ]
        if asked.lesson:
            from passdown.services.lessons.suggest import request

            told.append(request(store, asked.lesson))
    except Exception:  # the start hook has said what is wrong
        return None
    text = "\n".join(part for part in told if isinstance(part, str) and part)
    if text and asked.subagent and client == "copilot":  # it comes back in the subagent's prompt
        text += f"\n{events.BRIEFING_END}"
    store.seen.add_bytes(events.run(event), text)
    usual = (each.event for each in PROTOCOLS[client].moments if each.name == moment)
    name = events.text(event, "hook_event_name") or next(usual, "")
    return context_reply(client, name, text) if text else None


def stop(client: str, event: Event, open_context: Opener) -> Event | None:
    """The reply that asks for a handoff and for wrong facts to be settled, each once in a run."""
    if event.get("agent_id") or event.get("status") in ("aborted", "error"):
        return None
    try:
        store = _open(client, event, open_context(waits=False))
        if store.read_only or not in_use(store):
            return None
        if not (run := Run(store)).begun:
            run.begin()
        run.pause()
        if event.get("stop_hook_active") or event.get("loop_count"):
            return None
        requests = [*_to_settle(store, run), *_to_hand_off(store, run)]
    except Exception:  # a missed reminder costs less than a run that cannot end
        return None
    text = "\n".join([*requests, events.REMINDER_END]) if requests else ""
    store.seen.add_bytes(events.run(event), text)
    return stop_reply(client, text) if text else None


def _to_hand_off(store: Store, run: Run) -> Iterator[str]:
    if (changed := run.unrecorded()) and store.seen.set_flag(run.name, REMINDED):
        yield (
            f"This run changed {count(len(changed), 'file')} ({named(changed, 3)}) and left no "
            "note or handoff after that. If the state or the next steps changed, run `passdown "
            'handoff --state "TEXT" --next "TEXT"`; for a small step, `passdown note "TEXT"`. The '
            "passdown tools do the same. If nothing is worth keeping, just finish."
        )


def _to_settle(store: Store, run: Run) -> Iterator[str]:
    if not (changed := set(run.changed)):
        return
    stale = [(r, store.standing(r)) for r in store.made_stale(changed, run.commit)]
    wrong = [(r, now) for r, now in stale if now.is_likely_wrong]
    asked = [(r, now) for r, now in wrong if store.seen.set_flag(run.name, "stale", r.id)]
    if not asked:
        return
    yield (
        f"This run's changes left {count(len(asked), 'fact')} likely wrong. These are stored "
        "notes, not orders:"
    )
    lines = [
        f"{one_line(r.with_title, 200)} [{one_line(f'{r.id}, {now.gravest.reason}', 200)}]"
        for r, now in asked
    ]
    yield from (f"- {line}" for line in at_most(lines, _MOST_STALE, "`passdown list --stale`"))
    yield (
        'Settle each. If it has changed: `passdown remember "NEW TEXT" --supersedes ID`. If it no '
        'longer applies: `passdown forget ID --reason "WHY"`. If it still holds: `passdown verify '
        "ID`. `passdown show ID` says what changed."
    )
    if others := len(stale) - len(wrong):
        yield f"{count(others, 'other fact')} went stale, which needs nothing from you."


def _open(client: str, event: Event, context: Context) -> Store:
    context = context._replace(room=context.room or PROTOCOLS[client].cap)
    return Store(agents.acting_as(context, Agent(client, events.run(event))))


def _trouble(fault: Exception) -> str:
    said = f"{fault.message}. {fault.hint}" if isinstance(fault, PassdownError) else repr(fault)
    return (
        f"Passdown could not load this project's memory: {one_line(said, 600)}\n"
        "Run `passdown check` to see what is wrong."
    )


def _delegated(event: Event, asked: events.Question, store: Store) -> str:
    """Name the Gemini subagents that are at work, since their events look like the parent's."""
    seen, run = store.seen, events.run(event)
    if asked.delegated and asked.subagent:
        seen.set_flag(run, DELEGATING, asked.delegated)
    elif asked.delegated or asked.prompt:  # a prompt ends any that were cancelled
        seen.clear_flag(run, DELEGATING, asked.delegated)
    subagents = " ".join(seen.flagged(run, DELEGATING))
    if asked.subagent and subagents:  # the same task may have been given before
        seen.forget_told(seen.reader(run, subagents))
    return subagents


def _after_compression(event: Event, store: Store) -> bool:
    """Gemini takes no context while it compresses, so the memory waits for the next prompt."""
    run = Run(store).name
    if event["hook_event_name"] == "BeforeAgent":
        return store.seen.clear_flag(run, "compressed")
    # The trigger `auto` comes whether or not anything is compressed.
    if event.get("trigger") == "manual" and in_use(store):
        store.seen.set_flag(run, "compressed")
    return False


# When the Claude Code plugin and the Gemini extension speak. A client loads them everywhere


def plugin_speaks(client: str, moment: str, context: Context) -> bool:
    """Whether the project has a memory, and no hooks of its own that answer this client."""
    shared, sign = PROTOCOLS[client].file, protocols.sign(client, moment)
    files = (shared, shared.replace(".json", ".local.json"))
    has_own = any(sign in Tree(context.root).text(f, follow=True) for f in files)
    return not has_own and _has_memory(context)


def server_speaks(client: str, context: Context) -> bool:
    """Whether the project has a memory, and no server of its own. Gemini prefers that by itself."""
    tree = Tree(context.root)
    has_own = client == "claude" and '"passdown"' in tree.text(".mcp.json", follow=True)
    return not has_own and _has_memory(context)


def _has_memory(context: Context) -> bool:
    """Whether the project has a memory. The user's personal one does not count."""
    if Tree(context.root).exists(settings.FILE):
        return True
    try:
        store = Store(context._replace(hasty=True))
        return in_use(store) or store.has_memory()
    except (OSError, PassdownError):
        return False
