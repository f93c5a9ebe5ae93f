"""Find the other local repository that a file lies in. This is light enough for hooks."""

import os
import sqlite3
from contextlib import closing, suppress

from passdown.formats.problems import NotFoundError
from passdown.worktree.git import is_worktree
from passdown.worktree.settings import home
from passdown.worktree.tree import Tree, find_root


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
                for (identity,) in db.execute("SELECT stamp FROM cache WHERE name = 'identity'"):
                    return other if str(identity).startswith(f"{made_here[:-1]},") else ""
    return ""
