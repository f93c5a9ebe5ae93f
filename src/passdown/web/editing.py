"""`view --edit`: a person's actions, each a call to the library in that person's name."""

import secrets
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from passdown.formats.problems import ConflictError, PassdownError, UsageError
from passdown.formats.text import count
from passdown.memory import Memory
from passdown.services.pages.declare import Action
from passdown.store.operations.declare import context_of
from passdown.store.store import Context, Store
from passdown.web.features import actions, item_class

MOST_TARGETS = 1000
_AGAIN = "Reload the page, and try again."


class Target(NamedTuple):
    """What to act on, and the stamp of each record that the person saw for it, by id."""

    id: str
    personal: bool
    seen: Mapping[str, str]


class Outcome(NamedTuple):
    """Reports an action. `undo` names its writes, which may be some even if it is not `ok`."""

    ok: bool
    message: str
    undo: str = ""


class Editor:
    def __init__(self, memory: Memory) -> None:
        context = context_of(memory)
        store = Store(context)
        store.refuse_if_read_only()
        self.person = _person(store)
        self.secret = secrets.token_urlsafe(24)
        self._context = context._replace(author=self.person, run="")
        self._undoable: dict[str, list[tuple[Context, str]]] = {}

    def answer(self, asked: Any) -> Outcome:
        """Do what a page asks: `{"undo": NAME}`, or an `action` on `targets`, with a `reason`."""
        match asked:
            case {"undo": str(name)}:
                return self._undo(name)
            case {"action": str(name), "targets": [*targets], "reason": str(reason)} if (
                name in actions() and 0 < len(targets) <= MOST_TARGETS
            ):
                return self._act(actions()[name], list(map(_target, targets)), reason.strip())
        raise UsageError(f"that is no action on 1 to {MOST_TARGETS:,} records", _AGAIN)

    def _act(self, action: Action, targets: Sequence[Target], reason: str) -> Outcome:
        batches = list(self._batches(action, targets))
        for context, batch in batches:  # so that one known to have changed stops them all
            _refuse_if_changed(batch, Store(context))
        done, said, made, failure = 0, list[str](), list[tuple[Context, str]](), ""
        for context, batch in batches:
            guarded = context._replace(precondition=partial(_refuse_if_changed, batch))
            try:
                written = action.call(Memory(guarded), [target.id for target in batch], reason)
            except PassdownError as fault:
                if not done:
                    raise
                failure = f"The rest were left: {fault.message}. {fault.hint}"
                break
            done += len(batch)
            said += written.notices
            made += [(context, written.change)] if written.change else []
        if made:
            self._undoable[made[0][1]] = made
        what = f"{action.done} {done:,} of {len(targets):,}." if targets[1:] else f"{action.done}."
        message = " ".join(filter(None, [what, failure, *said[:2]]))
        return Outcome(not failure, message, made[0][1] if made else "")

    def _batches(
        self, action: Action, targets: Sequence[Target]
    ) -> Iterator[tuple[Context, Sequence[Target]]]:
        for personal in (False, True):
            context = self._context.as_personal() if personal else self._context
            if own := [target for target in targets if target.personal == personal]:
                batches = [own] if action.together else [[target] for target in own]
                yield from ((context, batch) for batch in batches)

    def _undo(self, name: str) -> Outcome:
        if not (made := self._undoable.get(name)):
            raise ConflictError("that is undone, or was not done here", "Run `passdown log`.")
        total = len(made)
        while made:
            context, change = made[-1]
            Memory(context).undo(change)
            made.pop()
        return Outcome(True, f"Undid {count(total, 'write')}." if total > 1 else "Undone.")


def _person(store: Store) -> str:
    if store.author.startswith("human:"):
        return store.author
    name = store.git.attempt("config", "user.name").stdout.decode(errors="replace").split()
    if not name:
        hint = "Run `git config user.name NAME`, or set PASSDOWN_AUTHOR=human:NAME."
        raise UsageError("--edit writes in your name, and git does not know it", hint)
    return f"human:{' '.join(name)}"


def _target(given: object) -> Target:
    match given:
        case {"id": str(id), "personal": bool(personal), "seen": dict(seen)}:
            return Target(id, personal, seen)
    raise UsageError("a target needs an `id`, `personal` and `seen`", _AGAIN)


def _refuse_if_changed(targets: Sequence[Target], store: Store) -> None:
    for target in targets:
        for id in {*target.seen, *(record.id for record in store.index.get(target.id))}:
            stamps = [item_class(r.kind)(r, store).stamp for r in store.index.get(id)]
            if target.seen.get(id) not in stamps:
                message = f"{id} has changed since this page showed it, so nothing was done to it"
                raise ConflictError(message, "Reload the page, and read it again.")
