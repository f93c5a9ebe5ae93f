"""File operations that survive a power cut once they return, and that wait for a busy file.

Windows refuses to replace or delete a file that another program has open, and to open one in the
middle of a rename. Readers, editors and virus scanners all hold files for a moment.
"""

import contextlib
import errno
import os
import stat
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


def _flush(descriptor: int) -> None:
    if sys.platform == "darwin":  # its fsync leaves the data in the drive's cache
        import fcntl

        with contextlib.suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def flush_folder(folder: str) -> None:
    if sys.platform != "win32":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            _flush(descriptor)
        except OSError as cause:
            if cause.errno not in (errno.EINVAL, errno.ENOTSUP):  # some shares cannot
                raise
        finally:
            os.close(descriptor)


def make_folder(folder: str) -> None:
    if not os.path.isdir(folder):
        make_folder(os.path.dirname(folder))
        os.makedirs(folder, exist_ok=True)
        flush_folder(os.path.dirname(folder))


def temporary(file: str, role: str = "tmp") -> str:
    """Return a file's temporary name, fixed so that recovery finds it. The caller holds a lock."""
    folder, name = os.path.split(file)
    if len(spelled := os.fsencode(name)) > 200:  # a file system's limit is in bytes
        import zlib  # a hook loads this module, and writes nothing

        name = f"{spelled[:200].decode(errors='ignore')}{zlib.crc32(spelled):x}"
    return os.path.join(folder, f".{name}.passdown-{role}")


def remove(file: str, wait: float = WRITE_SECONDS) -> None:
    with contextlib.suppress(FileNotFoundError, NotADirectoryError):
        when_free(lambda: os.unlink(file), wait)


def move(source: str, target: str) -> None:
    when_free(lambda: os.replace(source, target))


def stage(file: str, data: bytes) -> None:
    """Put the bytes on disk beside the file, with its permissions, ready for `publish`."""
    make_folder(os.path.dirname(file))
    staged = temporary(file)
    remove(staged)
    try:
        with open(staged, "xb") as stream:
            with contextlib.suppress(FileNotFoundError):
                os.chmod(staged, stat.S_IMODE(os.stat(file).st_mode))
            stream.write(data)
            stream.flush()
            _flush(stream.fileno())
    except OSError as cause:
        remove(staged)
        cause.filename = file
        raise


def publish(file: str) -> None:
    """Put the staged file in place, in one try."""
    os.replace(temporary(file), file)


def write(file: str, data: bytes) -> None:
    stage(file, data)
    when_free(lambda: publish(file))
    flush_folder(os.path.dirname(file))
