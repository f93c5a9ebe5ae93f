"""`log`: every known write, from the journal, the runs' records and git, with none given twice."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache, cached_property
from heapq import merge
from typing import NamedTuple

from passdown.formats import times
from passdown.formats.document import Document
from passdown.formats.limits import check_page, page
from passdown.formats.names import did_you_mean
from passdown.formats.problems import NotFoundError, StorageError
from passdown.formats.text import one_line
from passdown.store import waivers
from passdown.store.change import diff
from passdown.store.run_records import (
    Listed,
    RunRecord,
    RunRecords,
    Touch,
    blob_name,
    run_key,
    touch_of,
)
from passdown.store.store import Store
from passdown.worktree import journal
from passdown.worktree.git import literal
from passdown.worktree.journal import DamagedEntryError, Edit, Entry, Journal
from passdown.worktree.tree import after_moves, join

MOST_COMMITS = 200
_LONGEST_DIFF = 30_000
DAMAGED = "(its record cannot be read)"
Step = Sequence[str]  # the hashes of a file, or of a part of one, before and after a change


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


class Commit(NamedTuple):
    entry: Entry
    steps: dict[str, Step]  # by path; a blob's name is empty where there was no file


class Timeline:
    def __init__(self, store: Store) -> None:
        self.store, self.records = store, RunRecords(store)
        found = list(Journal(store.tree).history())
        self.journalled = {entry.id: self._without_records(entry) for entry, _ in found}
        self._written = defaultdict[str, list[str]](list)  # their ids by path, oldest first
        for entry in reversed(self.journalled.values()):
            for path in entry.paths:
                self._written[path].append(entry.id)
        self._files = {entry.id: file for entry, file in found}
        self.recorded = {listed.id: listed for listed in self.records.listed()}
        self._purged = self.records.purged()
        self.record, self._steps = cache(self._record), cache(self._read_steps)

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
        undone, undos = set[str](), {entry.id for entry in self.journalled.values() if entry.undoes}
        for entry in self.journalled.values():  # newest first: an undone undo counts for nothing
            if entry.id not in undone:
                # Where it left a retraction, that speaks for it, and goes when git drops the undo.
                retracted = waivers.RETRACTION in map(self.store.kind_of, entry.paths)
                undone.update(id for id in entry.undoes if not retracted or id in undos)
        return undone | waivers.undone(self.store)

    @cached_property
    def listed(self) -> list[Listed]:
        """The writes of the journal and the records, newest first. No record is opened."""
        key = cache(lambda run: run and run_key(run))
        own = [Listed("", e.time, e.id, key(e.run)) for e in self.journalled.values()]
        return _interleaved(own, [r for r in self.recorded.values() if r.id not in self.journalled])

    def ids(self, run: str | None) -> list[str]:
        """List the ids of a run's writes, or of all writes and commits, newest first."""
        if run is not None:
            key = run and run_key(run)
            return [each.id for each in self.listed if each.run_key == key]
        commits = [Listed("", entry.time, entry.id, "") for entry, _ in self.commits.values()]
        return [each.id for each in _interleaved(self.listed, commits)]

    def later(self, entry: Entry) -> Iterator[Entry]:
        """Yield the standing writes to the same files since this one, newest first."""
        paths, is_newer = set(entry.paths), True
        for _, time, id, _ in self.listed:
            is_newer = is_newer and id != entry.id
            is_tied = time == entry.time and self.source(id) != self.source(entry.id)
            if (is_newer or is_tied) and id not in self.undone:
                other = self.entry(id)
                if not paths.isdisjoint(other.paths):
                    yield other

    def _record(self, id: str) -> RunRecord | None:
        return self.records.read(self.recorded[id].path) if id in self.recorded else None

    def source(self, id: str) -> str:
        return "journal" if id in self.journalled else "record" if id in self.recorded else "git"

    def entry(self, id: str) -> Entry:
        if entry := self.journalled.get(id):
            steps = self._steps(id) if self._purged else ()  # a purge elsewhere left it as it was
            gone = {path for path, *step in steps if self._purged.intersection(step)}
            kept = [path for path in entry.paths if path not in gone]
            return entry._replace(summary=journal.ERASED, paths=kept) if gone else entry
        if record := self.record(id):
            paths = [touch.path for touch in record.files]
            return Entry(id, *record[1:4], _summary(record), paths, record.undoes, record.agent)
        if listed := self.recorded.get(id):
            return Entry(id, listed.time, "", listed.run_key.rpartition("-")[0], DAMAGED, [])
        if id in self.commits:
            return self.commits[id].entry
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
        steps, found = self._steps(id), self.blobs(id)
        return [
            Edit(path, found.get(before), found.get(after))
            for path, before, after in steps
            if found.keys() >= {before, after} - {""}
        ]

    def _read_steps(self, id: str) -> list[tuple[str, str, str]]:
        """List the write's files, with git's names for their versions before and after it."""
        if id in self.journalled:
            with suppress(StorageError, OSError):
                edits = self.edits(id)
                edits += [
                    Edit(e.path, *(d and d.replace(b"\r\n", b"\n") for d in e[1:])) for e in edits
                ]
                return [(path, blob_name(old), blob_name(new)) for path, old, new in edits]
            return []
        if id in self.recorded:
            return [touch[:3] for touch in self.touches(id)]
        return [(path, old, new) for path, (old, new) in self.commits[id].steps.items()]

    def touches(self, id: str) -> Sequence[Touch]:
        """What the write did to each file, in the same form whichever source knows of it."""
        if id not in self.journalled:
            record = self.record(id)
            return record.files if record else ()
        return [touch_of(self.store, *versions(edit)) for edit in self.edits(id)]

    def blobs(self, id: str) -> dict[str, bytes]:
        """The versions of the write's files that the journal or git holds, by their blob names."""
        if id in self.journalled:
            return {blob_name(d): d for edit in self.edits(id) for d in edit[1:] if d is not None}
        return self._in_git({name for _, *step in self._steps(id) for name in step} - self._purged)

    def _in_git(self, names: Iterable[str]) -> dict[str, bytes]:
        names = [*filter(None, names)]
        found = zip(names, self.store.git.blobs(names), strict=True)
        return {name: data for name, data in found if data is not None}

    @cached_property
    def commits(self) -> dict[str, Commit]:
        """The recent commits that changed memory in a way that no known write accounts for."""
        found = {}
        has_purges = any(entry.summary == journal.ERASED for entry in self.journalled.values())
        for said, steps in self._git_log().items():
            if all(map(self.records.holds, steps)):
                continue  # it changed no memory, so its records need not be opened
            id, seconds, author, subject = said.split("\n", 3)
            added = (p for p, step in steps.items() if self.records.holds(p) and not step[0])
            records = [record for path in sorted(added) if (record := self.records.read(path))]
            touches = [touch for record in records for touch in record.files]
            left = {p: step for p, step in steps.items() if not self._is_known(p, step, touches)}
            shown = {p: step for p, step in left.items() if self._purged.isdisjoint(step)}
            # What is purged is listed already if the journal or a record has it so.
            if shown or (left and not has_purges and not any(each.purged for each in records)):
                time = times.stamp(datetime.fromtimestamp(int(seconds or 0), UTC))
                is_purged = any(map(self._purged.intersection, steps.values()))
                summary = journal.ERASED if is_purged else one_line(subject, 100)
                found[id[:12]] = Commit(Entry(id[:12], time, author, "", summary, [*shown]), shown)
        return found

    def _git_log(self) -> dict[str, dict[str, Step]]:
        """Map each recent commit to its files. A merge's changes are other commits'."""
        store, found = self.store, defaultdict[str, dict[str, Step]](dict)
        places = [place for kind, place in store.places if kind.is_memory]
        within = {p.folder if "*" in p.pattern else join(p.folder, p.pattern) for p in places}
        within |= {self.records.folder, *store.settings.moves}
        choice = "--no-merges", f"-{MOST_COMMITS}", "--", *literal(path or "." for path in within)
        for said, path, step in (
            store.git.log("%H%n%at%n%an%n%s", *choice) if store.git.head() else ()
        ):
            if found[said].pop(path := self._now_at(path), None) is None:  # else it only moved
                found[said][path] = step
        return found

    def _is_known(self, path: str, step: Step, touches: Sequence[Touch]) -> bool:
        """Tell whether a file is no memory, or the journal and these runs did all of its step."""
        if not (kind := self.store.owner_of(path)):
            return True
        touches = [touch for touch in touches if touch.path == path]
        of_runs = [(touch.before, touch.after) for touch in touches]
        if _leads(of_runs, step):  # which spares opening the journal
            return True
        known = [s[1:] for id in self._written[path] for s in self._steps(id) if s[0] == path]
        if _leads([*known, *of_runs], step):
            return True
        if kind.derived:
            return bool(known or touches)
        if not touches:
            return False
        # A formatter or git may have changed the bytes since, so compare what they say.
        whole = touch_of(self.store, *versions(Edit(path, *map(self._in_git(step).get, step))))
        if not whole.parts:
            return any(t.content == whole.content and (step[0] or not t.before) for t in touches)
        return all(
            _leads((t.parts[key].split() for t in touches if key in t.parts), hashes.split())
            for key, hashes in whole.parts.items()
        )


def logged(timeline: Timeline, id: str) -> Logged:
    entry, undone = timeline.entry(id), id in timeline.undone
    said = *entry[:4], re.sub("^Forget ", "Retire ", entry.summary)  # as earlier releases put it
    return Logged(*said, list(entry.paths), list(entry.undoes), undone, timeline.source(id))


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


def versions(edit: Edit) -> list[Document | None]:
    return [None if data is None else Document(edit.path, data) for data in edit[1:]]


def _leads(steps: Iterable[Step], whole: Step) -> bool:
    """Tell whether some of the steps, in their order, make the whole one with no gap."""
    reached = {whole[0]}
    for before, after in steps:
        if before in reached:
            reached.add(after)
    return whole[1] in reached


def _interleaved(first: list[Listed], second: list[Listed]) -> list[Listed]:
    """Both lists by time, newest first. Each keeps its own order, whatever a clock did."""
    return list(merge(first, second, key=lambda each: each.time, reverse=True))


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
