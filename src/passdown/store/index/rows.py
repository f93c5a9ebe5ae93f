"""Define the index's tables, and turn records into rows of them and back."""

import json
import sqlite3
import zlib
from collections.abc import Sequence
from operator import attrgetter
from typing import Any

from passdown.formats.document import digest
from passdown.store.index import words
from passdown.store.index.records import Record, normal

TABLES = f"""
CREATE TABLE cache (name TEXT PRIMARY KEY, stamp TEXT, value TEXT) WITHOUT ROWID;
CREATE TABLE folders (folder TEXT PRIMARY KEY, digest TEXT) WITHOUT ROWID;
CREATE TABLE files (
    folder TEXT, name TEXT, stamp INT, hash TEXT, path TEXT, clean TEXT,
    PRIMARY KEY (folder, name)
) WITHOUT ROWID;
CREATE INDEX files_by_path ON files (path, stamp);
CREATE TABLE problems (path TEXT PRIMARY KEY, problem TEXT) WITHOUT ROWID;
CREATE TABLE records (
    number INTEGER PRIMARY KEY, id TEXT, kind TEXT, path TEXT, title TEXT, line INT, date TEXT,
    status TEXT, author TEXT, retired INT, recallable INT, weight REAL
);
CREATE INDEX records_by_id ON records (id);
CREATE INDEX records_by_path ON records (path);
CREATE INDEX records_by_date ON records (kind, date, id);
CREATE TABLE contents (number INTEGER PRIMARY KEY, sealed TEXT, text TEXT);
CREATE TABLE keys (
    name TEXT, value TEXT, number INT, PRIMARY KEY (name, value, number)
) WITHOUT ROWID;
CREATE VIRTUAL TABLE words USING fts5(heading, text, content="", tokenize="{words.TOKENIZER}");
INSERT INTO words (words, rank) VALUES ('hashsize', {8 << 20});
"""
_COLUMNS = "id kind path title line date status author retired recallable weight".split()  # noqa: SIM905
RECORD_COLUMNS = "sealed, text"
SELECT = f"SELECT {RECORD_COLUMNS} FROM records JOIN contents USING (number)"
_columns_of = attrgetter(*_COLUMNS)
_to_json = json.JSONEncoder(default=float).encode


def seal(value: object) -> str:
    """Write a value as JSON behind a checksum, since SQLite does not notice damaged bytes."""
    written = _to_json(value)
    return _checksum(written) + written


def unseal(sealed: object) -> Any:
    """Read what `seal` wrote. Raises ValueError if it has changed since."""
    check, written = str(sealed)[:8], str(sealed)[8:]
    if check != _checksum(written):
        raise ValueError("the index is damaged")
    return json.loads(written)


def _checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode(errors='replace')):08x}"


def record_from(row: Sequence[Any]) -> Record:
    """Rebuild a record from its sealed values and its text, which is None if it was left unread."""
    values, text = unseal(row[0]), row[1]
    if text is not None and values["text"] != _checksum(str(text)):
        raise ValueError("the index is damaged")
    return Record(**values | {"text": text or ""})


def hash_of(data: bytes) -> str:
    return digest(data)[:24]


def insert(db: sqlite3.Connection, records: Sequence[Record]) -> None:
    (last,) = db.execute("SELECT coalesce(max(number), 0) FROM records").fetchone()
    for record in records:
        record.id = normal(record.id)
    numbered = list(enumerate(records, last + 1))
    columns = ((n, *_columns_of(r)) for n, r in numbered)
    contents = ((n, seal(vars(r) | {"text": _checksum(r.text)}), r.text) for n, r in numbered)
    keys = ((*key, n) for n, r in numbered for key in _keys_of(r))
    texts = ((n, *_words_of(r)) for n, r in numbered)
    db.executemany("INSERT INTO records VALUES (?,?,?,?,?,?,?,?,?,?,?,?)", columns)
    db.executemany("INSERT INTO contents VALUES (?, ?, ?)", contents)
    db.executemany("REPLACE INTO keys VALUES (?, ?, ?)", keys)
    db.executemany("INSERT INTO words (rowid, heading, text) VALUES (?, ?, ?)", texts)


def forget(db: sqlite3.Connection, folder: str, path: str) -> None:
    """Delete a file's rows from every table."""
    query = SELECT.replace("SELECT ", "SELECT number, ") + " WHERE path = ?"
    for number, *row in db.execute(query, [path]).fetchall():
        record = record_from(tuple(row))
        keys = [(*key, number) for key in _keys_of(record)]
        drop_words(db, number, record)
        db.executemany("DELETE FROM keys WHERE name = ? AND value = ? AND number = ?", keys)
        db.execute("DELETE FROM contents WHERE number = ?", [number])
    db.execute("DELETE FROM records WHERE path = ?", [path])
    db.execute("DELETE FROM problems WHERE path = ?", [path])
    db.execute("DELETE FROM files WHERE folder = ? AND name = ?", [folder, path.rpartition("/")[2]])


def hide(db: sqlite3.Connection, paths: Sequence[str]) -> None:
    """Keep files' records from being found until they are read again, far quicker than `forget`."""
    chosen, listed = "WHERE path IN (SELECT value FROM json_each(?))", [json.dumps(paths)]
    for statement in (
        f"DELETE FROM keys WHERE number IN (SELECT number FROM records {chosen})",
        f"UPDATE records SET id = '', kind = '', retired = 1, recallable = 0 {chosen}",
        f"UPDATE files SET stamp = NULL, hash = 'unread' {chosen}",
    ):
        db.executemany(statement, [listed] if paths else [])


def drop_words(db: sqlite3.Connection, number: int, record: Record) -> None:
    # The table keeps no text of its own, so it must be told which words to drop.
    removal = "INSERT INTO words (words, rowid, heading, text) VALUES ('delete', ?, ?, ?)"
    db.execute(removal, [number, *_words_of(record)])


def _words_of(record: Record) -> tuple[str, str]:
    return words.indexed(record.heading), words.indexed(record.text)


def _keys_of(record: Record) -> list[tuple[str, str]]:
    keys = record.keys | {"tag": [tag.casefold() for tag in record.keys.get("tag", ())]}
    return [(name, normal(value)) for name, values in keys.items() for value in values]
