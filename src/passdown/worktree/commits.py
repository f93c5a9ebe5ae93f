"""Commits to some paths, each with the versions of the files that it changed there."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

from passdown.formats import times
from passdown.formats.problems import NotFoundError
from passdown.formats.text import one_line
from passdown.worktree import durable
from passdown.worktree.git import Git, literal
from passdown.worktree.journal import ERASED
from passdown.worktree.tree import Tree

_HIDDEN = "purged"  # in `.passdown/`: git's names for the versions that hold purged text


class Commit(NamedTuple):
    id: str
    time: str
    author: str
    subject: str
    blobs: dict[str, tuple[str, str]]  # by path, before and after; empty where there was no file


def _hidden(tree: Tree) -> set[str]:
    with suppress(OSError, NotFoundError), open(tree.state_file(_HIDDEN), "rb") as stream:
        return set(stream.read().decode(errors="replace").split())
    return set()


def hide(tree: Tree, blobs: Sequence[str]) -> None:
    """Keep these versions out of `recent_commits` from now on."""
    if blobs:
        names = sorted(_hidden(tree).union(blobs))
        durable.write(os.path.join(tree.state_file(), _HIDDEN), "\n".join(names).encode())


def recent_commits(git: Git, paths: Iterable[str], most: int) -> Iterator[Commit]:
    """Yield commits, newest first. Merges are left out: their changes are other commits'."""
    if not git.present or not git.head():
        return
    hidden = _hidden(Tree(git.root))
    for commit in _log(git, paths, "--no-merges", f"-{most}"):
        shown = {path: pair for path, pair in commit.blobs.items() if hidden.isdisjoint(pair)}
        subject = commit.subject if shown == commit.blobs else ERASED
        yield commit._replace(id=commit.id[:12], subject=subject, blobs=shown)


def all_commits(git: Git, paths: Iterable[str]) -> list[Commit]:
    """List the commits of all refs and reflogs. A merge has what differs from each parent."""
    return _log(git, paths, "--all", "--reflog", "--full-history", "-c")


def _log(git: Git, paths: Iterable[str], *choice: str) -> list[Commit]:
    options = ("-z", "--raw", "--root", "--no-abbrev", "--no-renames", "--no-show-signature")
    format = "--format=%x01%H%n%at%n%an%n%s"
    within = literal(path or "." for path in paths)
    commits: list[Commit] = []
    items = iter(git.names("log", *options, format, *choice, "--", *within))
    for item in items:
        if item.startswith("\x01"):
            id, seconds, author, subject = item[1:].split("\n", 3)
            time = times.stamp(datetime.fromtimestamp(int(seconds or 0), UTC))
            commits.append(Commit(id, time, author, one_line(subject, 100), {}))
        elif item.strip():
            old, new = (name if name.strip("0") else "" for name in item.split()[-3:-1])
            commits[-1].blobs[next(items)] = old, new
    return commits
