"""`log` and `undo`: the known writes, and their reversal."""

import shlex
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

from passdown.formats.document import conflict_markers
from passdown.formats.limits import check_page, page
from passdown.problems import ConflictError, NotFoundError, UsageError
from passdown.services.revisions import SinceRevision
from passdown.services.taking_back import ChangedSinceError, recorded_edits, reverted, same
from passdown.services.timeline import DAMAGED, Timeline
from passdown.store import retractions
from passdown.store.change import Change, WriteOptions, Written, diff
from passdown.store.store import Store
from passdown.worktree import journal
from passdown.worktree.journal import Edit, Entry, Journal

_LONGEST_DIFF = 30_000
_SWITCH = "If it was written on another branch, undo it there."


@dataclass(frozen=True)
class Logged:
    """One write. One without `paths` cannot be undone: it was remote, or has been purged."""

    id: str
    time: str
    author: str
    run: str
    summary: str
    paths: list[str]
    undoes: list[str]
    undone: bool
    source: str = "journal"  # or `record`, of a run elsewhere; or `git`, for a commit


@dataclass(frozen=True)
class Log:
    """A page of writes, newest first; or one write with its `diff`, paged by characters."""

    changes: list[Logged]
    total: int
    next_offset: int | None
    diff: str


@dataclass(frozen=True, kw_only=True)
class Undone(Written):
    undone: list[str]
    summaries: list[str]


def logged(timeline: Timeline, id: str) -> Logged:
    entry, undone = timeline.entry(id), id in timeline.undone
    return Logged(*entry[:5], list(entry.paths), list(entry.undoes), undone, timeline.source(id))


def log(store: Store, change: str | None, run: str | None, limit: int, offset: int) -> Log:
    check_page(limit, offset)
    timeline = Timeline(store)
    if change:
        write, edits = logged(timeline, change), timeline.edits(change)
        edits = [edit for edit in edits if edit.path in write.paths]
        lost = sorted(set(write.paths).difference(edit.path for edit in edits))
        whole = diff(edits) + "".join(f"No commit holds this version of {p}\n" for p in lost)
        text, _, following = page(whole, _LONGEST_DIFF, offset)
        return Log([write], 1, following, text)
    marks = timeline.with_commits() if run is None else timeline.of_run(run)
    shown, total, following = page(marks, limit, offset)
    return Log([logged(timeline, mark.id) for mark in shown], total, following, "")


def undo(store: Store, id: str | None, run: str | None, options: WriteOptions) -> Undone:
    if id is not None and run is not None:
        raise UsageError("both a change and a run were given", "Give one of them.")
    with store.change("Undo", options) as change:
        timeline = Timeline(store)
        entries = _of_run(timeline, run, change) if run is not None else [_one(timeline, id)]
        change.judged = False
        edits = []
        for entry in entries:
            reverse = _from_journal if entry.id in timeline.journalled else _from_record
            own = reverse(change, timeline, entry, run)
            if own:
                change.undoes.append(entry.id)
                edits += own
            elif run is None:
                raise ConflictError(f"{_absent(entry)}; nothing was changed", _SWITCH)
            elif own is not None:
                change.notices.append(f"{_absent(entry)}. {_SWITCH}")
        undone = [entry for entry in entries if entry.id in change.undoes]
        if any(entry.summary == journal.ERASED for entry in undone):
            change.notices.append("What was purged stays gone. Only the other files were put back.")
        change.summary = (
            f"Undo the run {run}" if run else f"Undo {undone[0].id}: {undone[0].summary}"
        )
        for kind in store.kinds if undone else ():
            kind.screen_undo(change)
            kind.settle(change)
        change.recorded = _retract_if_committed(change, edits, _drop_records(change, timeline))
    with suppress(OSError):
        if change.id:
            timeline.records.tidy([e.path for e in change.edits if timeline.records.holds(e.path)])
    outcome = change.outcome(run or undone[0].id, undone[0].paths[0] if undone else "")
    return Undone(**outcome, undone=list(change.undoes), summaries=[e.summary for e in undone])


def _from_journal(
    change: Change, timeline: Timeline, entry: Entry, run: str | None
) -> list[Edit] | None:
    """Take back a write of this worktree. Returns its edits, or none if the files lack it."""
    edits = timeline.edits(entry.id)
    for kind in change.store.kinds:
        edits = kind.edits_to_undo(change, edits)
    try:
        return edits if _reverse(change, edits) else []
    except ChangedSinceError as conflict:
        ids = [mark.id for mark in timeline.marks]
        standing = (i for i in ids[: ids.index(entry.id)] if i not in timeline.undone)
        later = [i for i in standing if set(entry.paths).intersection(timeline.entry(i).paths)]
        hint = _ways_out(entry, [id for id in later if id not in change.undoes], run)
        raise ConflictError(conflict.message, hint, conflict.problems) from None


