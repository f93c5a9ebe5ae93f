"""Keep text that was undone or edited away out of the summaries that a static site shows."""

from contextlib import suppress
from dataclasses import replace

from passdown.services.history.history import Logged
from passdown.worktree import journal
from passdown.worktree.tree import Tree


class PublicSummaries:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._entries = {entry.id: file for entry, file in journal.Journal(tree).history()}
        self._texts: dict[str, str] = {}

    def cut(self, write: Logged) -> Logged:
        """The write, with its summary ending where its files no longer hold what it quotes."""
        action, _, quoted = write.summary.partition(": ")
        words = action.split()
        for count, word in enumerate(words[1:], 1):
            if not self._stands(word, write) and not self._is_own_wording(word, write):
                return replace(write, summary=" ".join(words[:count]) + "…")
        return write if self._stands(quoted, write) else replace(write, summary=action)

    def _stands(self, text: str, write: Logged) -> bool:
        return any(text.rstrip(".,… ") in self._text_of(path) for path in write.paths)

    def _text_of(self, path: str) -> str:
        if path not in self._texts:
            self._texts[path] = " ".join([path, *self._tree.text(path).split()])
        return self._texts[path]

    def _is_own_wording(self, word: str, write: Logged) -> bool:
        """Whether a plain word is the operation's, since the write's files never held it."""
        if write.source == "record":  # worded from ids alone, which are checked as they stand
            return word in ("added", "changed", "removed")
        if word.isascii() and word.isalnum():
            with suppress(OSError, KeyError, journal.DamagedEntryError):
                edits = journal.load(self._entries[write.id])[1]
                held = (data for path, *both in edits if path in write.paths for data in both)
                return not any(word.encode() in data for data in held if data)
        return False
