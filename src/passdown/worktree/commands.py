"""Run a command that the caller typed, with no shell and no input. Nothing stored is ever run."""

import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import IO

from passdown.formats import limits
from passdown.formats.problems import InvalidError, NotFoundError

_LOOK_EVERY = 0.05  # seconds
_NO_SHELL = "Give the program and each argument apart. For a pipeline, use sh -c '...'."


def run(
    command: Sequence[str], folder: str, timeout: float | None, joined: bool = False
) -> tuple[int, bytes, bytes]:
    """Give a program's status, output and errors. With `joined`, the errors go into the output."""
    # On Windows, `which` finds the `.cmd` behind a name such as `npm`.
    bare = "/" not in command[0] and "\\" not in command[0]
    # Files and not pipes, which a child that outlives the command would hold open.
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        try:
            process = subprocess.Popen(
                [(shutil.which(command[0]) if bare else None) or command[0], *command[1:]],
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=out if joined else err,
            )
        except (OSError, ValueError) as cause:
            why = getattr(cause, "strerror", None) or cause
            raise NotFoundError(f"{command[0]} cannot be started: {why}", _NO_SHELL) from None
        with process:
            try:
                _wait(process, (out, err), timeout)
            finally:
                process.kill()
        out.seek(0)
        err.seek(0)
        return process.returncode, out.read(limits.JSON_BYTES), err.read(limits.JSON_BYTES)


def _wait(
    process: "subprocess.Popen[bytes]", files: Sequence[IO[bytes]], timeout: float | None
) -> None:
    started = time.monotonic()
    while process.returncode is None:
        if timeout is not None and time.monotonic() - started > timeout:
            raise InvalidError(f"the command did not end in {timeout:g} s", "Raise --timeout.")
        with suppress(subprocess.TimeoutExpired):
            process.wait(_LOOK_EVERY)
        if any(os.fstat(file.fileno()).st_size > limits.JSON_BYTES for file in files):
            fault = f"printed more than the limit of {limits.JSON_BYTES // limits.MIB} MiB"
            raise InvalidError(f"the command {fault}", "Have it print only its summary.")
