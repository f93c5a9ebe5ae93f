"""List one folder's files with their stamps. A scout runs this, so it imports little."""

import os
import sys
import zlib
from collections.abc import Iterable

# name, size, modified, changed, inode. No program can set the change time back, so an edit that
# keeps the size and the modified time still shows.
Stamp = tuple[str, int, int, int, int]
Listing = tuple[list[Stamp], list[str]]  # a folder's files, and the folders to enter
Choice = tuple[str, bool, tuple[str, ...]]  # a Place's `pattern`, `deep` and `skip`
LINK = -1  # in place of a size


def taken(names: Iterable[str], choice: Choice) -> list[str]:
    pattern, _, skip = choice
    if pattern[0] != "*":
        return [name for name in names if name == pattern]
    end = pattern[1:]
    return [
        n for n in names if (low := n.lower()).endswith(end) and low not in skip and n[0] != "."
    ]


def enters(name: str) -> bool:
    return name[0] != "." and name != "node_modules"


def list_folder(folder: str, choice: Choice) -> Listing:
    try:
        # Through a descriptor, the system does not walk the whole path again for each file.
        handle: int | str = folder if sys.platform == "win32" else os.open(folder, os.O_RDONLY)
    except (FileNotFoundError, NotADirectoryError):
        return [], []
    try:
        entries = {entry.name: entry for entry in os.scandir(handle)}
        others = {name: e for name, e in entries.items() if not e.is_file(follow_symlinks=False)}
        stamps: list[Stamp] = []
        for name in taken(entries, choice):
            if name not in others:
                try:
                    s = entries.pop(name).stat(follow_symlinks=False)
                except FileNotFoundError:
                    continue
                stamps.append((name, s.st_size, s.st_mtime_ns, s.st_ctime_ns, s.st_ino))
            elif others[name].is_symlink():
                stamps.append((name, LINK, 0, 0, 0))
        folders = (name for name, entry in others.items() if entry.is_dir(follow_symlinks=False))
        return stamps, list(filter(enters, folders)) if choice[1] else []
    finally:
        if isinstance(handle, int):
            os.close(handle)


def digest(stamps: list[Stamp]) -> str:
    """Python's hash of numbers, unlike that of text, is the same in every process."""
    names, *numbers = zip(*stamps, strict=True) if stamps else [()]
    return f"{hash(tuple(numbers))} {zlib.crc32(os.fsencode('/'.join(names)))}"
