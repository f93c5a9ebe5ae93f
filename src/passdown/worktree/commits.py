"""Recent commits to some paths, each with the versions of the files that it changed there."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import NamedTuple

from passdown.formats import times
from passdown.formats.text import one_line
from passdown.worktree.git import Git, literal


class Commit(NamedTuple):
    id: str
    time: str
    author: str
    subject: str
    blobs: dict[str, tuple[str, str]]  # by path, before and after; empty where there was no file


def recent_commits(git: Git, paths: Iterable[str], most: int) -> list[Commit]:
    """The newest first. A merge is left out, since its changes are those of other commits."""
    if not git.present or not git.head():
        return []
    options = ("-z", "--raw", "--root", "--no-abbrev", "--no-renames", "--no-show-signature")
    format = "--format=%x01%H%n%at%n%an%n%s"
    within = literal(path or "." for path in paths)
    commits: list[Commit] = []
    items = iter(git.names("log", *options, "--no-merges", format, f"-{most}", "--", *within))
    for item in items:
        if item.startswith("\x01"):
            id, seconds, author, subject = item[1:].split("\n", 3)
            time = times.stamp(datetime.fromtimestamp(int(seconds or 0), UTC))
            commits.append(Commit(id[:12], time, author, one_line(subject, 100), {}))
        elif item.strip():
            old, new = (name if name.strip("0") else "" for name in item.split()[2:4])
            commits[-1].blobs[next(items)] = old, new
    return commits
