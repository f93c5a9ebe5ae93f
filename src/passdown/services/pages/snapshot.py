"""The records that the pages may show, read from one Store as they ask. No other is served."""

import os
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property
from itertools import chain
from typing import Any

from markupsafe import Markup

from passdown.formats import names, secrets
from passdown.formats.problems import Problem
from passdown.formats.text import command_line, one_line
from passdown.services.api import Services
from passdown.services.history.history import Logged
from passdown.services.pages.display import gist, render, without_opening
from passdown.store.answers import PERSONAL, Standing
from passdown.store.index.index import Index
from passdown.store.index.records import Record, normal
from passdown.store.store import Store
from passdown.store.waivers import RETRACTION
from passdown.worktree import journal
from passdown.worktree.tree import Tree

ALL = sys.maxsize
LONGEST_TEXT = 200_000
_SUMMARIES = ("closure_summary", "description", "rationale")


@cache
def url_of(id: str, store_name: str) -> str:
    return f"records/{store_name and f'{store_name.lower()}.'}{names.slug(id)}.html"


class Item:
    """A record, and the page that shows it. A feature subclasses it for its own kinds."""

    template = "record.html"  # a feature's own extends this one
    has_text = True  # else its text is only there to be searched
    keeps_its_file = True  # else the record at its path changes over time

    def __init__(self, record: Record, store: Store) -> None:
        self.record, self.store = record, store
        self.store_name = PERSONAL if os.path.isabs(record.path) else store.name
        self.url = url_of(record.id, self.store_name)
        self.cut_at = LONGEST_TEXT if len(record.text) > LONGEST_TEXT else None  # on its page

    @cached_property
    def standing(self) -> Standing:
        return self.store.standing(self.record)

    @cached_property
    def labels(self) -> list[str]:
        return ["retired" if word == "deprecated" else word for word in self.standing.words]

    @cached_property
    def retired(self) -> bool:
        return self.store.is_retired(self.record)

    @property
    def offers(self) -> Sequence[str]:
        """Return the names of the actions that a person may take on it now."""
        return ()

    @property
    def values(self) -> dict[str, object]:
        """Return what the forms of those actions start with, by the name of the field."""
        return {}

    @property
    def basis(self) -> list[object]:
        """List all that a person's decision on it rests on. Only a project's labels do."""
        labels = [] if self.store_name else self.standing.text
        return [self.record.path, self.record.text, self.record.fields, labels]

    @property
    def stamp(self) -> str:
        return names.short_hash(ascii(self.basis), 16)

    @property
    def authors(self) -> list[str]:
        return [self.record.author] if self.record.author else []

    def command(self, typed: str) -> str:
        """Write a command line on this record, from one such as `show` or `edit ID --text TEXT`."""
        start, _, options = typed.partition(" ID")
        options += f" {self.store.context.option}"
        return command_line(f"passdown {start}", self.record.id, options=options.strip())

    @property
    def noun(self) -> str:
        """Return what a person calls this sort of record."""
        return self.record.kind

    @property
    def opening(self) -> object:
        """Return the text that its gist comes from, where no field sums it up."""
        return self.body(4000) if self.has_text else ""

    @property
    def verbatim(self) -> str:
        """Return what its page shows in place of its text, where that is not markdown."""
        return ""

    def body(self, most: int) -> str:
        return without_opening(self.record.text[:most], self.record.title, self.record.author)

    @property
    def gist(self) -> str:
        """Return a line that says more than the title, or nothing."""
        record = self.record
        options = [*map(record.fields.get, _SUMMARIES), self.opening]
        line = gist(next((text for text in options if text and isinstance(text, str)), ""))
        if record.title.endswith("…") and line.startswith(start := record.title[:-1].rstrip()):
            line = f"…{line.removeprefix(start)}"
        return "" if line.rstrip(".") == gist(record.title).rstrip(".") else one_line(line, 220)

    def tables(self, key: str) -> list[dict[str, Any]]:
        """List the tables in a field that may hold one or a list of them."""
        value = self.record.fields.get(key)
        return [v for v in (value if isinstance(value, list) else [value]) if isinstance(v, dict)]


