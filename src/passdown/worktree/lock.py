"""One writer at a time in a worktree. The system frees the lock when its holder dies.

The `filelock` package would do this too, but importing it takes longer than a whole write.
"""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from passdown.problems import StorageError
from passdown.worktree.sharing import WRITE_SECONDS, when_free

WAIT_SECONDS = 30.0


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
    """A locked descriptor. Each try opens the path anew, since git may have replaced the file."""
    deadline = time.monotonic() + wait
    while True:
        with ExitStack() as stack:
            descriptor = when_free(lambda: os.open(path, flags, 0o666), min(wait, WRITE_SECONDS))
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
        if sys.platform != "win32":
            with suppress(OSError):
                stack.callback(os.close, _acquire(folder, os.O_RDONLY, wait))
        yield
