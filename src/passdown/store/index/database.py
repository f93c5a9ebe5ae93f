"""Open the index's SQLite file, in step with the disk. It is a cache: any fault rebuilds it."""

import contextlib
import json
import os
import sqlite3
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from passdown.formats.problems import NotFoundError
from passdown.store.index import reach, scan
from passdown.store.index.rows import TABLES, hash_of, seal, unseal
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

Value = TypeVar("Value")


class Database:
    """The rows as the files were when it was opened, and values that are kept beside them."""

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
        scanned_at, entered = scan.now(), list[str]()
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
        folder, _, name = path.rpartition("/")
        query = "SELECT stamp, hash FROM files WHERE folder IN (SELECT folder FROM folders)"
        now = scan.stamp_of(os.path.join(self._tree.root, folder), name)
        for stamp, known in self.query(f"{query} AND name = ? AND path = ?", [name, path]):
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


def _folders_row(sources: Sources) -> str:
    """Name the row of stamps. A hook must not trust an index of another operator root."""
    return reach.FOLDERS + " elsewhere" * sources.has_other_root


def _connection(file: str, wait: float) -> sqlite3.Connection:
    return sqlite3.connect(file, wait, isolation_level=None, check_same_thread=False)


def discard(tree: Tree, name: str) -> None:
    """Delete a database of the state folder, with the files that SQLite keeps beside it."""
    for ending in ("-wal", "-shm", "-journal", ""):
        durable.remove(tree.state_file(name + ending), wait=0)  # a reader uses memory instead
