"""Make the record of a named run's write, and scrub what is purged from earlier records."""

from contextlib import suppress
from typing import Any

from passdown.formats.document import Document
from passdown.formats.merge_values import ABSENT
from passdown.formats.parts import Parts, fingerprint
from passdown.problems import InvalidError
from passdown.store.edits import ChangeOf, Workspace
from passdown.store.hooks import KindOf
from passdown.worktree.journal import Edit, Entry, Erased
from passdown.worktree.run_records import RunRecord, RunRecords, Touch, blob_name


def records_of(store: Workspace) -> RunRecords:
    return RunRecords(store.tree, store.settings.run_records)


def content_of(store: Workspace, document: Document) -> str:
    """One hash of all of a memory file's parts, or nothing if it has none that can be read."""
    with suppress(InvalidError):
        if kind := store.owner_of(document.path):
            found = kind.parts(document, store).items()
            return fingerprint(sorted([*name, fingerprint(value)] for name, value in found))
    return ""


def record(change: ChangeOf[Any], entry: Entry) -> list[Edit]:
    """The edit that adds a named run's record of a write to memory, where git can carry it."""
    store: Workspace = change.store
    if not (change.recorded and store.git.present) or store.personal:
        return []
    if not any(map(store.owner_of, change.paths)):
        return []
    files = [] if change.erased else [_touch(change, path) for path in change.paths]
    made = RunRecord(*entry[:4], files, entry.undoes, bool(change.erased))
    path = records_of(store).new_path(made)
    return [Edit(path, None, made.document(path).data)]


def _touch(change: ChangeOf[Any], path: str) -> Touch:
    store, before, after = change.store, change.before(path), change.after(path)
    was, now = (blob_name(version.data if version else None) for version in (before, after))
    touch = Touch(path, was, now)
    kind: KindOf[Any] | None = store.owner_of(path)
    if kind is None:
        return touch
    with suppress(InvalidError):
        touch = touch._replace(ids=_ids(kind, store, before, after))
    if after and not (before and kind.shared):  # those grow long, and are taken back by parts
        touch = touch._replace(content=content_of(store, after))
    if after and (before or kind.shared):
        with suppress(InvalidError):
            old = kind.parts(before, store) if before else {}
            touch = touch._replace(parts=_hashes(old, kind.parts(after, store)))
    return touch


def _hashes(old: Parts, new: Parts) -> dict[str, str]:
    """The old and the new hash of each part that differs, by the hash of its name."""
    pairs = {name: (old.get(name, ABSENT), new.get(name, ABSENT)) for name in {**old, **new}}
    changed = {name: [*map(fingerprint, p)] for name, p in pairs.items() if p[0] != p[1]}
    return {fingerprint(name): " ".join(p) for name, p in changed.items() if p[0] != p[1]}


def _ids(kind: KindOf[Any], store: Any, *versions: Document | None) -> dict[str, str]:
    old, new = (
        {r.id: (r.text, r.fields) for r in (kind.records(version, store) if version else ())}
        for version in versions
    )
    return {
        id: "added" if id not in old else "changed" if id in new else "removed"
        for id in {**new, **old}
        if old.get(id) != new.get(id)
    }


def scrub(change: ChangeOf[Any]) -> None:
    """Take the files and ids that the change erases out of every record."""
    records, erased = records_of(change.store), Erased(change.erased[:], change.erased_ids)

    def is_erased(touch: Touch) -> bool:
        named = erased.is_named("", touch.path.encode(errors="replace"))
        return named or touch.path in erased.paths or any(id in touch.ids for id in erased.ids)

    for path, *_ in records.listed():
        found = records.read(path)
        if found and any(map(is_erased, found.files)):
            kept = [touch for touch in found.files if not is_erased(touch)]
            change.put(found._replace(files=kept, purged=True).document(path))
            change.erased.append(path)
