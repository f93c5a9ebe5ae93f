"""What a reader takes and gives: the file or folder to import, and its records as items.

A source is only ever read, and never through a symlink.
"""

import os
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple, Self

from passdown.formats import limits, secrets, times
from passdown.formats.problems import InvalidError, NotFoundError, Problem, invalid, warning
from passdown.formats.text import command_line
from passdown.services.search.query import periods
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
SUPERSEDES = "supersedes"
SUPERSEDED_BY = "superseded_by"
PARTLY = "partly_"  # before either of them, it retires nothing
# Put first in a pattern, this takes fenced and inline code, so that no link is found inside.
CODE = r"(?ms)^ {0,3}(?P<fence>```|~~~).*?(?:^ {0,3}(?P=fence)|\Z)|`[^`\n]{1,500}`"
# In a table, the pipe before a link's label is escaped.
WIKI_LINK = r"\[\[(?P<target>[^\[\]|#\n]{1,300}?)(?:(?:\\?\||#)[^\[\]\n]{0,300})?\]\]"
_WIKI_LINKS = re.compile(f"{CODE}|{WIKI_LINK}")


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


class Link(NamedTuple):
    relation: str
    target: str  # as the source names it


@dataclass(kw_only=True)
class Item:
    """One record of any source, in terms that belong to no format."""

    file: str  # within the source
    line: int = 1
    key: str = ""  # which record this is; it outlasts edits, and holds no machine's path
    content: Any = None  # what the record says, to tell whether it has changed
    kind: Literal["fact", "plan", "brief"] = "fact"
    id: str = ""  # the source's own
    names: list[str] = field(default_factory=list)  # what else links may call it
    whole_file: bool = False  # a link to the file means this item
    personal: bool = False  # it is about the user, and so stays out of a project
    title: str = ""
    name: str = ""  # the words for its id, where the title does not tell it from others
    body: str = ""
    type: str = "fact"
    status: str = ""  # of a fact: draft, stable or deprecated
    date: str = ""
    author: str = ""
    tags: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)  # those of the project that it is about
    links: list[Link] = field(default_factory=list)
    plan: dict[str, Any] = field(default_factory=dict)  # a plan's own front matter
    fields: dict[str, Any] = field(default_factory=dict)  # all else that the record has
    origin: dict[str, Any] = field(default_factory=dict)  # more on where it came from


class Format(NamedTuple):
    name: str
    label: str
    endings: tuple[str, ...]  # of the files that it reads
    places: tuple[str, ...]  # where a project usually keeps it
    recognises: Callable[[Source], object]
    read: Callable[[Source], Iterable[Item]]


def wiki_links(text: str) -> list[Link]:
    targets = (found["target"] for found in _WIKI_LINKS.finditer(text))
    return [Link("links_to", target.strip()) for target in targets if target]


def text_of(value: Any) -> str:
    """Return a text or a number as text, and nothing for any other value."""
    return str(value).strip() if type(value) in (str, int, float) else ""


def take(fields: dict[str, Any], key: str) -> str:
    """Remove a field and return its text. One of another shape stays, so that it is not lost."""
    return text_of(fields.pop(key)) if type(fields.get(key)) in (str, int, float) else ""


def take_all(fields: dict[str, Any], key: str) -> list[str]:
    """Remove a field and return its texts, from a list or from one text with commas."""
    value = fields.get(key)
    values = value if isinstance(value, list) else text_of(value).split(",")
    texts = [text for each in values if (text := text_of(each))]
    if len(texts) == len(values):
        del fields[key]
    return list(dict.fromkeys(texts))


def instant(*values: Any) -> str:
    """Return the first value that is an ISO 8601 time or a date with its month's name, in UTC."""
    for text in filter(None, map(text_of, values)):
        if moment := times.parse_instant(text):
            return times.stamp(moment)
        for first, last in periods(text[:100])[:1]:
            if first == last:
                return f"{first}T00:00:00Z"
    return ""
