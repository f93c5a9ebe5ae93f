"""List one folder's files with their stamps. A scout runs this, so it imports little."""

import os
import sys

# name, size, modified, changed, inode. No program can set the change time back, so an edit that
# keeps the size and the modified time still shows.
Stamp = tuple[str, int, int, int, int]
Listing = tuple[list[Stamp], list[str]]  # a folder's files, and the folders to enter
Choice = tuple[str, bool, tuple[str, ...]]  # a Place's `pattern`, `deep` and `skip`
LINK = -1  # in place of a size


def takes(name: str, pattern: str, skip: tuple[str, ...]) -> bool:
    if pattern[0] != "*":
        return name == pattern
    lowered = name.lower()
    return lowered.endswith(pattern[1:]) and lowered not in skip and name[0] != "."


def enters(name: str) -> bool:
    return name[0] != "." and name != "node_modules"


def list_folder(folder: str, choice: Choice) -> Listing:
    stamps: list[Stamp] = []
    inner: list[str] = []
    pattern, deep, skip = choice
    try:
        # Through a descriptor, the system does not walk the whole path again for each file.
        handle: int | str = folder if sys.platform == "win32" else os.open(folder, os.O_RDONLY)
    except (FileNotFoundError, NotADirectoryError):
        return stamps, inner
    try:
        for entry in os.scandir(handle):
            name = entry.name
            if entry.is_file(follow_symlinks=False):
                if takes(name, pattern, skip):
                    try:
                        s = entry.stat(follow_symlinks=False)
                    except FileNotFoundError:
                        continue
                    stamps.append((name, s.st_size, s.st_mtime_ns, s.st_ctime_ns, s.st_ino))
            elif entry.is_dir(follow_symlinks=False):
                if deep and enters(name):
                    inner.append(name)
            elif entry.is_symlink() and takes(name, pattern, skip):
                stamps.append((name, LINK, 0, 0, 0))
    finally:
        if isinstance(handle, int):
            os.close(handle)
    return stamps, inner
