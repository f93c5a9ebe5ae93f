"""Bring the SQLite index in step with the disk. A first one may start from another worktree's."""

import json
import math
import os
import sqlite3
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress
from operator import itemgetter
from typing import NamedTuple

from passdown.formats.document import Document, conflict_markers
from passdown.formats.problems import InvalidError, NotFoundError, Problem, error, warning
from passdown.store.index import rows, scan
from passdown.store.index.records import Record, normal
from passdown.store.index.scan import Folder, Sources, Stamp, survey
from passdown.worktree.tree import Tree, is_within, join, read_limited

_MOST_IN_HASTE = 500  # files
_MOST_NEW_UNWAITED = 1_000
_BYTES_EACH = 1_500  # on average. A hook reads fewer files where they are longer
_REPLACING, _COMPARING = 2, 0.1  # what a known file costs beside a new one, if changed and if not
_BATCH_BYTES = 1 << 18  # of files whose records are stored together
_NO_HASH = "unread"
_PUT_FILE = """INSERT INTO main.files VALUES (?1, ?2, ?3, ?4, ?5, '')
    ON CONFLICT (folder, name) DO UPDATE SET stamp = ?3, hash = ?4"""
_UNREAD = {
    scan.LINK: (
        "symlink",
        "a symlink is never read as memory",
        "Replace the link with the real file or folder.",
    ),
    scan.CLOSED_FOLDER: ("unreadable", "this folder cannot be listed", "Check its permissions."),
    scan.ODD_NAME: (
        "file-name",
        "a file with an invisible character in its path is not read",
        "Rename it.",
    ),
}

# For seeding.
_FEWEST_TO_SEED = 200  # files
_MOST_TRIED = 8  # worktrees, of those indexed last
_COMPARED_FOR_ONE_READ = 10  # so many files are compared in the time that one is parsed
_KEPT_PATH = "path IN (SELECT path FROM main.files)"
_KEPT_NUMBER = "+number IN (SELECT number FROM main.records)"
# The word lists cannot be copied in part. These are the tables in which FTS5 keeps them.
_WORD_TABLES = ("words_data", "words_idx", "words_docsize")
_COPIED = {
    "problems": _KEPT_PATH,
    "records": "+" + _KEPT_PATH,
    "contents": _KEPT_NUMBER,
    "keys": _KEPT_NUMBER,
} | dict.fromkeys(_WORD_TABLES, "")


class _Change(NamedTuple):
    folder: str  # its key
    stamp: Stamp
    place: int  # its position in `Sources.places`
    path: str
    old_hash: str  # empty if the index does not know the file

    @property
    def cost(self) -> int:
        return max(self.stamp[1], _BYTES_EACH)


def _most_new(sources: Sources) -> float:
    """Say how many new files a hook reads in one call. Anything else reads them all."""
    return _MOST_IN_HASTE if sources.hasty else math.inf if sources.waits else _MOST_NEW_UNWAITED


def was_filled(db: sqlite3.Connection) -> bool:
    """Tell whether the index has ever been complete, or has taken a sibling's rows."""
    return bool(db.execute("SELECT 1 FROM cache WHERE name = 'filled'").fetchone())


def _note_filled(db: sqlite3.Connection) -> None:
    db.execute("INSERT OR IGNORE INTO cache VALUES ('filled', '', '')")


def refresh(
    db: sqlite3.Connection, sources: Sources, folders: list[Folder], scanned_at: int
) -> int:
    """Index the files that changed, in one transaction. Returns how many a hook left for later."""
    with db:
        db.execute("BEGIN IMMEDIATE")
        last = db.execute("SELECT stamp FROM cache WHERE name = 'refreshed'").fetchone()
        if last and int(last[0]) >= scanned_at:  # it may have seen files that our listing lacks
            scanned_at, folders = time.time_ns(), survey(sources)
        known = dict(db.execute("SELECT * FROM folders"))
        for key in known.keys() - {folder.key for folder in folders}:
            for (path,) in db.execute("SELECT path FROM files WHERE folder = ?", [key]).fetchall():
                rows.forget(db, key, path)
            db.execute("DELETE FROM folders WHERE folder = ?", [key])
        stale = [folder for folder in folders if known.get(folder.key) != folder.digest]
        since = int(last[0]) if last else 0
        work = [c for f in stale for c in _changes(db, sources, f, known.get(f.key), since)]
        # Keys arrive in no order, so their pages must stay in memory: about 0.2 KiB a file.
        db.execute(f"PRAGMA cache_size = {-2000 - len(work) // 4:d}")
        unsettled, left = _apply(db, sources, work, scanned_at)
        unsettled |= {change.folder for change in left}
        if not sources.hasty:  # only a frequent hook checks each record against its file
            rows.hide(db, [change.path for change in left if change.old_hash])
        digests = [(f.key, "" if f.key in unsettled else f.digest) for f in stale]
        db.executemany("REPLACE INTO folders VALUES (?, ?)", digests)
        db.execute("REPLACE INTO cache VALUES ('refreshed', ?, '')", [str(time.time_ns())])
        if not left:
            _note_filled(db)
    return len(left)


