"""Notice git rewriting the worktree. It takes no lock of ours, and would overwrite a write.

Taking git's own lock instead would make the user's commands fail, and a kill would leave it behind.
"""

import os
import time
from contextlib import suppress

from passdown.formats.problems import StorageError
from passdown.worktree.git import Git

WAIT_SECONDS = 10.0
_STALE_SECONDS = 60.0
_PARENT_SECONDS = 0.5
_STASH_SECONDS = 0.5


def _status(file: str) -> os.stat_result | None:
    with suppress(OSError):
        return os.stat(file)
    return None


class GitActivity:
    """Watches one worktree for the length of one write."""

    def __init__(self, git: Git, waits: bool = True) -> None:
        self._git, self._waits = git, waits
        self._folder = git.folder if git.present else ""
        self._index = os.path.join(self._folder, "index")
        self._seen: tuple[int, int] | None = None

    def wait(self) -> bool:
        """Wait until git is idle, and say whether it has been at work since the last call."""
        if not self._folder:
            return False
        began, waited = time.monotonic(), False
        while sign := self._index_lock() or self._stash():
            file, age = sign
            spent, waited = time.monotonic() - began, True
            # Git sets GIT_PREFIX for its hooks and drivers, and keeps its lock until they end.
            if "GIT_PREFIX" in os.environ and spent > _PARENT_SECONDS:
                self._folder = ""
                return False
            if not self._waits or spent > WAIT_SECONDS or age > _STALE_SECONDS:
                raise StorageError(
                    f"git is changing this worktree, or died and left {file}; nothing was written",
                    "Run the command again when git has ended. If none runs, delete that file.",
                )
            time.sleep(0.005)
        index, before = _status(self._index), self._seen
        self._seen = (index.st_ino, index.st_mtime_ns) if index else None
        return waited or self._seen != before

    def _index_lock(self) -> tuple[str, float] | None:
        """Return git's lock and its age, while git may still replace files.

        Git fills the lock once it is done with them. A commit holds a full one for as long as its
        hooks and its editor run.
        """
        lock = _status(file := f"{self._index}.lock")
        return (file, time.time() - lock.st_mtime) if lock and not lock.st_size else None

    def _stash(self) -> tuple[str, float] | None:
        """Find the sign of a stash between its snapshot and its reset, when it holds no lock."""
        with suppress(OSError):
            for name in os.listdir(self._folder):
                file = os.path.join(self._folder, name)
                age = time.time() - os.stat(file).st_mtime if "index.stash." in name else None
                if age is not None and age < _STALE_SECONDS:  # git ignores one that a kill left
                    return file, age
        log = _status(file := os.path.join(self._git.common_folder, "logs", "refs", "stash"))
        index = _status(self._index)
        if log and index and log.st_mtime_ns >= index.st_mtime_ns:
            age = time.time() - log.st_mtime
            return (file, age) if 0 <= age < _STASH_SECONDS else None
        return None
