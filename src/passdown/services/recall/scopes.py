"""Find the records that cite a file or have it in scope."""

import os
import re
import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from passdown.formats.problems import NotFoundError
from passdown.store.index import globs
from passdown.store.index.records import Record
from passdown.store.store import Store
from passdown.worktree import quiet
from passdown.worktree.settings import SETTINGS_FILES, personal_root
from passdown.worktree.tree import is_within

_MOST_NAMED = 8  # paths taken from a text
_PATH = re.compile(
    r"(?<![\w./-])[\w./@-]{0,200}[\w-]\.[A-Za-z]\w{0,9}\b|(?<![\w./-])(?:[\w.-]+/)+\w*"
)


class Placed(NamedTuple):
    record: Record
    store: Store
    closeness: tuple[int, int]
    why: str


def placed(store: Store, paths: Sequence[str], limit: int) -> list[Placed]:
    """The recallable records about these paths: the most specific first, and then the newest."""
    best: dict[tuple[str, str], Placed] = {}
    for found in _each_placed(store, paths, limit):
        key = found.store.tree.root, found.record.id
        if key not in best or found.closeness > best[key].closeness:
            best[key] = found
    return sorted(best.values(), key=lambda p: (p.closeness, p.record.date), reverse=True)


def any_placed(store: Store, paths: Sequence[str]) -> bool:
    return any(_each_placed(store, paths, 1))


def _each_placed(store: Store, paths: Sequence[str], limit: int) -> Iterator[Placed]:
    for path in paths:
        yield from _at(store, path, limit)
    for kind in store.kinds if paths else ():
        for record, path in kind.moved_to(paths, store):
            yield Placed(record, store, globs.closeness(path, path), f"cites what is now {path}")


def _at(store: Store, path: str, limit: int) -> Iterator[Placed]:
    exact = globs.closeness(path, path)
    for record in store.index.recallable("source", path, limit, inside=True):
        cited = min(s for s in record.keys["source"] if is_within(s, path) or not s.isascii())
        yield Placed(record, store, exact, f"cites {cited}")
    steps = path.split("/")
    above = ["/".join(steps[:n]) + "\n" for n in range(len(steps) + 1)]
    for each in store.with_personal:  # a personal scope, such as `*.py`, holds in every project
        for key in each.index.keys_from("scope", [*above, path + "/"]):
            folder, pattern, regex = key.split("\n", 2)
            inside = is_within(folder, path)  # a folder was asked about, and this lies in it
            if inside or re.search(regex, path):
                for record in each.index.recallable("scope", key, limit):
                    if inside or globs.applies(record.data["scope"], path):
                        closeness = min(globs.closeness(pattern, path), exact)
                        yield Placed(record, each, closeness, f"has the scope {pattern}")


def note_places(store: Store) -> None:
    """Renew the note from which a file hook learns that `placed` has nothing for it."""
    began, index = time.time_ns(), store.index
    if store.personal or store.context.operator_root is not None or quiet.current(store.tree):
        return
    rests_on, patterns = [personal_root(), __file__], dict[str, list[str]]()
    for each in store.with_personal:
        if (folders := each.index.rests_on()) is None:
            return
        rests_on += [*folders, *(os.path.join(each.tree.root, file) for file in SETTINGS_FILES)]
        for key in each.index.recallable_values("scope"):
            folder, _, regex = key.split("\n", 2)
            patterns.setdefault(folder, []).append(regex)
    paths, names = index.recallable_values("source"), list[str]()
    for trails in (each for kind in store.kinds for each in kind.trails(store)):
        paths += trails.paths
        names += trails.names
        rests_on += trails.rests_on
    quiet.write(store.tree, began, rests_on, paths, patterns, names)


def typed(store: Store, files: Sequence[str]) -> list[str]:
    """The paths from the root. One that lies outside the repository gets a notice."""
    paths = []
    for file in files:
        try:
            paths.append(store.typed_path(file))
        except NotFoundError as refusal:
            store.notices.append(refusal.message)
    return [path for path in dict.fromkeys(paths) if path]


def named_in(store: Store, text: str) -> list[str]:
    """The repository's files that a text names."""
    paths = []
    for name in list(dict.fromkeys(_PATH.findall(text)))[: 5 * _MOST_NAMED]:
        try:
            path = store.typed_path(name.lstrip("@"))
        except NotFoundError:
            continue
        paths += [path] if path and store.tree.exists(path) else []
    return paths[:_MOST_NAMED]
