"""Stamps, which tell whether a file or a folder has changed without reading it."""

import os
import sys
from collections.abc import Iterable, Sequence


def of_paths(root: str, paths: Iterable[str]) -> dict[str, list[int]]:
    """Map each path to its size, modified time, change time and inode, or zeros if absent.

    A folder's stamp changes when a file in it is added, removed or replaced.
    """
    stamps = {}
    for path in paths:
        try:
            s = os.lstat(os.path.join(root, path))
            stamps[path] = [s.st_size, s.st_mtime_ns, s.st_ctime_ns, s.st_ino]
        except OSError:
            stamps[path] = [0, 0, 0, 0]
    return stamps


def settled(root: str, paths: Iterable[str], since: int) -> dict[str, list[int]] | None:
    """Take the stamps, unless one may hide a change that was made after `since`."""
    now = of_paths(root, paths)
    return now if all(settles_at(stamp) < since for stamp in now.values()) else None


def hold(root: str, then: dict[str, list[int]]) -> bool:
    return of_paths(root, then) == then


def settles_at(stamp: Sequence[int]) -> int:
    """Return the time from which an edit surely gives another stamp, on a coarse file clock."""
    changed = stamp[1] if sys.platform == "win32" else stamp[2]
    return changed + (50_000_000 if changed % 10_000_000 else 2_000_000_000)
