"""The index's tables, and a file as rows of them."""

import json
import os
import zlib
from collections.abc import Sequence
from operator import attrgetter
from typing import Any, NamedTuple

from passdown.formats.document import Document, conflict_markers, digest
from passdown.formats.problems import InvalidError, Problem, error, warning
from passdown.store.index import scan, words
from passdown.store.index.listing import LINK
from passdown.store.index.records import Record, normal
from passdown.store.index.sources import Sources
from passdown.worktree.tree import read_limited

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
_NO_HASH = "unread"
UNREAD = {
    LINK: (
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


class Job(NamedTuple):
    """A file to read."""

    place: int  # its position in `Sources.places`
    path: str
    size: int
    old_hash: str  # empty if the index does not know the file


# A record's values in `records`, `contents`, `keys` and `words`, without its number.
RecordRows = tuple[tuple[Any, ...], tuple[str, str], list[tuple[str, str]], tuple[str, str]]
# A file's hash; whether the same stamp would give the same rows; its problem, in JSON; and its
# records, or None if the index has those of this content. Plain tuples are quick to pickle.
FileRows = tuple[str, bool, str, list[RecordRows] | None]


def hash_of(data: bytes) -> str:
    return digest(data)[:24]


def read(sources: Sources, jobs: Sequence[Job]) -> list[FileRows]:
    return [_read(sources, *job) for job in jobs]


def _read(sources: Sources, place: int, path: str, size: int, old_hash: str) -> FileRows:
    content_hash, lasting = _NO_HASH, True
    records: list[Record] = []
    problem: Problem | None = None
    try:
        if size in UNREAD:
            problem = warning(path, 1, *UNREAD[size])
        else:
            data = read_limited(f"{sources.tree.root}{os.sep}{path}", path)
            if (content_hash := hash_of(data)) == old_hash:
                return content_hash, True, "", None
            source, document = sources.places[place], Document(path, data)
            if source.is_memory:
                problem = next(iter(conflict_markers(document)), None)
            records = list(source.records(document))
    except InvalidError as fault:
        problem = problem or next(iter(fault.problems), error(path, 1, "unreadable", fault.message))
    except FileNotFoundError:
        lasting = False
    except OSError as cause:
        problem, lasting = error(path, 1, "unreadable", cause.strerror or str(cause)), False
    said = json.dumps(vars(problem)) if problem else ""
    return content_hash, lasting, said, [_rows_of(record) for record in records]


def _rows_of(record: Record) -> RecordRows:
    record.id = normal(record.id)
    sealed = seal(vars(record) | {"text": _checksum(record.text)})
    return _columns_of(record), (sealed, record.text), keys_of(record), words_of(record)


def words_of(record: Record) -> tuple[str, str]:
    return words.indexed(record.heading), words.indexed(record.text)


def keys_of(record: Record) -> list[tuple[str, str]]:
    keys = record.keys | {"tag": [tag.casefold() for tag in record.keys.get("tag", ())]}
    return [(name, normal(value)) for name, values in keys.items() for value in values]
