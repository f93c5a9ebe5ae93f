"""Every known write, from the journal, the runs' records and git's log, with none given twice."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from heapq import merge
from typing import NamedTuple

from passdown.formats.document import Document
from passdown.formats.names import did_you_mean
from passdown.formats.problems import NotFoundError, StorageError
from passdown.formats.text import one_line
from passdown.store import retractions
from passdown.store.recording import records_of, touch_of
from passdown.store.store import Store
from passdown.worktree import journal
from passdown.worktree.commits import Commit, recent_commits
from passdown.worktree.journal import DamagedEntryError, Edit, Entry, Journal
from passdown.worktree.run_records import RunRecord, Touch, blob_name, run_key
from passdown.worktree.tree import after_moves, join

MOST_COMMITS = 200
DAMAGED = "(its record cannot be read)"


class Mark(NamedTuple):
    """A write's place in the timeline, which is known without opening its record."""

    time: str
    id: str
    run_key: str


class Timeline:
    def __init__(self, store: Store) -> None:
        self.store, self.records = store, records_of(store)
        found = list(Journal(store.tree).history())
        self.journalled = {entry.id: self._without_records(entry) for entry, _ in found}
        self._files = {entry.id: file for entry, file in found}
        self.recorded = {listed.id: listed for listed in self.records.listed()}
        self._read: dict[str, RunRecord | None] = {}
        self._versions: set[tuple[str, str]] = set()

    def _without_records(self, entry: Entry) -> Entry:
        paths = () if entry.summary == journal.MOVED else map(self._now_at, entry.paths)
        return entry._replace(paths=[path for path in paths if not self.records.holds(path)])

    def _now_at(self, path: str) -> str:
        return after_moves(path, self.store.settings.moves)

    def _carried(self, edit: Edit) -> Edit:
        before, after = (self.store.settings.carried(edit.path, data) for data in edit[1:])
        return Edit(self._now_at(edit.path), before, after)

    @cached_property
    def undone(self) -> set[str]:
        """The writes that are said to be undone. Only the files can tell whether they are."""
        undone: set[str] = set()
        for entry in self.journalled.values():  # newest first: an undone undo counts for nothing
            if entry.id not in undone:
                # Where it left a retraction, that speaks for it, and goes when git drops the undo.
                retracted = any(retractions.holds(self.store, path) for path in entry.paths)
                undone.update(id for id in entry.undoes if not retracted or self._is_undo(id))
        return undone | retractions.undone(self.store)

    def _is_undo(self, id: str) -> bool:
        return id in self.journalled and bool(self.journalled[id].undoes)

    @cached_property
    def marks(self) -> list[Mark]:
        """The writes of the journal and the records, newest first."""
        keys = {run: run and run_key(run) for run in {e.run for e in self.journalled.values()}}
        own = [Mark(e.time, e.id, keys[e.run]) for e in self.journalled.values()]
        others = [Mark(*r[1:]) for r in self.recorded.values() if r.id not in self.journalled]
        return _interleaved(own, others)

    def with_commits(self) -> list[Mark]:
        commits = [Mark(commit.time, id, "") for id, commit in self.commits.items()]
        return _interleaved(self.marks, commits)

    def of_run(self, run: str) -> list[Mark]:
        key = run and run_key(run)
        return [mark for mark in self.marks if mark.run_key == key]

    def later(self, entry: Entry) -> Iterator[Entry]:
        """Yield the standing writes to the same files since this one, newest first."""
        paths, is_newer = set(entry.paths), True
        for time, id, _ in self.marks:
            is_newer = is_newer and id != entry.id
            is_tied = time == entry.time and self.source(id) != self.source(entry.id)
            if (is_newer or is_tied) and id not in self.undone:
                other = self.entry(id)
                if not paths.isdisjoint(other.paths):
                    yield other

    def record(self, id: str) -> RunRecord | None:
        if id not in self._read:
            listed = self.recorded.get(id)
            self._read[id] = self.records.read(listed.path) if listed else None
        return self._read[id]

    def source(self, id: str) -> str:
        return "journal" if id in self.journalled else "record" if id in self.recorded else "git"

    def entry(self, id: str) -> Entry:
        if id in self.journalled:
            return self.journalled[id]
        if record := self.record(id):
            paths = [touch.path for touch in record.files]
            return Entry(id, *record[1:4], _summary(record), paths, record.undoes, record.agent)
        if listed := self.recorded.get(id):
            return Entry(id, listed.time, "", listed.run_key.rpartition("-")[0], DAMAGED, [])
        if commit := self.commits.get(id):
            return Entry(id, commit.time, commit.author, "", commit.subject, [*commit.blobs])
        hint = did_you_mean(id, self._files, quote="") + "Run `passdown log`."
        raise NotFoundError(f"the log has no change {id!r}", hint)

    def edits(self, id: str) -> list[Edit]:
        """The write's edits, as far as the journal or git holds their bytes."""
        if id in self.journalled:
            try:
                edits = map(self._carried, journal.load(self._files[id])[1])
            except DamagedEntryError:
                hint = "Use git to see or reverse that write."
                raise StorageError(f"the journal's entry for {id} is damaged", hint) from None
            return [e for e in edits if not (self.records.holds(e.path) and f"-{id}-" in e.path)]
        if id in self.recorded:
            record = self.record(id)
            blobs = {t.path: (t.before, t.after) for t in record.files} if record else {}
        else:
            blobs = self.commits[id].blobs
        wanted = [name for pair in blobs.values() for name in pair if name]
        found = dict(zip(wanted, self.store.git.blobs(wanted), strict=True))
        return [
            Edit(path, found.get(pair[0]), found.get(pair[1]))
            for path, pair in blobs.items()
            if all(found[name] is not None for name in pair if name)
        ]

    def touches(self, id: str) -> Sequence[Touch]:
        """What the write did to each file, in the same form whichever source knows of it."""
        if id not in self.journalled:
            record = self.record(id)
            return record.files if record else ()
        return [touch_of(self.store, *versions(edit)) for edit in self.edits(id)]

    def blobs(self, id: str) -> dict[str, bytes]:
        """The versions of the write's files that the journal or git holds, by their blob names."""
        if id in self.journalled:
            found = [data for edit in self.edits(id) for data in edit[1:]]
        else:
            names = [name for t in self.touches(id) for name in (t.before, t.after) if name]
            found = [*self.store.git.blobs(names)]
        return {blob_name(data): data for data in found if data is not None}

    @cached_property
    def commits(self) -> dict[str, Commit]:
        """The recent commits that changed memory in a way that no known write accounts for."""
        store = self.store
        places = [place for kind, place in store.places if kind.is_memory]
        within = {p.folder if "*" in p.pattern else join(p.folder, p.pattern) for p in places}
        found = {}
        within |= {self.records.folder, *store.settings.moves}
        for commit in map(self._by_present_paths, recent_commits(store.git, within, MOST_COMMITS)):
            recorded = set(filter(self.records.holds, commit.blobs))
            blobs = {
                path: pair
                for path, pair in commit.blobs.items()
                if path not in recorded and store.owner_of(path)
            }
            for path in recorded:
                if blobs and (record := self.records.read(path)):
                    for touch in record.files:
                        blobs.pop(touch.path, None)
            if blobs := {p: pair for p, pair in blobs.items() if not self._wrote(p, pair[1])}:
                found[commit.id] = commit._replace(blobs=blobs)
        return found

    def _by_present_paths(self, commit: Commit) -> Commit:
        """Name a commit's files as they are named now. One that it only moved is left out."""
        blobs: dict[str, tuple[str, str]] = {}
        for path, pair in commit.blobs.items():
            if blobs.pop(path := self._now_at(path), None) is None:
                blobs[path] = pair
        return commit._replace(blobs=blobs)

    def _wrote(self, path: str, blob: str) -> bool:
        """Whether a write in the journal left this version. Each entry is opened at most once."""
        unopened = self._unopened.get(path, [])
        while (path, blob) not in self._versions and unopened:
            with suppress(StorageError, OSError):
                for each, _, after in self.edits(id := unopened.pop()):
                    self._versions.add((each, blob_name(after)))
                    self._versions.add((each, blob_name(after and after.replace(b"\r\n", b"\n"))))
                    if id in self._unopened.get(each, ()):
                        self._unopened[each].remove(id)
        return (path, blob) in self._versions

    @cached_property
    def _unopened(self) -> dict[str, list[str]]:
        """The ids of the journal's writes to each path, oldest first."""
        found: dict[str, list[str]] = {}
        for entry in reversed(self.journalled.values()):
            for path in entry.paths:
                found.setdefault(path, []).append(entry.id)
        return found


def versions(edit: Edit) -> list[Document | None]:
    return [None if data is None else Document(edit.path, data) for data in edit[1:]]


def _interleaved(first: list[Mark], second: list[Mark]) -> list[Mark]:
    """Both lists by time, newest first. Each keeps its own order, whatever a clock did."""
    return list(merge(first, second, key=lambda mark: mark.time, reverse=True))


def _summary(record: RunRecord) -> str:
    if record.purged:
        return journal.ERASED
    if record.undoes:
        return one_line(f"Undo {', '.join(record.undoes)}", 100)
    done = [(id, how) for touch in record.files for id, how in touch.ids.items()]
    moved = {id for id, how in done if how == "removed"} & {i for i, h in done if h == "added"}
    said = [f"{how} {id}" for id, how in done if id not in moved]
    text = ", ".join(said) or "changed " + ", ".join(touch.path for touch in record.files)
    return one_line(text[0].upper() + text[1:], 100)