class Snapshot:
    """The records of a moment. A `public` one has no other store, and nothing ignored or secret."""

    def __init__(
        self, store: Store, public: bool, item_of: Callable[[Record, Store], Item]
    ) -> None:
        self.memory = Services(store.context._replace(shows_teams=not public))
        self.public = public
        self.store, self.now = store, store.now()
        self.stores = [store] if public else store.stores
        paths = [*chain(*store.index.paths_by_place().values())] if public else []
        paths += [problem.path for problem in store.index.problems() if public]  # some are unread
        self.withheld = store.git.ignored(paths) if public else set[str]()
        self._published = {*paths} - {*self.withheld}  # and no file that comes during a build
        self._item_of, self._made = item_of, dict[object, Item]()
        self._own: dict[str, list[Item]] = {}
        kinds = () if public else store.kinds
        self._private = [record for kind in kinds for record in kind.private_records(store)]

    @cached_property
    def _ids_by_url(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        named = [(id, store.name) for store in self.stores for id in store.index.ids()]
        for id, store_name in [*named, *((record.id, PERSONAL) for record in self._private)]:
            found[url_of(id, store_name)].append(id)
        return found

    def _has_page(self, record: Record, store: Store) -> bool:
        if self.public:  # a retraction's paths, too, have words that were taken back
            is_undone = store.index.count_with_key("undoes", record.id) and store.is_retired(record)
            is_taken_back = is_undone or record.kind == RETRACTION.name
            return record.path in self._published and not is_taken_back
        return record.kind == "fact" or not (store.is_team and store.is_attached)

    def _item(self, record: Record, store: Store) -> Item:
        """Give the one item of a record, which keeps what the pages work out about it."""
        key = store, record.id, record.path, record.line
        if key not in self._made:
            record.text = secrets.redact(record.text) if self.public else record.text
            item = self._made[key] = self._item_of(record, store)
            if self._ids_by_url[item.url][1:]:  # an id is repeated, or two differ only in case
                mark = names.short_hash(f"{record.id} {record.path} {record.line}", 10)
                item.url = item.url.removesuffix("html") + f"{mark}.html"
        return self._made[key]

    def select(
        self, ask: Callable[[Index], Iterable[Record]], private: Iterable[Record] = ()
    ) -> list[Item]:
        """List the items of what each store's index answers, the project's first."""
        found = [(record, store) for store in self.stores for record in ask(store.index)]
        found += [(record, self.store) for record in private]
        return [self._item(*pair) for pair in found if self._has_page(*pair)]

    @cached_property
    def items(self) -> list[Item]:
        return self.select(Index.each, self._private)

    def shown(self, records: Iterable[Record], store: Store) -> list[Item]:
        """List the items of those of a store's records that have a page."""
        return [self._item(record, store) for record in records if self._has_page(record, store)]

    def close(self) -> None:
        """Close the indexes between requests. Each opens again when it is needed."""
        for store in self.stores:
            store.close_index()

    def find(self, name: object, beside: Item | None = None) -> Item | None:
        """Return the newest item with this id, or the only one at this path, beside another."""
        store, name = beside.store_name if beside else self.store.name, normal(str(name))
        if name.startswith(tuple(f"{team.name}:" for team in self.store.teams)):
            store, name = name.split(":", 1)
        for named in (self.with_id(name), self.select(lambda index: index.at(name))):
            found = [item for item in named if item.store_name == store]
            if found and (found[0].record.id == name or not found[1:]):
                return found[0]
        return None

    def with_id(self, id: str) -> list[Item]:
        """List the items with this id in any store, the project's first."""
        return self.select(lambda index: index.get(id), (r for r in self._private if r.id == id))

    def at(self, path: str, id: str) -> Item | None:
        return next((item for item in self.with_id(id) if item.record.path == path), None)

    def at_url(self, url: str) -> Item | None:
        unmarked = re.sub(r"\.\w{10}\.html$", ".html", url)
        ids = {*self._ids_by_url.get(url, ()), *self._ids_by_url.get(unmarked, ())}
        return next((item for id in ids for item in self.with_id(id) if item.url == url), None)

    def of_kind(self, *kinds: str) -> list[Item]:
        """List the items of these kinds, newest first."""
        private = (record for record in self._private if record.kind in kinds)
        found = self.select(lambda index: chain.from_iterable(map(index.of_kind, kinds)), private)
        return sorted(found, key=lambda item: item.record.date, reverse=True)

    def has_any(self, kind: str) -> bool:
        return bool(self.select(lambda index: index.of_kind(kind, 1 + len(self.withheld))))

    def own(self, kind: str) -> list[Item]:
        """List the items of a kind, newest first, without those of other stores."""
        if kind not in self._own:
            self._own[kind] = [item for item in self.of_kind(kind) if item.store is self.store]
        return self._own[kind]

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
        summaries = _PublicSummaries(self.store.tree, shown | {i.record.id for i in self.items})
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
        self._ids = ids
        self._entries = {entry.id: file for entry, file in journal.Journal(tree).history()}
        self._text_of = cache(lambda path: " ".join([path, *tree.text(path).split()]))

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
