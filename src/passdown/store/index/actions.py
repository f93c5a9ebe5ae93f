"""What an agent is about to do, and the guards that may stop it. This is light enough for hooks."""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from passdown.formats.calls import Pattern
from passdown.formats.problems import NotFoundError
from passdown.store.index import globs
from passdown.store.index.records import normal
from passdown.worktree.tree import Tree

COMMAND, FILE, TEXT = FIELDS = "guard", "guard_file", "guard_text"
KEY = "guard"  # in the index


class Edit(NamedTuple):
    """A change to one file. The texts are the whole file, or only the part that is replaced."""

    path: str  # absolute, or from the root
    before: str = ""
    after: str = ""

    def lines_adding(self, text: str) -> list[int]:
        """Number the new lines that have the text, if the edit leaves more of it than there was."""
        text, before, after = (normal(t).replace("\r\n", "\n") for t in (text, *self[1:]))
        if after.count(text) <= before.count(text):
            return []
        old, start = set(before.split("\n")), text.strip().partition("\n")[0]
        lines = {n: line for n, line in enumerate(after.split("\n"), 1) if start in line}
        return [n for n in lines if lines[n] not in old] or [max(lines)]


class Action(NamedTuple):
    """A shell command, or edits."""

    command: str = ""
    edits: Sequence[Edit] = ()
    began: int = 0  # when its hook did, by `time.time_ns`. One from before a pause is no repeat
    folder: str = ""  # where the command starts: absolute, or from the root

    def within(self, tree: Tree) -> "Action":
        """Give each path from the root, and leave out the edits that are outside the worktree."""
        edits, folder = [], ""
        with suppress(NotFoundError):
            folder = tree.resolve(self.folder)
        for edit in self.edits:
            with suppress(NotFoundError):
                edits.append(edit._replace(path=normal(tree.resolve(edit.path))))
        return self._replace(edits=edits, folder=folder)


class Guard(NamedTuple):
    """One value of one of a fact's `FIELDS`."""

    field: str
    text: str
    parsed: Sequence[Any]  # a command's Pattern, or the rules for the paths where it holds

    @property
    def key(self) -> str:
        return json.dumps(self)

    @classmethod
    def of_key(cls, key: str) -> "Guard":
        return cls(*json.loads(key))

    def __str__(self) -> str:
        verb = {COMMAND: "running", FILE: "editing", TEXT: "adding"}[self.field]
        return f"{verb} `{self.text}`"

    def stops(self, action: Action, roughly: bool = False) -> bool:
        """Judge an action with paths from the root. `roughly` needs no parser, and errs to yes."""
        if self.field == COMMAND:
            pattern, text = Pattern(*self.parsed), action.command
            return pattern.could_match(text) if roughly else pattern.is_run_by(text, action.folder)
        return any(
            (self.field == FILE or edit.lines_adding(self.text)) and self.holds_in(edit.path)
            for edit in action.edits
        )

    def holds_in(self, path: str) -> bool:
        return not self.parsed or globs.applies(self.parsed, path)
