"""One writer at a time in a worktree. The system frees the lock when its holder dies.

The `filelock` package would do this too, but importing it takes longer than a whole write.
"""

import os
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from passdown.formats.problems import StorageError
from passdown.worktree.windows_retry import WRITE_SECONDS, when_free

WAIT_SECONDS = 30.0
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
