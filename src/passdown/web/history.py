"""The known writes as runs, and each write's diff."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from passdown.formats import names, secrets
from passdown.services.history.history import Logged, Timeline
from passdown.services.pages.item import LONGEST_TEXT, Item
from passdown.services.pages.snapshot import Snapshot
from passdown.store.change import diff


class Run(NamedTuple):
    """All of one run's writes, newest first; or where none was named, one author's on one day."""

    name: str
    writes: list[Logged]

    @property
    def authors(self) -> list[str]:
        return list(dict.fromkeys(write.author for write in reversed(self.writes) if write.author))

    @property
    def title(self) -> str:
        return f"Run {self.name}" if self.name else self.writes[0].author

    @property
    def first(self) -> str:
        return min(write.time for write in self.writes)

    @property
    def last(self) -> str:
        return max(write.time for write in self.writes)

    @property
    def page(self) -> str:
        key = self.name or f"{self.first[:10]} {self.title}"
        return f"history/{names.words(secrets.redact(key)) or 'run'}-{names.short_hash(key, 8)}"


def by_run(writes: Sequence[Logged]) -> list[Run]:
    groups: dict[object, Run] = {}
    for write in writes:
        key = write.run or (write.author, write.time[:10])
        groups.setdefault(key, Run(write.run, [])).writes.append(write)
    return list(groups.values())


def written(write: Logged, snapshot: Snapshot) -> list[tuple[str, Item | None]]:
    """Name what a write wrote, with its item. One that moves between files goes by its id."""
    files = {path: snapshot.find(path) for path in write.paths}
    kept = {name: item for name, item in files.items() if not item or item.keeps_its_file}
    ids = re.split("[ ,]+", write.summary.partition(": ")[0]) if kept != files else ()
    moving = {id: item for id in ids if (item := snapshot.find(id)) and not item.keeps_its_file}
    return [*(moving | kept if moving else dict.fromkeys(files) | kept).items()]


def diffs(timeline: Timeline, write: Logged) -> tuple[list[tuple[str, str | None]], bool]:
    """Return each file's hunks (None if it is not memory), and whether they were cut short."""
    files: list[tuple[str, str | None]] = []
    room, paths = LONGEST_TEXT, set(write.paths)
    for edit in (edit for edit in timeline.edits(write.id) if edit.path in paths):
        is_memory = timeline.store.owner_of(edit.path) is not None
        # Less the two lines that name the file.
        text = diff([edit]).split("\n", 2)[-1].rstrip("\n") if is_memory else None
        files.append((edit.path, text and text[:room]))
        if (room := room - len(text or "")) < 0:
            break
    return files, room < 0
