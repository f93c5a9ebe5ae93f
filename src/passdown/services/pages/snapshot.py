"""All that the pages may show, read from one Store. What is not here cannot be served."""

import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from markupsafe import Markup

from passdown.formats import names, secrets
from passdown.formats.problems import Problem
from passdown.services.api import Services
from passdown.services.history.history import Logged
from passdown.services.pages.item import LONGEST_TEXT, Item
from passdown.services.pages.prose import render
from passdown.store.index.records import Record, normal
from passdown.store.store import Store
from passdown.store.waivers import RETRACTION
from passdown.worktree import journal
from passdown.worktree.tree import Tree

ALL = sys.maxsize


class Snapshot:
    """The records of a moment. A `public` one has no other store, and nothing ignored or secret."""

    def __init__(
        self, store: Store, public: bool, item_of: Callable[[Record, Store], Item]
    ) -> None:
        self.memory = Services(store.context._replace(shows_teams=not public))
        self.public = public
        self.store, self.now = store, store.now()
        self.stores = [store] if public else store.stores
        self.withheld = store.git.ignored(store.index.paths()) if public else set[str]()
        self.items = [item_of(*pair) for pair in self._records()]
        self.kinds = {item.record.kind for item in self.items}
        self._named = defaultdict[str, list[Item]](list)  # by id and by path, newest first
        taken = Counter(item.url for item in self.items)
        for item in self.items:
            record = item.record
            for name in {record.id, record.path}:
                self._named[name].append(item)
            if taken[item.url] > 1:  # an id is repeated, or two differ only in case
                mark = names.short_hash(f"{record.id} {record.path} {record.line}", 10)
                item.url = item.url.removesuffix("html") + f"{mark}.html"
        self.by_url = {item.url: item for item in self.items}

    def _records(self) -> Iterator[tuple[Record, Store]]:
        for store in self.stores:
            shared = "fact" if store.is_team and store.is_attached else None
            for record in (r for r in store.index.each(shared) if r.path not in self.withheld):
                if self.public:
                    if record.kind == RETRACTION.name:  # its paths have words that were taken back
                        continue
                    record.text = secrets.redact(record.text)
                yield record, store
        for kind in () if self.public else self.store.kinds:
            yield from ((record, self.store) for record in kind.private_records(self.store))

    def shown(self, records: Iterable[Record], store: Store) -> list[Item]:
        """List the items of those of a store's records that have a page."""
        return [
            item
            for record in records
            for item in self._named.get(record.id, ())
            if (item.store, item.record.path, item.record.line) == (store, record.path, record.line)
        ]

    def close(self) -> None:
        """Close the indexes between requests. Each opens again when it is needed."""
        for store in self.stores:
            store.close_index()

    def find(self, name: object, beside: Item | None = None) -> Item | None:
        """Return the newest item with this id, or the only one at this path, beside another."""
        store, name = beside.store_name if beside else self.store.name, normal(str(name))
        if name.startswith(tuple(f"{team.name}:" for team in self.store.teams)):
            store, name = name.split(":", 1)
        found = [item for item in self._named.get(name, ()) if item.store_name == store]
        return found[0] if found and (found[0].record.id == name or not found[1:]) else None

    def with_id(self, id: str) -> list[Item]:
        """List the items with this id in any store, the project's first."""
        return [item for item in self._named.get(id, ()) if item.record.id == id]

    def at(self, path: str, id: str) -> Item | None:
        return next((item for item in self.with_id(id) if item.record.path == path), None)

    def of_kind(self, *kinds: str) -> list[Item]:
        """List the items of these kinds, newest first."""
        found = (item for item in self.items if item.record.kind in kinds)
        return sorted(found, key=lambda item: item.record.date, reverse=True)

    def own(self, kind: str) -> list[Item]:
        """List the items of a kind, newest first, without those of other stores."""
        return [item for item in self.of_kind(kind) if item.store is self.store]

    def unreadable(self, *kinds: str) -> list[Problem]:
        """Files of these kinds that are missing from the pages, or hold conflict markers."""
        found = [p for p in self.store.index.problems() if p.path not in self.withheld]
        kind_of = self.store.kind_of
        return [p for p in found if not kinds or getattr(kind_of(p.path), "name", "") in kinds]

    def prose(self, item: Item, text: str | None = None) -> Markup:
        """Render the item's own text, or a part of it that goes under a heading of the page."""

        def find(name: str) -> str | None:
            other = self.find(name, item)
            return other.url if other else None

        if text is not None:
            return render(text[:LONGEST_TEXT], item.record.path, find, top=4)
        return render(item.body(LONGEST_TEXT), item.record.path, find, page=item.url)

    @cached_property
    def problems(self) -> list[Problem]:
        """List what `check` finds, errors first."""
        found = self.memory.check().problems
        hidden = self.store.git.ignored([p.path for p in found]) if self.public else ()
        return sorted((p for p in found if p.path not in hidden), key=lambda p: p.severity)

    @cached_property
    def writes(self) -> list[Logged]:
        """List the known writes. Summaries quote text, so only those that stand are public."""
        logged = self.memory.log(limit=ALL).changes
        if not self.public:
            return logged
        shown = {item.record.path for item in self.items}
        summaries = _PublicSummaries(self.store.tree, self._named)
        return [
            summaries.cut(replace(write, paths=[path for path in write.paths if path in shown]))
            for write in logged
            if not write.undone
            and shown.intersection(write.paths)
            and self.withheld.isdisjoint(write.paths)
        ]


class _PublicSummaries:
    """Keeps text that was undone or edited away out of the summaries that a static site shows."""

    def __init__(self, tree: Tree, ids: Container[str]) -> None:
        self._tree, self._ids = tree, ids
        self._entries = {entry.id: file for entry, file in journal.Journal(tree).history()}
        self._texts: dict[str, str] = {}

    def cut(self, write: Logged) -> Logged:
        """Cut the write's summary where it quotes text that its files no longer hold."""
        action, _, quoted = write.summary.partition(": ")
        words = action.split()
        for count, word in enumerate(words[1:], 1):
            if not self._stands(word, write) and not self._is_own_wording(word, write):
                return replace(write, summary=" ".join(words[:count]) + "…")
        return write if self._stands(quoted, write) else replace(write, summary=action)

    def _stands(self, text: str, write: Logged) -> bool:
        text = text.rstrip(".,… ")
        return text in self._ids or any(text in self._text_of(path) for path in write.paths)

    def _text_of(self, path: str) -> str:
        if path not in self._texts:
            self._texts[path] = " ".join([path, *self._tree.text(path).split()])
        return self._texts[path]

    def _is_own_wording(self, word: str, write: Logged) -> bool:
        """Tell whether a plain word is the operation's, since the write's files never held it."""
        if write.source == "record":  # worded from ids alone, which are checked as they stand
            return word in ("added", "changed", "removed")
        if word.isascii() and word.isalnum():
            with suppress(OSError, KeyError, journal.DamagedEntryError):
                edits = journal.load(self._entries[write.id])[1]
                held = (data for path, *both in edits if path in write.paths for data in both)
                return not any(word.encode() in data for data in held if data)
        return False
