"""Check the chains of `supersedes`, for any kind that has them."""

from collections.abc import Iterator, Sequence

from passdown.formats.problems import Problem, error, warning
from passdown.store.index.records import Record
from passdown.store.store import Store


def line_of(record: Record, key: str) -> int:
    """The line of a field, for a kind that keeps `lines` in its records' data."""
    return int(record.data.get("lines", {}).get(key, 1))


def check_supersession(records: Sequence[Record], store: Store, id_field: str) -> Iterator[Problem]:
    """Report repeated ids, a `supersedes` that names nothing, and chains that run in a circle."""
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
    of_teams = tuple(f"{team.name}:" for team in store.teams)  # which need not be fetched here
    for record in records:
        names = record.keys.get("supersedes", [])
        older[record.path] = [by_name[name].path for name in names if name in by_name]
        for name in (name for name in names if not name.startswith(of_teams)):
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
