"""`undo`: choose the writes, take each out of today's files, and retract what was committed."""

import shlex
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from passdown.formats.document import Document, conflict_markers
from passdown.formats.merge_values import ABSENT
from passdown.formats.merging import Merged, merge_text
from passdown.formats.parts import Name, fingerprint, with_changes
from passdown.formats.problems import ConflictError, InvalidError, NotFoundError, UsageError, error
from passdown.services.check.check import SinceRevision, without_edit
from passdown.services.history.history import DAMAGED, Timeline, versions
from passdown.store import roles, waivers
from passdown.store.change import Change, WriteOptions, Written, new_errors
from passdown.store.kind import Kind
from passdown.store.run_records import Touch, blob_name, content_of, parts_of
from passdown.store.store import Store
from passdown.worktree import journal
from passdown.worktree.git import literal
from passdown.worktree.journal import Edit, Entry, Journal

_NONE = fingerprint(ABSENT)
Blobs = Mapping[str, bytes]  # versions of files, by git's names for them
_OTHERS = "`passdown log` lists the other writes."
_SWITCH = "If it was written on another branch, undo it there."


@dataclass(frozen=True, kw_only=True)
class Undone(Written):
    undone: list[str]
    summaries: list[str]


class _AlsoSaidError(ConflictError):
    """The write must stay, since another writer said the same."""


def undo(store: Store, id: str | None, run: str | None, options: WriteOptions) -> Undone:
    if id is not None and run is not None:
        raise UsageError("both a change and a run were given", "Give one of them.")
    with store.change("Undo", options) as change:
        timeline = Timeline(store)
        entries = _of_run(timeline, run, change) if run is not None else [_one(timeline, id)]
        change.judged = False
        left = [fault for entry in entries if (fault := _undo_one(change, timeline, entry, run))]
        if not change.paths and not change.repeated:
            change.undoes.clear()  # they cancel out
            if left:
                message = f"{left[0].message}; nothing was changed"
                raise ConflictError(message, left[0].hint, left[0].problems)
        change.notices += [f"{fault.message}. {fault.hint}".strip() for fault in left]
        undone = [entry for entry in entries if entry.id in change.undoes]
        if not undone and run is None:
            is_undone = entries[0].id in timeline.undone
            what = "is already undone" if is_undone else "is not in these files"
            hint = _OTHERS if is_undone else _SWITCH
            raise ConflictError(f"{_named(entries[0])} {what}; nothing was changed", hint)
        if any(entry.summary == journal.ERASED for entry in undone):
            change.notices.append("What was purged stays gone. Only the other files were put back.")
        change.summary = (
            f"Undo the run {run}" if run else f"Undo {undone[0].id}: {undone[0].summary}"
        )
        if undone:
            change.settle(store.kinds)
            for screen in roles.screen_undo.each(store):
                screen(change)
        change.recorded = _retract_if_committed(change, timeline)
    if change.id:
        records = (edit.path for edit in change.edits if timeline.records.holds(edit.path))
        store.tree.remove_empty_folders(records)
    outcome = change.outcome(run or undone[0].id, undone[0].paths[0] if undone else "")
    return Undone(**outcome, undone=list(change.undoes), summaries=[e.summary for e in undone])


def _undo_one(
    change: Change, timeline: Timeline, entry: Entry, run: str | None
) -> ConflictError | None:
    """Take back one write. If it must stay and a run's other writes may go, return why."""
    store = change.store
    if not entry.paths:
        causes = {journal.ERASED: "its text was purged", DAMAGED: "its record is damaged"}
        causes[journal.MOVED] = "only `passdown init --move` moves the memory"
        cause = causes.get(entry.summary, "it is a remote write")
        fault = ConflictError(f"{_named(entry)} cannot be undone, because {cause}", _OTHERS)
        if run and entry.summary == journal.ERASED:  # nothing of it stands
            change.notices.append(f"{fault.message}.")
            return None
        return fault
    try:
        is_held = _take_back(change, timeline, entry)
    except ConflictError as conflict:
        message = f"{_named(entry)} cannot be undone, because {conflict.message}"
        hint = conflict.hint or _ways_out(change, timeline, entry, run)
        # Only in this worktree can the way be cleared, so only here does one write stop its run.
        if entry.id in timeline.journalled and not isinstance(conflict, _AlsoSaidError):
            message += "; nothing was changed"
            raise ConflictError(message, hint, conflict.problems) from None
        return ConflictError(message, hint, conflict.problems)
    if not is_held:
        if entry.id not in timeline.undone:
            change.notices.append(f"{_named(entry)} is not in these files. {_SWITCH}")
        return None
    if store.context.is_agent and not entry.agent:
        message = f"undoing {_named(entry)} needs a person, since no agent is known to have made it"
        hint = f"Ask the user to run `passdown undo {shlex.quote(entry.id)}` in their terminal."
        raise InvalidError(f"{message}; nothing was changed", hint)
    change.undoes.append(entry.id)
    owners = [store.owner_of(path) for path in entry.paths]
    if any(kind and kind.derived for kind in owners):  # the run's earlier writes expect them mended
        change.settle(filter(owners.__contains__, store.kinds))
    return None


def _ways_out(change: Change, timeline: Timeline, entry: Entry, run: str | None) -> str:
    later = [other.id for other in timeline.later(entry) if other.id not in change.undoes]
    first = f"Undo {', '.join(later[:5])} first, or correct" if later else "Correct"
    hint = f"{first} {entry.id} with a new write. {_SWITCH}"
    if run:
        hint += f" `passdown log --run {shlex.quote(run)}` lists the run's writes, to undo by id."
    return hint


def _named(entry: Entry) -> str:
    return f"{entry.id} ({entry.summary})"


