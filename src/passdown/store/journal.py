"""Each write's old and new bytes: first as the promise to finish it, then as undo history.

An entry is one line of JSON, then the zlib-compressed bytes that the line gives the sizes of.
"""

import json
import os
import zlib
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from passdown.formats import limits
from passdown.store import durable
from passdown.store.tree import Tree

FORMAT = 1
MOST_ENTRIES = 2000
MOST_BYTES = 64 * 1024 * 1024
ERASED = "(purged)"
_PRUNE_EVERY = 16


class Edit(NamedTuple):
    """One file's bytes before and after. None means that there is no file."""

    path: str
    before: bytes | None
    after: bytes | None


class Entry(NamedTuple):
    id: str
    time: str
    author: str
    run: str
    summary: str
    paths: Sequence[str]
    undoes: Sequence[str] = ()


class DamagedEntryError(Exception):
    pass


class Journal:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree

    @property
    def pending(self) -> str:
        return self._tree.state_file("journal", "pending")

    def begin(self, entry: Entry, edits: Sequence[Edit]) -> None:
        durable.write(self.pending, _pack(entry, edits))

    def erase(self, paths: Sequence[str]) -> None:
        """Rewrite the entries that hold these files without them, and without their summaries."""
        durable.remove(self._tree.state_file("journal", "damaged"))
        for entry, file in self.history():
            if set(entry.paths) & set(paths):
                try:
                    edits = [edit for edit in load(file)[1] if edit.path not in paths]
                except DamagedEntryError:
                    edits = []
                kept = entry._replace(summary=ERASED, paths=[edit.path for edit in edits])
                durable.write(file, _pack(kept, edits))

    def finish(self, entry: Entry) -> None:
        """Move the pending entry into the history."""
        names = self._names()
        number = int(names[-1].partition("-")[0]) + 1 if names else 1
        size = os.path.getsize(self.pending)
        os.replace(self.pending, self._tree.state_file("journal", f"{number:09}-{entry.id}"))
        if number % _PRUNE_EVERY == 0 or size > MOST_BYTES // 256:
            self._prune()

    def abandon(self) -> None:
        durable.remove(self.pending)

    def _names(self) -> list[str]:
        try:
            names = os.listdir(self._tree.state_file("journal"))
        except (FileNotFoundError, NotADirectoryError):
            return []
        return sorted(name for name in names if name[:9].isdecimal() and name[9:10] == "-")

    def is_pruned(self) -> bool:
        return any(int(name[:9]) > 1 for name in self._names()[:1])

    def _prune(self) -> None:
        folder, total = self._tree.state_file("journal"), 0
        for age, name in enumerate(reversed(self._names())):
            total += os.lstat(os.path.join(folder, name)).st_size
            if age and (age >= MOST_ENTRIES or total > MOST_BYTES):
                durable.remove(os.path.join(folder, name))

    def history(self) -> Iterator[tuple[Entry, str]]:
        """Each readable entry and its file, newest first."""
        for name in reversed(self._names()):
            file = self._tree.state_file("journal", name)
            try:
                with open(file, "rb") as stream:
                    yield _parse_header(stream.readline())[0], file
            except (OSError, DamagedEntryError):
                continue


def _pack(entry: Entry, edits: Sequence[Edit]) -> bytes:
    versions = [data for edit in edits for data in (edit.before, edit.after)]
    blobs = [None if data is None else zlib.compress(data, 1) for data in versions]
    sizes = [None if blob is None else len(blob) for blob in blobs]
    header = json.dumps({"format": FORMAT, **entry._asdict(), "sizes": sizes})
    return b"".join([header.encode(), b"\n", *filter(None, blobs)])


def _parse_header(line: bytes) -> tuple[Entry, list[Any]]:
    try:
        header = json.loads(line)
        entry = Entry(*(header[name] for name in Entry._fields))
        texts = [*entry[:5], *entry.paths, *entry.undoes]
        if header["format"] == FORMAT and entry.id.isalnum() and {*map(type, texts)} == {str}:
            return entry, list(header["sizes"])
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        pass
    raise DamagedEntryError


def load(file: str) -> tuple[Entry, list[Edit]]:
    with open(file, "rb") as stream:
        entry, sizes = _parse_header(stream.readline())
        try:
            versions = [None if size is None else _inflate(stream.read(size)) for size in sizes]
            triples = zip(entry.paths, versions[::2], versions[1::2], strict=True)
            return entry, [Edit(*triple) for triple in triples]
        except (zlib.error, ValueError, TypeError, OverflowError, MemoryError):
            raise DamagedEntryError from None


def _inflate(blob: bytes) -> bytes:
    inflater = zlib.decompressobj()
    data = inflater.decompress(blob, limits.JSON_BYTES + 1)
    if not inflater.eof:  # zlib's checksum comes last, so this also covers it
        raise DamagedEntryError
    return data
