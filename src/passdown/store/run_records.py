"""The files that say what named runs wrote. Each write has its own, so no two branches share one.

Their names give time, id and run, so that a page of them can be chosen without opening the rest.
"""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from passdown.formats import names, parts, times
from passdown.formats.document import Document
from passdown.formats.merge_values import ABSENT
from passdown.formats.parts import FIELD, Parts, fingerprint
from passdown.formats.problems import InvalidError, PassdownError
from passdown.store import roles
from passdown.store.change import Change
from passdown.store.kind import Kind
from passdown.worktree.journal import Edit, Entry, Erased, Journal

if TYPE_CHECKING:
    from passdown.store.store import Store

FORMAT = "passdown.write.v1"
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_NAME = re.compile(r"(\d\d)(\d\d)(\d\d)-\d{4,}-([0-9a-f]{8})-([a-z0-9-]+)\.json")
_BLOB = re.compile(r"([0-9a-f]{40})?")


class Touch(NamedTuple):
    """What one write did to one file, as hashes and ids. A repeat has `before` as `after`."""

    path: str
    before: str = ""  # git's name for the file's bytes, or nothing if there was no file
    after: str = ""
    content: str = ""  # a hash of what it then held, whatever the layout
    ids: Mapping[str, str] = {}  # the records that were `added`, `changed`, `removed` or `repeated`
    parts: Mapping[str, str] = {}  # by the hash of its name, each part's old and new hash


class RunRecord(NamedTuple):
    id: str
    time: str
    author: str
    run: str
    files: Sequence[Touch]
    undoes: Sequence[str] = ()
    purged: bool = False
    agent: bool = False

    def document(self, path: str) -> Document:
        """Write the record as a file. It has no lists, whose layout formatters would change."""
        files = {
            touch.path: {k: v for k, v in touch._asdict().items() if v and k != "path"}
            for touch in self.files
        }
        values = self._asdict() | {"undoes": " ".join(self.undoes)}
        kept = {key: value for key, value in values.items() if value and key != "files"}
        text = json.dumps({"format": FORMAT, **kept, "files": files}, indent=2)
        return Document.from_text(path, text + "\n")


class Listed(NamedTuple):
    """What a record's name says. These sort from the oldest to the newest."""

    path: str
    time: str
    id: str
    run_key: str


def blob_name(data: bytes | None) -> str:
    return "" if data is None else names.blob_id(data)


def run_key(run: str) -> str:
    return f"{names.words(run, 24) or 'run'}-{names.short_hash(run, 8)}"


class RunRecords:
    def __init__(self, store: Store) -> None:
        self._tree, self.folder = store.tree, store.settings.run_records

    def holds(self, path: str) -> bool:
        return path.startswith(self.folder + "/")

    def new_path(self, record: RunRecord) -> str:
        day, second = f"{self.folder}/{record.time[:10]}", record.time[11:19].replace(":", "")
        taken = (name.split("-")[1] for name in self._names(day) if name.startswith(second + "-"))
        order = max((int(number) + 1 for number in taken if number.isdecimal()), default=0)
        return f"{day}/{second}-{order:04}-{record.id}-{run_key(record.run)}.json"

    def _names(self, folder: str) -> list[str]:
        try:
            return self._tree.names(folder)
        except PassdownError:  # a link
            return []

    def listed(self) -> list[Listed]:
        """List every record, newest first, from the names alone."""
        found = [
            Listed(f"{self.folder}/{day}/{name}", f"{day}T{n[1]}:{n[2]}:{n[3]}Z", n[4], n[5])
            for day in filter(_DAY.fullmatch, self._names(self.folder))
            for name in self._names(f"{self.folder}/{day}")
            if (n := _NAME.fullmatch(name))
        ]
        return found[::-1]

    def read(self, path: str) -> RunRecord | None:
        """Return the record, or None if it is damaged."""
        with suppress(ValueError, KeyError, TypeError, AttributeError, RecursionError):
            return _parsed(json.loads(self._tree.text(path)))
        return None

    def purged(self) -> set[str]:
        """Name the versions in git whose text was purged, in any clone."""
        paths = (f"{self.folder}/purged/{name}" for name in self._names(f"{self.folder}/purged"))
        return {blob for path in paths for blob in self._tree.text(path).split()}

    def tell_purged(self, blobs: set[str]) -> Document:
        """Make the file that has `log` hide these versions in other clones."""
        text = "".join(f"{blob}\n" for blob in sorted(blobs))
        return Document.from_text(f"{self.folder}/purged/{names.short_hash(text, 12)}.txt", text)


