"""Work out how to take a write out of today's files, from its bytes or from its record alone."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from passdown.formats.document import Document
from passdown.formats.merge_lines import merge_text
from passdown.formats.merge_values import ABSENT
from passdown.formats.merging import Merged
from passdown.formats.parts import Name, fingerprint
from passdown.problems import ConflictError, InvalidError, Problem, error
from passdown.store.change import Change
from passdown.store.kind import Kind
from passdown.store.recording import content_of
from passdown.store.store import Store
from passdown.worktree.git import literal
from passdown.worktree.journal import Edit
from passdown.worktree.run_records import RunRecord, Touch, blob_name

_NONE = fingerprint(ABSENT)


class ChangedSinceError(ConflictError):
    pass


def reverted(store: Store, edit: Edit, current: Document | None) -> Document | None:
    """The file without this edit, and with all that came after it."""
    path = edit.path
    before, after = (None if data is None else Document(path, data) for data in edit[1:])
    if same(current, after) or same(current, before):
        return before
    problems: Sequence[Problem] = []
    if current and after:
        kind = store.owner_of(path) or store.claimant(current)
        try:
            merged = (
                kind.revert(before, after, current, store)
                if kind
                else _revert_text(before, after, current)
            )
            problems = [
                error(path, 1, "conflict", f"{what} changed since") for what in merged.conflicts
            ]
            result = Document(path, merged.data)
            if not problems and not (kind and store.new_errors(kind, current, result)):
                return result
        except InvalidError as fault:
            problems = fault.problems
    message = f"{path} has changed since, in a way that the undo would lose; nothing was changed"
    raise ChangedSinceError(message, problems=problems)


def same(first: Document | None, second: Document | None) -> bool:
    """Whether two versions are equal but for line ends, which git may have changed."""
    lines = [d and d.data.replace(b"\r\n", b"\n") for d in (first, second)]
    return lines[0] == lines[1]


def _revert_text(before: Document | None, after: Document, current: Document) -> Merged:
    text, conflicted = merge_text(after.text, current.text, before.text if before else "")
    return Merged(current.with_text(text).data, ["its text"] if conflicted else [])


def recorded_edits(change: Change, record: RunRecord, record_path: str) -> list[Edit]:
    """Edits of today's files whose reversal takes the write out. Else ConflictError says why."""
    store = change.store
    items: list[Touch | Edit] = [*record.files]
    for kind in store.kinds:
        items = kind.touches_to_undo(change, items)
    edits = [item for item in items if isinstance(item, Edit)]
    for touch in (item for item in items if isinstance(item, Touch)):
        owner = store.owner_of(touch.path)
        if owner is None:  # a record comes with a clone, so it has no say over other files
            change.notices.append(f"{touch.path} is not memory, and stays as {record.id} left it.")
            continue
        current = change.read(touch.path)
        result = _without(store, owner, touch, current, record_path)
        edits.append(Edit(touch.path, *(d.data if d else None for d in (result, current))))
    return edits


def _without(
    store: Store, kind: Kind, touch: Touch, current: Document | None, record_path: str
) -> Document | None:
    path, now = touch.path, blob_name(current.data if current else None)
    if now == touch.before:
        return current
    before, after = store.git.blobs([touch.before or _NONE, touch.after or _NONE])
    after = current.data if current and now == touch.after else after
    is_exact = (blob_name(before), blob_name(after)) == (touch.before, touch.after)
    if is_exact and (now == touch.after or not kind.derived):
        with suppress(ChangedSinceError):
            return reverted(store, Edit(path, before, after), current)
    if current and not touch.before and (content_of(store, current) or None) == touch.content:
        return None
    with suppress(InvalidError):
        if current and touch.parts:
            earlier = _earlier_versions(store, path, before, record_path)
            if (changes := _old_parts(store, kind, touch, current, earlier)) is not None:
                result = kind.with_parts(current, changes, store) if changes else current
                if not result or not store.new_errors(kind, current, result):
                    return result
    if kind.derived:
        return current
    if now == touch.after:
        raise ConflictError(f"no commit holds what it replaced in {path}")
    raise ConflictError(f"{path} has changed since")


def _earlier_versions(
    store: Store, path: str, before: bytes | None, record_path: str
) -> Iterator[Document]:
    """The version that the write replaced, and those around the commits that hold its record."""
    if before is not None:
        yield Document(path, before)
    log = ("log", "-5", "--format=%H", "--no-show-signature", "--", *literal([record_path]))
    commits = [c + parent for c in store.git.ask(*log).split() for parent in ("^", "")]
    for data in store.git.blobs([f"{commit}:{path}" for commit in [*commits, "HEAD"]]):
        if data is not None:
            yield Document(path, data)


def _old_parts(
    store: Store, kind: Kind, touch: Touch, current: Document, earlier: Iterator[Document]
) -> dict[Name, Any] | None:
    """The old value of each part that the write changed, or None if one cannot be put back."""
    parts = kind.parts(current, store)
    names = {fingerprint(name): name for name in parts}
    changes: dict[Name, Any] = {}
    sought: dict[str, str] = {}
    for key, hashes in touch.parts.items():
        old, _, new = hashes.partition(" ")
        now = fingerprint(parts[names[key]]) if key in names else _NONE
        usual = [value for value in kind.usual_values if fingerprint(value) == old]
        if now == old:
            continue
        if now != new:
            if not kind.derived:
                return None
        elif key in names and (usual or old == _NONE):
            changes[names[key]] = usual[0] if usual else ABSENT
        else:
            sought[key] = old
    while sought and (version := next(earlier, None)):
        with suppress(InvalidError):
            for name, value in kind.parts(version, store).items():
                if (key := fingerprint(name)) in sought and sought[key] == fingerprint(value):
                    changes[name] = value
                    del sought[key]
    return None if sought and not kind.derived else changes
