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
    within, commits = literal(path or "." for path in paths), dict[str, Commit]()
    for said, path, blobs in git.log("%H%n%at%n%an%n%s", "--no-merges", f"-{most}", "--", *within):
        id, seconds, author, subject = said.split("\n", 3)
        time = times.stamp(datetime.fromtimestamp(int(seconds or 0), UTC))
        commit = commits.setdefault(id, Commit(id[:12], time, author, one_line(subject, 100), {}))
        commit.blobs[path] = blobs
    hidden = _hidden(Tree(git.root))
    for commit in commits.values():
        shown = {path: pair for path, pair in commit.blobs.items() if hidden.isdisjoint(pair)}
        subject = commit.subject if shown == commit.blobs else ERASED
        yield commit._replace(subject=subject, blobs=shown)
