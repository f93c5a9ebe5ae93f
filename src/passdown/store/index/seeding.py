"""Start a first index from another worktree's, where most files have the same content."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from passdown.formats.problems import InvalidError, NotFoundError
from passdown.store.index import indexing, rows, scan
from passdown.store.index.scan import Folder, Sources, Stamp, count_files
from passdown.worktree.tree import Tree, join, read_limited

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


def seed(file: str, sources: Sources, folders: list[Folder], scanned_at: int, wait: float) -> None:
    """Give the index in `file` a sibling's rows for each file with the same path and content.

    It is one transaction. If it fails, the index is as it was, and the files are read as usual.
    """
    most = indexing.most_new(sources)
    if most and count_files(folders) > most * _COMPARED_FOR_ONE_READ:
        return
    for sibling in _siblings(sources):
        # A new connection, because one that has used `words` remembers how its tables were.
        db = sqlite3.connect(file, wait, isolation_level=None, uri=True)
        with closing(db), suppress(sqlite3.Error, OSError, ValueError, TypeError):
            db.execute("PRAGMA synchronous = NORMAL")
            db.execute("PRAGMA trusted_schema = OFF")
            db.execute("PRAGMA secure_delete = ON")
            try:
                db.execute("BEGIN IMMEDIATE")  # whoever else starts here now waits for this one
            except sqlite3.OperationalError:
                return
            if indexing.was_filled(db) or _take(db, sibling, sources, folders, scanned_at):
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
    kept = db.executemany("INSERT INTO main.files VALUES (?, ?, ?, ?, ?)", same).rowcount
    # To drop a file's words costs nearly as much as to read one.
    if 2 * kept <= db.execute("SELECT count(*) FROM theirs.files").fetchone()[0]:
        return False
    # The next update must look into each folder, even one that is gone by then.
    db.execute("INSERT INTO main.folders SELECT DISTINCT folder, '' FROM main.files")
    for table, condition in _COPIED.items():
        where = f"WHERE {condition}" if condition else ""
        db.execute(f"INSERT INTO main.{table} SELECT * FROM theirs.{table} {where}")
    _drop_other_words(db)
    indexing.note_filled(db)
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
