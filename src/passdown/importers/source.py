"""The file or folder that is imported. It is only ever read, and never through a symlink."""

import os
import posixpath
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from copy import copy
from functools import cached_property
from typing import Self

from passdown.formats import limits, secrets
from passdown.formats.problems import InvalidError, NotFoundError, Problem, invalid, warning
from passdown.formats.text import command_line
from passdown.store.store import Store
from passdown.worktree.tree import join, read_limited

# The rules that clients keep for one user: beside a project's own, or in the home folder.
_LOCAL_RULES = re.compile(r"(?i)(.*/)?(claude|agents|gemini)\.local\.md")
_HOME_RULES = re.compile(
    r"\.(claude|codex|gemini|copilot|cursor|kiro|config/opencode)/"
    r"([^/]+|(rules|steering|instructions)/.+)"
)
_REASONS = {
    "personal": "it is personal, and the project's memory is shared",
    "memory": "it is part of this memory already",
    "ignored": "git ignores it; name it to import it",
    "symlink": "a symlink is not followed",
    "too-deep": f"folders are nested deeper than the limit of {limits.DEPTH}",
}


def readable(name: str) -> str:
    """Return a file's name as text that can be stored, whatever the locale made of its bytes."""
    return name.encode(errors="surrogateescape").decode(errors="replace")


def base_name(name: str) -> str:
    return posixpath.splitext(posixpath.basename(readable(name)))[0]


