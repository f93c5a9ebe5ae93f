"""Replace a file without losing a save by an editor, which takes no lock.

An editor that opened the file just before the rename would write to a file that has no name any
more. On Linux a lease makes that open wait, so the old file can be put back before it goes on.
"""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO

from passdown.worktree import durable

_WAIT_SECONDS = 0.2  # for a save to end; some network file systems never grant a lease


def spare_name(file: str) -> str:
    return durable.temporary(file, "old")


class OldFile:
    """The file that is being replaced, kept open."""

    def __init__(self, file: str, stream: IO[bytes]) -> None:
        self._file, self._stream = file, stream
        self._leased = self._lease()

    def _lease(self) -> bool:
        if sys.platform != "linux":
            return False
        import fcntl
        import signal

        try:  # first, because a lease without a way back would only delay the editor into a loss
            durable.remove(spare_name(self._file))
            os.link(self._file, spare_name(self._file))
        except OSError:
            return False
        end = time.monotonic() + _WAIT_SECONDS
        while time.monotonic() < end:
            try:
                # An editor's open sends us a signal, and the usual one would end this process.
                fcntl.fcntl(self._stream, fcntl.F_SETSIG, signal.SIGURG)
                fcntl.fcntl(self._stream, fcntl.F_SETLEASE, fcntl.F_RDLCK)
                return True
            except BlockingIOError:  # it is open for writing
                time.sleep(0.001)
            except OSError:
                break
        return False

    def put_back_if_wanted(self) -> bool:
        """Give the file its name again if an editor is waiting to open it."""
        if sys.platform != "linux" or not self._leased:
            return False
        import fcntl

        wanted = fcntl.fcntl(self._stream, fcntl.F_GETLEASE) != fcntl.F_RDLCK
        if wanted:
            os.replace(spare_name(self._file), self._file)
        return wanted

    def read(self) -> bytes:
        """The held file's bytes, which show a save that ended just before the rename."""
        return self._stream.read()


@contextmanager
def holding(file: str) -> Iterator[OldFile | None]:
    """Hold a file open while it is replaced. Gives None for a missing file, and on Windows."""
    if sys.platform == "win32" or not os.path.isfile(file):
        yield None
        return
    with open(file, "rb") as stream:
        try:
            yield OldFile(file, stream)
        finally:
            with suppress(OSError):
                durable.remove(spare_name(file))
