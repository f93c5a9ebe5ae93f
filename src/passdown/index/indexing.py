"""Bring the SQLite index in step with the disk."""

import json
import os
import sqlite3
import unicodedata
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from passdown.formats.document import Document, conflict_markers, digest
from passdown.index import scan, words
from passdown.index.records import Place, Record
from passdown.problems import InvalidError, Problem, error, warning
from passdown.worktree.git import Git
from passdown.worktree.tree import Tree, join, read_limited

TABLES = f"""
CREATE TABLE cache (name TEXT PRIMARY KEY, stamp TEXT, value TEXT) WITHOUT ROWID;
CREATE TABLE folders (folder TEXT PRIMARY KEY, digest TEXT) WITHOUT ROWID;
CREATE TABLE files (
    folder TEXT, name TEXT, stamp INT, hash TEXT, path TEXT, PRIMARY KEY (folder, name)
) WITHOUT ROWID;
CREATE TABLE problems (path TEXT PRIMARY KEY, problem TEXT) WITHOUT ROWID;
CREATE TABLE records (
    number INTEGER PRIMARY KEY, id TEXT, kind TEXT, path TEXT, title TEXT, line INT, date TEXT,
    status TEXT, author TEXT, retired INT, recallable INT, weight REAL
);
CREATE INDEX records_by_id ON records (id);
CREATE INDEX records_by_path ON records (path);
CREATE INDEX records_by_date ON records (kind, date, id);
CREATE TABLE contents (number INTEGER PRIMARY KEY, extras TEXT, text TEXT);
CREATE TABLE keys (
    name TEXT, value TEXT, number INT, PRIMARY KEY (name, value, number)
) WITHOUT ROWID;
CREATE VIRTUAL TABLE words USING fts5(heading, text, content="", tokenize="{words.TOKENIZER}");
"""
_COLUMNS = "id kind path title line date status author retired recallable weight".split()  # noqa: SIM905
SELECT = f"SELECT {', '.join(_COLUMNS)}, extras, text FROM records JOIN contents USING (number)"
_MOST_IN_HASTE = 500  # files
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


def record_from(row: tuple[object, ...]) -> Record:
    *columns, extras, text = row
    values = dict(zip(_COLUMNS, columns, strict=True)) | json.loads(str(extras))
    return Record(**values | {"text": text} | {k: bool(values[k]) for k in _COLUMNS[-3:-1]})


def normal(name: str) -> str:
    """One spelling for names that differ only in how their accents are stored."""
    return name if name.isascii() else unicodedata.normalize("NFC", name)


class Source(NamedTuple):
    """One place of a kind, and how to read a file there."""

    kind: str
    place: Place
    is_memory: bool
    records: Callable[[Document], Iterable[Record]]


class Sources(NamedTuple):
    """All that an index is built from."""

    tree: Tree
    git: Git
    places: Sequence[Source]  # where two hold a file, the earlier one owns it
    code: Sequence[str]  # the folders of the code that makes records
    settings: str
    may_write: bool
    progress: Callable[[Sequence[Any], str], Iterable[Any]]
    notices: list[str]
    hasty: bool = False  # for a frequent hook, which may not do much
    waits: bool = True  # for another process that is writing to the index


class Folder(NamedTuple):
    """The files that one place takes in one folder."""

    key: str
    path: str
    source: Source
    stamps: list[scan.Stamp]
    digest: str


def _summary(stamps: list[scan.Stamp]) -> str:
    """A digest of the stamps. Python's hash of numbers, unlike that of text, is repeatable."""
    names, *numbers = zip(*stamps, strict=True) if stamps else [()]
    return f"{hash(tuple(numbers))} {zlib.crc32(os.fsencode('/'.join(names)))}"


def survey(sources: Sources, entered: list[str] | None = None) -> list[Folder]:
    """List every place's folders with their files' stamps, and add all of them to `entered`."""
    found = []
    for position, source in enumerate(sources.places):
        listed = list(scan.folders(sources.tree, source.place, [] if entered is None else entered))
        if not source.is_memory:
            listed = _without_ignored(sources, listed)
        for path, stamps in listed:
            found.append(Folder(f"{position}:{path!a}", path, source, stamps, _summary(stamps)))
    return found


def _without_ignored(
    sources: Sources, listed: list[tuple[str, list[scan.Stamp]]]
) -> list[tuple[str, list[scan.Stamp]]]:
    ignored = sources.git.ignored([join(path, s[0]) for path, stamps in listed for s in stamps])
    if ignored and (refusal := sources.git.refusal()):
        sources.notices.append(f"`search.folders` was not read, because git says: {refusal}")
    return [
        (path, [s for s in stamps if s[1] >= 0 and join(path, s[0]) not in ignored])
        for path, stamps in listed
    ]


def refresh(
    db: sqlite3.Connection, sources: Sources, folders: list[Folder], scanned_at: int
) -> bool:
    """Index the files that changed, and say whether that was all of them.

    A folder whose stamps did not change costs one comparison. A hook does only a part of the work.
    """
    if dict(db.execute("SELECT * FROM folders")) == {f.key: f.digest for f in folders}:
        return True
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
        stale = [folder for folder in folders if known.get(folder.key) != folder.digest]
        work = [job for folder in stale for job in _changes(db, sources, folder)]
        most = _MOST_IN_HASTE if sources.hasty else len(work)
        unsettled = {folder.key for folder, _, _ in work[most:]}
        for folder, stamp, old_hash in sources.progress(work[:most], "Indexing"):
            if not _update(db, sources, folder, stamp, old_hash, scanned_at):
                unsettled.add(folder.key)
        rows = [(f.key, "" if f.key in unsettled else f.digest) for f in stale]
        db.executemany("REPLACE INTO folders VALUES (?, ?)", rows)
        db.execute("REPLACE INTO cache VALUES ('refreshed', ?, '')", [str(scan.now())])
    return len(work) <= most


