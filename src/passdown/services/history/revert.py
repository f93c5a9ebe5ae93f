"""Take one write out of today's files: by its bytes where they are known, else by their hashes."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from passdown.formats.document import Document, conflict_markers
from passdown.formats.merge_values import ABSENT
from passdown.formats.merging import Merged, merge_text
from passdown.formats.parts import Name, fingerprint, with_changes
from passdown.formats.problems import ConflictError, InvalidError, Problem, error
from passdown.services.history.timeline import Timeline, versions
from passdown.store import roles
from passdown.store.change import Change, new_errors
from passdown.store.kind import Kind
from passdown.store.recording import content_of, parts_of
from passdown.store.rules import without_edit
from passdown.store.store import Store
from passdown.worktree.git import literal
from passdown.worktree.journal import Edit, Entry
from passdown.worktree.run_records import Touch, blob_name

_NONE = fingerprint(ABSENT)


class AlsoSaidError(ConflictError):
    """The write must stay, since another writer said the same."""


def take_back(change: Change, timeline: Timeline, entry: Entry) -> bool:
    """Take the write out, and return whether the files held it. ConflictError says why not."""
    store, touches, blobs = change.store, timeline.touches(entry.id), timeline.blobs(entry.id)
    was = {path: change.read(path) for path in [*entry.paths, *change.paths]}
    try:
        with change.attempt():
            for undo_some in roles.touches_to_undo.each(store):
                touches = undo_some(change, touches, blobs)
            _reverse(change, timeline, entry, touches, blobs)
            paths = {*was, *change.paths}
            changed = any(not same(was.get(p, change.before(p)), change.read(p)) for p in paths)
            if changed and (other := _also_said(change, timeline, entry, touches)):
                raise AlsoSaidError(f"{other.run or other.author} said the same in {other.id}")
    except ConflictError:
        # What an undo took out may be written anew. Only a file of its own proves it is back.
        made = (t.path for t in touches if not t.before and _is_own(store, t) and was[t.path])
        if entry.id not in timeline.undone:
            raise
        if any(made) and not _also_said(change, timeline, entry, touches):
            raise
        return False
    repeated = [t.path for t in touches if t.before == t.after and was[t.path]]
    if repeated and entry.id not in timeline.undone:
        change.repeated += repeated
        change.notices += [f"{path} stays, since {entry.id} only repeated it." for path in repeated]
        return True
    return changed


def _is_own(store: Store, touch: Touch) -> bool:
    """Tell whether the file says what one write put there, and is not added to or derived."""
    kind = store.owner_of(touch.path)
    return kind is not None and not (kind.shared or kind.derived)


def _also_said(
    change: Change, timeline: Timeline, entry: Entry, touches: Sequence[Touch]
) -> Entry | None:
    """Find a later write that stands, and gave a file or a part of one what this write gave it."""
    store, is_again = change.store, entry.id in timeline.undone
    own = {
        touch.path: touch
        for touch in touches
        if (kind := store.owner_of(touch.path)) and not kind.derived
        if is_again or not kind.shared
    }
    for other in timeline.later(entry._replace(paths=[*own])) if own else ():
        if other.undoes or other.id in change.undoes:
            continue
        for theirs in timeline.touches(other.id):
            if ours := own.get(theirs.path):
                both_made = not ours.before and theirs.before in ("", theirs.after)
                if (both_made and _is_own(store, ours)) or _values(ours) & _values(theirs):
                    return other
    return None


def _values(touch: Touch) -> set[tuple[str, str]]:
    return {(key, hashes.partition(" ")[2]) for key, hashes in touch.parts.items()}


def reverted(store: Store, edit: Edit, current: Document | None) -> Document | None:
    """The file without this edit, and with all that came after it."""
    path = edit.path
    before, after = versions(edit)
    if same(current, after) or same(current, before):
        return before
    problems: Sequence[Problem] = []
    if current and after:
        kind = store.owner_of(path) or store.claimant(current)
        try:
            merged = (
                without_edit(kind, before, after, current, store)
                if kind
                else _revert_text(before, after, current)
            )
            problems = [
                error(path, 1, "conflict", f"{what} changed since") for what in merged.conflicts
            ]
            result = Document(path, merged.data)
            if not problems and not (kind and new_errors(store, kind, current, result)):
                return result
        except InvalidError as fault:
            problems = fault.problems
    raise ConflictError(f"{path} has changed since", problems=problems)


def same(first: Document | None, second: Document | None) -> bool:
    """Whether two versions are equal but for line ends, which git may have changed."""
    lines = [d and d.data.replace(b"\r\n", b"\n") for d in (first, second)]
    return lines[0] == lines[1]


def _revert_text(before: Document | None, after: Document, current: Document) -> Merged:
    text, conflicted = merge_text(after.text, current.text, before.text if before else "")
    return Merged(current.with_text(text).data, ["its text"] if conflicted else [])


def _reverse(
    change: Change,
    timeline: Timeline,
    entry: Entry,
    touches: Sequence[Touch],
    blobs: Mapping[str, bytes],
) -> None:
    store = change.store
    for touch in touches:
        current = change.read(touch.path)
        if touch.before == touch.after:
            continue
        if owner := store.owner_of(touch.path):
            result = _without(timeline, entry.id, owner, touch, current, blobs)
        elif entry.id in timeline.journalled:
            edit = Edit(touch.path, blobs.get(touch.before), blobs.get(touch.after))
            result = reverted(store, edit, current)
        else:  # a record comes with a clone, so it has no say over other files
            change.notices.append(f"{touch.path} is not memory, and stays as {entry.id} left it.")
            continue
        if result and result is not current and conflict_markers(result):
            hint = "Use `git merge --abort`, or `git revert` once the merge is committed."
            raise ConflictError(f"that would put a merge conflict back in {touch.path}", hint)
        if result:
            change.put(result)
        else:
            change.delete(touch.path)


def _without(
    timeline: Timeline,
    id: str,
    kind: Kind,
    touch: Touch,
    current: Document | None,
    blobs: Mapping[str, bytes],
) -> Document | None:
    """Return a memory file without what the write did to it."""
    store, path, now = timeline.store, touch.path, blob_name(current.data if current else None)
    if now == touch.before:
        return current
    before = blobs.get(touch.before)
    after = current.data if current and now == touch.after else blobs.get(touch.after)
    is_exact = (blob_name(before), blob_name(after)) == (touch.before, touch.after)
    # A merge of versions would also move such a file's bookkeeping, where the write is long gone.
    by_parts = kind.derived or (kind.shared and id in timeline.undone)
    is_as_made = current and not touch.before and content_of(store, current) == touch.content != ""
    if is_as_made:
        return None
    if is_exact and (now == touch.after or not by_parts):
        try:
            return reverted(store, Edit(path, before, after), current)
        except ConflictError:
            if not kind.shared:  # its parts may depend on each other
                raise
    with suppress(InvalidError):
        if current and touch.parts:
            earlier = _earlier_versions(timeline, id, path, before)
            if (changes := _old_parts(kind, touch, current, earlier)) is not None:
                with_parts = roles.WITH_PARTS.of(kind) or with_changes
                result = with_parts(current, changes) if changes else current
                if not result or not new_errors(store, kind, current, result):
                    return result
    if kind.derived:
        return current
    if now == touch.after:
        raise ConflictError(f"no commit holds what it replaced in {path}")
    raise ConflictError(f"{path} has changed since")


def _earlier_versions(
    timeline: Timeline, id: str, path: str, before: bytes | None
) -> Iterator[Document]:
    """Yield the version that the write replaced, and those around the commits of its record."""
    if before is not None:
        yield Document(path, before)
    if not (listed := timeline.recorded.get(id)):
        return
    git = timeline.store.git
    log = ("log", "-5", "--format=%H", "--no-show-signature", "--", *literal([listed.path]))
    commits = [c + parent for c in git.ask(*log).split() for parent in ("^", "")]
    for data in git.blobs([f"{commit}:{path}" for commit in [*commits, "HEAD"]]):
        if data is not None:
            yield Document(path, data)


def _old_parts(
    kind: Kind, touch: Touch, current: Document, earlier: Iterator[Document]
) -> dict[Name, Any] | None:
    """The old value of each part that the write changed, or None if one cannot be put back."""
    parts = parts_of(kind, current)
    names = {fingerprint(name): name for name in parts}
    changes: dict[Name, Any] = {}
    sought: dict[str, str] = {}
    usual_values = (None, True, False, *(roles.USUAL_VALUES.of(kind) or ()))
    for key, hashes in touch.parts.items():
        old, _, new = hashes.partition(" ")
        now = fingerprint(parts[names[key]]) if key in names else _NONE
        usual = [value for value in usual_values if fingerprint(value) == old]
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
            for name, value in parts_of(kind, version).items():
                if (key := fingerprint(name)) in sought and sought[key] == fingerprint(value):
                    changes[name] = value
                    del sought[key]
    return None if sought and not kind.derived else changes
