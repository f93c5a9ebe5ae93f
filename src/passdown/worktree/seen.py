"""Keep what runs have seen in one SQLite file, which a repository's worktrees share.

It holds no prompt and no fact: an id is kept as a hash. Losing it loses only counts and reminders,
so no method fails. Where the file is busy or cannot be written, it knows nothing and keeps nothing.

To keep something new, add a table and its methods. A file that lacks the table gets it.
"""

import json
import os
import re
import sqlite3
import time
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from passdown.formats.problems import PassdownError
from passdown.worktree.git import Git
from passdown.worktree.tree import STATE, Tree

NAME = "passdown-seen.sqlite"
# How a fact reached a reader: whole, only its start, only its title, or through `show`.
TOLD, CUT, NAMED, OPENED = "told", "cut", "named", "opened"
STOPPED, REPEATED = "stopped", "repeated"  # calls that its guard denied, and let through later
# Each table also has `at`, when the row was written. A column `fact` holds the hash of an id.
_TABLES = {
    "runs": "worktree, run, started, head, changed, PRIMARY KEY (worktree, run)",
    "flags": "worktree, run, flag, fact, PRIMARY KEY (worktree, run, flag, fact)",
    "briefs": "worktree, run, chain, brief, PRIMARY KEY (worktree, run, chain)",
    "heard": "reader, fact, how, content, bytes, PRIMARY KEY (reader, fact, how)",
    "pauses": "reader, fact, guard, since, PRIMARY KEY (reader, fact, guard)",
    "uses": "fact, how, times, PRIMARY KEY (fact, how)",
    "costs": "run PRIMARY KEY, bytes",
    "sessions": "process PRIMARY KEY, session",
    # services/lessons/mistakes.py has the methods of these three.
    "failures": "key, run, id, time, command, reason, word, correction, patience, "
    "asked DEFAULT 0, UNIQUE (run, id)",
    "worked": "hash PRIMARY KEY, time",
    "failure_times": "key, call, time, PRIMARY KEY (key, call)",
}
_AT = "at DEFAULT (CAST(strftime('%s') AS INT))"
KEPT_DAYS = 30
KEPT_SECONDS = KEPT_DAYS * 24 * 3600
_BUSY_SECONDS = 0.25  # once; another hook holds the file for about a millisecond
_RUN = "worktree = ? AND run = ?"


class Start(NamedTuple):
    """When a run began, by the file system's clock in nanoseconds, and at which commit."""

    time: int
    commit: str


