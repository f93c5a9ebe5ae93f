"""What the files hold, answered from SQLite. The index is a cache: any fault rebuilds it."""

import contextlib
import json
import os
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from passdown.index import scan, scout
from passdown.index.records import Record, Scope, normal
from passdown.index.rows import SELECT, TABLES, hash_of, record_from
from passdown.index.sources import Folder, Sources, count_files, survey
from passdown.problems import NotFoundError, PassdownError, Problem
from passdown.worktree import stamps
from passdown.worktree.tree import STATE, Tree

VERSION = 1
NOT_INDEXED = (
    "are not indexed yet, so facts, even pinned ones, and plans may be missing here. "
    "Run `passdown prime` to get them."
)
_NEWEST_FIRST = "ORDER BY date DESC, id DESC, path"
_WITH_KEY = "number IN (SELECT number FROM keys WHERE name = ? AND value = ?)"
_NEWER = "FROM keys CROSS JOIN records USING (number) WHERE name = 'supersedes' AND kind = ?1"
_CHANGED = "indexed"  # an empty file, whose stamp changes whenever the records may have
_WAIT_SECONDS = 30
_SMALLEST_PAGE = 4096  # bytes
_FEWEST_TO_SEED = 200  # files

Value = TypeVar("Value")


class Index:
    """Queries over the records, as they were on disk when it was opened."""

    def __init__(self, sources: Sources) -> None:
        self._renew = sources.again  # for a rebuild, when a query finds the database damaged
        self._db: sqlite3.Connection | None = None
        self._open(sources)

    def __del__(self) -> None:
        self.close()

    def close(self) -> None:
        if self._db:
            self._db.close()
            self._db = None

    def _open(self, sources: Sources, damaged: bool = False, trusting: bool = True) -> None:
        self._tree, self._hasty = sources.tree, sources.hasty
        self._is_partial = False
        if sources.hasty and trusting and not damaged and self._trusts(sources):
            return
        scanned_at, entered = scout.earliest(), list[str]()
        folders = survey(sources, entered)
        # A look at a repository without memory, or a dry run, leaves no trace in it.
        on_disk = sources.tree.exists(STATE) or (bool(folders) and sources.may_write)
        for afresh in (damaged, True) if on_disk else ():
            try:
                self._connect(sources, file := self._file(sources.tree, afresh))
                # Damage may have come from the sibling that seeded the index.
                self._refresh(sources, folders, scanned_at, to_seed="" if damaged else file)
                self._note_folders(entered, scanned_at)
                return
            except (OSError, NotFoundError):
                break
            except (sqlite3.Error, ValueError, TypeError) as fault:
                name = getattr(fault, "sqlite_errorname", "")
                if name.startswith("SQLITE_BUSY") and self._is_made():
                    if sources.hasty:
                        return  # another process is bringing it up to date
                    with contextlib.suppress(sqlite3.Error, ValueError, TypeError):
                        self._copy_to_memory()
                        self._refresh(sources, folders, scanned_at)
                        return
                if name.startswith(("SQLITE_BUSY", "SQLITE_FULL")):
                    break
        self._connect(sources, ":memory:")
        self._refresh(sources, folders, scanned_at)
        self._note_folders(entered, scanned_at)

    def _refresh(
        self, sources: Sources, folders: list[Folder], scanned_at: int, to_seed: str = ""
    ) -> None:
        """Index what changed. A folder whose stamps did not change costs one comparison."""
        if dict(self.db.execute("SELECT * FROM folders")) == {
            f.key: f.files.digest for f in folders
        }:
            return
        from passdown.index import indexing

        if to_seed and count_files(folders) >= _FEWEST_TO_SEED and not indexing.was_filled(self.db):
            from passdown.index.seeding import seed

            seed(to_seed, sources, folders, scanned_at, _patience(sources))
        if left := indexing.refresh(self.db, sources, folders, scanned_at):
            self._is_partial = True
            sources.notices.append(f"{left:,} of the memory's files {NOT_INDEXED}")
        with contextlib.suppress(OSError, NotFoundError):
            open(sources.tree.state_file(_CHANGED), "w").close()
            large = [f for f in folders if len(f.files.stamps) > scout.SMALL]
            scout.note(
                sources.tree.state_file(scout.NOTE),
                [(f.path, f.source.place.choice) for f in large],
            )

    def _is_made(self) -> bool:
        with contextlib.suppress(sqlite3.Error):
            return bool(self.db.execute("PRAGMA user_version").fetchone()[0])
        return False

    def _copy_to_memory(self) -> None:
        """Go on with a private copy, which is quicker than reading every file again."""
        copy = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
        self.db.execute("BEGIN")  # `backup` would wait without end for the read lock
        self.db.execute("SELECT 1 FROM cache").fetchone()
        self.db.backup(copy)
        self.close()
        self._db = copy

    def _note_folders(self, entered: list[str], scanned_at: int) -> None:
        """Keep the folders' own stamps, once a change to any is sure to show in them."""
        now = stamps.of_paths(self._tree.root, entered)
        if all(stamps.settles_at(stamp) < scanned_at for stamp in now.values()):
            self.cached("folders", json.dumps(now), bool)

    def _unchanged_folders(self) -> list[str] | None:
        """All the folders, if none has changed since the index was brought up to date."""
        for (noted,) in self.db.execute("SELECT stamp FROM cache WHERE name = 'folders'"):
            if stamps.of_paths(self._tree.root, then := json.loads(noted)) == then:
                return list(then)
        return None

    def _trusts(self, sources: Sources) -> bool:
        """Open the index as it stands, if no folder has changed."""
        with contextlib.suppress(sqlite3.Error, OSError, ValueError, NotFoundError):
            if os.path.isfile(file := sources.tree.state_file("index.db")):
                self._connect(sources, file)
                return self._unchanged_folders() is not None
        return False

    def rests_on(self) -> list[str] | None:
        """If a hook may trust the index, the files and folders whose stamps say for how long."""
        if (folders := self._unchanged_folders()) is None:
            return None
        return [os.path.join(self._tree.root, path) for path in (*folders, f"{STATE}/{_CHANGED}")]

    def is_current(self, path: str) -> bool:
        """Whether the file is as it was indexed. Only an index opened in haste can be behind."""
        if not self._hasty:
            return True
        folder, _, name = path.rpartition("/")
        query = "SELECT stamp, hash FROM files WHERE folder IN (SELECT folder FROM folders)"
        now = scan.stamp_of(os.path.join(self._tree.root, folder), name)
        for stamp, known in self.query(f"{query} AND name = ? AND path = ?", [name, path]):
            if now and stamp != hash(now[1:]):
                with contextlib.suppress(PassdownError):
                    file = self._tree.read(path)
                    return file is not None and hash_of(file.data) == known
            return bool(now and stamp == hash(now[1:]))
        return False

    @property
    def version(self) -> str:
        """A text that changes whenever the records may have."""
        return str(self.query("SELECT stamp FROM cache WHERE name = 'refreshed'"))

    def look_again(self) -> None:
        """Compare every file's stamp now."""
        self._open(self._renew(), trusting=False)

    def _file(self, tree: Tree, afresh: bool) -> str:
        self.close()
        tree.make_state()
        if afresh:
            discard(tree, ["index.db"])
        return tree.state_file("index.db")

    def _connect(self, sources: Sources, file: str) -> None:
        self.close()
        self._db = db = sqlite3.connect(
            file,
            timeout=_patience(sources),
            isolation_level=None,
            check_same_thread=False,
        )
        db.execute("PRAGMA synchronous = NORMAL")
        db.execute("PRAGMA trusted_schema = OFF")
        db.execute("PRAGMA cell_size_check = ON")
        identity = sources.identity(file)
        if not db.execute("PRAGMA user_version").fetchone()[0]:
            db.execute("PRAGMA page_size = 16384")  # a large index takes fewer system calls
            with contextlib.suppress(sqlite3.OperationalError):  # another process is at it
                db.execute("PRAGMA journal_mode = WAL")
            with db:
                db.execute("BEGIN IMMEDIATE")
                if not db.execute("PRAGMA user_version").fetchone()[0]:
                    for statement in TABLES.split(";"):
                        db.execute(statement)
                    db.execute("INSERT INTO cache VALUES ('identity', ?, '')", [identity])
                    db.execute(f"PRAGMA user_version = {VERSION}")
        if db.execute("SELECT stamp FROM cache WHERE name = 'identity'").fetchone() != (identity,):
            raise sqlite3.DatabaseError("the index was made for other code or settings")
        if os.path.isabs(file) and os.path.getsize(file) % _SMALLEST_PAGE:
            raise sqlite3.DatabaseError("the index was cut short")  # SQLite would read zeros

    def mend(self) -> None:
        """Look for damage that queries do not notice, and rebuild the index if there is any."""
        if self.query("PRAGMA integrity_check(1)") != [("ok",)]:
            self._open(self._renew(), damaged=True)

    def compact(self) -> None:
        """Merge the word index now. After a large fill, some later update would stop to do that."""
        with contextlib.suppress(sqlite3.Error):
            self.db.execute("INSERT INTO words (words) VALUES ('optimize')")

    @property
    def db(self) -> sqlite3.Connection:
        assert self._db
        return self._db

    def query(self, sql: str, values: Sequence[Any] = (), read: Any = tuple) -> list[Any]:
        try:
            return [read(row) for row in self.db.execute(sql, values)]
        except UnicodeEncodeError:  # half a character in an argument matches nothing
            return []
        except (sqlite3.DatabaseError, ValueError, TypeError):
            self._open(self._renew(), damaged=True)
            return [read(row) for row in self.db.execute(sql, values)]

    def where(
        self, condition: str, values: Sequence[Any], tail: str = "", text: bool = True
    ) -> list[Record]:
        """The records that meet an SQL condition. Without `text`, their text is left unread."""
        select = SELECT if text else SELECT.replace(", text FROM", ", '' FROM")
        return self.query(f"{select} WHERE {condition} {_NEWEST_FIRST} {tail}", values, record_from)

    def get(self, id: str) -> list[Record]:
        """The records with this id: one, unless a hand edit or a merge repeated it."""
        return self.where("id = ?", [normal(id)])

    def at(self, path: str) -> list[Record]:
        return self.where("path = ?", [path])

    def with_key(self, name: str, value: str, limit: int = -1, text: bool = True) -> list[Record]:
        return self.where(_WITH_KEY, [name, normal(value)], f"LIMIT {limit:d}", text)

    def count_with_key(self, name: str, value: str) -> int:
        query = "SELECT count(*) FROM keys WHERE name = ? AND value = ?"
        return int(self.query(query, [name, normal(value)])[0][0])

    def has_key(self, name: str) -> bool:
        return bool(self.query("SELECT 1 FROM keys WHERE name = ? LIMIT 1", [name]))

    def keys_from(self, name: str, starts: Sequence[str]) -> list[str]:
        """The key's distinct values that start with one of these texts."""
        query = "SELECT DISTINCT value FROM keys WHERE name = ?1 AND value >= ?2 AND value < ?3"
        ranges = [
            [name, start, start[:-1] + chr(ord(start[-1]) + 1)] for start in map(normal, starts)
        ]
        return [value for values in ranges for (value,) in self.query(query, values)]

    def recallable(self, name: str, value: str, limit: int, inside: bool = False) -> list[Record]:
        """The newest recallable records with this key; with `inside`, or with a path below it."""
        keyed = "SELECT number FROM keys WHERE name = ?1 AND value = ?2"
        if inside:  # `0` follows `/`
            keyed += " UNION SELECT number FROM keys WHERE name = ?1"
            keyed += " AND value > ?2 || '/' AND value < ?2 || '0'"
        newest = f"SELECT number FROM records WHERE number IN ({keyed}) AND recallable"
        return self.where(
            f"number IN ({newest} {_NEWEST_FIRST} LIMIT {limit:d})", [name, normal(value)]
        )

    def recallable_values(self, name: str) -> list[str]:
        """The distinct values that recallable records have for this key."""
        query = "SELECT DISTINCT value FROM keys CROSS JOIN records USING (number) WHERE name = ?"
        return [value for (value,) in self.query(f"{query} AND recallable ORDER BY value", [name])]

    def is_superseded(self, kind: str, id: str, path: str) -> bool:
        return bool(
            self.query(f"SELECT 1 {_NEWER} AND value IN (?2, ?3) AND id != ?2", [kind, id, path])
        )

    def replacements(self, kind: str, id: str, path: str, condition: str = "1") -> list[Record]:
        """Every record that supersedes this one, directly or through others."""
        chain = f"""
            WITH RECURSIVE chain (old_id, old_path) AS (
                VALUES (?2, ?3) UNION SELECT id, path FROM chain CROSS JOIN {_NEWER[5:]}
                AND value IN (old_id, old_path)
            ) SELECT old_id FROM chain WHERE old_id != ?2"""
        return self.where(f"id IN ({chain}) AND +kind = ?1 AND {condition}", [kind, id, path])

    def successors(self, kind: str, id: str, path: str) -> list[Record]:
        later = self.replacements(kind, id, path, "NOT retired")
        return [record for record in later if not self.is_superseded(kind, record.id, record.path)]

    def superseded_twice(self, kind: str) -> list[str]:
        query = f"SELECT value {_NEWER} GROUP BY value HAVING count(*) > 1"
        return [id for (id,) in self.query(query, [kind])]

    def linked(self, kind: str) -> list[Record]:
        """The kind's records that supersede, are superseded or share an id, without their text."""
        keyed = "FROM keys WHERE name = 'supersedes'"
        repeated = "SELECT id FROM records GROUP BY id HAVING count(*) > 1"
        named = f"id IN (SELECT value {keyed} UNION {repeated})"
        return self.where(
            f"+kind = ? AND (number IN (SELECT number {keyed}) OR {named})", [kind], text=False
        )

    def holders(self, match: str, most: int) -> int:
        """How many records match an FTS5 expression, counting no further than `most`."""
        query = "SELECT count(*) FROM (SELECT 1 FROM words WHERE words MATCH ? LIMIT ?)"
        return int(self.query(query, [match, most])[0][0])

    def matching(self, match: str, scope: Scope, limit: int) -> list[Record]:
        """The best records by BM25. Retired ones count for less, so they crowd out no live one."""
        condition, values = _within(scope)
        best = f"""
            SELECT number FROM words CROSS JOIN records ON number = words.rowid
            WHERE words MATCH ? AND {condition}
            ORDER BY bm25(words, 2, 1) * weight * (1 - 0.3 * retired), date DESC, id DESC, path
            LIMIT {limit:d}"""
        return self.where(f"number IN ({best})", [match, *values])

    def containing(self, text: str, scope: Scope, limit: int) -> list[Record]:
        condition, values = _within(scope)
        found = f"(instr(text, ?) OR instr(title, ?)) AND {condition}"
        return self.where(found, [text, text, *values], f"LIMIT {limit:d}")

    def within(self, scope: Scope, limit: int = -1) -> list[Record]:
        """The records in a scope, newest first."""
        condition, values = _within(scope)
        newest = f"SELECT number FROM records WHERE {condition} {_NEWEST_FIRST} LIMIT {limit:d}"
        return self.where(f"number IN ({newest})", values)

    def of_kind(self, kind: str, limit: int = -1, text: bool = True) -> list[Record]:
        """The kind's records, newest first."""
        return self.where("kind = ?", [kind], f"LIMIT {limit:d}", text)

    def count(self, kind: str | None = None) -> int:
        condition, values = ("kind = ?", [kind]) if kind else ("1", [])
        return int(self.query(f"SELECT count(*) FROM records WHERE {condition}", values)[0][0])

    def each(self, kind: str | None = None, offset: int = 0, text: bool = True) -> Iterator[Record]:
        """Every record, newest first, with few in memory at a time."""
        query = f"SELECT number FROM records WHERE ?1 IS NULL OR kind = ?1 {_NEWEST_FIRST}"
        numbers = [number for (number,) in self.query(query, [kind])]
        for start in range(offset, len(numbers), 200):
            batch = json.dumps(numbers[start : start + 200])
            chosen = "number IN (SELECT value FROM json_each(?))"
            yield from self.where(chosen, [batch], text=text)

    def paths(self) -> list[str]:
        return [path for (path,) in self.query("SELECT path FROM files")]

    def listings(self) -> dict[int, str]:
        """By a place's position, its files that were read: a path and a hash, each on a line."""
        lines = "group_concat(path || char(10) || hash, char(10)) || char(10)"
        query = f"SELECT folder, {lines} FROM files WHERE hash != 'unread' GROUP BY folder"
        found: dict[int, list[str]] = {}
        for key, listing in self.query(query):
            found.setdefault(int(key.partition(":")[0]), []).append(listing)
        return {position: "".join(folders) for position, folders in found.items()}

    def ids(self, kind: str | None = None) -> list[str]:
        query = "SELECT id FROM records WHERE ?1 IS NULL OR kind = ?1"
        return [id for (id,) in self.query(query, [kind])]

    def problems(self) -> list[Problem]:
        """The files that cannot be read, or that hold conflict markers."""
        query = "SELECT problem FROM problems ORDER BY path"
        return self.query(query, (), lambda row: Problem(**json.loads(row[0])))

    def cached(self, name: str, stamp: str, compute: Callable[[], Value]) -> Value:
        """A JSON value that is computed again only when its stamp changes."""
        for value in self._kept(name, stamp):
            return value  # type: ignore[no-any-return]
        self.keep(name, stamp, value := compute())
        return value

    def kept(self, name: str, stamp: str) -> Any:
        """The JSON value that was kept under this name and stamp, or None."""
        return next(iter(self._kept(name, stamp)), None)

    def _kept(self, name: str, stamp: str) -> list[Any]:
        query = "SELECT value FROM cache WHERE name = ? AND stamp = ?"
        return self.query(query, [name, stamp], lambda row: json.loads(row[0]))

    def keep(self, name: str, stamp: str, value: object) -> None:
        if self._is_partial:  # the value may depend on a record that is still missing
            return
        with contextlib.suppress(sqlite3.Error):
            self.db.execute("REPLACE INTO cache VALUES (?, ?, ?)", [name, stamp, json.dumps(value)])


def _patience(sources: Sources) -> float:
    return _WAIT_SECONDS if sources.waits else 0.05


def _within(scope: Scope) -> tuple[str, list[str]]:
    conditions = ["recallable" if scope.recallable else "1"]
    values: list[str] = []
    if not scope.retired:
        marks = ", ".join("?" * len(scope.retired_kinds))
        conditions.append(f"(NOT retired OR +kind IN ({marks}))")
        values += scope.retired_kinds
    if scope.kind:
        conditions.append("+kind = ?")
        values.append(scope.kind)
    if scope.tag:
        conditions.append("+" + _WITH_KEY)
        values += ["tag", normal(scope.tag.casefold())]
    if scope.key:
        conditions.append("+" + _WITH_KEY)
        values += scope.key
    return " AND ".join(conditions), values


def discard(tree: Tree, databases: Sequence[str] = ("index.db", "vectors.db")) -> None:
    from passdown.worktree import durable

    for name in databases:
        for ending in ("-wal", "-shm", "-journal", ""):
            durable.remove(tree.state_file(name + ending), wait=0)  # a reader uses memory instead
