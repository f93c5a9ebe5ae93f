"""One writer at a time in a worktree. The system frees the lock when its holder dies.

The `filelock` package would do this too, but importing it takes longer than a whole write.
"""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from passdown.problems import StorageError

WAIT_SECONDS = 30.0


def _try_lock(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True


def _acquire(path: str, flags: int, wait: float) -> int:
    """A locked descriptor. Each try opens the path anew, since git may have replaced the file."""
    deadline = time.monotonic() + wait
    while True:
        with ExitStack() as stack:
            descriptor = os.open(path, flags, 0o666)
            stack.callback(os.close, descriptor)
            if _try_lock(descriptor):
                stack.pop_all()
                return descriptor
        if time.monotonic() > deadline:
            raise StorageError(
                f"another writer has held {path} for more than {wait:g} s",
                "Nothing was written. Wait for that process, then run the command again.",
            )
        time.sleep(0.003)


@contextmanager
def locked(file: str, wait: float = WAIT_SECONDS) -> Iterator[None]:
    descriptor = _acquire(file, os.O_RDWR | os.O_CREAT, wait)
    try:
        yield
    finally:
        os.close(descriptor)


@contextmanager
def locked_folder(folder: str, wait: float = WAIT_SECONDS) -> Iterator[None]:
    """Lock a folder itself, which needs no right to write in it.

    Windows and some network file systems cannot, and there this locks nothing.
    """
    with ExitStack() as stack:
        with suppress(OSError):
            stack.callback(os.close, _acquire(folder, os.O_RDONLY, wait))
        yield