def _changes(
    db: sqlite3.Connection, sources: Sources, folder: Folder, old_digest: str | None, since: int
) -> Iterator[_Change]:
    """Drop the files that went, and give those to read. The last refresh was at `since`."""
    stamps, query = folder.stamps, "SELECT name, stamp FROM files WHERE folder = ?"
    is_ascii = "".join(map(itemgetter(0), stamps)).isascii()
    if is_ascii and old_digest == scan.digest([s for s in stamps if s[3] < since]):
        # Files were only added. Not to compare the others saves a write 12 ms at 10,000.
        stamps, known = [s for s in stamps if s[3] >= since], {}
    else:
        known = dict(db.execute(query, [folder.key]))
    if not is_ascii:
        # Of two names that differ only in how accents are stored, the composed one sorts last.
        stamps = list({normal(s[0]): s for s in sorted(stamps)}.values())
    # In order of name, each insert lands beside the last one, on a page that is still in memory.
    changed = sorted([s for s in stamps if known.get(s[0]) != hash(s[1:])])
    query = "SELECT name, hash FROM json_each(?2) CROSS JOIN files ON folder = ?1 AND name = value"
    edited = json.dumps([stamp[0] for stamp in changed if stamp[0] in known])
    hashes: dict[str, str] = dict(db.execute(query, [folder.key, edited]))
    place = sources.places.index(folder.source)
    around = (s.place for s in sources.places[:place] if is_within(folder.path, s.place.folder))
    earlier = [each for each in around if each.deep or each.folder == folder.path]
    for stamp in changed:
        path, old_hash = join(folder.path, stamp[0]), hashes.get(stamp[0], "")
        if old_hash or stamp[1] in _UNREAD or not any(each.holds(path) for each in earlier):
            yield _Change(folder.key, stamp, place, path, old_hash)
    are_all_here = len(known) == len(stamps) - sum(stamp[0] not in known for stamp in changed)
    for name in () if are_all_here else known.keys() - {stamp[0] for stamp in stamps}:
        rows.forget(db, folder.key, join(folder.path, name))


def _in_turn(work: list[_Change]) -> list[_Change]:
    """Give each place an equal share, from its last names, which are the newest if they are dates.

    So the brief and the latest notes never wait behind thousands of facts, or a few long ones.
    """
    spent, turns = Counter[int](), []
    for change in reversed(work):
        spent[change.place] += change.cost
        turns.append((spent[change.place], change))
    return [change for _, change in sorted(turns, key=itemgetter(0))]


def _apply(
    db: sqlite3.Connection, sources: Sources, work: list[_Change], scanned_at: int
) -> tuple[set[str], list[_Change]]:
    """Store the files. Returns the folders with a stamp that is too new, and what a hook left."""
    unsettled, left, waiting, size = set(), [], list[Record](), 0
    room = (most := _most_new(sources)) * _BYTES_EACH
    for change in sources.progress(work if most == math.inf else _in_turn(work), "Indexing"):
        is_read = room > 0 or (change.old_hash and not sources.hasty)
        if not (reading := is_read and _read(sources, change, may_parse=room > 0)):
            left.append(change)
            continue
        content_hash, lasting, problem, records = reading
        effort = _COMPARING if records is None else _REPLACING if change.old_hash else 1
        room -= change.cost * effort
        if records is not None and change.old_hash:
            rows.forget(db, change.folder, change.path)
        if problem:
            said = json.dumps(vars(problem))
            db.execute("REPLACE INTO problems VALUES (?, ?)", [change.path, said])
        if not (settled := lasting and scan.is_settled(change.stamp, scanned_at)):
            unsettled.add(change.folder)
        noted = hash(change.stamp[1:]) if settled else None
        db.execute(_PUT_FILE, [change.folder, change.stamp[0], noted, content_hash, change.path])
        waiting += records or ()
        size += change.stamp[1]
        if size > _BATCH_BYTES:
            rows.insert(db, waiting)
            waiting, size = [], 0
    rows.insert(db, waiting)
    return unsettled, left


class _Reading(NamedTuple):
    hash: str
    lasting: bool  # whether the same stamp would give the same reading
    problem: Problem | None
    records: list[Record] | None  # None if the index has those of this content


def _read(sources: Sources, change: _Change, may_parse: bool) -> _Reading | None:
    path, size = change.path, change.stamp[1]
    content_hash, lasting = _NO_HASH, True
    records: list[Record] = []
    problem: Problem | None = None
    try:
        if size in _UNREAD:
            problem = warning(path, 1, *_UNREAD[size])
        else:
            data = read_limited(f"{sources.tree.root}{os.sep}{path}", path)
            if (content_hash := rows.hash_of(data)) == change.old_hash:
                return _Reading(content_hash, True, None, None)
            if not may_parse:
                return None
            source, document = sources.places[change.place], Document(path, data)
            if source.is_memory:
                problem = next(iter(conflict_markers(document)), None)
            records = list(source.records(document))
    except InvalidError as fault:
        problem = problem or next(iter(fault.problems), error(path, 1, "unreadable", fault.message))
    except FileNotFoundError:
        lasting = False
    except OSError as cause:
        problem, lasting = error(path, 1, "unreadable", cause.strerror or str(cause)), False
    return _Reading(content_hash, lasting, problem, records)


