"""Which files are rule files, whose they are, and which folder each one governs."""

import os
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from passdown.importers.source import Source, readable
from passdown.services.recall.rule_wording import OUTSIDE
from passdown.worktree.tree import join

Mode = Literal["always", "files", "described", "manual"]


class Dialect(NamedTuple):
    """One client's rule files."""

    path: str  # a regular expression, from the folder that the file governs
    glob_keys: tuple[str, ...] = ()
    default: Mode = "always"  # where the front matter does not say
    has_hooks: bool = True  # its client can be told facts in place of the file
    is_reviewers: bool = False  # Copilot's pull request review reads it too, and has no hooks
    floats: bool = False  # `web/**` means a folder of that name at any depth


_DIALECTS = (
    Dialect(r"\.cursor/rules/.+\.mdc?", ("globs",), "manual"),
    Dialect(
        r"\.github/instructions/.+\.instructions\.md", ("applyto",), "manual", is_reviewers=True
    ),
    Dialect(r"\.claude/rules/.+\.md", ("paths",), floats=True),
    Dialect(r"\.(windsurf|devin)/rules/.+\.md", ("globs",), has_hooks=False),
    Dialect(r"\.clinerules/(?!workflows/|hooks/|skills/).+\.(md|txt)", ("paths",), has_hooks=False),
    Dialect(r"\.kiro/steering/.+\.md", ("filematchpattern",), has_hooks=False),
    Dialect(r"\.(windsurf|cline)rules", has_hooks=False),
    Dialect(r"\.github/copilot-instructions\.md", is_reviewers=True),
    Dialect(r"\.cursorrules"),
    Dialect(r"(\.claude/)?CLAUDE\.md|(AGENTS|GEMINI)\.md"),
)
GLOB_KEYS = tuple(dict.fromkeys(key for dialect in _DIALECTS for key in dialect.glob_keys))
_FOLDERS = (".cursor", ".github", ".claude", ".windsurf", ".devin", ".clinerules", ".kiro")
_ENDINGS = (".md", ".mdc")
_ATTACHED = (".mdc", ".instructions.md")


def _match(path: str) -> tuple[Dialect, int] | None:
    """The dialect of the file at this path, and how many of the path's last names show it."""
    for dialect in _DIALECTS:
        if found := re.search(rf"(?:^|/)({dialect.path})$", path):
            return dialect, found[1].count("/") + 1
    return None


class RuleSource(Source):
    """A source narrowed to its rule files, which mostly lie in hidden folders."""

    @cached_property
    def was_read(self) -> set[str]:
        """The stored names of the files whose rules have all been read."""
        return set()

    def has(self, name: str) -> bool:
        return os.path.lexists(os.path.join(self.folder, name))

    def _found(self, name: str) -> tuple[Dialect, int] | None:
        return _match(os.path.join(self.folder, name).replace(os.sep, "/"))

    def _takes(self, name: str, entry: os.DirEntry[str]) -> bool:
        if entry.name in _FOLDERS or self._found(name):
            return True
        is_folder = entry.is_dir(follow_symlinks=False) and super()._takes(name, entry)
        return is_folder and not os.path.exists(os.path.join(entry.path, ".git"))

    def _walk(self, folder: str, depth: int) -> Iterator[str]:
        names = [name for name in super()._walk(folder, depth) if self._found(name)]
        if names or depth or self.in_repository == "":
            return iter(names)
        # A collection of rules, kept where no client looks.
        return iter(Source(self.store, self.location, self.shown).files(_ENDINGS))

    def recognised(self) -> list[str]:
        """The files that their place or ending shows to be rule files."""
        return [name for name in self.files(("",)) if self._found(name) or name.endswith(_ATTACHED)]

    def only_recognised(self) -> "RuleSource":
        """Give the source without the pages that merely lie beside its rule files."""
        source = RuleSource(self.store, self.location, self.shown)
        source.leave(set(source.files(("",))) - set(self.recognised()))
        return source

    def dialect(self, name: str) -> Dialect:
        """The file's dialect. Out of its usual place, any client's fields are understood."""
        if found := self._found(name):
            return found[0]
        return Dialect("", GLOB_KEYS, "manual" if name.endswith(_ATTACHED) else "always")

    def governed(self, name: str) -> str:
        """The folder that the file's rules are about. It is empty for the whole project."""
        found = self._found(name)
        steps = join(self.in_repository or "", name).split("/")
        return readable("/".join(steps[: -found[1]])) if found else ""

    def stored_name(self, name: str) -> str:
        """The file's name in `origin.files`, where one from outside must not pass for ours."""
        return (OUTSIDE if self.in_repository is None else "") + self.label(name)


def narrowed(source: Source) -> RuleSource:
    if isinstance(source, RuleSource):
        return source
    return RuleSource(source.store, source.location, source.shown)
