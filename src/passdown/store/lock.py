"""One writer at a time in a worktree. The system frees the lock when its holder dies.

The `filelock` package would do this too, but importing it takes longer than a whole write.
"""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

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


@contextmanager
def locked(file: str, wait: float = WAIT_SECONDS) -> Iterator[None]:
    descriptor = os.open(file, os.O_RDWR | os.O_CREAT, 0o666)
    try:
        deadline = time.monotonic() + wait
        while not _try_lock(descriptor):
            if time.monotonic() > deadline:
                raise StorageError(
                    f"another writer has held {file} for more than {wait:g} s",
                    "Nothing was written. Wait for that process, then run the command again.",
                )
            time.sleep(0.003)
        yield
    finally:
        os.close(descriptor)
