"""Tell new items from those that were imported before, and give each its id."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from passdown.formats import names
from passdown.importers import receipts
from passdown.importers.item import Item
from passdown.importers.source import Source
from passdown.index.records import normal
from passdown.kinds.facts import reading
from passdown.kinds.facts.kind import FACT
from passdown.kinds.handoff.kind import PlanKind
from passdown.kinds.handoff.layout import plans_folder
from passdown.worktree.tree import join

KINDS = {"fact": FACT, "plan": PlanKind()}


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
        self._homes: dict[str, tuple[str, str]] = {}
        self._taken: set[str] = set()
        for kind in KINDS.values():
            for record in self._store.index.each(kind.name, text=False):
                self._taken.add(record.id)
                for origin in reading.tables(record.fields, "origin"):
                    self._homes[str(origin.get("key"))] = record.id, record.path

    def entries(self, items: Sequence[Item]) -> Iterator[Entry]:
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
                entry.new = False
            elif entry.digest in self._key_of:  # moved, or reached by another path
                entry.key, entry.new = self._key_of[entry.digest], False
            else:
                if entry.key in claimed:  # two different records under one name: both are kept
                    entry.key = _hash(entry.key, entry.digest)
                claimed.add(entry.key)
                entry.changed = entry.key in self._keys
                entry.new = not entry.changed and entry.key not in self._homes
            entry.id, entry.path = self._homes.get(entry.key, ("", ""))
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
            ends = [f"-{entry.key[:8]}", f"-{entry.key}"]
        for end in ends:
            id = f"plan_{stem}{end}" if item.kind == "plan" else stem + end
            path = join(folder, f"{stem}{end}.md")
            if id not in self._taken and not store.tree.exists(path):
                self._taken.add(id)
                entry.id, entry.path = id, path
                return
        entry.new = False  # a file that bears the whole key is this record, however it was edited
