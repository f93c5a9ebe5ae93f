"""List the files that an index is built from, with the stamps that tell which have changed."""

import os
import stat
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from operator import itemgetter
from typing import Any, NamedTuple

from passdown.formats.document import Document
from passdown.store.index.records import Place, Record
from passdown.worktree.git import Git
from passdown.worktree.stamps import settles_at
from passdown.worktree.tree import Tree, join

# name, size, modified, changed, inode. No program can set the change time back, so an edit that
# keeps the size and the modified time still shows.
Stamp = tuple[str, int, int, int, int]
Listing = tuple[list[Stamp], list[str]]  # a folder's files, and the folders to enter
# In place of a size, these mark what is reported and never read.
LINK, CLOSED_FOLDER, ODD_NAME = -1, -2, -3
_HERE = os.path.dirname(__file__)
_READERS = (_HERE, os.path.join(_HERE, "..", "..", "formats"))


class Source(NamedTuple):
    """One place of a kind, and how to read a file there."""

    kind: str
    place: Place
    is_memory: bool
    records: Callable[[Document], Iterable[Record]]


class Sources(NamedTuple):
    """All that an index is built from."""

    tree: Tree
    git: Git
    places: Sequence[Source]  # where two hold a file, the earlier one owns it
    code: Sequence[str]  # the folders of the code that makes records
    settings: str
    may_write: bool
    progress: Callable[[Sequence[Any], str], Iterable[Any]]
    notices: list[str]
    again: Callable[[], Any]  # makes these sources anew, for a rebuild
    hasty: bool = False  # for a frequent hook, which may not do much
    waits: bool = True  # for a long first index, or another process that is writing to it
    has_other_root: bool = False  # the caller named an operator root
    recalled: Sequence[str] = ()  # the kinds whose records a hook tells

    @property
    def patience(self) -> float:
        """Say how many seconds to wait for another process that is writing to the index."""
        return 30 if self.waits else 0.05

    def identity(self, file: str) -> str:
        """Sum up all that records depend on besides their files. The inode keeps out a clone's."""
        inode = os.stat(file).st_ino if os.path.isabs(file) else 0
        places = [(source.kind, *source.place) for source in self.places]
        known = ascii((file, inode, _code_stamp((*_READERS, *self.code)), self.settings))
        return known + ascii(places) if places else known


@cache
def _code_stamp(folders: tuple[str, ...]) -> int:
    """Hash the stamps of the files in these folders, once: a process keeps the code it loaded."""
    files = [each.stat() for folder in folders for each in os.scandir(folder) if each.is_file()]
    return hash(tuple(sorted((file.st_size, file.st_mtime_ns) for file in files)))


class Folder(NamedTuple):
    """The files that one place takes in one folder."""

    key: str
    path: str
    source: Source
    stamps: list[Stamp]
    digest: str  # of the stamps


def survey(
    sources: Sources, entered: list[str] | None = None, kinds: Sequence[str] | None = None
) -> list[Folder]:
    """List the folders of these kinds, or of all, with their files' stamps. `entered` gets each."""
    found = []
    for position, source in enumerate(sources.places):
        if kinds is not None and source.kind not in kinds:
            continue
        listed = dict(_walk(sources.tree, source.place, [] if entered is None else entered))
        if not source.is_memory:
            listed = _without_ignored(sources, listed)
        for path, stamps in listed.items():
            found.append(Folder(f"{position}:{path!a}", path, source, stamps, digest(stamps)))
    return found


def _walk(tree: Tree, place: Place, entered: list[str]) -> Iterator[tuple[str, list[Stamp]]]:
    """Yield each of the place's folders that has files to take."""
    entered.append(place.folder)
    top = os.path.join(tree.root, place.folder)
    if not os.path.isdir(top):
        return
    if os.path.normcase(os.path.realpath(top)) != os.path.normcase(os.path.normpath(top)):
        parent, _, name = place.folder.rpartition("/")
        yield parent, [(name, LINK, 0, 0, 0)]
        return
    waiting = [place.folder]
    while waiting:
        folder = waiting.pop()
        try:
            stamps, inner = lister(os.path.join(tree.root, folder), place)
        except OSError:
            stamps, inner = [("", CLOSED_FOLDER, 0, 0, 0)], []
        waiting += [join(folder, name) for name in inner]
        entered += [join(folder, name) for name in inner]
        if stamps:
            yield _escaped(folder), _with_odd_names_marked(folder, stamps)


def _with_odd_names_marked(folder: str, stamps: list[Stamp]) -> list[Stamp]:
    if "".join([folder, *map(itemgetter(0), stamps)]).isprintable():
        return stamps
    return [
        s if (folder + s[0]).isprintable() else (_escaped(s[0]), ODD_NAME, 0, 0, 0) for s in stamps
    ]


def _escaped(name: str) -> str:
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in name)


def _without_ignored(sources: Sources, listed: dict[str, list[Stamp]]) -> dict[str, list[Stamp]]:
    ignored = sources.git.ignored([join(path, s[0]) for path in listed for s in listed[path]])
    if ignored and (refusal := sources.git.refusal()):
        sources.notices.append(f"`search.folders` was not read, because git says: {refusal}")
    return {
        path: [s for s in stamps if s[1] >= 0 and join(path, s[0]) not in ignored]
        for path, stamps in listed.items()
    }


def digest(stamps: list[Stamp]) -> str:
    """Sum up the stamps. Python's hash of numbers, unlike that of text, is the same each run."""
    names, *numbers = zip(*stamps, strict=True) if stamps else [()]
    return f"{hash(tuple(numbers))} {zlib.crc32(os.fsencode('/'.join(names)))}"


def list_folder(folder: str, place: Place) -> Listing:
    try:
        # Through a descriptor, the system does not walk the whole path again for each file.
        handle: int | str = folder if sys.platform == "win32" else os.open(folder, os.O_RDONLY)
    except (FileNotFoundError, NotADirectoryError):
        return [], []
    try:
        entries = {entry.name: entry for entry in os.scandir(handle)}
        others = {name: e for name, e in entries.items() if not e.is_file(follow_symlinks=False)}
        stamps: list[Stamp] = []
        for name in place.taken(entries):
            if name not in others:
                try:
                    s = entries.pop(name).stat(follow_symlinks=False)
                except FileNotFoundError:
                    continue
                stamps.append((name, s.st_size, s.st_mtime_ns, s.st_ctime_ns, s.st_ino))
            elif others[name].is_symlink():
                stamps.append((name, LINK, 0, 0, 0))
        folders = (name for name, entry in others.items() if entry.is_dir(follow_symlinks=False))
        return stamps, list(filter(place.enters, folders))
    finally:
        if isinstance(handle, int):
            os.close(handle)


lister: Callable[[str, Place], Listing] = list_folder  # a server puts a Watcher here


def stamp_of(folder: str, name: str) -> Stamp | None:
    try:
        s = os.lstat(os.path.join(folder, name))
    except (FileNotFoundError, NotADirectoryError):
        return None
    if stat.S_ISREG(s.st_mode):
        return name, s.st_size, s.st_mtime_ns, s.st_ctime_ns, s.st_ino
    return (name, LINK, 0, 0, 0) if stat.S_ISLNK(s.st_mode) else None


def is_settled(stamp: Stamp, scanned_at: int) -> bool:
    """Tell whether a later edit is sure to give another stamp."""
    return settles_at(stamp[1:]) < scanned_at
