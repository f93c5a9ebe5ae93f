"""The index's SQLite file: open it in step with the disk, and answer questions about the records.

It is a cache, so any fault rebuilds it. No SQL on its tables stands outside this package.
"""

import contextlib
import json
import os
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from passdown.formats import problems
from passdown.formats.problems import NotFoundError
from passdown.store.index import reach, scan
from passdown.store.index.records import Record, Scope, normal
from passdown.store.index.rows import SELECT, TABLES, hash_of, record_from, seal, unseal
from passdown.store.index.scan import Folder, Sources, survey
from passdown.worktree import durable, stamps
from passdown.worktree.settings import SETTINGS_FILES
from passdown.worktree.tree import STATE, Tree

VERSION = 1
NOT_INDEXED = (
    "are not indexed yet, so facts, even pinned ones, and plans may be missing here. "
    "Run `passdown prime` to get them."
)
_SMALLEST_PAGE = 4096  # bytes
_MOST_LOOKED_AT = 2_000  # live facts. With more, a hook does not look for edits in place
_NEWEST_FIRST = "ORDER BY date DESC, id DESC, path"
_WITH_KEY = "number IN (SELECT number FROM keys WHERE name = ? AND value = ?)"
_NEWER = "FROM keys CROSS JOIN records USING (number) WHERE name = 'supersedes' AND kind = ?1"

Value = TypeVar("Value")


