"""All that the pages may show, read from one Store. What is not here cannot be served."""

import os
import sys
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import Literal, TypeVar

from markupsafe import Markup

from passdown.formats import names, secrets
from passdown.formats.problems import Problem
from passdown.services.api import Services
from passdown.services.history.history import Logged
from passdown.services.pages.item import LONGEST_TEXT, Item, url_of
from passdown.services.pages.prose import render
from passdown.store.index.records import Record, normal
from passdown.store.operations.declare import Api
from passdown.store.store import Store
from passdown.worktree import journal
from passdown.worktree.tree import Tree

ALL = sys.maxsize
Library = TypeVar("Library", bound=Api)
# Whether it is personal, and its kind, id, path and line. A server lists every record again after
# each write, and plain tuples cost little to make and nothing to the garbage collector.
_Row = tuple[bool, str, str, str, int]


class Directory:
    """Knows the page of each record without reading any. The `private` ones are in no index."""

    def __init__(
        self, stores: Sequence[Store], private: Sequence[Record], withheld: Collection[str]
    ) -> None:
        self._stores = {store.personal: store for store in stores}
        self._private = [_row_of(stores[0], record) for record in private]
        rows: list[_Row] = [
            (store.personal, *location)
            for store in stores
            for location in store.index.locations()
            if location[2] not in withheld
        ] + self._private
        urls = [url_of(id, personal) for personal, _, id, _, _ in rows]
        self.by_url = dict(zip(urls, rows, strict=True))
        if len(self.by_url) < len(urls):  # an id is repeated, or two differ only in case
            taken, pairs = Counter(urls), zip(urls, rows, strict=True)
            self.by_url = {url if taken[url] == 1 else _marked(url, row): row for url, row in pairs}
        self.kinds = {row[1] for row in rows}

    def read(self, url: str) -> tuple[list[Record], Store]:
        """Read the indexed record whose page this is, and its store."""
        personal, _, id, path, line = self.by_url[url]
        store = self._stores[personal]
        return store.index.located(id, path, line), store

    def named(self, name: str, personal: bool) -> str | None:
        """Find the page of the newest record with this id, or of the only one at this path."""
        found = self._where("id", name, personal)
        alone = found[:1] or self._where("path", name, personal, 2)
        return alone[0] if len(alone) == 1 else None

    def at(self, path: str, id: str) -> str | None:
        urls = (url for personal in (False, True) for url in self._where("id", id, personal))
        return next((url for url in urls if self.by_url[url][3] == path), None)

    def url_at(self, store: Store, record: Record) -> str | None:
        """Find the page of a record that was read from the index."""
        return self._url(_row_of(store, record))

    def _where(
        self, column: Literal["id", "path"], value: str, personal: bool, limit: int = -1
    ) -> list[str]:
        store, position = self._stores.get(personal), 2 if column == "id" else 3
        found = store.index.locations_by(column, value, limit) if store else []
        rows: list[_Row] = [(personal, *location) for location in found]
        rows += [row for row in self._private if (row[0], row[position]) == (personal, value)]
        return [url for row in rows if (url := self._url(row))]

    def _url(self, row: _Row) -> str | None:
        if self.by_url.get(plain := url_of(row[2], row[0])) == row:
            return plain
        return marked if (marked := _marked(plain, row)) in self.by_url else None


def _row_of(store: Store, record: Record) -> _Row:
    personal = store.personal or os.path.isabs(record.path)
    return personal, record.kind, record.id, record.path, record.line


def _marked(url: str, row: _Row) -> str:
    mark = names.short_hash("{} {} {}".format(*row[2:]), 10)
    return url.removesuffix("html") + f"{mark}.html"


class Snapshot:
    """The records at one moment, each read when first asked for.

    A `public` one has nothing personal, git-ignored or secret.
    """

    def __init__(
        self, store: Store, public: bool, item_of: Callable[[Record, Store], Item]
    ) -> None:
        self.memory, self.public, self._item_of = Services(store.context), public, item_of
        self.store, self.now = store, store.now()
        self.stores = [store] if public else store.with_personal
        self.withheld = store.git.ignored(store.index.paths()) if public else set[str]()
        private = [] if public else [r for k in store.kinds for r in k.private_records(store)]
        self.directory = Directory(self.stores, private, self.withheld)
        self._items: dict[str, Item] = {}
        self._by_kind: dict[str, list[Item]] = {}
        self._private = self.shown(private, store)

    def api(self, own: type[Library]) -> Library:
        """Make an Api that reads this snapshot's store, so that it scans no file again."""
        _ = self.store.index  # opened now, so that the copy shares it
        store, made = copy(self.store), own(self.store.context)
        store.notices = [*store.notices]  # those of one call are not for later pages
        vars(made)["_store"] = lambda: store
        return made

    def shown(self, records: Iterable[Record], store: Store) -> list[Item]:
        """List the items of those of a store's records that have a page."""
        found = []
        for record in records:
            if url := self.directory.url_at(store, record):
                if url not in self._items:
                    if self.public:
                        record = copy(record)
                        record.text = secrets.redact(record.text)
                    item = self._items[url] = self._item_of(record, store)
                    item.url = url
                found.append(self._items[url])
        return found

    def item(self, url: str | None) -> Item | None:
        """Return the item whose page this is."""
        if url and url not in self._items and url in self.directory.by_url:
            self.shown(*self.directory.read(url))
        return self._items.get(url or "")

    @cached_property
    def items(self) -> list[Item]:
        found = (item for store in self.stores for item in self.shown(store.index.each(), store))
        return [*found, *self._private]

    def each(self, urls: Sequence[str]) -> list[Item]:
        return [item for url in urls if (item := self.item(url))]

    def close(self) -> None:
        """Close the indexes between requests. Each opens again when it is needed."""
        for store in self.stores:
            store.close_index()

    def find(self, name: object, beside: Item | None = None) -> Item | None:
        """Return the item with this id or path, in the same store as `beside`."""
        personal = beside.personal if beside else self.store.context.personal
        return self.item(self.directory.named(normal(str(name)), personal))

    def at(self, path: str, id: str) -> Item | None:
        return self.item(self.directory.at(path, id))

    def of_kind(self, *kinds: str) -> list[Item]:
        """List the items of these kinds, newest first."""
        for kind in set(kinds) - self._by_kind.keys():
            own = [i for store in self.stores for i in self.shown(store.index.of_kind(kind), store)]
            self._by_kind[kind] = own + [item for item in self._private if item.record.kind == kind]
        found = (item for kind in kinds for item in self._by_kind[kind])
        return sorted(found, key=lambda item: item.record.date, reverse=True)

    def own(self, kind: str) -> list[Item]:
        """List the items of a kind, newest first, without those of the personal store."""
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
        shown = {path for _, _, _, path, _ in self.directory.by_url.values()}
        summaries = _PublicSummaries(self.store.tree)
        return [
            summaries.cut(replace(write, paths=[path for path in write.paths if path in shown]))
            for write in logged
            if not write.undone
            and shown.intersection(write.paths)
            and self.withheld.isdisjoint(write.paths)
        ]


class _PublicSummaries:
    """Keeps text that was undone or edited away out of the summaries that a static site shows."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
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
        return any(text.rstrip(".,… ") in self._text_of(path) for path in write.paths)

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
