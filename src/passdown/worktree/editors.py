"""Replace a file without losing a save by an editor, which takes no lock.

An editor that opened the file just before the rename would write to a file that has no name any
more. On Linux a lease makes that open wait, so the old file can be put back before it goes on.
A file that a program keeps open for writing is not replaced at all.
"""

import errno
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO

from passdown.worktree import durable, windows_retry


def spare_name(file: str) -> str:
    return durable.temporary(file, "old")


def _take_lease(stream: IO[bytes]) -> bool:
    """Take a read lease, and return False if some program has the file open for writing."""
    assert sys.platform == "linux"
    import fcntl
    import signal

    try:
        # An editor's open sends us a signal, and the usual one would end this process.
        fcntl.fcntl(stream, fcntl.F_SETSIG, signal.SIGURG)
        fcntl.fcntl(stream, fcntl.F_SETLEASE, fcntl.F_RDLCK)
    except BlockingIOError:
        return False
    return True


def _drop_lease(stream: IO[bytes]) -> None:
    assert sys.platform == "linux"
    import fcntl

    fcntl.fcntl(stream, fcntl.F_SETLEASE, fcntl.F_UNLCK)


def _grants_leases(unused: str) -> bool:
    """Try a file that nobody has open. Some network file systems call every file busy."""
    try:
        with open(os.open(unused, os.O_RDONLY | os.O_CREAT | os.O_EXCL), "rb") as stream:
            return _take_lease(stream)
    finally:
        durable.remove(unused)


class OldFile:
    """The file that is being replaced, kept open."""

    def __init__(self, file: str, stream: IO[bytes]) -> None:
        self._file, self._stream = file, stream
        self._leased = sys.platform == "linux" and self._lease()

    def _lease(self) -> bool:
        """Take a lease where the file system gives them. Raises if the file stays open to write."""
        spare, deadline = spare_name(self._file), time.monotonic() + windows_retry.WRITE_SECONDS
        try:
            durable.remove(spare)
            while not _take_lease(self._stream):
                if not _grants_leases(spare):
                    return False
                if time.monotonic() >= deadline:
                    raise windows_retry.held_open(self._file)
                time.sleep(0.005)
            os.link(self._file, spare)
        except OSError as cause:
            if cause.errno == errno.EBUSY:
                raise
            # A lease without a way back would only delay an editor into a loss.
            with suppress(OSError):
                _drop_lease(self._stream)
            return False
        return True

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