def _from_record(
    change: Change, timeline: Timeline, entry: Entry, run: str | None
) -> list[Edit] | None:
    """Take back a write from elsewhere. In a run, one that must stay is named and gives None."""
    store, record = change.store, timeline.record(entry.id)
    assert record, "a damaged record has no paths"
    try:
        edits = recorded_edits(change, record, timeline.recorded[entry.id].path)
    except ConflictError as conflict:
        message = f"{entry.id} ({entry.summary}) cannot be undone, because {conflict.message}"
        hint = "Undo the later write first, or correct this one with a new write."
        if run is None:
            raise ConflictError(f"{message}; nothing was changed", hint) from None
        change.notices.append(f"{message}. {hint}")
        return None
    if not _reverse(change, edits):
        return []
    owners = [store.owner_of(path) for path in entry.paths]
    if any(kind and kind.derived for kind in owners):  # the run's earlier writes expect them mended
        change.undoes.append(entry.id)
        for kind in filter(owners.__contains__, store.kinds):
            kind.settle(change)
        change.undoes.pop()
    return edits


def _drop_records(change: Change, timeline: Timeline) -> bool:
    """Delete the undone writes' records that no commit holds. Returns whether any is committed."""
    paths = [timeline.recorded[id].path for id in change.undoes if id in timeline.recorded]
    git = change.store.git
    held = git.blobs([f"HEAD:{path}" for path in paths]) if paths and git.present else []
    for path in (path for path, data in zip(paths, held, strict=False) if data is None):
        change.delete(path)
    return any(held)


def _reverse(change: Change, edits: list[Edit]) -> bool:
    """Take one write back, and say whether the files held it at all."""
    held = False
    for edit in edits:
        current = change.read(edit.path)
        result = reverted(change.store, edit, current)
        if result and conflict_markers(result):
            hint = "Use `git merge --abort`, or `git revert` once the merge is committed."
            raise ConflictError(f"the undo would put a merge conflict back in {edit.path}", hint)
        held = held or not same(result, current)
        if result:
            change.put(result)
        else:
            change.delete(edit.path)
    return held


def _ways_out(entry: Entry, later: list[str], run: str | None) -> str:
    first = f"Undo {', '.join(later[:5])} first, or correct" if later else "Correct"
    hint = f"{first} {entry.id} ({entry.summary}) with a new write. {_SWITCH}"
    if run:
        log = shlex.join(["passdown", "log", "--run", run])
        hint += f" Undo the run's other writes by id: `{log}` lists them."
    return hint


def _absent(entry: Entry) -> str:
    return f"{entry.id} ({entry.summary}) is not in these files"


def _irreversible(entry: Entry) -> str:
    causes = {journal.ERASED: "its text was purged", DAMAGED: "its record is damaged"}
    cause = causes.get(entry.summary, "it is a remote write")
    return f"{entry.id} ({entry.summary}) cannot be undone, because {cause}"


def _one(timeline: Timeline, id: str | None) -> Entry:
    if id is None and not timeline.journalled:
        hint = "Name a change or a run from `passdown log`, or use `git revert`."
        raise NotFoundError("this worktree's journal is empty", hint)
    entry = timeline.entry(next(iter(timeline.journalled)) if id is None else id)
    if timeline.source(entry.id) == "git":
        raise ConflictError(f"{entry.id} is a commit, of no run", f"Use `git revert {entry.id}`.")
    if not entry.paths:
        raise ConflictError(_irreversible(entry), "Name another change from `passdown log`.")
    if entry.id in timeline.undone:
        raise ConflictError(f"{entry.id} is already undone", "Run `passdown log`.")
    return entry


def _of_run(timeline: Timeline, run: str, change: Change) -> list[Entry]:
    written = [timeline.entry(mark.id) for mark in timeline.of_run(run)] if run else []
    if not written:
        raise NotFoundError(f"the log has no run {run!r}", "Run `passdown log`.")
    oldest = written[-1].id
    is_last = oldest == next(reversed(timeline.journalled), "") and oldest not in timeline.recorded
    if is_last and Journal(change.store.tree).is_pruned():
        change.notices.append("The run may have older writes, which the journal no longer holds.")
    if change.store.git.ask("worktree", "list").count("\n"):
        change.notices.append("If the run has unmerged writes in other worktrees, undo it in each.")
    change.notices += [f"{_irreversible(entry)}." for entry in written if not entry.paths]
    own = {entry.id for entry in written}
    # The run's undo of its own write cancels that write, and neither needs reversing.
    standing = [e for e in written if not (e.undoes and own.issuperset(e.undoes))]
    return [entry for entry in standing if entry.paths and entry.id not in timeline.undone]


def _retract_if_committed(change: Change, edits: list[Edit], known_to_be: bool) -> bool:
    """Add a retraction if a commit holds what is undone, and say whether one does."""
    store = change.store
    if not change.paths or not store.git.head():
        return False
    committed = SinceRevision(store, "HEAD", change.paths)

    def holds(edit: Edit) -> bool:
        there = committed.before(edit.path)
        old, new, kept = (set((d or b"").splitlines()) for d in (*edit[1:], there and there.data))
        if new - old and not (new - old) & kept:
            return False
        try:
            return not same(reverted(store, edit, there), there)
        except ChangedSinceError:
            return False

    known = Counter((p.path, p.code, p.message) for p in committed.problems())
    breaches = []
    for problem in SinceRevision(store, "HEAD", change.paths, change.after).problems():
        known[key := (problem.path, problem.code, problem.message)] -= 1
        breaches += [problem] if known[key] < 0 else []
    if needed := bool(known_to_be or breaches or any(map(holds, edits))):
        change.put(retractions.record(change, breaches))
    return needed
