"""One writer at a time in a worktree: a lock against other writers, and a wait for git.

The system frees the lock when its holder dies. The `filelock` package would do this too, but
importing it takes longer than a whole write.
"""

import os
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from passdown.formats.problems import StorageError
from passdown.worktree.durable import WRITE_SECONDS, when_free
from passdown.worktree.git import Git

WAIT_SECONDS = 30.0
GIT_WAIT_SECONDS = 10.0
_STALE_SECONDS = 60.0
_PARENT_SECONDS = 0.5
_STASH_SECONDS = 0.5
_PAUSE_SECONDS = 0.02 if sys.platform == "win32" else 0.003  # a try costs more there


def _try_lock(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as cause:
        # Wine refuses without an error number.
        if isinstance(cause, BlockingIOError | PermissionError) or not cause.errno:
            return False
        raise
    return True


def _acquire(path: str, flags: int, wait: float) -> int:
    """Open and lock a path. Each try opens it anew, since git may have replaced the file.

    The wait starts again when a lock file changes hands, so a queue that moves refuses nobody.
    """
    deadline, taken_at = time.monotonic() + wait, None
    while True:
        with ExitStack() as stack:
            descriptor = when_free(lambda: os.open(path, flags, 0o666), min(wait, WRITE_SECONDS))
            stack.callback(os.close, descriptor)
            if _try_lock(descriptor):
                stack.pop_all()
                return descriptor
            status = os.fstat(descriptor)
        if wait and stat.S_ISREG(status.st_mode) and status.st_mtime_ns != taken_at:
            deadline, taken_at = time.monotonic() + wait, status.st_mtime_ns
        if time.monotonic() > deadline:
            raise StorageError(
                f"another writer has held {path} for more than {wait:g} s",
                "Nothing was written. Wait for that process, then run the command again.",
            )
        time.sleep(_PAUSE_SECONDS)


@contextmanager
def locked(file: str, wait: float = WAIT_SECONDS) -> Iterator[None]:
    descriptor = _acquire(file, os.O_RDWR | os.O_CREAT, wait)
    try:
        with suppress(OSError):
            os.utime(file)  # shows those who wait that it has changed hands
        yield
    finally:
        os.close(descriptor)


@contextmanager
def locked_folder(folder: str, wait: float = WAIT_SECONDS) -> Iterator[bool]:
    """Lock a folder itself, which needs no right to write in it, and say whether that worked.

    Windows and some network file systems cannot.
    """
    with ExitStack() as stack:
        is_locked = False
        if sys.platform != "win32":
            with suppress(OSError):
                stack.callback(os.close, _acquire(folder, os.O_RDONLY, wait))
                is_locked = True
        yield is_locked


def _status(file: str) -> os.stat_result | None:
    with suppress(OSError):
        return os.stat(file)
    return None


class GitActivity:
    """Notices git rewriting the worktree. It takes no lock of ours, and would overwrite a write.

    Taking git's own lock would make the user's commands fail, and a kill would leave it behind.
    """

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
            if not self._waits or spent > GIT_WAIT_SECONDS or age > _STALE_SECONDS:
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
