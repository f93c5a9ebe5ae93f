"""Answer questions about the records from SQLite. No SQL on its tables stands outside here."""

from __future__ import annotations

import json
import zlib
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from passdown.formats import problems
from passdown.store.index import reach
from passdown.store.index.database import Database
from passdown.store.index.records import Record, Scope, normal
from passdown.store.index.rows import SELECT, record_from
from passdown.worktree import stamps

if TYPE_CHECKING:
    from passdown.formats.problems import Problem

_NEWEST_FIRST = "ORDER BY date DESC, id DESC, path"
_WITH_KEY = "number IN (SELECT number FROM keys WHERE name = ? AND value = ?)"
_NEWER = "FROM keys CROSS JOIN records USING (number) WHERE name = 'supersedes' AND kind = ?1"


class Index(Database):
    """Queries over the records, as they were on disk when it was opened."""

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

    def recallable_values(self, name: str) -> list[str]:
        """List the distinct values that recallable records have for this key."""
        query = "SELECT DISTINCT value FROM keys CROSS JOIN records USING (number) WHERE name = ?"
        return [value for (value,) in self.query(f"{query} AND recallable ORDER BY value", [name])]

    def key_values(self, name: str) -> list[str]:
        """List the distinct values that records have for this key, in order."""
        query = "SELECT DISTINCT value FROM keys WHERE name = ? ORDER BY value"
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

    def paths(self) -> list[str]:
        return [path for (path,) in self.query("SELECT path FROM files")]

    def hashes(self) -> dict[int, dict[str, str]]:
        """Give each file that was read the hash of its content, by the position of its place."""
        query = "SELECT CAST(folder AS INT), path, hash FROM files WHERE hash != 'unread'"
        found: dict[int, dict[str, str]] = {}
        for position, path, content_hash in self.query(query):
            found.setdefault(position, {})[path] = content_hash
        return found

    def ids(self, kind: str | None = None) -> list[str]:
        query = "SELECT id FROM records WHERE ?1 IS NULL OR kind = ?1"
        return [id for (id,) in self.query(query, [kind])]

    def note_teams(self, teams: Sequence[Index], signs: Sequence[str], began: int) -> None:
        """Keep the teams' scopes and guards for `reach`, until one of these files changes."""
        if self._hasty and reach.noted(self.query, self._tree.root, reach.teams_row()):
            return
        keys = [
            [k for team in teams for k in team.recallable_values(n)] for n in ("scope", "guard")
        ]
        settled = stamps.settled(self._tree.root, signs, began)
        if settled is not None and not any(team._is_partial for team in teams):
            self.cached(
                reach.teams_row(), reach.note(reach.version(self.query), settled, keys), bool
            )

    def problems(self) -> list[Problem]:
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