class Index:
    """The records as the files were when it was opened, and values that are kept beside them."""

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
        sources = sources if sources.places else self._renew()._replace(notices=sources.notices)
        scanned_at, entered = time.time_ns(), list[str]()
        folders = survey(sources, entered)
        # A look at a repository without memory, or a dry run, leaves no trace in it.
        on_disk = sources.tree.exists(STATE) or (bool(folders) and sources.may_write)
        for afresh in (damaged, True) if on_disk else ():
            try:
                self.close()
                self._tree.make_state()
                if afresh:
                    discard(self._tree, "index.db")
                self._connect(sources, file := self._tree.state_file("index.db"))
                # Damage may have come from the sibling that seeded the index.
                self._refresh(sources, folders, scanned_at, to_seed="" if damaged else file)
                self._note_folders(sources, entered, scanned_at)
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
        self._note_folders(sources, entered, scanned_at)

    def _refresh(
        self, sources: Sources, folders: list[Folder], scanned_at: int, to_seed: str = ""
    ) -> None:
        """Index what changed. A folder whose stamps did not change costs one comparison."""
        if dict(self.db.execute("SELECT * FROM folders")) == {f.key: f.digest for f in folders}:
            return
        from passdown.store.index import indexing

        if to_seed and not indexing.was_filled(self.db):
            indexing.seed(to_seed, sources, folders, scanned_at)
        if left := indexing.refresh(self.db, sources, folders, scanned_at):
            self._is_partial = True
            sources.notices.append(f"{left:,} of the memory's files {NOT_INDEXED}")

    def _is_made(self) -> bool:
        with contextlib.suppress(sqlite3.Error):
            return bool(self.db.execute("PRAGMA user_version").fetchone()[0])
        return False

    def _copy_to_memory(self) -> None:
        """Go on with a private copy, which is quicker than reading every file again."""
        copy = _connection(":memory:", 0)
        self.db.execute("BEGIN")  # `backup` would wait without end for the read lock
        self.db.execute("SELECT 1 FROM cache").fetchone()
        self.db.backup(copy)
        self.close()
        self._db = copy

    def _note_folders(self, sources: Sources, entered: list[str], scanned_at: int) -> None:
        """Keep the stamps that a hook's trust rests on, once any change is sure to show in them."""
        paths = [*entered, *SETTINGS_FILES, *sources.code, __file__]
        if now := stamps.settled(self._tree.root, paths, scanned_at):
            self.cached(_folders_row(sources), json.dumps(now), bool)

    def _trusts(self, sources: Sources) -> bool:
        """Open the index as it stands, if no folder has changed and no fact was seen to."""
        with contextlib.suppress(sqlite3.Error, OSError, ValueError, NotFoundError):
            if os.path.isfile(file := sources.tree.state_file("index.db")):
                self._connect(sources, file)
                is_current = reach.is_current(
                    self.db.execute, self._tree.root, _folders_row(sources)
                )
                return is_current and not (sources.places and self._sees_an_edit(sources))
        return False

    def _sees_an_edit(self, sources: Sources) -> bool:
        live = "SELECT 1 FROM records WHERE kind = ? AND recallable LIMIT 1 OFFSET ?"
        few = [k for k in sources.recalled if not any(self.db.execute(live, [k, _MOST_LOOKED_AT]))]
        query = "SELECT 1 FROM folders WHERE folder = ? AND digest = ?"
        folders = survey(sources, kinds=few)
        return not all(any(self.db.execute(query, [f.key, f.digest])) for f in folders)

    def is_current(self, path: str) -> bool:
        """Tell whether the file is as indexed. Only an index opened in haste can be behind."""
        if not self._hasty:
            return True
        now = scan.stamp_of(self._tree.root, path)
        for stamp, known in self.query("SELECT stamp, hash FROM files WHERE path = ?", [path]):
            if now and stamp != hash(now[1:]):
                file = self._tree.try_read(path)
                return file is not None and hash_of(file.data) == known
            return bool(now)
        return False

    def look_again(self) -> None:
        """Compare every file's stamp now, unless a hook has already read all that it may."""
        if not self._is_partial:
            self._open(self._renew(), trusting=False)

    def _connect(self, sources: Sources, file: str) -> None:
        self.close()
        self._db = db = _connection(file, sources.patience)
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
        if not reach.is_made_for(db.execute, identity):
            raise sqlite3.DatabaseError("the index was made for other code or settings")
        if os.path.isabs(file) and os.path.getsize(file) % _SMALLEST_PAGE:
            raise sqlite3.DatabaseError("the index was cut short")  # SQLite would read zeros

    def mend(self) -> None:
        """Look for damage that queries do not notice, and rebuild the index if there is any."""
        if self.query("PRAGMA integrity_check(1)") != [("ok",)]:
            self._open(self._renew(), damaged=True)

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

    def cached(self, name: str, stamp: str, compute: Callable[[], Value]) -> Value:
        """Keep a JSON value, and compute it again only when its stamp changes."""
        value: Value = self.kept(name, stamp, otherwise=...)
        if value is ...:
            self.keep(name, stamp, value := compute())
        return value

    def kept(self, name: str, stamp: str, otherwise: object = None) -> Any:
        """Return the JSON value that was kept under this name and stamp."""
        query = "SELECT value FROM cache WHERE name = ? AND stamp = ?"
        return next(iter(self.query(query, [name, stamp], lambda row: unseal(row[0]))), otherwise)

    def keep(self, name: str, stamp: str, value: object) -> None:
        if self._is_partial:  # the value may depend on a record that is still missing
            return
        with contextlib.suppress(sqlite3.Error):
            self.db.execute("REPLACE INTO cache VALUES (?, ?, ?)", [name, stamp, seal(value)])

    def _where(
        self, condition: str, values: Sequence[Any], tail: str = "", text: bool = True
    ) -> list[Record]:
        """Find the records that meet an SQL condition. Without `text`, that is left unread."""
        select = SELECT if text else SELECT.replace(", text FROM", ", NULL FROM")
        return self.query(f"{select} WHERE {condition} {_NEWEST_FIRST} {tail}", values, record_from)

    def get(self, id: str) -> list[Record]:
        """Find the records with this id: one, unless a hand edit or a merge repeated it."""
        return self._where("id = ?", [normal(id)])

    def at(self, path: str) -> list[Record]:
        return self._where("path = ?", [path])

    def with_key(self, name: str, value: str, limit: int = -1, text: bool = True) -> list[Record]:
        return self._where(_WITH_KEY, [name, normal(value)], f"LIMIT {limit:d}", text)

    def count_with_key(self, name: str, value: str) -> int:
        query = "SELECT count(*) FROM keys WHERE name = ? AND value = ?"
        return int(self.query(query, [name, normal(value)])[0][0])

    def has_key(self, name: str) -> bool:
        return bool(self.query("SELECT 1 FROM keys WHERE name = ? LIMIT 1", [name]))

    def keys_from(self, name: str, starts: Sequence[str]) -> list[str]:
        """List the key's distinct values that start with one of these texts."""
        query = "SELECT DISTINCT value FROM keys WHERE name = ?1 AND value >= ?2 AND value < ?3"
        ranges = [
            [name, start, start[:-1] + chr(ord(start[-1]) + 1)] for start in map(normal, starts)
        ]
        return [value for values in ranges for (value,) in self.query(query, values)]

    def recallable(self, name: str, value: str, limit: int, inside: bool = False) -> list[Record]:
        """Find the newest recallable records with this key, or with `inside` a path below it."""
        keyed = "SELECT number FROM keys WHERE name = ?1 AND value = ?2"
        if inside:  # `0` follows `/`
            keyed += " UNION SELECT number FROM keys WHERE name = ?1"
            keyed += " AND value > ?2 || '/' AND value < ?2 || '0'"
        newest = f"SELECT number FROM records WHERE number IN ({keyed}) AND recallable"
        return self._where(
            f"number IN ({newest} {_NEWEST_FIRST} LIMIT {limit:d})", [name, normal(value)]
        )

    def key_values(self, name: str, recallable: bool = False) -> list[str]:
        """List the distinct values that records, or only recallable ones, have for this key."""
        live = "CROSS JOIN records USING (number) WHERE recallable AND" if recallable else "WHERE"
        query = f"SELECT DISTINCT value FROM keys {live} name = ? ORDER BY value"
        return [value for (value,) in self.query(query, [name])]

    def heads(self, kind: str, key: tuple[str, str] | None = None) -> list[Record]:
        """Find the kind's records that none supersedes, without their text. `key` narrows them."""
        head = "NOT EXISTS (SELECT 1 FROM keys WHERE name = 'supersedes' AND value = records.id)"
        chosen = f"{_WITH_KEY} AND +kind = ?" if key else "kind = ?"
        return self._where(f"{chosen} AND {head}", [*map(normal, key or ()), kind], text=False)

    def digest(self, places: Sequence[int]) -> str:
        """Make a stamp that changes with any file in the places at these positions."""
        query = "SELECT group_concat(name || hash) FROM files WHERE folder >= ?1 AND folder < ?2"
        data = repr([self.query(query, [f"{n}:", f"{n};"]) for n in places]).encode()
        return f"{zlib.crc32(data):08x}{zlib.adler32(data):08x}"

    def is_superseded(self, kind: str, id: str, path: str) -> bool:
        return bool(
            self.query(f"SELECT 1 {_NEWER} AND value IN (?2, ?3) AND id != ?2", [kind, id, path])
        )

    def replacements(self, kind: str, id: str, path: str, condition: str = "1") -> list[Record]:
        """Find every record that supersedes this one, directly or through others."""
        chain = f"""
            WITH RECURSIVE chain (old_id, old_path) AS (
                VALUES (?2, ?3) UNION SELECT id, path FROM chain CROSS JOIN {_NEWER[5:]}
                AND value IN (old_id, old_path)
            ) SELECT old_id FROM chain WHERE old_id != ?2"""
        return self._where(f"id IN ({chain}) AND +kind = ?1 AND {condition}", [kind, id, path])

    def successors(self, kind: str, id: str, path: str) -> list[Record]:
        later = self.replacements(kind, id, path, "NOT retired")
        return [record for record in later if not self.is_superseded(kind, record.id, record.path)]

    def superseded_twice(self, kind: str) -> list[str]:
        query = f"SELECT value {_NEWER} GROUP BY value HAVING count(*) > 1"
        return [id for (id,) in self.query(query, [kind])]

    def linked(self, kind: str) -> list[Record]:
        """Find the kind's records that supersede, are superseded or share an id, without text."""
        keyed = "FROM keys WHERE name = 'supersedes'"
        repeated = "SELECT id FROM records GROUP BY id HAVING count(*) > 1"
        named = f"id IN (SELECT value {keyed} UNION {repeated})"
        return self._where(
            f"+kind = ? AND (number IN (SELECT number {keyed}) OR {named})", [kind], text=False
        )

    def holders(self, match: str, most: int) -> int:
        """Count the records that match an FTS5 expression, no further than `most`."""
        query = "SELECT count(*) FROM (SELECT 1 FROM words WHERE words MATCH ? LIMIT ?)"
        return int(self.query(query, [match, most])[0][0])

    def matching(self, match: str, scope: Scope, limit: int) -> list[Record]:
        """Find the best records by BM25. Retired ones count less, to crowd out no live one."""
        condition, values = _within(scope)
        best = f"""
            SELECT number FROM words CROSS JOIN records ON number = words.rowid
            WHERE words MATCH ? AND {condition}
            ORDER BY bm25(words, 2, 1) * weight * (1 - 0.3 * retired), date DESC, id DESC, path
            LIMIT {limit:d}"""
        return self._where(f"number IN ({best})", [match, *values])

    def containing(self, text: str, scope: Scope, limit: int) -> list[Record]:
        condition, values = _within(scope)
        found = f"(instr(text, ?) OR instr(title, ?)) AND {condition}"
        return self._where(found, [text, text, *values], f"LIMIT {limit:d}")

    def within(self, scope: Scope, limit: int = -1) -> list[Record]:
        """List the records in a scope, newest first."""
        condition, values = _within(scope)
        newest = f"SELECT number FROM records WHERE {condition} {_NEWEST_FIRST} LIMIT {limit:d}"
        return self._where(f"number IN ({newest})", values)

    def of_kind(self, kind: str, limit: int = -1, text: bool = True) -> list[Record]:
        """List the kind's records, newest first."""
        return self._where("kind = ?", [kind], f"LIMIT {limit:d}", text)

    def count(self, kind: str | None = None) -> int:
        condition, values = ("kind = ?", [kind]) if kind else ("1", [])
        return int(self.query(f"SELECT count(*) FROM records WHERE {condition}", values)[0][0])

    def each(
        self, kind: str | None = None, offset: int = 0, text: bool = True, but: Sequence[str] = ()
    ) -> Iterator[Record]:
        """Yield every record, newest first, with few in memory at a time."""
        query = f"SELECT number, kind FROM records WHERE ?1 IS NULL OR kind = ?1 {_NEWEST_FIRST}"
        numbers = [number for number, own in self.query(query, [kind]) if own not in but]
        for start in range(offset, len(numbers), 200):
            batch = json.dumps(numbers[start : start + 200])
            chosen = "number IN (SELECT value FROM json_each(?))"
            yield from self._where(chosen, [batch], text=text)

    def paths_by_place(self) -> dict[int, list[str]]:
        """List the files that were read, by the position of their place."""
        query = "SELECT CAST(folder AS INT), json_group_array(path) FROM files"
        rows = self.query(f"{query} WHERE hash != 'unread' GROUP BY 1")
        return {position: json.loads(paths) for position, paths in rows}

    def not_clean(self) -> list[str]:
        """List the files that `check` has not found clean as they now are."""
        return [path for (path,) in self.query("SELECT path FROM files WHERE clean IS NOT hash")]

    def note_clean(self, hashes: dict[str, str]) -> None:
        with contextlib.suppress(sqlite3.Error), self.db:
            self.db.execute("BEGIN")
            self.db.executemany("UPDATE files SET clean = ?2 WHERE path = ?1", hashes.items())

    def ids(self, kind: str | None = None) -> list[str]:
        query = "SELECT id FROM records WHERE ?1 IS NULL OR kind = ?1"
        return [id for (id,) in self.query(query, [kind])]

    def note_teams(self, teams: Sequence["Index"], signs: Sequence[str], began: int) -> None:
        """Keep the teams' scopes and guards for `reach`, until one of these files changes."""
        if self._hasty and reach.noted(self.query, self._tree.root, reach.teams_row()):
            return
        keys = [[k for team in teams for k in team.key_values(n, True)] for n in ("scope", "guard")]
        settled = stamps.settled(self._tree.root, signs, began)
        if settled is not None and not any(team._is_partial for team in teams):
            self.cached(
                reach.teams_row(), reach.note(reach.version(self.query), settled, keys), bool
            )

    def problems(self) -> "list[problems.Problem]":
        """Report the files that cannot be read, or that hold conflict markers."""
        query = "SELECT problem FROM problems ORDER BY path"
        return self.query(query, (), lambda row: problems.Problem(**json.loads(row[0])))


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


def _folders_row(sources: Sources) -> str:
    """Name the row of stamps. A hook must not trust an index of another operator root."""
    return reach.FOLDERS + " elsewhere" * sources.has_other_root


def _connection(file: str, wait: float) -> sqlite3.Connection:
    return sqlite3.connect(file, wait, isolation_level=None, check_same_thread=False)


def discard(tree: Tree, name: str) -> None:
    """Delete a database of the state folder, with the files that SQLite keeps beside it."""
    for ending in ("-wal", "-shm", "-journal", ""):
        durable.remove(tree.state_file(name + ending), wait=0)  # a reader uses memory instead
