"""`view --edit`: a person's actions, each a call to the library in that person's name."""

import secrets
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from passdown.formats.problems import ConflictError, PassdownError, UsageError
from passdown.formats.text import at_most, one_line
from passdown.memory import Memory
from passdown.services.pages.declare import Action, Values
from passdown.services.pages.item import Item
from passdown.store.kind import PERSONAL
from passdown.store.operations.declare import context_of
from passdown.store.store import Context, Store
from passdown.web.features import actions, item_class

MOST_TARGETS = 1000
_MOST_NAMED, _MOST_NOTICES = 3, 4
_AGAIN = "Reload the page, and try again."
_Write = tuple[Context, str]  # where it was made, and its id


class Target(NamedTuple):
    """What to act on, its name on the page, and the stamp of each record seen for it, by id."""

    id: str
    name: str
    store: str
    seen: Mapping[str, str]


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
                if (action := actions().get(name)) and 0 < len(targets) <= MOST_TARGETS:
                    return self._act(action, list(map(_target, targets)), now, was)
        raise UsageError(f"that is no action on 1 to {MOST_TARGETS:,} records", _AGAIN)

    def _act(self, action: Action, targets: Sequence[Target], *forms: Values) -> Outcome:
        """Make one write for each target, so that one which fails holds up no other."""
        done, failures, notices, made = list[str](), list[str](), list[str](), list[_Write]()
        verb, url = action.done, ""
        now, was = ({f.name: f.read(form.get(f.name)) for f in action.fields} for form in forms)
        for target in targets:
            context = self._context_of(target.store)
            guarded = context._replace(precondition=partial(_refuse_if_changed, target))
            try:
                written = action.call(Memory(guarded), target.id, now, was)
            except PassdownError as fault:
                if not targets[1:]:
                    raise
                failures.append(f"{_quoted(target.name)}: {fault.message}. {fault.hint}")
                continue
            result = next(iter(_items(written.id, Store(context))), None)
            name = _quoted(target.name or (result.record.title if result else ""))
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


def _target(given: object) -> Target:
    match given:
        case {"id": str(id), "name": str(name), "store": str(store), "seen": dict(seen)}:
            return Target(id, name, store, seen)
    raise UsageError("a target needs an `id`, `name`, `store` and `seen`", _AGAIN)


def _items(id: str, store: Store) -> list[Item]:
    return [item_class(r.kind)(store.current(r), store) for r in store.index.get(id)]


def _refuse_if_changed(target: Target, store: Store) -> None:
    for id in {*target.seen, *(record.id for record in store.index.get(target.id))}:
        if target.seen.get(id) not in [item.stamp for item in _items(id, store)]:
            message = f"{id} has changed since this page showed it, so nothing was done to it"
            raise ConflictError(message, "Reload the page, and read it again.")
