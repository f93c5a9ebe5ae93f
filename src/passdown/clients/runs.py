"""What the hooks know of one run, as small files in `.passdown/runs/`.

A run's first file holds the commit that it started at, and its own time is the run's start.
"""

import contextlib
import os
import re

from passdown.store.store import Store

_KEPT_SECONDS = 30 * 24 * 3600


class Run:
    def __init__(self, store: Store, session: str) -> None:
        self._store = store
        self._file = store.tree.state_file(
            "runs", "run-" + re.sub("[^0-9A-Za-z]", "-", session[-80:])
        )

    @property
    def begun(self) -> bool:
        return os.path.isfile(self._file)

    def begin(self) -> None:
        self._store.tree.make_state()
        os.makedirs(folder := os.path.dirname(self._file), exist_ok=True)
        with contextlib.suppress(FileNotFoundError):
            os.unlink(self._file)
        self.unset("reminded")
        with open(self._file, "x", encoding="utf-8") as stream:
            stream.write(self._store.git.head())
        oldest = os.stat(self._file).st_mtime - _KEPT_SECONDS
        for entry in list(os.scandir(folder)):
            with contextlib.suppress(OSError):
                if entry.stat(follow_symlinks=False).st_mtime < oldest:
                    os.unlink(entry.path)

    def is_set(self, flag: str) -> bool:
        return os.path.lexists(f"{self._file}.{flag}")

    def set(self, flag: str) -> bool:
        """Whether this call was the one that set it."""
        try:
            open(f"{self._file}.{flag}", "x").close()
        except OSError:
            return False
        return True

    def unset(self, flag: str) -> bool:
        """Whether it was set."""
        try:
            os.unlink(f"{self._file}.{flag}")
        except OSError:
            return False
        return True

    def unrecorded(self) -> list[str]:
        """The files that the run changed, unless it left a note, a report or a handoff."""
        from passdown.worktree.journal import Journal

        store, started = self._store, os.stat(self._file).st_mtime_ns
        for entry, file in Journal(store.tree).history():
            if os.stat(file).st_mtime_ns <= started:
                break
            if any(map(self._hands_off, entry.paths)):
                return []
        with open(self._file, encoding="utf-8", errors="replace") as stream:
            commit = stream.read(64)
        changed = self._touched(commit, started)
        # A note written by hand counts. One that came with a pull is someone else's.
        if any(map(self._hands_off, changed)) and any(
            map(self._hands_off, self._touched(store.git.head(), started))
        ):
            return []
        return [path for path in changed if not store.is_own(path)]

    def _hands_off(self, path: str) -> bool:
        kind = self._store.kind_of(path)
        return kind is not None and kind.hands_off

    def _touched(self, commit: str, started: int) -> list[str]:
        """What differs from the commit, less what was so before the run began."""
        git, root = self._store.git, self._store.tree.root
        if not git.present:
            return []
        records = self._store.settings.run_records
        paths = git.changed_since(commit, records) if commit.isalnum() else git.files()
        return [path for path in paths if _changed_at(os.path.join(root, path)) > started]


def _changed_at(file: str) -> int:
    """A deleted file goes by the folder that lost it."""
    while not os.path.lexists(file):
        file = os.path.dirname(file)
    status = os.lstat(file)
    return max(status.st_mtime_ns, status.st_ctime_ns)
