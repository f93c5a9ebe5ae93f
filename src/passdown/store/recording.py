"""Make the record of a named run's write, and scrub what is purged from earlier records."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from passdown.formats import parts
from passdown.formats.document import Document
from passdown.formats.merge_values import ABSENT
from passdown.formats.parts import FIELD, Parts, fingerprint
from passdown.formats.problems import InvalidError
from passdown.store import roles
from passdown.store.change import Change
from passdown.store.kind import Kind
from passdown.worktree.journal import Edit, Entry, Erased, Journal
from passdown.worktree.run_records import RunRecord, RunRecords, Touch, blob_name

if TYPE_CHECKING:
    from passdown.store.store import Store


def records_of(store: Store) -> RunRecords:
    return RunRecords(store.tree, store.settings.run_records)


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


def traces(change: Change, entry: Entry) -> list[Edit]:
    """Make the edits that only tell of a write: what it repeated, and a named run's record."""
    store = change.store
    repeats = [
        Edit(path, document.data, document.data)
        for path in change.repeated
        if path not in change.paths and (document := change.read(path))
        if entry.undoes or not _wrote_last(store, entry, path)
    ]
    paths = [*change.paths, *(edit.path for edit in repeats)]
    is_recorded = store.run and change.recorded and store.git.present and not store.name
    if not (is_recorded and any(map(store.owner_of, paths))):
        return repeats
    told = () if change.erased else paths
    files = [touch_of(store, change.before(path), change.after(path)) for path in told]
    made = RunRecord(*entry[:4], files, entry.undoes, bool(change.erased), entry.agent)
    path = records_of(store).new_path(made)
    return [*repeats, Edit(path, None, made.document(path).data)]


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


def scrub(change: Change) -> None:
    """Take the files and ids that the change erases out of every record."""
    records, erased = records_of(change.store), Erased(change.erased[:], change.purged.ids)

    def is_erased(touch: Touch) -> bool:
        named = erased.is_named("", touch.path.encode(errors="replace"))
        return named or touch.path in erased.paths or any(id in touch.ids for id in erased.ids)

    for path, *_ in records.listed():
        found = records.read(path)
        if found and any(map(is_erased, found.files)):
            kept = [touch for touch in found.files if not is_erased(touch)]
            change.put(found._replace(files=kept, purged=True).document(path))
            change.erased.append(path)