class Source:
    """A file or folder to import. Names are relative to `folder`, with forward slashes."""

    def __init__(self, store: Store, location: str, typed: str) -> None:
        self.store, self.location = store, location
        self.is_folder = os.path.isdir(location)
        self.folder = location if self.is_folder else os.path.dirname(location)
        self.name = os.path.basename(location)
        try:
            self.in_repository: str | None = store.tree.resolve(self.folder)
        except NotFoundError:
            self.in_repository = None
        inside = self.in_repository is not None
        self.shown = (self.label("" if self.is_folder else self.name) or ".") if inside else typed
        self.skipped: list[Problem] = []
        self._barred: dict[str, str] = {}  # files that are not read, each with the code of why

    def below(self, place: str) -> "Source | None":
        location = os.path.join(self.location, *place.split("/"))
        is_link = os.path.normcase(os.path.realpath(location)) != os.path.normcase(location)
        if is_link or not (os.path.isdir(location) or os.path.isfile(location)):
            return None
        return Source(self.store, location, posixpath.join(self.shown, place))

    def sibling(self, name: str) -> "Source | None":
        """Return a file in the source's folder, also where the source is one file."""
        shown = self.shown if self.is_folder else posixpath.dirname(self.shown)
        return Source(self.store, self.folder, shown).below(name)

    def only(self, names: Iterable[str]) -> Self:
        """Give a source of these files alone. What is skipped in it is not listed here."""
        part = copy(self)
        part._files, part.skipped = list(names), [*self.skipped]
        return part

    def label(self, name: str) -> str:
        """Return a file's name as it is stored, which is the same on every machine."""
        outside = self.name if self.is_folder else ""
        path = join(outside if self.in_repository is None else self.in_repository, name)
        return readable(path.rstrip("/"))

    def _is_users_own(self, name: str) -> bool:
        """Say whether a client keeps this file for one user, and not for the project."""
        home = os.path.join(os.path.realpath(os.path.expanduser("~")), "")
        below = os.path.join(self.folder, name).removeprefix(home).replace(os.sep, "/")
        is_at_home = self.in_repository is None and _HOME_RULES.fullmatch(below)
        return bool(is_at_home or _LOCAL_RULES.fullmatch(name))

    def skip(self, name: str, line: int, code: str, reason: str = "", hint: str = "") -> None:
        inner = join("" if self.shown == "." else self.shown.rstrip("/"), name)
        path = secrets.redact(inner if self.is_folder else self.shown)
        if code == "personal":
            hint = f"For your personal memory: {command_line('passdown import --global', path)}"
        reason = secrets.redact(reason or _REASONS[code])
        self.skipped.append(warning(path, line, code, reason, hint))

    def notice(self, text: str) -> None:
        if (text := secrets.redact(text)) not in self.store.notices:
            self.store.notices.append(text)

    @contextmanager
    def skipping(self, name: str, line: int = 0) -> Iterator[None]:
        """Skip a record if the block finds it invalid. `line` is where the record starts."""
        try:
            yield
        except InvalidError as fault:
            first = fault.problems[0]
            own = {"secret": first.hint, "conflict": "If they are only an example, indent them."}
            hint = own.get(first.code, "Correct it and import again.")
            self.skip(name, line or first.line, first.code, first.message, hint)

    @cached_property
    def _files(self) -> list[str]:
        names = sorted(self._walk("", 0)) if self.is_folder else [self.name]
        inside, git = self.in_repository, self.store.git
        paths = {name: join(inside, name) for name in names} if inside is not None else {}
        # A source that is itself ignored was named on purpose. Ignored files within one were not.
        named = not self.is_folder or (inside and git.ignored([inside]))
        ignored = set() if named else git.ignored(list(paths.values()))
        for name in names:
            if not self.store.context.personal and self._is_users_own(name):
                self._barred[name] = "personal"
            elif name in paths and self.store.owner_of(paths[name]):
                self._barred[name] = "memory"
            elif paths.get(name) in ignored:
                self._barred[name] = "ignored"
        return [name for name in names if name not in self._barred]

    def _takes(self, name: str, entry: os.DirEntry[str]) -> bool:
        return entry.name[0] != "." and entry.name != "node_modules"

    def _walk(self, folder: str, depth: int) -> Iterator[str]:
        if depth > limits.DEPTH:
            self.skip(folder, 1, "too-deep")
            return
        try:
            with os.scandir(os.path.join(self.folder, folder)) as listing:
                entries = [e for e in listing if self._takes(join(folder, e.name), e)]
        except OSError as cause:
            self.skip(folder, 1, "unreadable", str(cause.strerror))
            return
        for entry in entries:
            name = join(folder, entry.name)
            if os.path.normcase(os.path.realpath(entry.path)) != os.path.normcase(entry.path):
                self.skip(name, 1, "symlink")
            elif entry.is_dir():
                yield from self._walk(name, depth + 1)
            elif entry.is_file():
                yield name
            else:
                self.skip(name, 1, "unreadable", "it is not a regular file")

    def files(self, endings: tuple[str, ...] = ("",)) -> list[str]:
        """List the files with these endings, or the one file that was named, whatever it is."""
        return [n for n in self._files if not self.is_folder or n.lower().endswith(endings)]

    def list_unread(self, endings: tuple[str, ...]) -> list[str]:
        """Skip the files that were passed over on purpose, and return those of other types."""
        read = set(self.files(endings))
        for name, code in self._barred.items():
            if name.lower().endswith(endings):
                self.skip(name, 1, code)
        return [name for name in self._files if name not in read]

    def read(self, name: str) -> bytes:
        try:
            return read_limited(os.path.join(self.folder, name), name)
        except OSError as cause:
            raise invalid(name, 1, "unreadable", str(cause.strerror)) from None


def open_source(store: Store, typed: str) -> Source:
    """Find a source by its path from where the memory was opened, or from the process's folder."""
    path = os.path.expanduser(typed) if "\0" not in typed else ""
    nearby = os.path.join(store.context.start, path)
    found = nearby if os.path.exists(nearby) and not store.context.personal else path
    if not path or not (os.path.isdir(found) or os.path.isfile(found)):
        hint = "Name the other tool's file or folder, as in `passdown import memory-bank`."
        raise NotFoundError(f"there is no file or folder {typed}", hint)
    return Source(store, os.path.realpath(found), typed)