def seed(file: str, sources: Sources, folders: list[Folder], scanned_at: int) -> None:
    """Give the index in `file` a sibling's rows for each file with the same path and content.

    It is one transaction. If it fails, the index is as it was, and the files are read as usual.
    """
    count, most = sum(len(folder.stamps) for folder in folders), _most_new(sources)
    if not _FEWEST_TO_SEED <= count <= most * _COMPARED_FOR_ONE_READ:
        return
    for sibling in _siblings(sources):
        # A new connection, because one that has used `words` remembers how its tables were.
        db = sqlite3.connect(file, sources.patience, isolation_level=None, uri=True)
        with closing(db), suppress(sqlite3.Error, OSError, ValueError, TypeError):
            db.execute("PRAGMA synchronous = NORMAL")
            db.execute("PRAGMA trusted_schema = OFF")
            db.execute("PRAGMA secure_delete = ON")
            try:
                db.execute("BEGIN IMMEDIATE")  # whoever else starts here now waits for this one
            except sqlite3.OperationalError:
                return
            if was_filled(db) or _take(db, sibling, sources, folders, scanned_at):
                db.execute("COMMIT")
                return


def _siblings(sources: Sources) -> list[str]:
    """List the index files of the other worktrees, the latest first."""
    found = []
    for root in sources.git.other_worktrees():
        with suppress(OSError, NotFoundError):
            file = Tree(root).state_file("index.db")
            found.append((os.stat(file).st_mtime_ns, file))
    return [file for _, file in sorted(found, reverse=True)[:_MOST_TRIED]]


def _take(
    db: sqlite3.Connection, sibling: str, sources: Sources, folders: list[Folder], scanned_at: int
) -> bool:
    """Replace the index's rows with the sibling's, and say whether they are fit to keep."""
    from pathlib import Path  # which a hook that only updates the index has no use for

    # An index that nobody has open is read without locks, which would make files beside it.
    before = _, in_use = _state(sibling)
    mode = "mode=ro" if in_use else "immutable=1"
    db.execute("PRAGMA busy_timeout = 50")
    db.execute("ATTACH ? AS theirs", [f"{Path(sibling).as_uri()}?{mode}"])
    identity = db.execute("SELECT stamp FROM theirs.cache WHERE name = 'identity'").fetchone()
    if identity != (sources.identity(sibling),):
        return False
    for table in ("folders", "files", *_COPIED):
        db.execute(f"DELETE FROM main.{table}")
    same = _same_files(db, sources, folders, scanned_at)
    kept = db.executemany(_PUT_FILE, same).rowcount
    # To drop a file's words costs nearly as much as to read one.
    if 2 * kept <= db.execute("SELECT count(*) FROM theirs.files").fetchone()[0]:
        return False
    # The next update must look into each folder, even one that is gone by then.
    db.execute("INSERT INTO main.folders SELECT DISTINCT folder, '' FROM main.files")
    for table, condition in _COPIED.items():
        where = f"WHERE {condition}" if condition else ""
        db.execute(f"INSERT INTO main.{table} SELECT * FROM theirs.{table} {where}")
    _drop_other_words(db)
    _note_filled(db)
    return in_use or _state(sibling) == before


def _state(file: str) -> tuple[Stamp | None, bool]:
    """Return the database's stamp, and whether it is in use."""
    in_use = os.path.exists(file + "-wal") or os.path.exists(file + "-journal")
    return scan.stamp_of(*os.path.split(file)), in_use


def _same_files(
    db: sqlite3.Connection, sources: Sources, folders: list[Folder], scanned_at: int
) -> Iterator[tuple[str, str, int | None, str, str]]:
    """Yield a row of `files` for each of ours with the content that the sibling indexed."""
    top = sources.tree.root + os.sep
    for folder in folders:
        query = "SELECT name, hash FROM theirs.files WHERE folder = ?"
        theirs = dict(db.execute(query, [folder.key]))
        for stamp in sorted(s for s in folder.stamps if s[0] in theirs and s[1] >= 0):
            name, path = stamp[0], join(folder.path, stamp[0])
            try:
                content_hash = rows.hash_of(read_limited(top + path, path))
            except (OSError, InvalidError):
                continue
            if content_hash == theirs[name]:
                noted = hash(stamp[1:]) if scan.is_settled(stamp, scanned_at) else None
                yield folder.key, name, noted, content_hash, path


def _drop_other_words(db: sqlite3.Connection) -> None:
    """Erase the words of the records that were not taken, and of any that the sibling dropped."""
    query = "SELECT number, {} FROM theirs.records CROSS JOIN theirs.contents USING (number)"
    others = f"{query.format(rows.RECORD_COLUMNS)} WHERE NOT {_KEPT_NUMBER} ORDER BY number"
    for number, *row in db.execute(others):
        rows.drop_words(db, number, rows.record_from(tuple(row)))
    # Until the lists are merged, a dropped word is only marked, and purged text would live on.
    db.execute("INSERT INTO main.words (words) VALUES ('optimize')")
