"""`log` and `undo`: the journal's writes, and their reversal."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from passdown.formats.document import Document, conflict_markers
from passdown.formats.limits import check_page, page
from passdown.formats.merging import Merged, merge_text
from passdown.formats.names import did_you_mean
from passdown.problems import (
    ConflictError,
    InvalidError,
    NotFoundError,
    Problem,
    StorageError,
    UsageError,
    error,
)
from passdown.services.revisions import SinceRevision
from passdown.store import retractions
from passdown.store.change import Change, WriteOptions, Written, diff
from passdown.store.store import Store
from passdown.worktree import journal
from passdown.worktree.journal import DamagedEntryError, Edit, Entry, Journal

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


class _ChangedSinceError(ConflictError):
    pass


class _History:
    def __init__(self, store: Store) -> None:
        found = list(Journal(store.tree).history())
        self.entries = [entry for entry, _ in found]
        self._files = {entry.id: file for entry, file in found}
        self.undone: set[str] = set()
        for entry in self.entries:  # newest first, so an undo that was undone counts for nothing
            self.undone.update(() if entry.id in self.undone else entry.undoes)

    def find(self, id: str) -> Entry:
        for entry in self.entries:
            if entry.id == id:
                return entry
        hint = did_you_mean(id, self._files, quote="") + "Run `passdown log`."
        raise NotFoundError(f"this worktree's journal has no change {id!r}", hint)

    def edits(self, entry: Entry) -> list[Edit]:
        try:
            return journal.load(self._files[entry.id])[1]
        except DamagedEntryError:
            hint = "Use git to see or reverse that write."
            raise StorageError(f"the journal's entry for {entry.id} is damaged", hint) from None

    def in_the_way(self, entry: Entry) -> list[str]:
        """The later writes to the entry's files that still stand."""
        later, paths = self.entries[: self.entries.index(entry)], set(entry.paths)
        return [e.id for e in later if e.id not in self.undone and paths.intersection(e.paths)]

    def logged(self, entry: Entry) -> Logged:
        return Logged(*entry[:5], list(entry.paths), list(entry.undoes), entry.id in self.undone)


def log(store: Store, change: str | None, run: str | None, limit: int, offset: int) -> Log:
    check_page(limit, offset)
    history = _History(store)
    if change:
        entry = history.find(change)
        text, _, following = page(diff(history.edits(entry)), _LONGEST_DIFF, offset)
        return Log([history.logged(entry)], 1, following, text)
    entries = [entry for entry in history.entries if run in (None, entry.run)]
    shown, total, following = page(entries, limit, offset)
    return Log([history.logged(entry) for entry in shown], total, following, "")


def undo(store: Store, id: str | None, run: str | None, options: WriteOptions) -> Undone:
    if id is not None and run is not None:
        raise UsageError("both a change and a run were given", "Give one of them.")
    with store.change("Undo", options) as change:
        history = _History(store)
        entries = _of_run(history, run, change) if run is not None else [_one(history, id)]
        change.judged = False
        edits = []
        for entry in entries:
            own = history.edits(entry)
            for kind in store.kinds:
                own = kind.edits_to_undo(change, own)
            try:
                held = _reverse(change, own)
            except _ChangedSinceError as conflict:
                later = [id for id in history.in_the_way(entry) if id not in change.undoes]
                hint = _ways_out(entry, later, run)
                raise ConflictError(conflict.message, hint, conflict.problems) from None
            if held:
                change.undoes.append(entry.id)
                edits += own
            elif run is None:
                raise ConflictError(f"{_absent(entry)}; nothing was changed", _SWITCH)
            else:
                change.notices.append(f"{_absent(entry)}. {_SWITCH}")
        undone = [entry for entry in entries if entry.id in change.undoes]
        if any(entry.summary == journal.ERASED for entry in undone):
            change.notices.append("What was purged stays gone. Only the other files were put back.")
        change.summary = (
            f"Undo the run {run}" if run else f"Undo {undone[0].id}: {undone[0].summary}"
        )
        for kind in store.kinds if undone else ():
            kind.settle(change)
        _retract_if_committed(change, edits)
    outcome = change.outcome(run or undone[0].id, undone[0].paths[0] if undone else "")
    return Undone(**outcome, undone=list(change.undoes), summaries=[e.summary for e in undone])


