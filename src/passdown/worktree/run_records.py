"""The files that say what named runs wrote. Each write has its own, so no two branches share one.

Their names give time, id and run, so that a page of them can be chosen without opening the rest.
"""

import json
import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from passdown.formats import names, times
from passdown.formats.document import Document
from passdown.formats.problems import PassdownError
from passdown.worktree.tree import Tree

FORMAT = "passdown.write.v1"
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_NAME = re.compile(r"(\d\d)(\d\d)(\d\d)-\d{4,}-([0-9a-f]{8})-([a-z0-9-]+)\.json")
_BLOB = re.compile(r"([0-9a-f]{40})?")


class Touch(NamedTuple):
    """What one write did to one file, as hashes and ids. A repeat has `before` as `after`."""

    path: str
    before: str  # git's name for the file's bytes, or nothing if there was no file
    after: str
    content: str = ""  # a hash of what it then held, whatever the layout
    ids: Mapping[str, str] = {}  # the records that were `added`, `changed`, `removed` or `repeated`
    parts: Mapping[str, str] = {}  # by the hash of its name, each part's old and new hash


class RunRecord(NamedTuple):
    id: str
    time: str
    author: str
    run: str
    files: Sequence[Touch]
    undoes: Sequence[str] = ()
    purged: bool = False
    agent: bool = False

    def document(self, path: str) -> Document:
        """Write the record as a file. It has no lists, whose layout formatters would change."""
        files = {
            touch.path: {k: v for k, v in touch._asdict().items() if v and k != "path"}
            for touch in self.files
        }
        values = self._asdict() | {"undoes": " ".join(self.undoes)}
        kept = {key: value for key, value in values.items() if value and key != "files"}
        text = json.dumps({"format": FORMAT, **kept, "files": files}, indent=2)
        return Document.from_text(path, text + "\n")


class Listed(NamedTuple):
    """What a record's name says. These sort from the oldest to the newest."""

    path: str
    time: str
    id: str
    run_key: str


def blob_name(data: bytes | None) -> str:
    return "" if data is None else names.blob_id(data)


def run_key(run: str) -> str:
    return f"{names.words(run, 24) or 'run'}-{names.short_hash(run, 8)}"


class RunRecords:
    def __init__(self, tree: Tree, folder: str) -> None:
        self._tree, self.folder = tree, folder

    def holds(self, path: str) -> bool:
        return path.startswith(self.folder + "/")

    def new_path(self, record: RunRecord) -> str:
        day, second = f"{self.folder}/{record.time[:10]}", record.time[11:19].replace(":", "")
        taken = (name.split("-")[1] for name in self._names(day) if name.startswith(second + "-"))
        order = max((int(number) + 1 for number in taken if number.isdecimal()), default=0)
        return f"{day}/{second}-{order:04}-{record.id}-{run_key(record.run)}.json"

    def _names(self, folder: str) -> list[str]:
        try:
            return self._tree.names(folder)
        except PassdownError:  # a link
            return []

    def listed(self) -> list[Listed]:
        """List every record, newest first, from the names alone."""
        found = [
            Listed(f"{self.folder}/{day}/{name}", f"{day}T{n[1]}:{n[2]}:{n[3]}Z", n[4], n[5])
            for day in filter(_DAY.fullmatch, self._names(self.folder))
            for name in self._names(f"{self.folder}/{day}")
            if (n := _NAME.fullmatch(name))
        ]
        return found[::-1]

    def read(self, path: str) -> RunRecord | None:
        """Return the record, or None if it is damaged."""
        with suppress(ValueError, KeyError, TypeError, AttributeError, RecursionError):
            return _parsed(json.loads(self._tree.text(path)))
        return None

    def purged(self) -> set[str]:
        """Name the versions in git whose text was purged, in any clone."""
        paths = (f"{self.folder}/purged/{name}" for name in self._names(f"{self.folder}/purged"))
        return {blob for path in paths for blob in self._tree.text(path).split()}

    def tell_purged(self, blobs: set[str]) -> Document:
        """Make the file that has `log` hide these versions in other clones."""
        text = "".join(f"{blob}\n" for blob in sorted(blobs))
        return Document.from_text(f"{self.folder}/purged/{names.short_hash(text, 12)}.txt", text)

    def tidy(self, paths: Sequence[str]) -> None:
        """Remove the folders that the deletion of these records left empty."""
        for folder in [*{os.path.dirname(path) for path in paths}, self.folder]:
            if self._tree.exists(folder) and not self._tree.names(folder):
                os.rmdir(self._tree.file(folder))


def _parsed(data: Any) -> RunRecord | None:
    files = [
        Touch(path, *(about.get(key, "") for key in ("before", "after", "content")))._replace(
            ids=about.get("ids", {}), parts=about.get("parts", {})
        )
        for path, about in data["files"].items()
    ]
    heading = (data["id"], data["time"], data.get("author", ""), data["run"])
    flags = bool(data.get("purged")), data.get("agent") is True
    record = RunRecord(*heading, files, data.get("undoes", "").split(), *flags)
    texts = [*heading, *(v for t in files for v in (*t.ids.values(), *t.parts.values()))]
    sound = data["format"] == FORMAT and {*map(type, texts)} == {str} and times.is_time(record.time)
    blobs = (name for touch in files for name in (touch.before, touch.after))
    return record if sound and all(map(_BLOB.fullmatch, blobs)) else None
