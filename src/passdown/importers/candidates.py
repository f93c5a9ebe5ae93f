"""Tell new items from those that were imported before, and give each its id.

Each import adds a receipt with a hash of every record that it took, so that one deleted since does
not come back. A receipt is named after its content, so two never conflict in a merge.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from passdown.formats import names
from passdown.formats.json_text import at
from passdown.importers.item import Item
from passdown.importers.source import Source
from passdown.kinds.facts import reading
from passdown.kinds.facts.kind import FACT
from passdown.kinds.facts.stamping import INHERITED, inherit
from passdown.kinds.facts.writing import retire
from passdown.kinds.handoff.kind import PLAN
from passdown.services.recall.client_rule_files import is_edited, origin
from passdown.store.change import Change
from passdown.store.index.records import Record, normal
from passdown.store.index.words import indexed, split
from passdown.store.store import Store
from passdown.worktree.tree import join

_HASH_LENGTH = 16
_RECEIPT_LINE = re.compile(rb"(?m)^([0-9a-f]{16}) ([0-9a-f]{16})\b")
_RECEIPT_HEADING = (
    "# Records that `passdown import` took: a hash of each one's name, and of its content.\n"
)
_MOST_LINES = 100_000  # keeps a receipt under the size limit
KINDS = {"fact": FACT, "plan": PLAN}
# The share of its words that a text has in common with its new wording.
NEAR, NEAR_IN_SECTION = 0.6, 0.4
_MOST_COMPARED = 100  # of the entries that left one journal


def _receipts_folder(store: Store) -> str:
    return join(reading.folder(store), ".imported")


def has_receipt(store: Store, format: str) -> bool:
    return any(name.startswith(f"{format}-") for name in store.tree.names(_receipts_folder(store)))


def _read_receipts(store: Store) -> list[tuple[str, str]]:
    """List each record's key and digest."""
    folder = _receipts_folder(store)
    files = (store.tree.read(join(folder, name)) for name in store.tree.names(folder))
    lines = (line for file in files if file for line in _RECEIPT_LINE.findall(file.data))
    return [(key.decode(), digest.decode()) for key, digest in lines]


def write_receipts(change: Change, format: str, taken: Sequence[tuple[str, str]]) -> None:
    lines = sorted(f"{key} {digest}\n" for key, digest in taken)
    for start in range(0, len(lines), _MOST_LINES):
        text = _RECEIPT_HEADING + "".join(lines[start : start + _MOST_LINES])
        name = f"{format}-{names.short_hash(text, 12)}.txt"
        change.put_text(join(_receipts_folder(change.store), name), text)


@dataclass(eq=False)
class Candidate:
    """An item and its place in the memory. `id` is empty where it has none, or no longer has."""

    item: Item
    key: str
    digest: str
    new: bool = True
    changed: bool = False  # in the source, after it was imported
    id: str = ""
    path: str = ""
    supersedes: list["Candidate"] = field(default_factory=list)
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
    return names.short_hash(normal(text), _HASH_LENGTH)


def inheritable(fields: Mapping[str, Any]) -> dict[str, str]:
    """Hash each field that a successor may inherit, to tell later whether it is the source's."""
    return {key: _hash(fields[key])[:8] for key in INHERITED if key in fields and key != "type"}


def supersede(change: Change, old: Record, path: str, given: Sequence[str] = ()) -> None:
    """Let the new fact at this path replace an old one, and inherit what its source never gave."""
    fact = change.read(path)
    assert fact
    gave = origin(old).get("gave")
    as_given = [key for key, hash in inheritable(old.fields).items() if at(gave, key) == hash]
    older = [*reading.listed(fact.fields, "supersedes"), old.id]
    if reading.request_of(old.fields):  # it never took the place of what it supersedes
        older += reading.listed(old.fields, "supersedes")
    fact = inherit(change, fact, [old.fields], ["type", *as_given, *given])
    # A rule's file gives it no type, so the old one's is the user's choice.
    kept = {"type": old.fields["type"]} if "rule" in origin(old) and "type" in old.fields else {}
    change.put(fact.with_fields(kept | {"supersedes": older if older[1:] else old.id}))
    retire(change, old, path)


