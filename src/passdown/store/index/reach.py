"""Ask an index whether any record could apply, without opening a store. Most tool hooks end here.

This loads no kind and reads no settings. It believes the index only while the stamps that the index
keeps still hold, and any doubt counts as a yes, after which the library gives the real answer.
"""

import json
import os
import re
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from typing import TYPE_CHECKING, Any

from passdown.formats.problems import NotFoundError
from passdown.store.index.globs import endings
from passdown.worktree import stamps
from passdown.worktree.git import is_worktree
from passdown.worktree.settings import FILE, home, personal_root
from passdown.worktree.tree import Tree, find_root, is_within

if TYPE_CHECKING:
    from passdown.store.index.actions import Action

Query = Callable[[str, Sequence[str]], Iterable[Any]]
HasHeard = Callable[[str], bool]  # by id

# Rows of the table `cache`. The first has the stamps of the folders, the settings and the code.
FOLDERS, MOVES, HAZARDS = "folders", "moves", "hazards"
_ROW = "SELECT stamp FROM cache WHERE name = ?"
_KEYS = "SELECT value FROM keys CROSS JOIN records USING (number) WHERE recallable AND name = ?1"
_MOST_LOOKED_AT = 200  # facts without a guard, the newest, to which a hand edit may have added one


def may_stop(root: str, action: "Action") -> bool:
    """Say whether a hazard, or a guard in any of the project's stores, may stop the action."""
    from passdown.store.index.actions import KEY, Guard

    tree, personal = Tree(root), Tree(personal_root())
    action = action.within(tree)

    def is_met(keys: Iterable[str]) -> bool:
        return any(Guard.of_key(key).stops(action, roughly=True) for key in keys)

    def by_facts(query: Query, root: str) -> bool:
        return is_met(key for (key,) in query(_KEYS, [KEY])) or sees_an_edit(query, root)

    def in_project(query: Query) -> bool:
        if (teams := _of_teams(query, tree)) is None or is_met(teams[1]):
            return True
        rows = noted(query, root, HAZARDS) if action.command else []
        return rows is None or any(is_met(guards) for *_, guards in rows) or by_facts(query, root)

    return _ask(tree, in_project) or (
        os.path.isdir(personal.root) and _ask(personal, lambda q: by_facts(q, personal.root))
    )


def sees_an_edit(query: Query, root: str) -> bool:
    """Say whether a fact that guards, or a recent one, was edited in place since it was indexed."""
    indexed = f"""
        WITH facts AS (
            SELECT path FROM keys CROSS JOIN records USING (number) WHERE name = 'guard' UNION
            SELECT * FROM (
                SELECT path FROM records WHERE kind = 'fact' ORDER BY date DESC
                LIMIT {_MOST_LOOKED_AT}
            )
        ) SELECT path, stamp FROM facts JOIN files USING (path)"""
    then = dict(query(indexed, []))
    return any(then[path] != hash(tuple(now)) for path, now in stamps.of_paths(root, then).items())


def may_apply(root: str, files: Sequence[str], has_heard: HasHeard | None = None) -> bool:
    """Say whether a record in any of the project's stores may be about one of these files.

    With `has_heard`, so may a hazard that the run lacks, if it names one of them or is news.
    """
    tree, personal, paths = Tree(root), Tree(personal_root()), []
    for file in files:
        if not (os.path.isabs(file) and file.isascii()):
            return True  # only the library knows where it starts, and how its accents are spelled
        with suppress(NotFoundError):
            paths.append(tree.resolve(file))

    def in_scope(query: Query) -> bool:
        return any(_is_in_scope(query, path) for path in paths)

    def in_project(query: Query) -> bool:
        if in_scope(query) or any(_is_cited(query, path) for path in paths):
            return True
        if has_heard and _is_hazard_due(query, root, paths, has_heard):
            return True
        teams = _of_teams(query, tree)
        if any(teams is None or _holds(teams[0], path) for path in paths):
            return True
        places = moved_places(query, root)
        return places is None or any(is_within(place, path) for place in places for path in paths)

    return _ask(tree, in_project) or (os.path.isdir(personal.root) and _ask(personal, in_scope))