def _one(timeline: Timeline, id: str | None) -> Entry:
    entry = _callers_last(timeline) if id is None else timeline.entry(id)
    if timeline.source(entry.id) == "git":
        raise ConflictError(f"{entry.id} is a commit, of no run", f"Use `git revert {entry.id}`.")
    return entry


def _callers_last(timeline: Timeline) -> Entry:
    """Find the write that a plain `undo` means. Outside a run, nobody may have written since."""
    store = timeline.store
    if store.run and (own := timeline.ids(store.run)):
        return timeline.entry(own[0])
    if (last := next(iter(timeline.journalled.values()), None)) is None:
        hint = "Name a change or a run from `passdown log`, or use `git revert`."
        raise NotFoundError("this worktree's journal is empty", hint)
    if not last.is_by(store.run, store.author):
        raise ConflictError(
            f"the last write, {_named(last)}, is by {last.run or last.author}; nothing was changed",
            f"If you mean it, run `passdown undo {last.id}`. `passdown log` lists the others.",
        )
    return last


def _of_run(timeline: Timeline, run: str, change: Change) -> list[Entry]:
    written = [timeline.entry(id) for id in timeline.ids(run)] if run else []
    if not written:
        raise NotFoundError(f"the log has no run {run!r}", "Run `passdown log`.")
    oldest = written[-1].id
    is_last = oldest == next(reversed(timeline.journalled), "") and oldest not in timeline.recorded
    if is_last and Journal(change.store.tree).is_pruned():
        change.notices.append("The run may have older writes, which the journal no longer holds.")
    if change.store.git.ask("worktree", "list").count("\n"):
        change.notices.append("If the run has unmerged writes in other worktrees, undo it in each.")
    own = {entry.id for entry in written}
    # The run's undo of its own write cancels that write, and neither needs reversing.
    return [e for e in written if not (e.undoes and own.issuperset(e.undoes))]


def _retract_if_committed(change: Change, timeline: Timeline) -> bool:
    """Add a retraction if a commit holds what is undone, and say so. Drop uncommitted records."""
    store = change.store
    records = [timeline.recorded[id].path for id in change.undoes if id in timeline.recorded]
    held = store.git.blobs([f"HEAD:{path}" for path in records]) if store.git.present else []
    for path, data in zip(records, held, strict=False):
        if data is None:
            change.delete(path)
    if not change.undoes or not store.git.head():
        return False
    edits = (edit for id in change.undoes for edit in timeline.edits(id))
    committed = SinceRevision(store, "HEAD", change.paths)

    def holds(edit: Edit) -> bool:
        there = committed.before(edit.path)
        old, new, kept = (set((d or b"").splitlines()) for d in (*edit[1:], there and there.data))
        if new - old and not (new - old) & kept:
            return False
        try:
            return not _same(_reverted(store, edit, there), there)
        except ConflictError:
            return False

    undone = SinceRevision(store, "HEAD", change.paths, change.after)
    breaches = [*(_broken_rules(undone) - _broken_rules(committed)).elements()]
    if needed := bool(any(held) or breaches or any(map(holds, edits))):
        change.put(waivers.retraction(change, breaches))
    return needed


def _broken_rules(since: SinceRevision) -> Counter[tuple[str, str, str]]:
    return Counter((problem.path, problem.code, problem.message) for problem in since.problems())


# Taking one write out: by its bytes where they are known, else by their hashes


def _take_back(change: Change, timeline: Timeline, entry: Entry) -> bool:
    """Take the write out, and return whether the files held it. ConflictError says why not."""
    store, touches, blobs = change.store, timeline.touches(entry.id), timeline.blobs(entry.id)
    was = {path: change.read(path) for path in [*entry.paths, *change.paths]}
    try:
        with change.attempt():
            for undo_some in roles.touches_to_undo.each(store):
                touches = undo_some(change, touches, blobs)
            _reverse(change, timeline, entry, touches, blobs)
            paths = {*was, *change.paths}
            changed = any(not _same(was.get(p, change.before(p)), change.read(p)) for p in paths)
            if changed and (other := _also_said(change, timeline, entry, touches)):
                raise _AlsoSaidError(f"{other.run or other.author} said the same in {other.id}")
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


def _reverted(store: Store, edit: Edit, current: Document | None) -> Document | None:
    """Return the file without this edit, and with all that came after it."""
    path, (before, after) = edit.path, versions(edit)
    if _same(current, after) or _same(current, before):
        return before
    changed = f"{path} has changed since"
    if not (current and after):
        raise ConflictError(changed)
    kind = store.owner_of(path) or store.claimant(current)
    try:
        if kind:
            merged = without_edit(kind, before, after, current, store)
        else:
            text, conflicted = merge_text(after.text, current.text, before.text if before else "")
            merged = Merged(current.with_text(text).data, ["its text"] if conflicted else [])
    except InvalidError as fault:
        raise ConflictError(changed, problems=fault.problems) from None
    result = Document(path, merged.data)
    problems = [error(path, 1, "conflict", f"{what} changed since") for what in merged.conflicts]
    if problems or (kind and new_errors(store, kind, current, result)):
        raise ConflictError(changed, problems=problems)
    return result


def _same(first: Document | None, second: Document | None) -> bool:
    """Whether two versions are equal but for line ends, which git may have changed."""
    lines = [d and d.data.replace(b"\r\n", b"\n") for d in (first, second)]
    return lines[0] == lines[1]


def _reverse(
    change: Change, timeline: Timeline, entry: Entry, touches: Sequence[Touch], blobs: Blobs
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
            result = _reverted(store, edit, current)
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
    timeline: Timeline, id: str, kind: Kind, touch: Touch, current: Document | None, blobs: Blobs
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
            return _reverted(store, Edit(path, before, after), current)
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
