"""Keep the failures in a stream of calls, from hooks or transcripts, and hashes of what worked."""

import json
import time
from collections.abc import Iterable

from passdown.formats import shell
from passdown.services.lessons import mistakes
from passdown.services.lessons.mistakes import Call, Failure
from passdown.worktree.seen import _KEPT_SECONDS, Seen, _hash
from passdown.worktree.tree import STATE

_PATIENCE = 5  # the successful calls after a failure, among which its correction is looked for
_FIELDS = ", ".join(Failure._fields)


class Ledger(Seen):
    """What the hooks have kept on this machine."""

    most_rows = {"failures": 2_000, "worked": 50_000, "failure_times": 20_000}  # noqa: RUF012

    def is_on(self) -> bool:
        if "keep" not in self._tree.text("passdown.toml", follow=True).lower():
            return True  # without the parser, which would slow every hook
        from passdown.worktree.settings import Settings

        return Settings(self._tree).get("keep_commands", True)

    def keep(self, call: Call) -> str:
        """Keep a hook's call, and give the key of the lesson that it made, if nobody was asked."""
        if not self._tree.exists(STATE):
            return ""  # a run leaves no trace in a project that does not use Passdown
        if not self.is_on():
            for table in self.most_rows:
                if self._read(f"SELECT 1 FROM {table} LIMIT 1"):
                    self._write(f"DELETE FROM {table}")
            return ""
        is_due = "SELECT count(DISTINCT run) > 1 AND NOT max(asked) FROM failures WHERE key = ?"
        with self.together():
            keys = self.add(call._replace(folder=self._tree.root))
            keys = [key for key in keys if self._read(is_due, key) == [(1,)]]
        if not keys:
            return ""
        from passdown.services.lessons.lessons import lessons

        return next((key for key in keys if any(lessons([self], key))), "")

    def add(self, call: Call) -> list[str]:
        """Take in a run's next call, and list the keys of the mistakes it makes or corrects."""
        if reason := call.command and shell.failure(call.command, call.output, call.code):
            if not (failure := mistakes.failure(call, reason)):
                return []
            insert = f"INSERT OR IGNORE INTO failures ({_FIELDS}, patience) VALUES"
            self._write(f"{insert} (?, ?, ?, ?, ?, ?, ?, ?, ?)", *failure, _PATIENCE)
            self.keep_times([failure])
            return [failure.key]
        corrected = []
        for failed in self._failures("run = ? AND patience AND time <= ?", call.run, call.time):
            # After an edit, a test may pass for another reason than the command.
            is_mended = not (call.command or failed.word)
            fix = None if is_mended else mistakes.correction(failed, call)
            update = "UPDATE failures SET correction = ?, patience = (patience - 1) * ?"
            where = "WHERE run = ? AND id = ?"
            self._write(f"{update} {where}", fix or "", fix == "", call.run, failed.id)
            corrected += [failed.key] * bool(fix)
        if call.command:
            hashes = json.dumps([*map(_hash, mistakes.patterns(call))])
            latest = "max(?2, coalesce((SELECT time FROM worked WHERE hash = j.value), 0))"
            select = f"SELECT j.value, {latest} FROM json_each(?1) AS j"
            self._write(f"REPLACE INTO worked (hash, time) {select}", hashes, call.time)
            self._trim("worked")
        return corrected

    def claim_asking(self, key: str) -> bool:
        never = "NOT (SELECT max(asked) FROM failures WHERE key = ?1)"
        return bool(self._write(f"UPDATE failures SET asked = 1 WHERE key = ?1 AND {never}", key))

    def failures(self, key: str = "%") -> list[Failure]:
        return self._failures("key LIKE ? AND at >= ?", key, time.time() - _KEPT_SECONDS)

    def has_worked(self, pattern: str, since: float = 0) -> bool:
        query = "SELECT 1 FROM worked WHERE hash = ? AND time >= ?"
        return bool(self._read(query, _hash(pattern), since))

    def keep_times(self, failures: Iterable[Failure]) -> None:
        rows = json.dumps([(each.key, _hash(each.run + each.id), each.time) for each in failures])
        values = ", ".join(f"json_extract(value, '$[{n}]')" for n in range(3))
        insert = "INSERT OR IGNORE INTO failure_times (key, call, time)"
        self._write(f"{insert} SELECT {values} FROM json_each(?)", rows)
        self._trim("failure_times", "failures")

    def times(self, key: str) -> list[float]:
        """List when a lesson's failures were, in seconds. Times outlast the text."""
        query = "SELECT time FROM failure_times WHERE key = ? ORDER BY time"
        return [failed for (failed,) in self._read(query, key)]

    def _failures(self, where: str, *values: object) -> list[Failure]:
        query = f"SELECT {_FIELDS} FROM failures WHERE {where} ORDER BY time"
        return [Failure(*row) for row in self._read(query, *values)]

    def _trim(self, *tables: str) -> None:
        for table in tables:
            newest = f"(SELECT max(rowid) FROM {table})"
            self._write(f"DELETE FROM {table} WHERE rowid <= {newest} - ?", self.most_rows[table])


class Scratch(Ledger):
    """What transcripts hold, kept only while they are read."""

    most_rows = {"failures": 100_000, "worked": 10**9, "failure_times": 0}  # noqa: RUF012