def _ask(tree: Tree, question: Callable[[Query], bool]) -> bool:
    """Put a question to a store's index. One that is missing, busy or behind answers yes."""
    with suppress(sqlite3.Error, OSError, ValueError, TypeError, re.error, NotFoundError):
        if os.path.isfile(file := tree.state_file("index.db")):
            with closing(sqlite3.connect(file, timeout=0)) as db:
                db.execute("PRAGMA trusted_schema = OFF")
                return not is_current(db.execute, tree.root) or question(db.execute)
    return True


def teams_row() -> str:
    return f"teams in {home()!a}"


def _of_teams(query: Query, tree: Tree) -> list[list[str]] | None:
    """Give the keys of the team stores' scopes and of their guards, or None if they are unknown."""
    return noted(query, tree.root, teams_row()) if tree.exists(FILE) else [[], []]


def other_repository(root: str, file: str) -> str:
    """Give the root of the file's repository, if it is another in which the user ran Passdown.

    A clone may bring an index, but only one that was made here knows its own path and inode.
    """
    with suppress(sqlite3.Error, OSError, ValueError, NotFoundError):
        other = find_root(file, ())
        if other != root and is_worktree(other) and not other.startswith(home() + os.sep):
            made_here = ascii((index := Tree(other).state_file("index.db"), os.stat(index).st_ino))
            with closing(sqlite3.connect(index, timeout=0)) as db:
                db.execute("PRAGMA trusted_schema = OFF")
                return other if is_made_for(db.execute, f"{made_here[:-1]},") else ""
    return ""


def is_made_for(query: Query, identity: str) -> bool:
    """Say whether the index's identity is this one, or starts so."""
    return any(str(kept).startswith(identity) for (kept,) in list(query(_ROW, ["identity"])))


def is_current(query: Query, root: str, row: str = FOLDERS) -> bool:
    """Say whether no folder has changed since the index was brought up to date."""
    return any(stamps.hold(root, json.loads(kept)) for (kept,) in list(query(_ROW, [row])))


def _is_cited(query: Query, path: str) -> bool:
    inside = f"{_KEYS} AND value > ?2 || '/' AND value < ?2 || '0'"  # `0` follows `/`
    exact = f"{_KEYS} AND value = ?2"
    return any(query(f"{exact} UNION ALL {inside} LIMIT 1", ["source", path])) or any(
        any(query(f"{exact} LIMIT 1", ["names", name])) for name in endings(path)
    )


def _is_hazard_due(query: Query, root: str, paths: Sequence[str], has_heard: HasHeard) -> bool:
    rows, own = noted(query, root, HAZARDS), {name for path in paths for name in endings(path)}
    return rows is None or any(
        (is_news or own.intersection(names)) and not has_heard(id)
        for id, *_, is_news, names, _guards in rows
    )


def scope_starts(path: str) -> list[str]:
    """List how the keys start of the scopes that may hold a path, or lie in it."""
    steps = path.split("/")
    return [*("/".join(steps[:n]) + "\n" for n in range(len(steps) + 1)), path + "/"]


def _is_in_scope(query: Query, path: str) -> bool:
    starting = f"{_KEYS} AND value >= ?2 AND value < ?2 || char(0x10FFFF) GROUP BY value"
    keys = (key for start in scope_starts(path) for (key,) in query(starting, ["scope", start]))
    return _holds(keys, path)


def _holds(scopes: Iterable[str], path: str) -> bool:
    starts = tuple(scope_starts(path))
    rules = (key.split("\n", 2) for key in scopes if key.startswith(starts))
    return any(is_within(folder, path) or re.search(regex, path) for folder, _, regex in rules)


def note(version: str, rests_on: dict[str, list[int]], values: list[Any]) -> str:
    """Make a row whose values hold for as long as the records and these stamps do."""
    return json.dumps([version, rests_on, values])


def version(query: Query) -> str:
    """Give a text that changes whenever the records may have."""
    return str(list(query(_ROW, ["refreshed"])))


def moved_places(query: Query, root: str) -> list[str] | None:
    """List the files that something watched has moved to, or give None if that is not known."""
    return noted(query, root, MOVES) if any(query(f"{_KEYS} LIMIT 1", ["watch"])) else []


def noted(query: Query, root: str, name: str) -> list[Any] | None:
    """Give the values of a row that `note` made, unless they may no longer hold."""
    for (row,) in query(_ROW, [name]):
        with suppress(ValueError, TypeError):
            then, rests_on, values = json.loads(row)
            if then == version(query) and stamps.hold(root, rests_on):
                return list(values)
    return None
