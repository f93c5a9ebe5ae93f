"""Bring the SQLite index in step with the disk."""

import json
import sqlite3
from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import chain, islice, zip_longest
from operator import itemgetter
from typing import Any, NamedTuple

from passdown.store.index import rows, scan
from passdown.store.index.listing import Stamp
from passdown.store.index.records import Record, normal
from passdown.store.index.rows import FileRows, Job, RecordRows
from passdown.store.index.sources import Folder, Sources, survey
from passdown.worktree.tree import is_within, join

_MOST_IN_HASTE = 500  # files
_MOST_NEW_UNWAITED = 2000
_NEW_FOR_WORKERS = 2500
_BATCH_FILES, _BATCH_BYTES = 200, 1 << 20


class _Change(NamedTuple):
    folder: str  # its key
    stamp: Stamp
    job: Job


def most_new(sources: Sources) -> int | None:
    """How many new files a hook reads in one call. Anything else reads them all."""
    return _MOST_IN_HASTE if sources.hasty else None if sources.waits else _MOST_NEW_UNWAITED


def was_filled(db: sqlite3.Connection) -> bool:
    """Whether the index has ever been complete, or has taken a sibling's rows."""
    return bool(db.execute("SELECT 1 FROM cache WHERE name = 'filled'").fetchone())


def note_filled(db: sqlite3.Connection) -> None:
    db.execute("INSERT OR IGNORE INTO cache VALUES ('filled', '', '')")


def refresh(
    db: sqlite3.Connection, sources: Sources, folders: list[Folder], scanned_at: int
) -> int:
    """Index the files that changed, in one transaction. Returns how many a hook left for later."""
    with db:
        db.execute("BEGIN IMMEDIATE")
        last = db.execute("SELECT stamp FROM cache WHERE name = 'refreshed'").fetchone()
        if last and int(last[0]) >= scanned_at:  # it may have seen files that our listing lacks
            scanned_at, folders = scan.now(), survey(sources)
        known = dict(db.execute("SELECT * FROM folders"))
        for key in known.keys() - {folder.key for folder in folders}:
            for (path,) in db.execute("SELECT path FROM files WHERE folder = ?", [key]).fetchall():
                _forget(db, key, path)
            db.execute("DELETE FROM folders WHERE folder = ?", [key])
        stale = [folder for folder in folders if known.get(folder.key) != folder.files.digest]
        work = [change for folder in stale for change in _changes(db, sources, folder)]
        work, left = _share(sources, work)
        # Keys arrive in no order, so their pages must stay in memory: about 0.2 KiB a file.
        db.execute(f"PRAGMA cache_size = {-2000 - len(work) // 4:d}")
        unsettled = _apply(db, sources, work, scanned_at) | {change.folder for change in left}
        digests = [(f.key, "" if f.key in unsettled else f.files.digest) for f in stale]
        db.executemany("REPLACE INTO folders VALUES (?, ?)", digests)
        db.execute("REPLACE INTO cache VALUES ('refreshed', ?, '')", [str(scan.now())])
        if not left:
            note_filled(db)
    return len(left)


def _changes(db: sqlite3.Connection, sources: Sources, folder: Folder) -> Iterator[_Change]:
    """Drop the files that went, and give those to read."""
    known = dict(db.execute("SELECT name, stamp FROM files WHERE folder = ?", [folder.key]))
    stamps = folder.files.stamps
    if not "".join(map(itemgetter(0), stamps)).isascii():
        # Of two names that differ only in how accents are stored, the composed one sorts last.
        stamps = list({normal(s[0]): s for s in sorted(stamps)}.values())
    # In order of name, each insert lands beside the last one, on a page that is still in memory.
    changed = sorted([s for s in stamps if known.get(s[0]) != hash(s[1:])])
    query = "SELECT name, hash FROM json_each(?2) CROSS JOIN files ON folder = ?1 AND name = value"
    edited = json.dumps([stamp[0] for stamp in changed if stamp[0] in known])
    hashes: dict[str, str] = dict(db.execute(query, [folder.key, edited]))
    place = sources.places.index(folder.source)
    earlier = [s.place for s in sources.places[:place] if is_within(folder.path, s.place.folder)]
    for stamp in changed:
        path, old_hash = join(folder.path, stamp[0]), hashes.get(stamp[0], "")
        if old_hash or stamp[1] in rows.UNREAD or not any(each.holds(path) for each in earlier):
            yield _Change(folder.key, stamp, Job(place, path, stamp[1], old_hash))
    are_all_here = len(known) == len(stamps) - sum(stamp[0] not in known for stamp in changed)
    for name in () if are_all_here else known.keys() - {stamp[0] for stamp in stamps}:
        _forget(db, folder.key, join(folder.path, name))


