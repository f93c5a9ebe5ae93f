"""The files of one worktree. Every path that memory names is confined here."""

import os
import re
import stat
import sys
from collections.abc import Iterable
from contextlib import suppress

from passdown.formats import limits
from passdown.formats.document import Document
from passdown.formats.problems import NotFoundError, PassdownError, storage_error
from passdown.worktree.durable import READ_SECONDS, when_free
from passdown.worktree.git import Git, is_worktree

STATE = ".passdown"
PENDING = f"{STATE}/journal/pending"
_BINARY = getattr(os, "O_BINARY", 0)
_JUST_DELETED = re.compile(r"\\\\\?\\|\w:\\\$Extend\\")
_PLAIN = re.compile(r"\w[\w.-]*(?:/\w[\w.-]*)*")


def find_root(start: str, markers: Iterable[str]) -> str:
    """Find the nearest worktree above `start`; outside git, the nearest folder with a marker."""
    start = os.path.realpath(start)
    if os.path.isfile(start):
        start = os.path.dirname(start)
    if not os.path.isdir(start):
        raise NotFoundError(f"{start} is not a folder", "Name a folder inside the repository.")
    folders = [start]
    while (parent := os.path.dirname(folders[-1])) != folders[-1]:
        folders.append(parent)
    names = list(markers)
    marked = (f for f in folders if any(os.path.lexists(os.path.join(f, n)) for n in names))
    return next(filter(is_worktree, folders), None) or next(marked, start)


def is_within(path: str, folder: str) -> bool:
    return not folder or path == folder or path.startswith(folder + "/")


