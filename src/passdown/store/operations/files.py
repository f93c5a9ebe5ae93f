"""A file that was named on the command line."""

import os
import sys
from typing import IO

from passdown.formats import limits
from passdown.formats.problems import NotFoundError, UsageError
from passdown.formats.text import decode


class File:
    """Names a file, which is not opened until it is read. `-` stands for standard input."""

    def __init__(self, typed: str, folder: str) -> None:
        if not typed.strip():
            raise UsageError("a file or folder has an empty name", "Write . for this folder.")
        self.typed = typed
        self.name = "standard input" if typed == "-" else typed
        self._folder = folder

    @property
    def path(self) -> str:
        """Locate the file: in the folder of `-C`, as in git, unless only our own folder has it."""
        name = os.path.expanduser(self.typed)
        if self._folder == ".":
            return name
        inside = os.path.join(self._folder, name)
        only_here = os.path.exists(name) and not os.path.exists(inside)
        return os.path.abspath(name if only_here else inside)

    def open(self) -> IO[bytes]:
        try:
            return sys.stdin.buffer if self.typed == "-" else open(self.path, "rb")
        except (FileNotFoundError, IsADirectoryError):
            hint = "Check the name, or use - for standard input."
            raise NotFoundError(f"there is no file {self.typed}", hint) from None

    def read(self, limit: int | None = None) -> str:
        """Read the file's text. By default its name sets the limit on its size."""
        limit = limit or limits.size_limit(self.typed)
        with self.open() as stream:
            data = stream.read(limit + 1)
        limits.check_size(self.name, len(data), limit)
        return decode(data, self.name)[0]
