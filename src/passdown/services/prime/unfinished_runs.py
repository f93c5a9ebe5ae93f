"""Work out what each run changed in this worktree, and whether it left word of that."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from passdown.formats.text import count, one_line
from passdown.store.answers import Part
from passdown.store.store import Store
from passdown.worktree.seen import Start
from passdown.worktree.tree import STATE

if TYPE_CHECKING:
    from passdown.worktree.journal import Entry

PART = "unfinished"
REMINDED = "reminded"  # a flag: the run was asked for a handoff
_MOST_RUNS, _MOST_FILES, _MOST_NOTES = 5, 12, 5
_PRIORITY = 9  # the last of the urgent parts


def in_use(store: Store) -> bool:
    """Whether the project uses Passdown. A run leaves no trace in one that does not."""
    if store.tree.exists(STATE) or store.teams:
        return True
    from passdown.formats.marked import has_block

    agents = store.tree.read(store.tree.resolve("AGENTS.md"))
    return agents is not None and has_block(agents, "agents")


class Run:
    """The store's own run, or the one with this name."""

    def __init__(self, store: Store, name: str | None = None) -> None:
        self._store = store
        self.name = store.context.session or store.run if name is None else name
        start = store.seen.start(self.name)
        self.begun = start is not None
        self.started, self.commit = start or (0, "")

    def begin(self) -> None:
        tree, seen = self._store.tree, self._store.seen
        tree.make_state()
        os.utime(folder := tree.state_file())  # files' times come from a coarser clock than ours
        start = Start(os.stat(folder).st_mtime_ns, self._store.git.head())
        seen.begin(self.name, start)
        seen.clear_flag(self.name, REMINDED)
        self.begun, self.started, self.commit = True, *start

    def pause(self) -> None:
        """Keep what the run has changed so far, so that later edits are not taken for its own."""
        self._store.seen.pause(self.name, [] if self.by_hand(notes=False) else self.changed)

    @property
    def changed(self) -> list[str]:
        """The project's own files that changed since the run began, committed or not."""
        return [path for path in self._touched if not self._store.is_own(path)]

    def unrecorded(self) -> list[str]:
        """The files that changed after the run's last note, report or handoff."""
        root = self._store.tree.root
        files = [file for _, file in self.writes(notes=True, handoffs=True)][:1]
        files += [os.path.join(root, path) for path in self.by_hand(notes=True)]
        stamps = [os.stat(file) for file in files if os.path.exists(file)]
        if not stamps:
            return self.changed
        written = max(stamp.st_mtime_ns for stamp in stamps)
        # A deleted file goes by its folder, which the write itself may have changed.
        settled = max(stamp.st_ctime_ns for stamp in stamps)
        return [
            path
            for path in self.changed
            if _changed_at(file := os.path.join(root, path))
            > (written if os.path.lexists(file) else settled)
        ]

    def handed_off(self) -> bool:
        """Whether a handoff or a report was written here since the run began."""
        return any(self.writes(handoffs=True))

    def writes(self, notes: bool = False, handoffs: bool = False) -> Iterator[tuple[Entry, str]]:
        """The journal's entries since the run began that leave word and stand, newest first."""
        undone = set[str]()
        for entry, file in self._journal():
            if entry.id in undone:
                continue
            undone.update(entry.undoes)
            if not entry.undoes and any(self._is_word(p, notes, handoffs) for p in entry.paths):
                yield entry, file

    def _journal(self) -> Iterator[tuple[Entry, str]]:
        from passdown.worktree.journal import Journal

        for entry, file in Journal(self._store.tree).history():
            if os.stat(file).st_mtime_ns <= self.started:
                return
            yield entry, file

    def _is_word(self, path: str, notes: bool, handoffs: bool) -> bool:
        kind = self._store.kind_of(path)
        return kind is not None and kind.hands_off and (notes if kind.shared else handoffs)

    def by_hand(self, notes: bool) -> list[str]:
        """The uncommitted files that leave word. One that came with a pull is someone else's."""
        if not any(self._is_word(path, notes, True) for path in self._touched):
            return []
        # An undo leaves a corrected brief and archives behind, and those are no word of the run's.
        entries = [entry for entry, _ in self._journal()]
        undone = {id for entry in entries for id in entry.undoes}
        left = {path for e in entries if e.undoes or e.id in undone for path in e.paths}
        changed = self._since(self._store.git.head())
        return [path for path in changed if path not in left and self._is_word(path, notes, True)]

    @cached_property
    def _touched(self) -> list[str]:
        return self._since(self.commit)

    def _since(self, commit: str) -> list[str]:
        """What differs from the commit, less what was so before the run began."""
        git, root, started = self._store.git, self._store.tree.root, self.started
        if not git.present:
            return []
        records = self._store.settings.run_records
        paths = git.changed_since(commit, records) if commit.isalnum() else git.files()
        return [path for path in paths if _changed_at(os.path.join(root, path)) > started]


def _changed_at(file: str) -> int:
    """A deleted file goes by the folder that lost it."""
    while not os.path.lexists(file):
        file = os.path.dirname(file)
    status = os.lstat(file)
    return max(status.st_mtime_ns, status.st_ctime_ns)


def unfinished(store: Store) -> Part | None:
    """What `prime` says of the last run that changed files, if no handoff has followed."""
    own = Run(store)
    is_starting = not (own.name and own.begun)
    for age, name in enumerate(store.seen.runs_before(own.name, _MOST_RUNS)):
        run, files = Run(store, name), store.seen.changed_at_pause(name)
        # Where the last run never paused, what has changed by the next one's start is its work.
        if files is None and is_starting and not age:
            if run.handed_off() or run.by_hand(notes=False):
                continue
            files = run.changed
            if own.name and store.may_write:
                run.pause()
        if files:
            return None if run.handed_off() else _part(run, files)
    return None


def _part(run: Run, files: list[str]) -> Part:
    notes = [entry.summary for entry, _ in run.writes(notes=True)]
    said = (
        f"It changed {count(len(files), 'file')}: {named(files, _MOST_FILES)}. It may have been cut"
        " short, or may still be at work. Look at those changes before you build on them."
    )
    items = [said, *(f"- {note}" for note in notes[:_MOST_NOTES])]
    return Part(PART, "An earlier run here has not handed off", items, _PRIORITY, "git status")


def named(paths: list[str], most: int) -> str:
    return ", ".join(one_line(path, 80) for path in paths[:most]) + (", …" if paths[most:] else "")