def join(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name


def after_moves(path: str, moves: dict[str, str]) -> str:
    """Return where a path is after these files and folders have moved, in their order."""
    for old, new in moves.items():
        path = new + path[len(old) :] if is_within(path, old) else path
    return path


def _real(file: str) -> str:
    """Return where a name really leads, even if another process deletes the file meanwhile.

    Windows then gives the name in its long form, or in the folder where it keeps deleted files.
    """
    real = os.path.realpath(file)
    if sys.platform == "win32" and _JUST_DELETED.match(real) and not os.path.islink(file):
        folder, name = os.path.split(os.path.abspath(file))
        return real if os.path.isdir(file) else os.path.join(os.path.realpath(folder), name)
    return real


def read_limited(file: str, path: str) -> bytes:
    """Read a file's bytes. One past its limit is refused before it is read."""
    # `open` takes twice as long for a small file.
    handle = when_free(lambda: os.open(file, os.O_RDONLY | _BINARY), READ_SECONDS)
    try:
        limits.check_size(path, size := os.fstat(handle).st_size)
        data = os.read(handle, size + 1)
        if len(data) != size:  # it is being written, or the system gave only a part
            data += b"".join(iter(lambda: os.read(handle, 1 << 16), b""))
        return data
    finally:
        os.close(handle)


class Tree:
    """Paths are relative to the root, with forward slashes, unless a name says `file`."""

    def __init__(self, root: str) -> None:
        self.root = root

    def resolve(self, path: str, base: str = "") -> str:
        """Follow a path's links, from the root. One that leaves the worktree is refused."""
        if not base and self._is_plain(path):
            return path
        try:
            real = _real(os.path.join(base or self.root, path.replace("\\", "/")))
            relative = os.path.relpath(real, self.root).replace(os.sep, "/")
        except ValueError:  # a NUL, or another drive
            relative = ".."
        parts = [part.lower().rstrip(" ") for part in relative.split("/")]
        if parts[0] == "..":
            hint = "Name a path inside the repository, with no symlink that leads out of it."
            raise NotFoundError(f"{path} lies outside the repository", hint)
        if parts[0] == STATE or any(part.rstrip(".") in (".git", "git~1") for part in parts):
            hint = f"Name a path outside .git/ and {STATE}/."
            raise NotFoundError(f"{path} lies in a folder that holds no memory", hint)
        return "" if relative == "." else relative

    def file(self, path: str) -> str:
        """Return the absolute name of a memory file, which no symlink may stand in for."""
        if os.path.normcase(self.resolve(path)) != os.path.normcase(path):
            hint = "Replace the link with the real file or folder."
            raise NotFoundError(f"{path} is a symlink, or is reached through one", hint)
        return os.path.join(self.root, path.replace("/", os.sep))

    def follow(self, path: str) -> str:
        """Return the real path behind a conventional name, so that git and Passdown agree on it.

        A link that is unsafe to follow is returned as it is, and `file` then refuses it. Unsafe is
        one that leaves the worktree, or leads to another type of file or to what git ignores.
        """
        if not path or self._is_plain(path):
            return path
        try:
            real = self.resolve(path)
        except NotFoundError:
            return path
        if real == path or is_within(path, real):
            return path
        git = Git(self.root)
        if os.path.isdir(os.path.join(self.root, real)):
            hidden = git.ignored_within(real)
            unsafe = any(name.lower().endswith((".md", ".json")) for name in hidden)
        else:
            unsafe = os.path.splitext(real)[1] != os.path.splitext(path)[1]
        return path if unsafe or git.ignored([real]) else real

    def _is_plain(self, path: str) -> bool:
        """Tell whether the path is plainly inside the root, so that it needs no resolving."""
        if sys.platform == "win32" or not _PLAIN.fullmatch(path):
            return False
        file = self.root
        return not any(os.path.islink(file := f"{file}/{name}") for name in path.split("/"))

    def read(self, path: str) -> Document | None:
        file = self.file(path)
        try:
            if not stat.S_ISREG(os.lstat(file).st_mode):
                raise NotFoundError(f"{path} is not a regular file", "Move it out of the way.")
            return Document(path, read_limited(file, path))
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as cause:
            raise storage_error(cause) from cause

    def try_read(self, path: str) -> Document | None:
        """Read a file, but count one that is refused or cannot be read as missing."""
        with suppress(PassdownError):
            return self.read(path)
        return None

    def text(self, path: str, *, follow: bool = False) -> str:
        """Return the file's text, or nothing on any fault. With `follow`, a link may lead to it."""
        with suppress(OSError, PassdownError):
            if document := self.read(self.resolve(path) if follow else path):
                return document.text
        return ""

    def exists(self, path: str) -> bool:
        return os.path.lexists(os.path.join(self.root, path))

    def is_file(self, path: str) -> bool:
        """Tell whether the path leads to a regular file inside the worktree."""
        try:
            return os.path.isfile(os.path.join(self.root, self.resolve(path)))
        except NotFoundError:
            return False

    def names(self, folder: str) -> list[str]:
        try:
            return sorted(os.listdir(self.file(folder)))
        except (FileNotFoundError, NotADirectoryError):
            return []

    def walk(self, folder: str = "") -> list[str]:
        """List every file below a folder, less dependencies and the folders of git and Passdown."""
        found = []
        for parent, folders, names in os.walk(self.file(folder)):
            folders[:] = set(folders) - {".git", STATE, "node_modules", ".venv"}
            base = os.path.relpath(parent, self.root).replace(os.sep, "/")
            found += [join("" if base == "." else base, name) for name in names]
        return sorted(found)

    def remove_empty_folders(self, paths: Iterable[str]) -> None:
        """Remove the folders of these files, as far up as they are empty."""
        for path in paths:
            with suppress(OSError):
                os.removedirs(os.path.dirname(self.file(path)))

    def state_file(self, *names: str) -> str:
        """Name a file under `.passdown/` absolutely. A link, as from a clone, is refused."""
        file = os.path.join(self.root, STATE, *names)
        if os.path.normcase(_real(file)) != os.path.normcase(file):
            message = f"{'/'.join([STATE, *names])} is a symlink, or is reached through one"
            raise NotFoundError(message, f"Remove {STATE}; it holds only caches and undo history.")
        return file

    @property
    def pending_copy(self) -> str | None:
        """Name where an unfinished write is kept out of reach of `git clean`. None outside git."""
        git = Git(self.root)
        return os.path.join(git.folder, "passdown-pending") if git.present else None

    def has_unfinished_write(self) -> bool:
        copy = self.pending_copy
        return self.exists(PENDING) or bool(copy and os.path.exists(copy))

    def make_state(self) -> None:
        ignore = self.state_file(".gitignore")
        if not os.path.exists(ignore) or not os.path.getsize(ignore):
            os.makedirs(os.path.dirname(ignore), exist_ok=True)
            with open(ignore, "w", encoding="utf-8") as stream:
                stream.write("*\n")
