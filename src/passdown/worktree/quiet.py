"""A note from which a file hook learns that no record is about a file, without the library.

`.passdown/quiet.json` lists where a record may apply, and the stamps of all that this rests on. Any
doubt sends the hook to the library, which gives the real answer and renews the note.
"""

import json
import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from passdown.formats.problems import NotFoundError, PassdownError
from passdown.worktree import stamps
from passdown.worktree.settings import personal_root
from passdown.worktree.tree import Tree, read_limited

NOTE = "quiet.json"
PAUSED = "paused"


class Trails(NamedTuple):
    """Where a kind's records may have moved."""

    paths: Sequence[str] = ()
    names: Sequence[str] = ()  # of definitions, which may now be in any file that has the name
    rests_on: Sequence[str] = ()  # the files whose change may change this, by absolute name


def run_file(tree: Tree, run: str) -> str:
    """Where a run's start is kept. Its flags are files beside that one."""
    return tree.state_file("runs", "run-" + re.sub("[^0-9A-Za-z]", "-", run[-80:]))


def _with_folders(path: str) -> list[str]:
    steps = path.split("/")
    return ["/".join(steps[:n]) for n in range(len(steps) + 1)]


def write(
    tree: Tree,
    began: int,
    rests_on: Iterable[str],
    paths: Iterable[str],
    scopes: dict[str, list[str]],
    names: Iterable[str],
) -> None:
    """Keep what was found since `began`, unless it may be out of date already.

    `scopes` has regular expressions, by the folder that holds all of their matches.
    """
    now = stamps.of_paths("", rests_on)
    if any(stamps.settles_at(stamp) >= began for stamp in now.values()):
        return
    note = {
        "for": [tree.root, personal_root()],
        "stamps": now,
        "paths": sorted({each for path in (*paths, *scopes) for each in _with_folders(path)}),
        "scopes": scopes,
        "names": sorted(names),
    }
    with open(temporary := tree.state_file(f"{NOTE}.{os.getpid()}"), "w") as stream:
        json.dump(note, stream)
    os.replace(temporary, tree.state_file(NOTE))


def current(tree: Tree) -> dict[str, Any] | None:
    """The note, if nothing that it rests on has changed."""
    with suppress(OSError, PassdownError, ValueError, LookupError, TypeError):
        note = json.loads(read_limited(tree.state_file(NOTE), NOTE))
        is_ours = note["for"] == [tree.root, personal_root()]
        if is_ours and stamps.of_paths("", note["stamps"]) == note["stamps"]:
            return dict(note)
    return None


def says_nothing(tree: Tree, files: Sequence[str], run: str) -> bool:
    """Whether it is sure that a hook for these files has nothing to tell, or to note of its run."""
    if not (note := current(tree)):
        return False
    with suppress(OSError, PassdownError, LookupError, TypeError, re.error):
        is_paused = os.path.lexists(f"{run_file(tree, run)}.{PAUSED}")
        return not is_paused and not any(_may_apply(tree, note, file) for file in files)
    return False


def _may_apply(tree: Tree, note: dict[str, Any], file: str) -> bool:
    if not os.path.isabs(file):
        return True
    try:
        path = tree.resolve(file)
    except NotFoundError:
        return False
    if not path.isascii() or path in note["paths"]:
        return True
    scopes = (regex for folder in _with_folders(path) for regex in note["scopes"].get(folder, ()))
    if any(re.search(regex, path) for regex in scopes):
        return True
    if not (note["names"] and os.path.isfile(file)):
        return False
    with open(file, "rb") as stream:
        text = stream.read(1 << 20).decode(errors="replace")
    return bool(named_in(text, note["names"]))


def named_in(text: str, names: Iterable[str]) -> list[str]:
    """The names, such as `Pay.retry`, of which the text has every word."""
    split = re.compile(r"[\w$]+").findall
    words = set(split(text))
    return [name for name in names if words.issuperset(split(name))]
