"""Find a place's files, with the stamps that tell whether each has changed."""

import os
import stat
import time
from collections.abc import Callable, Iterator
from functools import cached_property
from operator import itemgetter

from passdown.store.index import scout
from passdown.store.index.listing import LINK, Choice, Listing, Stamp, digest, list_folder
from passdown.store.index.records import Place
from passdown.worktree.stamps import settles_at
from passdown.worktree.tree import Tree, join

# Like `LINK`, sizes that mark what is reported and never read.
CLOSED_FOLDER, ODD_NAME = -2, -3
_NO_FILES = digest([])


class Files:
    """A folder's stamps, and a digest of them. Those from a scout are fetched only when read."""

    def __init__(self, fetch: Callable[[], list[Stamp]], digest: str) -> None:
        self._fetch, self.digest = fetch, digest

    @classmethod
    def of(cls, stamps: list[Stamp]) -> "Files":
        return cls(lambda: stamps, digest(stamps))

    @cached_property
    def stamps(self) -> list[Stamp]:
        return self._fetch()


def folders(tree: Tree, place: Place, entered: list[str]) -> Iterator[tuple[str, Files]]:
    """Each of the place's folders that has files to take.

    Every folder that is looked for is added to `entered`.
    """
    entered.append(place.folder)
    top = os.path.join(tree.root, place.folder)
    if not os.path.isdir(top):
        return
    if os.path.normcase(os.path.realpath(top)) != os.path.normcase(os.path.normpath(top)):
        parent, _, name = place.folder.rpartition("/")
        yield parent, Files.of([(name, LINK, 0, 0, 0)])
        return
    waiting = [place.folder]
    while waiting:
        folder = waiting.pop()
        task = os.path.join(tree.root, folder), place.choice
        if found := scout.take(task):
            files, inner = Files(found[1], found[0]), found[2]
        else:
            files, inner = _listed(folder, task)
        waiting += [join(folder, name) for name in inner]
        entered += [join(folder, name) for name in inner]
        if files.digest != _NO_FILES:
            yield _escaped(folder), files


def _listed(folder: str, task: scout.Task) -> tuple[Files, list[str]]:
    try:
        stamps, inner = lister(*task)
    except OSError:
        stamps, inner = [("", CLOSED_FOLDER, 0, 0, 0)], []
    if not "".join([folder, *map(itemgetter(0), stamps)]).isprintable():
        stamps = [
            s if (folder + s[0]).isprintable() else (_escaped(s[0]), ODD_NAME, 0, 0, 0)
            for s in stamps
        ]
    return Files.of(stamps), inner


def _escaped(name: str) -> str:
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in name)


def stamp_of(folder: str, name: str) -> Stamp | None:
    try:
        s = os.lstat(os.path.join(folder, name))
    except (FileNotFoundError, NotADirectoryError):
        return None
    if stat.S_ISREG(s.st_mode):
        return name, s.st_size, s.st_mtime_ns, s.st_ctime_ns, s.st_ino
    return (name, LINK, 0, 0, 0) if stat.S_ISLNK(s.st_mode) else None


lister: Callable[[str, Choice], Listing] = list_folder  # a server puts a Watcher here


def is_settled(stamp: Stamp, scanned_at: int) -> bool:
    """Whether a later edit is sure to give another stamp."""
    return settles_at(stamp[1:]) < scanned_at


def now() -> int:
    return time.time_ns()
