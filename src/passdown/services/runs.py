"""Named runs as wholes, and who touched a file or a record."""

from collections.abc import Sequence
from dataclasses import dataclass

from passdown.formats.limits import page
from passdown.problems import NotFoundError
from passdown.services.history import Logged, logged
from passdown.services.timeline import Mark, Timeline


@dataclass(frozen=True)
class Run:
    """All of one run's known writes. `undone` counts those that were taken back."""

    name: str
    authors: list[str]
    first: str
    last: str
    writes: int
    undone: int
    paths: list[str]


@dataclass(frozen=True)
class Runs:
    runs: list[Run]
    total: int
    next_offset: int | None


def runs(timeline: Timeline, limit: int, offset: int = 0) -> Runs:
    """A page of runs, by their last write, newest first. Only their own records are opened."""
    grouped: dict[str, list[Mark]] = {}
    for mark in timeline.marks:
        if mark.run_key:
            grouped.setdefault(mark.run_key, []).append(mark)
    shown, total, following = page([*grouped.values()], limit, offset)
    return Runs([_whole(timeline, marks) for marks in shown], total, following)


def run_named(timeline: Timeline, name: str) -> Run:
    if not (name and (marks := timeline.of_run(name))):
        raise NotFoundError(f"the log has no run {name!r}", "Run `passdown log`.")
    return _whole(timeline, marks)


def _whole(timeline: Timeline, marks: Sequence[Mark]) -> Run:
    writes, times = [timeline.entry(m.id) for m in reversed(marks)], [m.time for m in marks]
    return Run(
        name=max(writes, key=lambda write: bool(write.paths)).run,  # a damaged record lacks it
        authors=list(dict.fromkeys(write.author for write in writes if write.author)),
        first=min(times),
        last=max(times),
        writes=len(writes),
        undone=sum(write.id in timeline.undone for write in writes),
        paths=sorted({path for write in writes for path in write.paths}),
    )


def touching(timeline: Timeline, name: str) -> list[Logged]:
    """The writes to a path or to a record's id, newest first. This opens every run's record.

    Only a named run's write is known by id. Any other is found by the path of the id's file.
    """
    paths = {name, *(record.path for record in timeline.store.index.get(name))}

    def touches(id: str) -> bool:
        if id not in timeline.recorded:
            return not paths.isdisjoint(timeline.entry(id).paths)
        record = timeline.records.read(timeline.recorded[id].path, holding=name)
        return bool(record and any(name == t.path or name in t.ids for t in record.files))

    return [logged(timeline, mark.id) for mark in timeline.with_commits() if touches(mark.id)]