def _changes(
    db: sqlite3.Connection, sources: Sources, folder: Folder
) -> Iterator[tuple[Folder, scan.Stamp, str]]:
    """Drop the files that went, and give those to read with the hash that they had."""
    known = dict(db.execute("SELECT name, stamp FROM files WHERE folder = ?", [folder.key]))
    stamps = folder.stamps
    if not "".join(stamp[0] for stamp in stamps).isascii():
        # Of two names that differ only in how accents are stored, the composed one sorts last.
        stamps = list({normal(s[0]): s for s in sorted(stamps)}.values())
    # In order of name, each insert lands beside the last one, on a page that is still in memory.
    for stamp in sorted(s for s in stamps if known.get(s[0]) != hash(s[1:])):
        path = join(folder.path, stamp[0])
        if stamp[0] in known:
            query = "SELECT hash FROM files WHERE folder = ? AND name = ?"
            yield folder, stamp, db.execute(query, [folder.key, stamp[0]]).fetchone()[0]
        elif stamp[1] in _UNREAD or _owner(sources, path) is folder.source:
            yield folder, stamp, ""
    for name in known.keys() - {stamp[0] for stamp in stamps}:
        _forget(db, folder.key, join(folder.path, name))


def _owner(sources: Sources, path: str) -> Source | None:
    return next((source for source in sources.places if source.place.holds(path)), None)


def _update(
    db: sqlite3.Connection,
    sources: Sources,
    folder: Folder,
    stamp: scan.Stamp,
    old_hash: str,
    scanned_at: int,
) -> bool:
    """Index one file, and say whether its stamp can be trusted from now on."""
    path, content_hash = join(folder.path, stamp[0]), "unread"
    records: list[Record] = []
    problem: Problem | None = None
    settled = scan.is_settled(stamp, scanned_at)
    try:
        if stamp[1] in _UNREAD:
            problem = warning(path, 1, *_UNREAD[stamp[1]])
        else:
            data = read_limited(os.path.join(sources.tree.root, path), path)
            content_hash = digest(data)[:24]
            if content_hash != old_hash:
                document = Document(path, data)
                if folder.source.is_memory:
                    problem = next(iter(conflict_markers(document)), None)
                records = list(folder.source.records(document))
    except InvalidError as fault:
        problem = problem or next(iter(fault.problems), error(path, 1, "unreadable", fault.message))
    except FileNotFoundError:
        settled = False
    except OSError as cause:
        problem, settled = error(path, 1, "unreadable", cause.strerror or str(cause)), False
    if content_hash != old_hash or content_hash == "unread":
        if old_hash:
            _forget(db, folder.key, path)
        for record in records:
            _insert(db, record)
        if problem:
            db.execute("REPLACE INTO problems VALUES (?, ?)", [path, json.dumps(vars(problem))])
    row = [folder.key, stamp[0], hash(stamp[1:]) if settled else None, content_hash, path]
    db.execute("REPLACE INTO files VALUES (?, ?, ?, ?, ?)", row)
    return settled


def _insert(db: sqlite3.Connection, record: Record) -> None:
    record.id = normal(record.id)
    values = [getattr(record, column) for column in _COLUMNS]
    number = db.execute("INSERT INTO records VALUES (NULL,?,?,?,?,?,?,?,?,?,?,?)", values).lastrowid
    extras = {"fields": record.fields, "keys": record.keys, "data": record.data}
    contents = [number, json.dumps(extras, default=float), record.text]
    db.execute("INSERT INTO contents VALUES (?, ?, ?)", contents)
    db.executemany("REPLACE INTO keys VALUES (?, ?, ?)", _keys(record, number))
    db.execute("INSERT INTO words (rowid, heading, text) VALUES (?, ?, ?)", _words(record, number))


def _words(record: Record, number: int | None) -> tuple[int | None, str, str]:
    return number, words.indexed(record.heading), words.indexed(record.text)


def _keys(record: Record, number: int | None) -> list[tuple[str, str, int | None]]:
    keys = record.keys | {"tag": [tag.casefold() for tag in record.keys.get("tag", ())]}
    return [(name, normal(value), number) for name, values in keys.items() for value in values]


def _forget(db: sqlite3.Connection, folder: str, path: str) -> None:
    query = SELECT.replace("SELECT ", "SELECT number, ") + " WHERE path = ?"
    for number, *row in db.execute(query, [path]).fetchall():
        record = record_from(tuple(row))
        keys = _keys(record, number)
        # The table keeps no text of its own, so it must be told which words to drop.
        removal = "INSERT INTO words (words, rowid, heading, text) VALUES ('delete', ?, ?, ?)"
        db.execute(removal, _words(record, number))
        db.executemany("DELETE FROM keys WHERE name = ? AND value = ? AND number = ?", keys)
        db.execute("DELETE FROM contents WHERE number = ?", [number])
    db.execute("DELETE FROM records WHERE path = ?", [path])
    db.execute("DELETE FROM problems WHERE path = ?", [path])
    db.execute("DELETE FROM files WHERE folder = ? AND name = ?", [folder, path.rpartition("/")[2]])