def _share(sources: Sources, work: list[_Change]) -> tuple[list[_Change], list[_Change]]:
    """What to do now, and what a hook leaves for later.

    Each place gets an equal share, from its last names, which are the newest where they are dates.
    So the brief and the latest notes never wait behind thousands of facts.
    """
    most = most_new(sources)
    if most is None or len(work) <= most:
        return work, []
    # Only a frequent hook checks each record against its file, so only it may keep an old one.
    due = [change for change in work if change.job.old_hash and not sources.hasty]
    by_place: dict[int, list[_Change]] = {}
    for change in reversed(work):
        if sources.hasty or not change.job.old_hash:
            by_place.setdefault(change.job.place, []).append(change)
    in_turn = [change for turn in zip_longest(*by_place.values()) for change in turn if change]
    return due + sorted(in_turn[:most]), in_turn[most:]


def _apply(
    db: sqlite3.Connection, sources: Sources, work: list[_Change], scanned_at: int
) -> set[str]:
    """Read and store the files. Returns the folders with a stamp that cannot be trusted yet."""
    unsettled, batches = set(), list(_batches([change.job for change in work]))
    with closing(_read(sources, batches)) as read:
        shown = zip(sources.progress(work, "Indexing"), chain.from_iterable(read), strict=True)
        for batch in batches:
            files, problems, records = [], [], list[RecordRows]()
            for (folder, stamp, job), found in islice(shown, len(batch)):
                content_hash, lasting, problem, new = found
                if new is not None and job.old_hash:
                    _forget(db, folder, job.path)
                records += new or ()
                if problem:
                    problems.append((job.path, problem))
                if not (settled := lasting and scan.is_settled(stamp, scanned_at)):
                    unsettled.add(folder)
                noted = hash(stamp[1:]) if settled else None
                files.append((folder, stamp[0], noted, content_hash, job.path))
            db.executemany("REPLACE INTO files VALUES (?, ?, ?, ?, ?)", files)
            db.executemany("REPLACE INTO problems VALUES (?, ?)", problems)
            _insert(db, records)
        next(shown, None)  # ends the progress bar
    return unsettled


def _batches(jobs: list[Job]) -> Iterator[list[Job]]:
    start = size = 0
    for end, job in enumerate(jobs, 1):
        size += job.size
        if end - start == _BATCH_FILES or size > _BATCH_BYTES or end == len(jobs):
            yield jobs[start:end]
            start, size = end, 0


def _read(sources: Sources, batches: list[list[Job]]) -> Generator[list[FileRows], None, None]:
    if sum(not job.old_hash for batch in batches for job in batch) >= _NEW_FOR_WORKERS:
        from passdown.store.index import workers

        return workers.read(sources, batches)
    return (rows.read(sources, batch) for batch in batches)


def _insert(db: sqlite3.Connection, records: list[RecordRows]) -> None:
    (last,) = db.execute("SELECT coalesce(max(number), 0) FROM records").fetchone()

    def numbered(table: int) -> Iterator[tuple[Any, ...]]:
        return ((number, *record[table]) for number, record in enumerate(records, last + 1))

    db.executemany("INSERT INTO records VALUES (?,?,?,?,?,?,?,?,?,?,?,?)", numbered(0))
    db.executemany("INSERT INTO contents VALUES (?, ?, ?)", numbered(1))
    keys = ((*key, number) for number, *keys in numbered(2) for key in keys)
    db.executemany("REPLACE INTO keys VALUES (?, ?, ?)", keys)
    db.executemany("INSERT INTO words (rowid, heading, text) VALUES (?, ?, ?)", numbered(3))


def _forget(db: sqlite3.Connection, folder: str, path: str) -> None:
    query = rows.SELECT.replace("SELECT ", "SELECT number, ") + " WHERE path = ?"
    for number, *row in db.execute(query, [path]).fetchall():
        record = rows.record_from(tuple(row))
        keys = [(*key, number) for key in rows.keys_of(record)]
        drop_words(db, number, record)
        db.executemany("DELETE FROM keys WHERE name = ? AND value = ? AND number = ?", keys)
        db.execute("DELETE FROM contents WHERE number = ?", [number])
    db.execute("DELETE FROM records WHERE path = ?", [path])
    db.execute("DELETE FROM problems WHERE path = ?", [path])
    db.execute("DELETE FROM files WHERE folder = ? AND name = ?", [folder, path.rpartition("/")[2]])


def drop_words(db: sqlite3.Connection, number: int, record: Record) -> None:
    # The table keeps no text of its own, so it must be told which words to drop.
    removal = "INSERT INTO words (words, rowid, heading, text) VALUES ('delete', ?, ?, ?)"
    db.execute(removal, [number, *rows.words_of(record)])