class Seen:
    """One worktree's way to the file. A run is known by the name that its client gives it."""

    def __init__(self, tree: Tree, in_memory: bool = False) -> None:
        self._db: sqlite3.Connection | None = None
        self._tree, self._git = tree, Git(tree.root)
        self._in_memory, self._has_failed = in_memory, False
        self._worktree = ""
        with suppress(OSError):  # with its age, since a later worktree may get the same name
            made = os.stat(os.path.join(self._git.folder, "commondir")).st_mtime_ns
            self._worktree = f"{checksum(os.path.basename(self._git.folder))} {made}"

    def __del__(self) -> None:
        self._close()

    # Runs

    def begin(self, run: str, start: Start) -> None:
        """Note a run's start, in place of any earlier one, and drop what is a month old."""
        replace = "REPLACE INTO runs (worktree, run, started, head) VALUES (?, ?, ?, ?)"
        self._write(replace, *self._key(run), *start)
        for table in _TABLES.keys() - {"uses", "failure_times"}:
            self._write(f"DELETE FROM {table} WHERE at < ?", time.time() - KEPT_SECONDS)

    def start(self, run: str) -> Start | None:
        rows = self._read(f"SELECT started, head FROM runs WHERE {_RUN}", *self._key(run))
        return Start(*rows[0]) if rows else None

    def runs_before(self, run: str, most: int) -> list[str]:
        """List this worktree's runs that began before this one, or all of them, newest first."""
        query = f"""
            SELECT run FROM runs WHERE worktree = ?1
            AND rowid < coalesce((SELECT rowid FROM runs WHERE worktree = ?1 AND run = ?2), 1e18)
            ORDER BY rowid DESC LIMIT {most:d}"""
        key = self._key(run) if run else (self._worktree, None)
        return [name for (name,) in self._read(query, *key)]

    def pause(self, run: str, changed: list[str]) -> None:
        self._write(
            f"UPDATE runs SET changed = ? WHERE {_RUN}", json.dumps(changed), *self._key(run)
        )

    def changed_at_pause(self, run: str) -> list[str] | None:
        """List the files that a paused run had changed. Give None if it is not paused."""
        query = f"SELECT changed FROM runs WHERE {_RUN} AND json_valid(changed)"
        rows = self._read(query, *self._key(run))
        return list(json.loads(rows[0][0])) if rows else None

    def resume(self, run: str) -> None:
        if self.changed_at_pause(run) is not None:  # most hooks then need no write lock
            self._write(f"UPDATE runs SET changed = NULL WHERE {_RUN}", *self._key(run))

    def set_flag(self, run: str, flag: str, id: str = "") -> bool:
        """Set a run's flag, perhaps about one fact, and return whether this call was the first."""
        insert = "INSERT OR IGNORE INTO flags (worktree, run, flag, fact) VALUES (?, ?, ?, ?)"
        return bool(self._write(insert, *self._key(run), flag, checksum(id)))

    def clear_flag(self, run: str, flag: str, id: str = "") -> bool:
        """Clear the flag, or only that about `id`, and return whether it had been set."""
        delete = f"DELETE FROM flags WHERE {_RUN} AND flag = ? AND fact LIKE ?"
        return bool(self._write(delete, *self._key(run), flag, checksum(id) if id else "%"))

    def flagged(self, run: str, flag: str) -> list[str]:
        """List the hashes of what a flag is set about."""
        query = f"SELECT fact FROM flags WHERE {_RUN} AND flag = ? ORDER BY fact"
        return [fact for (fact,) in self._read(query, *self._key(run), flag)]

    def note_briefs(self, run: str, ids: Mapping[str, str]) -> None:
        """Note the brief that the run has just read or written, by the name of its chain."""
        replace = "REPLACE INTO briefs (worktree, run, chain, brief) VALUES (?, ?, ?, ?)"
        for chain, id in ids.items():
            self._write(replace, *self._key(run), checksum(chain), checksum(id))

    def knows_brief(self, run: str, chain: str, id: str) -> bool | None:
        """Tell whether the run last met this brief of the chain. Give None if it met none."""
        query = f"SELECT brief FROM briefs WHERE {_RUN} AND chain = ?"
        rows = self._read(query, *self._key(run), checksum(chain))
        return bool(rows[0][0] == checksum(id)) if rows else None

    def _key(self, run: str) -> tuple[str, str]:
        return self._worktree, re.sub("[^0-9A-Za-z]", "-", run[-80:])

    # What was told

    def reader(self, run: str, subagent: str) -> str:
        """Name a run or its subagent. One with an id stays the same reader in another worktree."""
        return checksum(f"{run or self._worktree}\n{subagent}")

    def heard(self, reader: str, id: str, content: str = "") -> dict[str, bool]:
        """Map each way in which a reader got a fact to whether it had this content then."""
        query = "SELECT how, content = ? FROM heard WHERE reader = ? AND fact = ?"
        return dict(self._read(query, checksum(content), reader, checksum(id)))

    def bytes_told(self, reader: str) -> int:
        return sum(n for (n,) in self._read("SELECT bytes FROM heard WHERE reader = ?", reader))

    def claim(self, reader: str, id: str, how: str, content: str, size: int = 0) -> bool:
        """Note that a reader gets a fact, and return whether no other hook gave it so first.

        Where nothing can be kept, that is true, since repeating a fact beats silence.
        """
        insert = """
            INSERT INTO heard (reader, fact, how, content, bytes) VALUES (?1, ?2, ?3, ?4, ?5)
            ON CONFLICT (reader, fact, how)
            DO UPDATE SET content = ?4, bytes = bytes + ?5 WHERE content != ?4"""
        if self._write(insert, reader, checksum(id), how, checksum(content), size) == 0:
            return False
        self.count(id, NAMED if how == CUT else how)
        return True

    def forget_told(self, reader: str) -> None:
        for table in ("heard", "pauses"):
            self._write(f"DELETE FROM {table} WHERE reader = ?", reader)

    def is_pause(self, reader: str, id: str, guard: str, began: int) -> bool:
        """Note that a call meets a guard, and return whether it began before the reader was paused.

        Where nothing can be kept, that is false, or no repeat would ever go through.
        """
        key = reader, checksum(id), checksum(guard)
        insert = "INSERT OR IGNORE INTO pauses (reader, fact, guard, since) VALUES (?, ?, ?, ?)"
        self._write(insert, *key, time.time_ns())
        query = "SELECT 1 FROM pauses WHERE (reader, fact, guard) = (?, ?, ?) AND since"
        return bool(self._read(f"{query} BETWEEN ? AND ?", *key, began, time.time_ns()))

    def is_first_repeat(self, reader: str, id: str, guard: str) -> bool:
        """Note that a reader went past a pause, and return whether it had not before."""
        insert = "INSERT OR IGNORE INTO pauses (reader, fact, guard) VALUES (?, ?, ?)"
        return bool(self._write(insert, reader, checksum(id), checksum(f"{REPEATED} {guard}")))

    def add_bytes(self, run: str, text: str) -> None:
        """Add to all that a run and its subagents were told. Compaction does not reset this."""
        insert = "INSERT INTO costs (run, bytes) VALUES (?1, ?2) ON CONFLICT (run)"
        if run and (size := len(text.encode(errors="replace"))):
            self._write(f"{insert} DO UPDATE SET bytes = bytes + ?2", checksum(run), size)

    def bytes_by_run(self) -> list[int]:
        query = "SELECT bytes FROM costs WHERE at >= ?"
        return [size for (size,) in self._read(query, time.time() - KEPT_SECONDS)]

    def count(self, id: str, how: str) -> None:
        insert = "INSERT INTO uses (fact, how, times) VALUES (?, ?, 1) ON CONFLICT (fact, how)"
        self._write(f"{insert} DO UPDATE SET times = times + 1", checksum(id), how)

    def uses(self, id: str) -> dict[str, int]:
        """Count how often a fact was told, named and opened, and its calls, in all worktrees."""
        rows = self._read("SELECT how, times FROM uses WHERE fact = ?", checksum(id))
        return dict.fromkeys((TOLD, NAMED, OPENED), 0) | dict(rows)

    def erase(self, ids: Iterable[str]) -> None:
        """Remove every row about these facts."""
        tables = [table for table, columns in _TABLES.items() if "fact" in columns]
        for id in ids if self._read("SELECT 1") else ():  # a purge makes no file
            for table in tables:
                self._write(f"DELETE FROM {table} WHERE fact = ?", checksum(id))

    # Clients' processes

    def session_of(self, process: str) -> str:
        rows = self._read("SELECT session FROM sessions WHERE process = ?", process)
        return str(rows[0][0]) if rows else ""

    def note_session(self, process: str, session: str) -> None:
        self._write(
            "REPLACE INTO sessions (process, session) VALUES (?, ?)", process, session[:200]
        )

    # The file

    @contextmanager
    def together(self) -> Iterator[None]:
        """Make many writes at the cost of one."""
        self._write("BEGIN IMMEDIATE")
        yield
        self._write("COMMIT")

    def _file(self) -> str:
        if self._in_memory:
            return ":memory:"
        if self._git.present and os.access(folder := self._git.common_folder, os.W_OK):
            return os.path.join(folder, NAME)
        return self._tree.state_file(NAME)

    def _read(self, sql: str, *values: object) -> list[Any]:
        return self._execute(sql, values, writes=False)[0]

    def _write(self, sql: str, *values: object) -> int | None:
        """Return how many rows changed, or None if nothing can be kept."""
        return self._execute(sql, values, writes=True)[1]

    def _execute(
        self, sql: str, values: tuple[object, ...], writes: bool
    ) -> tuple[list[Any], int | None]:
        for _ in () if self._has_failed else range(2):
            try:
                if not (self._db or writes or os.path.exists(self._file())):
                    return [], None
                cursor = (self._db or self._open()).execute(sql, values)
                return cursor.fetchall(), cursor.rowcount
            except (sqlite3.Error, OSError, ValueError, PassdownError) as fault:
                if not self._discard_if_damaged(fault):
                    break
        self._has_failed = True
        return [], None

    def _open(self) -> sqlite3.Connection:
        if os.path.basename(os.path.dirname(file := self._file())) == STATE:
            self._tree.make_state()
        self._db = db = sqlite3.connect(
            file, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        db.execute("PRAGMA synchronous = OFF")
        db.execute("PRAGMA secure_delete = ON")
        present = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
        for table in _TABLES.keys() - present:
            db.execute(f"CREATE TABLE IF NOT EXISTS {table} ({_AT}, {_TABLES[table]})")
        return db

    def _discard_if_damaged(self, fault: Exception) -> bool:
        self._close()
        if getattr(fault, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            with suppress(OSError):
                os.unlink(self._file())
                return True
        return False

    def _close(self) -> None:
        if self._db:
            self._db.close()
            self._db = None


def by_guard(how: str, guard: str) -> str:
    """Name the count of calls that one guard of a fact stopped, or saw repeated."""
    return f"{how} {checksum(guard)}"


def checksum(text: str) -> str:
    data = text.encode(errors="replace")
    return f"{zlib.crc32(data):08x}{zlib.adler32(data):08x}"