def _parsed(data: Any) -> RunRecord | None:
    files = [
        Touch(path, **{key: about[key] for key in Touch._fields[1:] if key in about})
        for path, about in data["files"].items()
    ]
    heading = (data["id"], data["time"], data.get("author", ""), data["run"])
    flags = bool(data.get("purged")), data.get("agent") is True
    record = RunRecord(*heading, files, data.get("undoes", "").split(), *flags)
    texts = [*heading, *(v for t in files for v in (*t.ids.values(), *t.parts.values()))]
    sound = data["format"] == FORMAT and {*map(type, texts)} == {str} and times.is_time(record.time)
    blobs = (name for touch in files for name in (touch.before, touch.after))
    return record if sound and all(map(_BLOB.fullmatch, blobs)) else None


# Making a write's record


def parts_of(kind: Kind, document: Document) -> Parts:
    """Split a file into the pieces that an undo can take back one by one."""
    return (roles.PARTS.of(kind) or parts.of)(document)


def content_of(store: Store, document: Document) -> str:
    """One hash of all of a memory file's parts, or nothing if it has none that can be read."""
    with suppress(InvalidError):
        if kind := store.owner_of(document.path):
            found = parts_of(kind, document).items()
            return fingerprint(sorted([*name, fingerprint(value)] for name, value in found))
    return ""


def edits_with_record(change: Change, entry: Entry) -> list[Edit]:
    """List a write's edits, with those that only tell of it: its repeats, and a run's record."""
    store = change.store
    if change.erased:
        _scrub(change)
    repeats = [
        Edit(path, document.data, document.data)
        for path in change.repeated
        if path not in change.paths and (document := change.read(path))
        if entry.undoes or not _wrote_last(store, entry, path)
    ]
    paths = [*change.paths, *(edit.path for edit in repeats)]
    is_recorded = store.run and change.recorded and store.git.present and not store.name
    if not (is_recorded and any(map(store.owner_of, paths))):
        return change.edits + repeats
    told = () if change.erased else paths
    files = [touch_of(store, change.before(path), change.after(path)) for path in told]
    made = RunRecord(*entry[:4], files, entry.undoes, bool(change.erased), entry.agent)
    path = RunRecords(store).new_path(made)
    return [*change.edits, *repeats, Edit(path, None, made.document(path).data)]


def _wrote_last(store: Store, writer: Entry, path: str) -> bool:
    last = next((e for e, _ in Journal(store.tree).history() if path in e.paths), None)
    return last is not None and not last.undoes and last.is_by(writer.run, writer.author)


def touch_of(store: Store, before: Document | None, after: Document | None) -> Touch:
    """Describe the change from one version of a file to another, without its text."""
    path = next(version.path for version in (before, after) if version)
    was, now = (blob_name(version.data if version else None) for version in (before, after))
    touch = Touch(path, was, now)
    kind = store.owner_of(path)
    if kind is None:
        return touch
    with suppress(InvalidError):
        ids = _ids(kind, store, None if was == now else before, after)
        touch = touch._replace(ids=dict.fromkeys(ids, "repeated") if was == now else ids)
    if after and not (before and kind.shared):  # those grow long, and are taken back by parts
        touch = touch._replace(content=content_of(store, after))
    if after and (before or kind.shared):
        with suppress(InvalidError):
            old = parts_of(kind, before) if before else {}
            if was == now:  # it said the text again, and none of the fields
                old = {name: value for name, value in old.items() if name[0] == FIELD}
            touch = touch._replace(parts=_hashes(old, parts_of(kind, after)))
    return touch


def _hashes(old: Parts, new: Parts) -> dict[str, str]:
    """The old and the new hash of each part that differs, by the hash of its name."""
    pairs = {name: (old.get(name, ABSENT), new.get(name, ABSENT)) for name in {**old, **new}}
    changed = {name: [*map(fingerprint, p)] for name, p in pairs.items() if p[0] != p[1]}
    return {fingerprint(name): " ".join(p) for name, p in changed.items() if p[0] != p[1]}


def _ids(kind: Kind, store: Store, *versions: Document | None) -> dict[str, str]:
    old, new = (
        {r.id: (r.text, r.fields) for r in (kind.records(version, store) if version else ())}
        for version in versions
    )
    return {
        id: "added" if id not in old else "changed" if id in new else "removed"
        for id in {**new, **old}
        if old.get(id) != new.get(id)
    }


def _scrub(change: Change) -> None:
    """Take the files and ids that the change erases out of every record."""
    records, erased = RunRecords(change.store), Erased(change.erased[:], change.purged.ids)

    def is_erased(touch: Touch) -> bool:
        named = erased.is_named("", touch.path.encode(errors="replace"))
        return named or touch.path in erased.paths or any(id in touch.ids for id in erased.ids)

    for path, *_ in records.listed():
        found = records.read(path)
        if found and any(map(is_erased, found.files)):
            kept = [touch for touch in found.files if not is_erased(touch)]
            change.put(found._replace(files=kept, purged=True).document(path))
            change.erased.append(path)
