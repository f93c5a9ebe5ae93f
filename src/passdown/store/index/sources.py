"""What an index is built from, and a listing of those files."""

import os
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

from passdown.formats.document import Document
from passdown.store.index import scan
from passdown.store.index.records import Place, Record
from passdown.worktree.git import Git
from passdown.worktree.tree import Tree, join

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
    again: Callable[[], Any]  # makes these sources anew, and can be pickled for another process
    hasty: bool = False  # for a frequent hook, which may not do much
    waits: bool = True  # for a long first index, or another process that is writing to it

    def rules(self) -> str:
        """All that records depend on besides their files."""
        places = [(source.kind, *source.place) for source in self.places]
        return ascii((_code_stamp((*_READERS, *self.code)), places, self.settings))

    def identity(self, file: str) -> str:
        """What the index in this file must say of itself. The inode keeps out a clone's."""
        inode = os.stat(file).st_ino if os.path.isabs(file) else 0
        return ascii((file, inode, self.rules()))


class Folder(NamedTuple):
    """The files that one place takes in one folder."""

    key: str
    path: str
    source: Source
    files: scan.Files


def count_files(folders: list[Folder]) -> int:
    return sum(len(folder.files.stamps) for folder in folders)


def survey(sources: Sources, entered: list[str] | None = None) -> list[Folder]:
    """List every place's folders with their files' stamps, and add all of them to `entered`."""
    found = []
    for position, source in enumerate(sources.places):
        listed = list(scan.folders(sources.tree, source.place, [] if entered is None else entered))
        if not source.is_memory:
            listed = _without_ignored(sources, listed)
        found += [Folder(f"{position}:{path!a}", path, source, files) for path, files in listed]
    return found


def _without_ignored(
    sources: Sources, found: list[tuple[str, scan.Files]]
) -> list[tuple[str, scan.Files]]:
    listed = [(path, files.stamps) for path, files in found]
    ignored = sources.git.ignored([join(path, s[0]) for path, stamps in listed for s in stamps])
    if ignored and (refusal := sources.git.refusal()):
        sources.notices.append(f"`search.folders` was not read, because git says: {refusal}")
    return [
        (path, scan.Files.of([s for s in stamps if s[1] >= 0 and join(path, s[0]) not in ignored]))
        for path, stamps in listed
    ]


@cache
def _code_stamp(folders: tuple[str, ...]) -> int:
    """A number that changes with any file in these folders. A process keeps the code it loaded."""
    files = [each.stat() for folder in folders for each in os.scandir(folder) if each.is_file()]
    return hash(tuple(sorted((file.st_size, file.st_mtime_ns) for file in files)))
