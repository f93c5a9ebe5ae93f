"""Where each record is and what its page is called, known without reading any record."""

import os
from collections import Counter
from collections.abc import Collection, Sequence
from typing import Literal

from passdown.formats import names
from passdown.services.pages.item import url_of
from passdown.store.index.records import Record
from passdown.store.store import Store

# Whether it is personal, and its kind, id, path and line. A server lists every record again after
# each write, and plain tuples cost little to make and nothing to the garbage collector.
Entry = tuple[bool, str, str, str, int]


class Directory:
    """The records of some stores, and the `private` ones that are in no index."""

    def __init__(
        self, stores: Sequence[Store], private: Sequence[Record], withheld: Collection[str]
    ) -> None:
        self._stores = {store.personal: store for store in stores}
        self._private = [_entry(stores[0], record) for record in private]
        entries: list[Entry] = [
            (store.personal, *location)
            for store in stores
            for location in store.index.locations()
            if location[2] not in withheld
        ] + self._private
        urls = [url_of(id, personal) for personal, _, id, _, _ in entries]
        self.by_url = dict(zip(urls, entries, strict=True))
        if len(self.by_url) < len(urls):  # an id is repeated, or two differ only in case
            taken, pairs = Counter(urls), zip(urls, entries, strict=True)
            self.by_url = {url if taken[url] == 1 else _marked(url, e): e for url, e in pairs}
        self.kinds = {entry[1] for entry in entries}

    def read(self, url: str) -> tuple[list[Record], Store]:
        """The indexed record whose page this is, and its store."""
        personal, _, id, path, line = self.by_url[url]
        store = self._stores[personal]
        return store.index.located(id, path, line), store

    def named(self, name: str, personal: bool) -> str | None:
        """The page of the newest record with this id, or of the only one at this path."""
        found = self._where("id", name, personal)
        alone = found[:1] or self._where("path", name, personal, 2)
        return alone[0] if len(alone) == 1 else None

    def at(self, path: str, id: str) -> str | None:
        urls = (url for personal in (False, True) for url in self._where("id", id, personal))
        return next((url for url in urls if self.by_url[url][3] == path), None)

    def url_at(self, store: Store, record: Record) -> str | None:
        """The page of a record that was read from the index."""
        return self._url(_entry(store, record))

    def _where(
        self, column: Literal["id", "path"], value: str, personal: bool, limit: int = -1
    ) -> list[str]:
        store, position = self._stores.get(personal), 2 if column == "id" else 3
        found = store.index.locations_by(column, value, limit) if store else []
        entries: list[Entry] = [(personal, *location) for location in found]
        entries += [e for e in self._private if (e[0], e[position]) == (personal, value)]
        return [url for entry in entries if (url := self._url(entry))]

    def _url(self, entry: Entry) -> str | None:
        if self.by_url.get(plain := url_of(entry[2], entry[0])) == entry:
            return plain
        return marked if (marked := _marked(plain, entry)) in self.by_url else None


def _entry(store: Store, record: Record) -> Entry:
    personal = store.personal or os.path.isabs(record.path)
    return personal, record.kind, record.id, record.path, record.line


def _marked(url: str, entry: Entry) -> str:
    mark = names.short_hash("{} {} {}".format(*entry[2:]), 10)
    return url.removesuffix("html") + f"{mark}.html"
