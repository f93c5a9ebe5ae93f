"""Find a place's files, with the stamps that tell whether each has changed."""

import os
import stat
import time
from collections.abc import Callable, Iterator
from operator import itemgetter

from passdown.index import scout
from passdown.index.listing import LINK, Choice, Listing, Stamp, list_folder
from passdown.index.records import Place
from passdown.worktree.stamps import settles_at
from passdown.worktree.tree import Tree, join

# Like `LINK`, sizes that mark what is reported and never read.
CLOSED_FOLDER, ODD_NAME = -2, -3


def folders(tree: Tree, place: Place, entered: list[str]) -> Iterator[tuple[str, list[Stamp]]]:
    """Each of the place's folders that has files to take, with their stamps.

    Every folder that is looked for is added to `entered`.
    """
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
        task = os.path.join(tree.root, folder), place.choice
        try:
            stamps, inner = scout.take(*task) or lister(*task)
        except OSError:
            stamps, inner = [("", CLOSED_FOLDER, 0, 0, 0)], []
        waiting += [join(folder, name) for name in inner]
        entered += [join(folder, name) for name in inner]
        if not "".join([folder, *map(itemgetter(0), stamps)]).isprintable():
            stamps = [
                s if (folder + s[0]).isprintable() else (_escaped(s[0]), ODD_NAME, 0, 0, 0)
                for s in stamps
            ]
        if stamps:
            yield _escaped(folder), stamps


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
