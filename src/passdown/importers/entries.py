"""Tell new items from those that were imported before, and give each its id."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from passdown.formats import names
from passdown.importers import receipts
from passdown.importers.item import Item
from passdown.importers.source import Source
from passdown.kinds.facts import reading
from passdown.kinds.facts.kind import FACT
from passdown.kinds.handoff.kind import PlanKind
from passdown.kinds.handoff.layout import plans_folder
from passdown.services.recall.rule_wording import is_edited, origin
from passdown.store.index.records import Record, normal
from passdown.store.index.words import indexed, split
from passdown.worktree.tree import join

KINDS = {"fact": FACT, "plan": PlanKind()}
# The share of its words that a text has in common with its new wording.
NEAR, NEAR_IN_SECTION = 0.6, 0.4
_MOST_COMPARED = 100  # of the entries that left one journal


@dataclass(eq=False)
class Entry:
    """An item and its place in the memory. `id` is empty where it has none, or no longer has."""

    item: Item
    key: str
    digest: str
    new: bool = True
    changed: bool = False  # in the source, after it was imported
    id: str = ""
    path: str = ""
    supersedes: list["Entry"] = field(default_factory=list)
    superseded: bool = False
    replaces: Record | None = None  # the fact that an earlier version of it became

    @property
    def version(self) -> int:
        return _version(self.replaces) + 1 if self.replaces else 1


def _version(record: Record) -> int:
    number = origin(record).get("version")
    return number if isinstance(number, int) else 1


def words_of(text: str) -> set[str]:
    return set(split(indexed(text).lower()))


def shared(one: set[str], other: set[str]) -> float:
    return 2 * len(one & other) / max(len(one) + len(other), 1)


def _hash(*parts: object) -> str:
    text = json.dumps(parts, ensure_ascii=False, sort_keys=True)
    return names.short_hash(normal(text), receipts.HASH_LENGTH)


class ImportHistory:
    """What the memory holds of earlier imports, and the names that this one has given out."""

    def __init__(self, source: Source, format: str) -> None:
        self._source, self._format, self._store = source, format, source.store
        self._receipts = set(receipts.read(self._store))
        self._keys = {key for key, _ in self._receipts}
        self._key_of = {digest: key for key, digest in sorted(self._receipts)}
        self._homes: dict[str, Record] = {}
        self._taken: set[str] = set()
        for kind in KINDS.values():
            for record in self._store.index.each(kind.name, text=False):
                self._taken.add(record.id)
                key = str(origin(record).get("key"))
                if _version(record) >= _version(self._homes.get(key, record)):
                    self._homes[key] = record

    def entries(self, items: Sequence[Item]) -> list[Entry]:
        entries = list(self._told_apart(items))
        for entry in entries:
            if entry.changed and (old := self._replaceable(entry, self._homes.get(entry.key))):
                entry.replaces, entry.new, entry.changed = old, True, False
        self._follow_rewordings(entries)
        return entries

    def _replaceable(self, entry: Entry, home: Record | None) -> Record | None:
        """Give the fact if the changed item may take its place, which undoes nobody's work."""
        if not home or not entry.item.kind == home.kind == "fact":
            return None
        old = self._store.find(home.id, home.kind)
        if self._store.is_superseded(old) or "deprecated" in old.fields:
            return None
        alike = shared(words_of(old.text), words_of(entry.item.body))
        if self._source.in_repository is None and alike < NEAR_IN_SECTION:
            return None  # it may be another source's file of the same name
        is_as_imported = "words" in origin(old) and not is_edited(old)
        ends = entry.item.status in ("draft", "deprecated") and entry.item.status != old.status
        return old if is_as_imported or ends else None

    def _follow_rewordings(self, entries: Sequence[Entry]) -> None:
        """Let a journal's new entry replace one that it resembles and that has left the file."""
        present = {entry.key for entry in entries}
        gone: dict[str, list[Record]] = defaultdict(list)
        for key, home in self._homes.items():
            if "part" in origin(home) and key not in present and not self._store.is_retired(home):
                gone[str(origin(home).get("file"))].append(home)
        for file, homes in gone.items():
            new = [e for e in entries if e.new and self._source.label(e.item.file) == file]
            words = {entry: words_of(entry.item.body) for entry in new if not entry.replaces}
            for home in homes[:_MOST_COMPARED] if words else ():
                own = words_of(self._store.find(home.id, home.kind).text)
                alike = {entry: shared(own, other) for entry, other in words.items()}
                best = max(alike, key=alike.__getitem__)
                if alike[best] >= NEAR and not best.replaces:
                    best.replaces = self._replaceable(best, home)

    def _told_apart(self, items: Sequence[Item]) -> Iterator[Entry]:
        hashed = [Entry(i, _hash(self._format, i.key), _hash(i.content)) for i in items]
        claimed = {entry.key for entry in hashed if (entry.key, entry.digest) in self._receipts}
        first: dict[tuple[str, str], Item] = {}
        for entry in hashed:
            item = entry.item
            if (same := first.setdefault((entry.key, entry.digest), item)) is not item:
                reason = f"it repeats line {same.line} of {same.file}"
                self._source.skip(item.file, item.line, "duplicate", reason)
                continue
            if (entry.key, entry.digest) in self._receipts:
                # It may have returned to a version that a later one replaced.
                latest = origin(self._homes[entry.key]) if entry.key in self._homes else {}
                entry.new = False
                entry.changed = latest.get("digest", entry.digest) != entry.digest
            elif entry.digest in self._key_of:  # moved, or reached by another path
                entry.key, entry.new = self._key_of[entry.digest], False
            else:
                if entry.key in claimed:  # two different records under one name: both are kept
                    entry.key = _hash(entry.key, entry.digest)
                claimed.add(entry.key)
                entry.changed = entry.key in self._keys
                entry.new = not entry.changed and entry.key not in self._homes
            if home := self._homes.get(entry.key):
                entry.id, entry.path = home.id, home.path
            yield entry

    def place(self, entry: Entry) -> None:
        """Give a new entry its id and path. Only a name that is in use makes them longer."""
        item, store = entry.item, self._store
        if item.kind == "plan":
            stem, folder = names.slug(item.id or item.title), plans_folder(store)
            ends = ["", f"-{entry.key[:8]}", f"-{entry.key}"]
        else:
            about = item.name or item.title or item.body[:200]
            stem = names.words(about if item.whole_file else f"{item.id} {about}", 44) or "fact"
            stem, folder = f"{self._format}/{stem}", reading.folder(store)
            version = f"-{entry.version}" if entry.replaces else ""
            ends = [f"-{entry.key[:8]}{version}", f"-{entry.key}{version}"]
        for end in ends:
            id = f"plan_{stem}{end}" if item.kind == "plan" else stem + end
            path = join(folder, f"{stem}{end}.md")
            if id not in self._taken and not store.tree.exists(path):
                self._taken.add(id)
                entry.id, entry.path = id, path
                return
        entry.new = False  # a file that bears the whole key is this record, however it was edited
