"""Find the records that cite a file, name it or have it in scope."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from passdown.formats.problems import NotFoundError
from passdown.store import roles
from passdown.store.index import globs, reach
from passdown.store.index.records import Record
from passdown.store.store import Store
from passdown.worktree.tree import is_within

_MOST_NAMED = 8  # paths taken from a text


class Placed(NamedTuple):
    record: Record
    store: Store
    closeness: tuple[int, int]
    why: str


def placed(store: Store, paths: Sequence[str], limit: int) -> list[Placed]:
    """The recallable records about these paths: the project's first, then the most specific."""
    best: dict[tuple[str, str], Placed] = {}
    for found in each_placed(store, paths, limit):
        key = found.store.tree.root, found.record.id
        if key not in best or found.closeness > best[key].closeness:
            best[key] = found
    return sorted(
        best.values(), key=lambda p: (p.store is store, p.closeness, p.record.date), reverse=True
    )


def each_placed(store: Store, paths: Sequence[str], limit: int) -> Iterator[Placed]:
    for path in paths:
        yield from _at(store, path, limit)
    for find in roles.moved_to.each(store) if paths and store.index.has_key("source") else ():
        for record, path in find(store, paths):
            yield Placed(record, store, globs.closeness(path, path), f"cites what is now {path}")


def _at(store: Store, path: str, limit: int) -> Iterator[Placed]:
    exact = globs.closeness(path, path)
    for record in store.index.recallable("source", path, limit, inside=True):
        cited = min(s for s in record.keys["source"] if is_within(s, path) or not s.isascii())
        yield Placed(record, store, exact, f"cites {cited}")
    for name in globs.endings(path):
        if (naming := store.index.recallable("names", name, limit)) and means(store, name, path):
            yield from (Placed(r, store, (exact[0], -1), f"names {name}") for r in naming)
    for each in store.stores:  # another store's scope, such as `*.py`, holds in this project
        for key in each.index.keys_from("scope", reach.scope_starts(path)):
            folder, pattern, regex = key.split("\n", 2)
            inside = is_within(folder, path)  # a folder was asked about, and this lies in it
            if inside or re.search(regex, path):
                for record in each.index.recallable("scope", key, limit):
                    if inside or globs.applies(record.data["scope"], path):
                        closeness = min(globs.closeness(pattern, path), exact)
                        yield Placed(record, each, closeness, f"has the scope {pattern}")


def overlaps(
    store: Store, records: Sequence[Record], lines: Mapping[str, Sequence[range]]
) -> dict[str, float]:
    """Say by id how nearly what a record watches is these lines of these files, from 0 to 1."""
    shares: dict[str, float] = {}
    for kind, file in product(store.kinds, lines):
        citing = [r for r in records if r.kind == kind.name and r.keys.get("source")]
        if citing and (find := roles.WATCHED_LINES.of(kind)):
            watched = (each for path in typed(store, [file]) for each in find(store, path, citing))
            for (id, a), b in product(watched, lines[file]):
                starts, stops = (a.start, b.start), (a.stop, b.stop)
                if (shared := min(stops) - max(starts)) > 0:
                    shares[id] = max(shares.get(id, 0), shared / (max(stops) - min(starts)))
    return shares


def means(store: Store, name: str, path: str) -> bool:
    """Tell whether a name stands for this path. Its end does, unless another file shares that."""
    if name == path or not path.endswith(f"/{name}"):
        return name == path
    return not any(file != path and f"/{file}".endswith(f"/{name}") for file in store.once(_files))


def _files(store: Store) -> list[str]:
    return store.git.files() if store.git.present else []


def by_repository(store: Store, files: Sequence[str]) -> dict[str, list[str]]:
    """Group the files that lie in the user's other repositories, which only the user may see."""
    found: dict[str, list[str]] = {}
    for file in files if store.context.shows_personal else ():
        file = os.path.join(store.context.start, file)
        if root := reach.other_repository(store.tree.root, file):
            found.setdefault(root, []).append(file)
    return found


def typed(store: Store, files: Sequence[str]) -> list[str]:
    """The paths from the root. One that lies outside the repository gets a notice."""
    paths = []
    for file in files:
        try:
            paths.append(store.typed_path(file))
        except NotFoundError as refusal:
            store.notices += [] if by_repository(store, [file]) else [refusal.message]
    return [path for path in dict.fromkeys(paths) if path]


def named_in(store: Store, text: str) -> list[str]:
    """The repository's files that a text names."""
    paths = []
    for name in globs.names_in(text):
        try:
            path = store.typed_path(name)
        except NotFoundError:
            continue
        paths += [path] if path and store.tree.exists(path) else []
    return paths[:_MOST_NAMED]
