"""All that the pages may show, read from one Store. What is not here cannot be served."""

import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from markupsafe import Markup

from passdown.formats import names, secrets
from passdown.index import indexing
from passdown.index.records import Record
from passdown.operations.declare import context_of
from passdown.pages.item import LONGEST_TEXT, Item
from passdown.pages.prose import render
from passdown.pages.summaries import PublicSummaries
from passdown.problems import Problem
from passdown.services.api import Services
from passdown.services.history import Logged
from passdown.store.change import diff
from passdown.store.store import Store
from passdown.worktree import journal

ALL = sys.maxsize


class Snapshot:
    """The records at one moment. A `public` one has nothing personal, git-ignored or secret."""

    def __init__(
        self, memory: Services, public: bool, item_of: Callable[[Record, Store], Item]
    ) -> None:
        self.memory, self.public = memory, public
        self.store = store = Store(context_of(memory))
        self.now = store.now()
        self.stores = [store] if public else store.with_personal
        self.withheld = store.git.ignored(store.index.paths()) if public else set[str]()
        self.items = [item_of(record, owner) for record, owner in self._records()]
        taken = Counter(item.url for item in self.items)
        self._by_kind: dict[str, list[Item]] = defaultdict(list)
        self._by_name: dict[tuple[bool, str], Item] = {}
        self._by_place: dict[tuple[str, str], Item] = {}
        for item in self.items:
            record = item.record
            if taken[item.url] > 1:  # a repeated id, or two that differ only in case
                mark = names.short_hash(f"{record.id} {record.path} {record.line}", 10)
                item.url = item.url.removesuffix("html") + f"{mark}.html"
            self._by_kind[record.kind].append(item)
            self._by_name.setdefault((item.personal, record.id), item)
            self._by_place.setdefault((record.path, record.id), item)
        alone = Counter((item.personal, item.record.path) for item in self.items)
        for item in self.items:
            if alone[name := (item.personal, item.record.path)] == 1:
                self._by_name.setdefault(name, item)

    def _records(self) -> Iterator[tuple[Record, Store]]:
        for store in self.stores:
            for record in store.index.each():
                if record.path not in self.withheld:
                    if self.public:
                        record = replace(record, text=secrets.redact(record.text))
                    yield record, store
        for kind in () if self.public else self.store.kinds:
            yield from ((record, self.store) for record in kind.private_records(self.store))

    def close(self) -> None:
        """Close the indexes between requests. Each opens again when it is needed."""
        for store in self.stores:
            store.close_index()

    def find(self, name: object, beside: Item | None = None) -> Item | None:
        """The item with this id or path, in the same store as `beside`."""
        personal = beside.personal if beside else self.store.context.personal
        return self._by_name.get((personal, indexing.normal(str(name))))

    def at(self, path: str, id: str) -> Item | None:
        return self._by_place.get((path, id))

    def of_kind(self, *kinds: str) -> list[Item]:
        """The items of these kinds, newest first."""
        found = (item for kind in kinds for item in self._by_kind.get(kind, ()))
        return sorted(found, key=lambda item: item.record.date, reverse=True)

    def own(self, kind: str) -> list[Item]:
        """The same, without those of the personal store."""
        return [item for item in self.of_kind(kind) if item.store is self.store]

    def unreadable(self, *kinds: str) -> list[Problem]:
        """Files of these kinds that are missing from the pages, or hold conflict markers."""
        return [p for kind, p in self._unreadable if not kinds or kind in kinds]

    @cached_property
    def _unreadable(self) -> list[tuple[str, Problem]]:
        found = (p for p in self.store.index.problems() if p.path not in self.withheld)
        return [(getattr(self.store.kind_of(p.path), "name", ""), p) for p in found]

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
        """What `check` finds, errors first."""
        found = self.memory.check().problems
        hidden = self.store.git.ignored([p.path for p in found]) if self.public else ()
        return sorted((p for p in found if p.path not in hidden), key=lambda p: p.severity)

    @cached_property
    def writes(self) -> list[Logged]:
        """The journal's writes. Summaries quote text, so only those that stand are public."""
        logged = self.memory.log(limit=ALL).changes
        if not self.public:
            return logged
        shown = {item.record.path for item in self.items}
        summaries = PublicSummaries(self.store.tree)
        return [
            summaries.cut(replace(write, paths=[path for path in write.paths if path in shown]))
            for write in logged
            if not write.undone
            and shown.intersection(write.paths)
            and self.withheld.isdisjoint(write.paths)
        ]

    def diffs(self, write: Logged) -> dict[str, str | None]:
        """Each file's diff, or None for one that is not memory, such as a client's settings."""
        files = (
            f for entry, f in journal.Journal(self.store.tree).history() if entry.id == write.id
        )
        with suppress(journal.DamagedEntryError, StopIteration):
            edits = [e for e in journal.load(next(files))[1] if e.path in write.paths]
            return {e.path: diff([e]) if self.store.owner_of(e.path) else None for e in edits}
        return {}
