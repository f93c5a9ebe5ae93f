"""Each write's old and new bytes: first as the promise to finish it, then as undo history.

An entry is one line of JSON, then the zlib-compressed bytes that the line gives the sizes of.
"""

import json
import os
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

from passdown.formats import limits
from passdown.worktree import durable
from passdown.worktree.git import Git
from passdown.worktree.tree import PENDING, Tree

FORMAT = 1
MOST_ENTRIES = 2000
MOST_BYTES = 64 * 1024 * 1024
ERASED = "(purged)"
MOVED = "Move the memory"  # a summary
SETUP = "setup"  # an operation
_PRUNE_EVERY = 16


class Edit(NamedTuple):
    """One file's bytes before and after. None means that there is no file."""

    path: str
    before: bytes | None
    after: bytes | None


class Erased(NamedTuple):
    """What a purge takes out of `.passdown/`."""

    paths: Sequence[str]
    ids: Sequence[str]
    texts: Sequence[str] = ()
    rewritten: Sequence[str] = ()  # the files that the purge edited

    def masked(self, path: str, data: bytes) -> bytes:
        """Replace each purged id and text in a version of another file with a mark."""
        for id in self.ids:
            # The id of a file named by hand may be a plain word, which other files use freely.
            if not id.isalpha() or path in self.rewritten:
                whole = rb"(?<![\w-])%b(?![\w-])" % re.escape(id.encode())
                data = re.sub(whole, ERASED.encode(), data) if id.encode() in data else data
        for text in self.texts:
            data = _quotation(text).sub(ERASED.encode(), data)
        return data

    def is_named(self, path: str, data: bytes | None) -> bool:
        return data is not None and self.masked(path, data) != data

    def is_in(self, edit: Edit) -> bool:
        versions = (os.fsencode(edit.path), edit.before, edit.after)
        return edit.path in self.paths or any(self.is_named(edit.path, data) for data in versions)


@lru_cache
def _quotation(text: str) -> re.Pattern[bytes]:
    """Match the text in any case and however it is wrapped, in markdown or in a JSON string."""
    words = (re.escape(word.encode(errors="replace")) for word in text.strip().rstrip(".").split())
    return re.compile(rb"(?:[\s>]|\\n)+".join(words) + rb"(?!\w)", re.IGNORECASE)


class Entry(NamedTuple):
    id: str
    time: str
    author: str
    run: str
    summary: str
    paths: Sequence[str]
    undoes: Sequence[str] = ()
    agent: bool = False  # whether the writer was known to be one
    operation: str = ""  # set by a command that must find its own writes again
    erases: Erased | None = None  # only while a purge is pending

    def is_by(self, run: str, author: str) -> bool:
        """Tell whether this writer made the write. Only outside a run does the name decide."""
        return self.run == run and (bool(run) or self.author == author)


class DamagedEntryError(Exception):
    pass


