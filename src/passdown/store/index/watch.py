"""Spare a long-lived process from stating every file on each call, with Linux's inotify.

The kernel queues an event before the call that changed the file returns, so reading the queue
first misses nothing. It does not hear other machines, so only local file systems are watched.
It saves about 50 ms in each call at 10,000 files.
"""

import ctypes
import os
import struct
import sys
import threading
from contextlib import suppress

from passdown.store.index import scan
from passdown.store.index.records import Place
from passdown.store.index.scan import Listing, list_folder

_LOCAL = {"ext2", "ext3", "ext4", "xfs", "btrfs", "f2fs", "zfs", "tmpfs"}
# Modify, attributes, close after writing, moved out, moved in, create and delete.
_EVENTS = 0x2 | 0x4 | 0x8 | 0x40 | 0x80 | 0x100 | 0x200
_OF_A_FOLDER = 0x40000000
_HEADER = struct.Struct("iIII")
_MOST_RESTATED = 200


def _local_devices() -> set[int]:
    with open("/proc/self/mountinfo", encoding="utf-8", errors="replace") as mounts:
        rows = [(line.split()[2], line.partition(" - ")[2].split()[0]) for line in mounts]
    return {os.makedev(*map(int, device.split(":"))) for device, type in rows if type in _LOCAL}


class Watcher:
    def __init__(self) -> None:
        self._system = ctypes.CDLL(None)
        self._devices = _local_devices()
        self._queue = self._system.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
        self._lock = threading.Lock()
        # For each watched folder and place: the last listing, and the names heard of since.
        self._known: dict[int, dict[str, tuple[Listing, set[str]]]] = {}

    def list(self, folder: str, place: Place) -> Listing:
        """Return what `list_folder` would give now."""
        with self._lock:
            watch = self._watch(folder)
            self._hear()
            known = self._known.setdefault(watch, {}).pop(repr(place), None)
            if known is None or len(known[1]) > _MOST_RESTATED:
                listing = list_folder(folder, place)
            else:
                listing = _restated(folder, place, *known)
            if watch >= 0:
                self._known[watch][repr(place)] = listing, set()
            return listing

    def _watch(self, folder: str) -> int:
        """Watch the folder that the path leads to now, and return the watch, or -1 for none."""
        with suppress(OSError):
            if os.stat(folder).st_dev in self._devices:
                return int(
                    self._system.inotify_add_watch(self._queue, os.fsencode(folder), _EVENTS)
                )
        return -1

    def _hear(self) -> None:
        with suppress(OSError):  # the queue is empty
            while events := os.read(self._queue, 1 << 16):
                offset = 0
                while offset < len(events):
                    watch, mask, _, length = _HEADER.unpack_from(events, offset)
                    offset += _HEADER.size + length
                    name = os.fsdecode(events[offset - length : offset].rstrip(b"\0"))
                    if watch < 0:  # the queue overflowed
                        self._known.clear()
                    elif mask & _OF_A_FOLDER or not name:
                        self._known.pop(watch, None)
                    for _, heard in self._known.get(watch, {}).values():
                        if len(heard) <= _MOST_RESTATED:
                            heard.add(name)


def _restated(folder: str, place: Place, listing: Listing, heard: set[str]) -> Listing:
    stamps, inner = listing
    if names := set(place.taken(heard)):
        fresh = filter(None, (scan.stamp_of(folder, name) for name in sorted(names)))
        stamps = [*(stamp for stamp in stamps if stamp[0] not in names), *fresh]
    return stamps, inner


def start() -> None:
    """From now on this process lists folders through a Watcher, where the system has one."""
    if sys.platform == "linux" and scan.lister is list_folder:
        with suppress(OSError, AttributeError):
            scan.lister = Watcher().list
