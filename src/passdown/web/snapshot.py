"""All that the pages may show, read from one Store. What is not here cannot be served."""

import hashlib
import os
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

from passdown.formats import names, secrets
from passdown.formats.text import count, one_line
from passdown.index import indexing
from passdown.index.records import Record
from passdown.kinds.facts.reading import listed, tables
from passdown.kinds.handoff.brief import BRIEF, current_path
from passdown.kinds.handoff.current import PastBrief
from passdown.kinds.learn.results import Score
from passdown.kinds.learn.runs import from_record
from passdown.kinds.measure.results import Series
from passdown.memory import Memory
from passdown.operations.declare import context_of
from passdown.problems import PassdownError, Problem
from passdown.services.history import Logged
from passdown.store.change import diff
from passdown.store.kind import PrimeRequest
from passdown.store.store import Store
from passdown.web.prose import gist, without_opening
from passdown.worktree import journal

ALL = sys.maxsize


class Item:
    """A record, and the page that shows it."""

    def __init__(self, record: Record, store: Store) -> None:
        self.record, self.store = record, store
        self.personal = store.context.personal or os.path.isabs(record.path)
        self.url = f"records/{'personal.' * self.personal}{names.slug(record.id)}.html"

    @cached_property
    def labels(self) -> list[str]:
        return list(dict.fromkeys(self.store.labels(self.record)))

    @cached_property
    def retired(self) -> bool:
        return self.store.is_retired(self.record)

    @property
    def noun(self) -> str:
        """What a person calls it: `plan` and not `work_plan`."""
        kind = self.record.keys.get("row", [self.record.kind])[0]
        return kind.removeprefix("operator_").removeprefix("work_").removeprefix("progress_")

    def body(self, most: int) -> str:
        return without_opening(self.record.text[:most], self.record.title, self.record.author)

    @property
    def gist(self) -> str:
        """A line that says more than the title, or nothing."""
        record, fields = self.record, self.record.fields
        entries = [text for _, text in record.data.get("entries", ())[-1:]]
        said = (fields.get(key) for key in ("closure_summary", "description", "rationale"))
        whole = "" if record.kind == "ledger" else self.body(4000)
        if record.kind == "learning_run":
            run = from_record(record)
            whole = run.data.get("overview") or count(len(run.steps), "change")
        options = [*said, record.data.get("outcome"), *entries, whole]
        line = gist(next((text for text in options if text and isinstance(text, str)), ""))
        return "" if line.rstrip(".") == gist(record.title).rstrip(".") else one_line(line, 220)

    def tables(self, key: str) -> list[dict[str, Any]]:
        return tables(self.record.fields, key)

    def with_tables(self, *keys: str) -> list[str]:
        """Those of these fields that hold only tables, as the format has it."""
        return [key for key in keys if self.tables(key) == listed(self.record.fields, key)]