class Journal:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree

    @property
    def pending(self) -> str:
        return self._tree.state_file("journal", "pending")

    def begin(self, entry: Entry, edits: Sequence[Edit]) -> None:
        """Make the entry durable. Only a write of several files can be left half done."""
        data = _pack(entry, edits)
        durable.write(self.pending, data)
        if len(edits) > 1 and (copy := self._tree.pending_copy):
            with suppress(OSError):  # a sandbox may keep git's folder read-only
                durable.write(copy, data)

    def is_unfinished(self) -> bool:
        return self._tree.exists(PENDING) or self._unsettled_copy() is not None

    def being_erased(self) -> Sequence[str]:
        """Return the paths of the purge that is unfinished, if one is."""
        entry = _entry_in(self.pending)
        return entry.erases.paths if entry and entry.erases else ()

    def came_from_git(self) -> bool:
        """Tell whether the pending entry is one that somebody committed, and no write of ours."""
        git = Git(self._tree.root)
        tracked = git.attempt("cat-file", "blob", f":{PENDING}").stdout if git.present else b""
        if not tracked:
            return False
        with durable.open_to_read(self.pending) as stream:
            return stream.readline().strip() == tracked.partition(b"\n")[0].strip()

    def restore_copy(self) -> bool:
        """Make the copy in git's folder the pending entry, if its write is still unfinished."""
        if data := self._unsettled_copy():
            durable.write(self.pending, data)
        return bool(data)

    def _unsettled_copy(self) -> bytes | None:
        if (copy := self._tree.pending_copy) is None:
            return None
        try:
            with durable.open_to_read(copy) as stream:
                data = stream.read()
            id = _parse_header(data.partition(b"\n")[0])[0].id
        except (OSError, DamagedEntryError):
            return None
        filed = any(name.endswith(f"-{id}") for name in self._names())
        return None if filed or os.path.exists(self._settled_mark(data)) else data

    def _settled_mark(self, data: bytes) -> str:
        return self._tree.state_file("journal", f"settled-{zlib.crc32(data):x}")

    def drop_copy(self) -> None:
        """Remove the copy. Where git's folder is read-only, mark it as settled instead."""
        if (copy := self._tree.pending_copy) and os.path.exists(copy):
            try:
                durable.remove(copy)
            except OSError:
                if data := self._unsettled_copy():
                    durable.write(self._settled_mark(data), b"")

    def erase(self, erased: Erased) -> None:
        """Rewrite each entry that holds what is erased, without those edits or its summary."""
        folder, names = self._tree.state_file("journal"), self._names()
        if copy := self._tree.pending_copy:
            for file in filter(os.path.exists, (copy, durable.temporary(copy))):
                if _without(file, erased):
                    durable.remove(file)
        for name in set(os.listdir(folder) if os.path.isdir(folder) else ()).difference(names):
            if name == "damaged" or name.startswith("."):  # what a crash left behind
                durable.remove(os.path.join(folder, name))
        for name in names:
            file = self._tree.state_file("journal", name)
            if rest := _without(file, erased):
                durable.write(file, rest)

    def finish(self, entry: Entry) -> None:
        """Move the pending entry into the history. Of a purge, only who and when are kept."""
        if entry.erases:
            bare = entry._replace(summary=ERASED, paths=(), erases=None)
            durable.write(self.pending, _pack(bare, ()))
        names = self._names()
        number = int(names[-1].partition("-")[0]) + 1 if names else 1
        size = os.path.getsize(self.pending)
        durable.move(self.pending, self._tree.state_file("journal", f"{number:09}-{entry.id}"))
        if number % _PRUNE_EVERY == 0 or size > MOST_BYTES // 256:
            self._prune()

    def abandon(self) -> None:
        durable.remove(self.pending)

    def _names(self) -> list[str]:
        try:
            with os.scandir(self._tree.state_file("journal")) as files:
                names = [file.name for file in files if file.is_file(follow_symlinks=False)]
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
        """Yield each readable entry and its file, newest first."""
        for name in reversed(self._names()):
            file = self._tree.state_file("journal", name)
            if entry := _entry_in(file):
                yield entry, file


def _entry_in(file: str) -> Entry | None:
    """Read a file's entry without its edits, or give None if it is missing or damaged."""
    with suppress(OSError, DamagedEntryError), durable.open_to_read(file) as stream:
        return _parse_header(stream.readline())[0]
    return None


def _without(file: str, erased: Erased) -> bytes | None:
    """Return the entry's bytes without what is erased, or None if it holds nothing of that."""
    try:
        entry, edits = load(file)
    except DamagedEntryError:  # it may hold anything, and can undo nothing
        return b"\n"
    kept = [edit for edit in edits if not erased.is_in(edit)]
    if kept == edits and not erased.is_named("", entry.summary.encode(errors="replace")):
        return None
    return _pack(entry._replace(summary=ERASED, paths=[edit.path for edit in kept]), kept)


def _pack(entry: Entry, edits: Sequence[Edit]) -> bytes:
    versions = [data for edit in edits for data in (edit.before, edit.after)]
    blobs = [None if data is None else zlib.compress(data, 1) for data in versions]
    sizes = [None if blob is None else len(blob) for blob in blobs]
    fields = {name: value for name, value in entry._asdict().items() if value is not None}
    header = json.dumps({"format": FORMAT, **fields, "sizes": sizes})
    return b"".join([header.encode(), b"\n", *filter(None, blobs)])


def _parse_header(line: bytes) -> tuple[Entry, list[Any]]:
    try:
        header = {"agent": False, **json.loads(line)}
        # In entries from earlier releases, only the summary marks a write of set-up.
        header.setdefault("operation", SETUP if header["summary"].startswith("Connect ") else "")
        erases = Erased(*header["erases"]) if "erases" in header else None
        entry = Entry(*(header[name] for name in Entry._fields[:-1]))._replace(erases=erases)
        texts = [*entry[:5], *entry.paths, *entry.undoes, *chain(*erases or ())]
        if header["format"] == FORMAT and entry.id.isalnum() and {*map(type, texts)} == {str}:
            return entry, list(header["sizes"])
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        pass
    raise DamagedEntryError


def load(file: str) -> tuple[Entry, list[Edit]]:
    with durable.open_to_read(file) as stream:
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
