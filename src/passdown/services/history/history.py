"""`log` and `undo`: the known writes, and their reversal."""

import shlex
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

from passdown.formats.limits import check_page, page
from passdown.formats.problems import ConflictError, InvalidError, NotFoundError, UsageError
from passdown.services.check.check import SinceRevision
from passdown.services.history.revert import AlsoSaidError, reverted, same, take_back
from passdown.services.history.timeline import DAMAGED, Timeline
from passdown.store import retractions, roles
from passdown.store.change import Change, WriteOptions, Written, diff
from passdown.store.rules import settle
from passdown.store.store import Store
from passdown.worktree import journal
from passdown.worktree.journal import Edit, Entry, Journal

_LONGEST_DIFF = 30_000
_OTHERS = "`passdown log` lists the other writes."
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
        whole = diff(edits, store) + "".join(f"No commit holds this version of {p}\n" for p in lost)
        text, _, following = page(whole, _LONGEST_DIFF, offset)
        return Log([write], 1, following, text)
    shown, total, following = page(timeline.ids(run), limit, offset)
    return Log([logged(timeline, id) for id in shown], total, following, "")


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
            settle(change, store.kinds)
            for screen in roles.screen_undo.each(store):
                screen(change)
        change.recorded = _retract_if_committed(change, timeline)
    with suppress(OSError):
        if change.id:
            timeline.records.tidy([e.path for e in change.edits if timeline.records.holds(e.path)])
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
        is_held = take_back(change, timeline, entry)
    except ConflictError as conflict:
        message = f"{_named(entry)} cannot be undone, because {conflict.message}"
        hint = conflict.hint or _ways_out(change, timeline, entry, run)
        # Only in this worktree can the way be cleared, so only here does one write stop its run.
        if entry.id in timeline.journalled and not isinstance(conflict, AlsoSaidError):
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
        settle(change, filter(owners.__contains__, store.kinds))
    return None


def _drop_records(change: Change, timeline: Timeline) -> bool:
    """Delete the undone writes' records that no commit holds. Returns whether any is committed."""
    paths = [timeline.recorded[id].path for id in change.undoes if id in timeline.recorded]
    git = change.store.git
    held = git.blobs([f"HEAD:{path}" for path in paths]) if paths and git.present else []
    for path in (path for path, data in zip(paths, held, strict=False) if data is None):
        change.delete(path)
    return any(held)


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
    """Add a retraction if a commit holds what is undone, and say whether one does."""
    store, known_to_be = change.store, _drop_records(change, timeline)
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
            return not same(reverted(store, edit, there), there)
        except ConflictError:
            return False

    known = Counter((p.path, p.code, p.message) for p in committed.problems())
    breaches = []
    for problem in SinceRevision(store, "HEAD", change.paths, change.after).problems():
        known[key := (problem.path, problem.code, problem.message)] -= 1
        breaches += [problem] if known[key] < 0 else []
    if needed := bool(known_to_be or breaches or any(map(holds, edits))):
        change.put(retractions.record(change, breaches))
    return needed