def _reverse(change: Change, edits: list[Edit]) -> bool:
    """Take one write back, and say whether the files held it at all."""
    held = False
    for edit in edits:
        current = change.read(edit.path)
        result = _reverted(change.store, edit, current)
        if result and conflict_markers(result):
            hint = "Use `git merge --abort`, or `git revert` once the merge is committed."
            raise ConflictError(f"the undo would put a merge conflict back in {edit.path}", hint)
        held = held or not _same(result, current)
        if result:
            change.put(result)
        else:
            change.delete(edit.path)
    return held


def _ways_out(entry: Entry, later: list[str], run: str | None) -> str:
    first = f"Undo {', '.join(later[:5])} first, or correct" if later else "Correct"
    hint = f"{first} {entry.id} ({entry.summary}) with a new write. {_SWITCH}"
    others = f" Undo the run's other writes by id: `passdown log --run {run}` lists them."
    return hint + others if run else hint


def _absent(entry: Entry) -> str:
    return f"{entry.id} ({entry.summary}) is not in these files"


def _irreversible(entry: Entry) -> str:
    cause = "its text was purged" if entry.summary == journal.ERASED else "it is a remote write"
    return f"{entry.id} ({entry.summary}) cannot be undone, because {cause}"


def _one(history: _History, id: str | None) -> Entry:
    if id is None and not history.entries:
        raise NotFoundError(
            "this worktree's journal is empty", "Use `git revert` for older writes."
        )
    entry = history.entries[0] if id is None else history.find(id)
    if not entry.paths:
        raise ConflictError(_irreversible(entry), "Name another change from `passdown log`.")
    if entry.id in history.undone:
        raise ConflictError(f"{entry.id} is already undone", "Run `passdown log`.")
    return entry


def _of_run(history: _History, run: str, change: Change) -> list[Entry]:
    written = [entry for entry in history.entries if run and entry.run == run]
    if not written:
        raise NotFoundError(f"this worktree's journal has no run {run!r}", "Run `passdown log`.")
    if written[-1] is history.entries[-1] and Journal(change.store.tree).is_pruned():
        change.notices.append("The run may have older writes, which the journal no longer holds.")
    if change.store.git.ask("worktree", "list").count("\n"):
        change.notices.append("If the run wrote in other worktrees too, undo it in each.")
    change.notices += [f"{_irreversible(entry)}." for entry in written if not entry.paths]
    own = {entry.id for entry in written}
    # The run's undo of its own write cancels that write, and neither needs reversing.
    standing = [e for e in written if not (e.undoes and own.issuperset(e.undoes))]
    return [entry for entry in standing if entry.paths and entry.id not in history.undone]


def _reverted(store: Store, edit: Edit, current: Document | None) -> Document | None:
    """The file without this edit, and with all that came after it."""
    path = edit.path
    before, after = (None if data is None else Document(path, data) for data in edit[1:])
    if _same(current, after) or _same(current, before):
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
    raise _ChangedSinceError(message, problems=problems)


def _same(first: Document | None, second: Document | None) -> bool:
    """Whether two versions are equal but for line ends, which git may have changed."""
    lines = [d and d.data.replace(b"\r\n", b"\n") for d in (first, second)]
    return lines[0] == lines[1]


def _revert_text(before: Document | None, after: Document, current: Document) -> Merged:
    text, conflicted = merge_text(after.text, current.text, before.text if before else "")
    return Merged(current.with_text(text).data, ["its text"] if conflicted else [])


def _retract_if_committed(change: Change, edits: list[Edit]) -> None:
    store = change.store
    if not change.edits or not store.git.head():
        return
    committed = SinceRevision(store, "HEAD", change.paths)

    def holds(edit: Edit) -> bool:
        there = committed.before(edit.path)
        old, new, kept = (set((d or b"").splitlines()) for d in (*edit[1:], there and there.data))
        if new - old and not (new - old) & kept:
            return False
        try:
            return not _same(_reverted(store, edit, there), there)
        except _ChangedSinceError:
            return False

    known = Counter((p.path, p.code, p.message) for p in committed.problems())
    breaches = []
    for problem in SinceRevision(store, "HEAD", change.paths, change.after).problems():
        known[key := (problem.path, problem.code, problem.message)] -= 1
        breaches += [problem] if known[key] < 0 else []
    if breaches or any(map(holds, edits)):
        change.put(retractions.record(change, breaches))
