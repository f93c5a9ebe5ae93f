"""Wait for a file that another program has open.

Windows refuses to replace or delete such a file, and to open one in the middle of a rename.
Readers, editors and virus scanners all hold files for a moment.
"""

import errno
import sys
import time
from collections.abc import Callable
from typing import IO, TypeVar

WRITE_SECONDS = 5.0
READ_SECONDS = 1.0  # shorter, because a file that may never be read gives the same error
_PAUSE_SECONDS = 0.003

Value = TypeVar("Value")


def held_open(file: str) -> PermissionError:
    reason = "The file is open in another program, or access to it is denied"
    return PermissionError(errno.EBUSY, reason, file)


def when_free(attempt: Callable[[], Value], wait: float = WRITE_SECONDS) -> Value:
    """Call `attempt`, and on Windows call it again while it is denied a file."""
    deadline = time.monotonic() + wait
    while True:
        try:
            return attempt()
        except PermissionError as denied:
            if sys.platform != "win32":
                raise
            if time.monotonic() >= deadline:
                raise held_open(denied.filename2 or denied.filename) from denied
        time.sleep(_PAUSE_SECONDS)


def open_to_read(file: str) -> IO[bytes]:
    return when_free(lambda: open(file, "rb"), READ_SECONDS)
