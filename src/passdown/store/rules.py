"""Rules that several kinds share."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from passdown.formats.text import CONFLICT_START
from passdown.index.records import Record
from passdown.problems import Problem, conflict_error, error, warning

if TYPE_CHECKING:
    from passdown.formats.document import Document
    from passdown.store.store import Store


def conflict_markers(document: Document) -> list[Problem]:
    if CONFLICT_START.encode() not in document.data.replace(b"\0", b""):
        return []
    from passdown.formats.markers import marker_line

    line = marker_line(document.text)
    return conflict_error(document.path, line).problems if line else []


def flattened_front_matter(document: Document) -> list[Problem]:
    from passdown.formats import flattened

    if not flattened.is_flattened(document.text):
        return []
    message = "mdformat has turned the front matter into a heading, which other tools cannot read"
    return [warning(document.path, 1, "flattened", message, flattened.HINT)]


def common_origin(base: Document | None) -> Document | None:
    """Git merges several common ancestors into one base. Where they conflict, there is none."""
    return base if base and base.data and not conflict_markers(base) else None


def line_of(record: Record, key: str) -> int:
    """The line of a field, for a kind that keeps `lines` in its records' data."""
    return int(record.data.get("lines", {}).get(key, 1))


def check_supersession(records: Sequence[Record], store: Store, id_field: str) -> Iterator[Problem]:
    """Ids are distinct, `supersedes` names something, and no chain returns to its start."""
    by_name = {record.path: record for record in records}
    for record in records:
        twin = by_name.setdefault(record.id, record)
        if twin is not record:
            # An archive may not be changed, so a repeat there cannot be mended.
            report = warning if record.retired or twin.retired else error
            message = f"the id {record.id} is also that of {twin.path}"
            line = line_of(record, id_field)
            yield report(record.path, line, "duplicate-id", message, "Give one another id.")
    older: dict[str, list[str]] = {}
    for record in records:
        names = record.keys.get("supersedes", [])
        older[record.path] = [by_name[name].path for name in names if name in by_name]
        for name in names:
            if name not in by_name and not store.index.get(name) and not store.tree.is_file(name):
                message = f"it supersedes {name}, which is not here"
                line = line_of(record, "supersedes")
                yield warning(record.path, line, "dangling-supersedes", message)
    for cycle in _cycles(older):
        first = by_name[cycle[0]]
        chain = " -> ".join(by_name[path].id for path in [*cycle[:8], cycle[0]])
        hint = "Set `supersedes` to null in the oldest of them."
        line = line_of(first, "supersedes")
        yield error(first.path, line, "cycle", f"`supersedes` runs in a circle: {chain}", hint)


def _cycles(edges: dict[str, list[str]]) -> Iterator[list[str]]:
    from graphlib import CycleError, TopologicalSorter

    while True:
        try:
            return TopologicalSorter(edges).prepare()
        except CycleError as found:
            cycle = found.args[1][:0:-1]
        yield cycle
        edges = edges | {path: [] for path in cycle}
