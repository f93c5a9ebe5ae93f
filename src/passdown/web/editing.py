"""`view --edit`: a person's actions, each a call to the library in that person's name."""

import secrets
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from passdown.formats.problems import ConflictError, PassdownError, UsageError
from passdown.formats.text import at_most, one_line
from passdown.memory import Memory
from passdown.services.pages.declare import TOGETHER, Action, Form
from passdown.services.pages.item import Item
from passdown.store.change import Written
from passdown.store.labels import PERSONAL
from passdown.store.operations.declare import context_of
from passdown.store.store import Context, Store
from passdown.web.features import actions, item_class

MOST_TARGETS = 1000
_MOST_NAMED, _MOST_NOTICES = 3, 4
_AGAIN = "Reload the page, and try again."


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
    url: str = ""  # the page of the one record that it made or changed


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
        self._undoable: dict[str, tuple[str, list[tuple[Context, str]]]] = {}

    def answer(self, asked: Any) -> Outcome:
        """Do what a page asks: `{"undo": NAME}`, or an `action` on `targets`, with its form."""
        match asked:
            case {"undo": str(name)}:
                return self._undo(name)
            case {"action": str(name), "targets": [*targets], "now": dict(now), "was": dict(was)}:
                if (action := actions().get(name)) and 0 < len(targets) <= MOST_TARGETS:
                    form = Form(action.read(now), action.read(was))
                    return self._act(action, list(map(_target, targets)), form)
        raise UsageError(f"that is no action on 1 to {MOST_TARGETS:,} records", _AGAIN)

    def _act(self, action: Action, targets: Sequence[Target], form: Form) -> Outcome:
        batches = list(self._batches(action, targets))
        for context, batch in batches:  # so that one known to have changed stops them all
            _refuse_if_changed(batch, Store(context))
        report = _Report(action)
        for context, batch in batches:
            guarded = context._replace(precondition=partial(_refuse_if_changed, batch))
            try:
                written = action.call(Memory(guarded), [target.id for target in batch], form)
            except PassdownError as fault:
                if batch is batches[0][1]:
                    raise
                report.failures.append(f"The rest were left: {fault.message}. {fault.hint}")
                break
            report.add(batch, written, Store(context))
        headline, undo = report.headline(len(targets)), report.made[0][1] if report.made else ""
        self._undoable[undo] = headline, report.made
        message = " ".join([headline, *report.failures, *report.notices[:_MOST_NOTICES]])
        return Outcome(not report.failures, message, undo, "" if targets[1:] else report.url)

    def _batches(
        self, action: Action, targets: Sequence[Target]
    ) -> Iterator[tuple[Context, Sequence[Target]]]:
        for name in dict.fromkeys(target.store for target in targets):
            own = [target for target in targets if target.store == name]
            batches = [own] if action.takes == TOGETHER else [[target] for target in own]
            yield from ((self._context_of(name), batch) for batch in batches)

    def _context_of(self, store: str) -> Context:
        if store in ("", self._context.name):
            return self._context
        return (
            self._context.as_personal() if store == PERSONAL else Store(self._context).team(store)
        )

    def _undo(self, name: str) -> Outcome:
        headline, made = self._undoable.get(name, ("", []))
        if not made:
            raise ConflictError("that is undone, or was not done here", "Run `passdown log`.")
        while made:
            context, change = made[-1]
            Memory(context).undo(change)
            made.pop()
        return Outcome(True, f"Undone: {headline}")


class _Report:
    """Gathers what the writes of one action did, by looking at their records afterwards."""

    def __init__(self, action: Action) -> None:
        self._action, self._verb, self._done = action, action.done, list[str]()
        self.failures, self.notices, self.url = list[str](), list[str](), ""
        self.made: list[tuple[Context, str]] = []

    def add(self, batch: Sequence[Target], written: Written, store: Store) -> None:
        self.notices += written.notices
        self.made += [(store.context, written.change)] if written.change else []
        self._verb = "Asked for approval:" if written.waiting else self._verb
        result = next(iter(_items(written.id, store)), None)
        self.url = result.url if result else ""
        for target in batch:
            title = target.name or (result.record.title if result else "")
            name = f"“{one_line(title, 80).rstrip('.')}”"
            if why := "".join(map(self._action.unmet, _items(target.id, store))):
                self.failures.append(f"{name} {why}.")
            else:
                self._done.append(name)

    def headline(self, total: int) -> str:
        names = ", ".join(at_most(self._done, _MOST_NAMED))
        if total == 1 and names:
            return f"{self._verb} {names}."
        return f"{self._verb} {len(self._done):,} of {total:,}{names and ': '}{names}."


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


def _refuse_if_changed(targets: Sequence[Target], store: Store) -> None:
    for target in targets:
        for id in {*target.seen, *(record.id for record in store.index.get(target.id))}:
            if target.seen.get(id) not in [item.stamp for item in _items(id, store)]:
                message = f"{id} has changed since this page showed it, so nothing was done to it"
                raise ConflictError(message, "Reload the page, and read it again.")