class ImportHistory:
    """What the memory holds of earlier imports, and the names that this one has given out."""

    def __init__(self, source: Source, format: str) -> None:
        self._source, self._format, self._store = source, format, source.store
        self._receipts = set(_read_receipts(self._store))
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

    def candidates(self, items: Sequence[Item]) -> list[Candidate]:
        candidates = list(self._told_apart(items))
        self._follow_rewordings(candidates)
        return candidates

    def _replaceable(self, candidate: Candidate, home: Record) -> Record | None:
        """Give the fact if the changed item may take its place, which undoes nobody's work."""
        if not candidate.item.kind == home.kind == "fact":
            return None
        old = self._store.find(home.id, home.kind)
        if self._store.is_superseded(old) or "deprecated" in old.fields:
            return None
        alike = shared(words_of(old.text), words_of(candidate.item.body))
        if self._source.in_repository is None and alike < NEAR_IN_SECTION:
            return None  # it may be another source's file of the same name
        is_as_imported = "words" in origin(old) and not is_edited(old)
        is_withdrawn = candidate.item.status in {"draft", "deprecated"} - {old.status}
        return old if is_as_imported or is_withdrawn else None

    def _follow_rewordings(self, candidates: Sequence[Candidate]) -> None:
        """Let a journal's new entry replace one that it resembles and that has left the file."""
        present = {candidate.key for candidate in candidates}
        gone: dict[str, list[Record]] = defaultdict(list)
        for key, home in self._homes.items():
            if "part" in origin(home) and key not in present and not self._store.is_retired(home):
                gone[str(origin(home).get("file"))].append(home)
        for file, homes in gone.items():
            new = [c for c in candidates if c.new and self._source.label(c.item.file) == file]
            words = {each: words_of(each.item.body) for each in new if not each.replaces}
            for home in homes[:_MOST_COMPARED] if words else ():
                own = words_of(self._store.find(home.id, home.kind).text)
                alike = {candidate: shared(own, other) for candidate, other in words.items()}
                best = max(alike, key=alike.__getitem__)
                if alike[best] >= NEAR and not best.replaces:
                    best.replaces = self._replaceable(best, home)

    def _told_apart(self, items: Sequence[Item]) -> Iterator[Candidate]:
        hashed = [Candidate(i, _hash(self._format, i.key), _hash(i.content)) for i in items]
        claimed = {
            candidate.key
            for candidate in hashed
            if (candidate.key, candidate.digest) in self._receipts
        }
        first: dict[tuple[str, str], Item] = {}
        for candidate in hashed:
            item = candidate.item
            if (same := first.setdefault((candidate.key, candidate.digest), item)) is not item:
                reason = f"it repeats line {same.line} of {same.file}"
                self._source.skip(item.file, item.line, "duplicate", reason)
                continue
            if (candidate.key, candidate.digest) in self._receipts:
                # It may have returned to a version that a later one replaced.
                latest = origin(self._homes[candidate.key]) if candidate.key in self._homes else {}
                candidate.new = False
                candidate.changed = latest.get("digest", candidate.digest) != candidate.digest
            elif candidate.digest in self._key_of:  # moved, or reached by another path
                candidate.key, candidate.new = self._key_of[candidate.digest], False
            else:
                if candidate.key in claimed:  # two different records under one name: both are kept
                    candidate.key = _hash(candidate.key, candidate.digest)
                claimed.add(candidate.key)
                candidate.changed = candidate.key in self._keys
                candidate.new = not candidate.changed and candidate.key not in self._homes
            if home := self._homes.get(candidate.key):
                candidate.id, candidate.path = home.id, home.path
                if candidate.changed and (old := self._replaceable(candidate, home)):
                    candidate.replaces, candidate.new, candidate.changed = old, True, False
            yield candidate

    def place(self, candidate: Candidate) -> None:
        """Give a new candidate its id and path. Only a name that is in use makes them longer."""
        item, store = candidate.item, self._store
        if item.kind == "plan":
            stem, folder = names.slug(item.id or item.title), PLAN.folder(store)
            ends = ["", f"-{candidate.key[:8]}", f"-{candidate.key}"]
        else:
            about = item.name or item.title or item.body[:200]
            stem = names.words(about if item.whole_file else f"{item.id} {about}", 44) or "fact"
            stem, folder = f"{self._format}/{stem}", reading.folder(store)
            version = f"-{candidate.version}" if candidate.replaces else ""
            ends = [f"-{candidate.key[:8]}{version}", f"-{candidate.key}{version}"]
        for end in ends:
            id = f"plan_{stem}{end}" if item.kind == "plan" else stem + end
            path = join(folder, f"{stem}{end}.md")
            if id not in self._taken and not store.tree.exists(path):
                self._taken.add(id)
                candidate.id, candidate.path = id, path
                return
        candidate.new = False  # a file with the whole key is this record, however it was edited