class Snapshot:
    """A `public` one is for publishing: nothing personal, ignored by git, or secret."""

    def __init__(self, memory: Memory, public: bool) -> None:
        self.memory, self.public = memory, public
        self.store = store = Store(context_of(memory))
        self.now = store.now()
        self.stores = [store] if public else store.with_personal
        self.troubles: dict[str, PassdownError] = {}
        self.withheld = store.git.ignored(store.index.paths()) if public else set[str]()
        self.items = list(self._items())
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

    def _items(self) -> Iterator[Item]:
        for store in self.stores:
            for record in store.index.each():
                if record.path not in self.withheld:
                    if self.public:
                        record = replace(record, text=secrets.redact(record.text))
                    yield Item(record, store)
        for kind in () if self.public else self.store.kinds:
            yield from (Item(record, self.store) for record in kind.private_records(self.store))

    def close(self) -> None:
        """Hold no file open between requests. The index opens again when it is needed."""
        for store in self.stores:
            store.close_index()

    def find(self, name: object, beside: Item | None = None) -> Item | None:
        """The item with this id or path, in the same store as `beside`."""
        personal = beside.personal if beside else self.store.context.personal
        return self._by_name.get((personal, indexing.normal(str(name))))

    def at(self, path: str, id: str) -> Item | None:
        return self._by_place.get((path, id))

    def of_kind(self, *kinds: str) -> list[Item]:
        """Newest first."""
        found = (item for kind in kinds for item in self._by_kind.get(kind, ()))
        return sorted(found, key=lambda item: item.record.date, reverse=True)

    def own(self, kind: str) -> list[Item]:
        return [item for item in self.of_kind(kind) if item.store is self.store]

    def successors(self, item: Item) -> list[Item]:
        """The live ends of its chain. For a brief that is always the current one."""
        newer = [self.brief] if item.record.kind == BRIEF.name else None
        if newer is None:
            newer = [self.at(r.path, r.id) for r in item.store.successors(item.record)]
        return [other for other in newer if other and other is not item]

    def unreadable(self, *kinds: str) -> list[Problem]:
        """Files of these kinds that are missing from the pages, or hold conflict markers."""
        return [p for kind, p in self._unreadable if not kinds or kind in kinds]

    @cached_property
    def _unreadable(self) -> list[tuple[str, Problem]]:
        found = (p for p in self.store.index.problems() if p.path not in self.withheld)
        return [(getattr(self.store.kind_of(p.path), "name", ""), p) for p in found]

    @cached_property
    def brief(self) -> Item | None:
        return self.find(current_path(self.store))

    @property
    def has_brief_file(self) -> bool:
        return self.store.tree.exists(current_path(self.store))

    @cached_property
    def brief_age(self) -> str:
        """In the words of `prime`, such as `2 days and 5 commits old`."""
        parts = BRIEF.prime(self.store, PrimeRequest())
        line = next((part.items[0] for part in parts if part.name == "brief"), "")
        age = line.rpartition(": ")[2].rstrip(".")
        return re.sub(r"^0 days (old|and )", "written today, ", age).removesuffix(", ")

    @cached_property
    def briefs(self) -> list[tuple[PastBrief, Item | None]]:
        """The chain, newest first, and then any brief that it does not reach."""
        chain: Iterable[PastBrief] = self.memory.brief_history() if self.brief else ()
        found = [(past, self.at(past.path or "", past.id)) for past in chain]
        reached = {item for _, item in found}
        for item in (item for item in self.own(BRIEF.name) if item not in reached):
            r = item.record
            found.append((PastBrief(r.id, r.path, r.date, "not in the chain", r.author, []), item))
        return found

    @cached_property
    def problems(self) -> list[Problem]:
        """Errors first."""
        found = self.memory.check().problems
        hidden = self.store.git.ignored([p.path for p in found]) if self.public else ()
        return sorted((p for p in found if p.path not in hidden), key=lambda p: p.severity)

    @cached_property
    def writes(self) -> list[Logged]:
        """A summary quotes its text, so a public site has only the writes that still stand."""
        logged = self.memory.log(limit=ALL).changes
        if not self.public:
            return logged
        shown = {item.record.path for item in self.items}
        return [
            replace(write, paths=[path for path in write.paths if path in shown])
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
            edits = journal.load(next(files))[1]
            return {e.path: diff([e]) if self.store.owner_of(e.path) else None for e in edits}
        return {}

    def rows(self, noun: str) -> list[Item]:
        """The ledger's rows of one sort."""
        return [item for item in self.own("ledger") if item.noun == noun]

    @cached_property
    def series(self) -> dict[Item, Series]:
        try:
            found = self.memory.measure.history(last=None, limit=ALL).series
        except PassdownError as fault:
            self.troubles["measurements"] = fault
            return {}
        baselines = {item.record.id: item for item in self.rows("baseline")}
        return {baselines[series.id]: series for series in found if series.id in baselines}

    @cached_property
    def scores(self) -> list[Score]:
        """Those that moved last come first."""
        try:
            found = self.memory.learn.scores(history=ALL, limit=ALL).scores
        except PassdownError as fault:
            self.troubles["scores"] = fault
            return []
        if self.withheld:
            found = [s for s in found if self.find(f"scores_{s.table}") or self.find(s.id)]
            found = [replace(s, history=[p for p in s.history if self.find(p.run)]) for s in found]
        return sorted(found, key=lambda s: s.history[-1].time if s.history else "", reverse=True)


def version(memory: Memory) -> str:
    """A text that changes whenever the pages would: on an edit, a commit, a write, or the hour."""
    own = Store(context_of(memory))
    seen: list[object] = [f"{own.now():%F %H}", own.git.head()]
    for store in own.with_personal:
        seen += [
            store.settings.text,
            *(folder.digest for folder in indexing.survey(store.sources())),
        ]
        query = "SELECT DISTINCT value FROM keys WHERE name = 'source' ORDER BY value"
        for (path,) in store.index.query(query):  # a fact goes stale when its source changes
            with suppress(OSError, PassdownError):
                status = os.stat(os.path.join(store.tree.root, store.tree.resolve(path)))
                seen.append((path, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
        store.close_index()
    seen += [record.text for kind in own.kinds for record in kind.private_records(own)]
    return hashlib.sha256(ascii(seen).encode()).hexdigest()[:16]
