"""Where each record is and what its page is called, known without reading any record."""

import os
from collections import Counter
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import NamedTuple

from passdown.formats import names
from passdown.index.records import Record
from passdown.pages.item import url_of
from passdown.store.store import Store

_EVERY = "SELECT kind, id, path, line FROM records ORDER BY date DESC, id DESC, path"


class Entry(NamedTuple):
    store: Store
    personal: bool
    kind: str
    id: str
    path: str
    line: int


class Directory:
    """The records of some stores, and the `private` ones that are in no index."""

    def __init__(
        self, stores: Sequence[Store], private: Sequence[Record], withheld: Collection[str]
    ) -> None:
        entries = [
            Entry(store, store.personal, *row)
            for store in stores
            for row in store.index.query(_EVERY)
            if row[2] not in withheld
        ]
        for r in private:
            personal = stores[0].personal or os.path.isabs(r.path)
            entries.append(Entry(stores[0], personal, r.kind, r.id, r.path, r.line))
        urls = [url_of(entry.id, entry.personal) for entry in entries]
        taken = Counter(urls)  # by a repeated id, or two that differ only in case
        self.by_url = {
            url if taken[url] == 1 else _marked(url, entry): entry
            for url, entry in zip(urls, entries, strict=True)
        }

    @cached_property
    def by_name(self) -> dict[tuple[bool, str], str]:
        """Each page by its record's id, and by its path where the file holds no other record."""
        paths = Counter((entry.personal, entry.path) for entry in self.by_url.values())
        oldest_first = [*self.by_url.items()][::-1]
        alone = {at: url for url, e in oldest_first if paths[at := (e.personal, e.path)] == 1}
        return alone | {(entry.personal, entry.id): url for url, entry in oldest_first}

    def url_at(self, store: Store, record: Record) -> str | None:
        """The page of a record that was read from the index."""
        personal = store.personal or os.path.isabs(record.path)
        entry = Entry(store, personal, record.kind, record.id, record.path, record.line)
        plain = url_of(record.id, personal)
        if self.by_url.get(plain) == entry:
            return plain
        return marked if (marked := _marked(plain, entry)) in self.by_url else None

    @cached_property
    def by_place(self) -> dict[tuple[str, str], str]:
        return {(entry.path, entry.id): url for url, entry in reversed(self.by_url.items())}


def _marked(url: str, entry: Entry) -> str:
    mark = names.short_hash(f"{entry.id} {entry.path} {entry.line}", 10)
    return url.removesuffix("html") + f"{mark}.html"
