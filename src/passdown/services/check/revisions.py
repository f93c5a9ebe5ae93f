"""Compare the memory files as they were at a git revision with how they are now."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from types import SimpleNamespace

from passdown.formats.document import Document
from passdown.formats.problems import InvalidError, PassdownError, Problem, error
from passdown.formats.text import command_line
from passdown.services.recall import guards
from passdown.store import retractions
from passdown.store.change import added_secrets, allowance, change_problems, readable
from passdown.store.index.actions import TEXT, Edit
from passdown.store.index.records import Record
from passdown.store.kind import Kind
from passdown.store.rules import without_edit
from passdown.store.store import Store
from passdown.worktree.tree import after_moves

MADE_STALE = "made-stale"


def new_secrets(
    store: Store, old: str, paths: Sequence[str], staged: Sequence[str]
) -> Iterator[Problem]:
    """Find the secrets in memory files that are neither in the old text nor allowed.

    A commit takes the staged copy, which may still hold one that the file has lost.
    """
    files = {path: store.tree.try_read(path) for path in paths if store.owner_of(path)}
    staged = [path for path in staged if store.owner_of(path)]
    blobs = zip(staged, store.git.blobs([f":0:{path}" for path in staged]), strict=True)
    copies = [Document(path, data) for path, data in blobs if data]
    seen = set()
    for document in filter(None, [*files.values(), *copies]):
        for problem, value in added_secrets(old, document):
            path, allowing = document.path, allowance(store.settings, value)
            if (path, value) in seen or store.tree.exists(allowing):
                continue
            seen.add((path, value))
            if document is files.get(path):
                hint = f"Take it out. For a false alarm, commit an empty file named {allowing}."
            else:
                hint = _staged_hint(path)
            yield error(path, problem.line, problem.code, problem.message, hint)


def _staged_hint(path: str) -> str:
    return f"Only the staged copy has it. Run `{command_line('git add', path)}`."


class SinceRevision:
    """The files' versions now, and at the point where HEAD left a revision, as in a pull request.

    `paths` narrows it to some files, and `read` stands in for the disk. For `exact`, see
    `Git.fork_point`. `new` is the untracked files, if the caller has listed them.
    """

    def __init__(
        self,
        store: Store,
        revision: str,
        paths: Sequence[str] | None = None,
        read: Callable[[str], Document | None] | None = None,
        exact: bool = True,
        new: list[str] | None = None,
    ) -> None:
        self._store = store
        self._read = read or store.tree.read
        self.commit = store.git.fork_point(revision, exact)
        changed = store.git.changed_since(self.commit, new=new) if paths is None else paths
        changed = [*dict.fromkeys(after_moves(path, store.settings.moves) for path in changed)]
        self.paths = [path for path in changed if store.owner_of(path)]
        self._others = set(changed).difference(self.paths)
        self._before: dict[str, Document | None] = {}
        self._load(self.paths)

    def _load(self, paths: list[str]) -> None:
        blobs = self._store.git.blobs([f"{self.commit}:{path}" for path in paths])
        found, settings = dict(zip(paths, blobs, strict=True)), self._store.settings
        moved = {old: p for p in paths if found[p] is None and (old := settings.former(p)) != p}
        blobs = self._store.git.blobs([f"{self.commit}:{old}" for old in moved])
        for (old, path), data in zip(moved.items(), blobs, strict=True):
            found[path] = settings.carried(old, data)
        for path, data in found.items():
            self._before[path] = None if data is None else Document(path, data)

    def before(self, path: str) -> Document | None:
        if path not in self._before:
            self._load([path])
        return self._before[path]

    def after(self, path: str) -> Document | None:
        try:
            return self._read(path)
        except PassdownError:
            return None

    def _is_unreadable(self, path: str) -> bool:
        """Tell whether the file exists but cannot be read, and so must not count as deleted."""
        try:
            self._read(path)
        except PassdownError as fault:
            return isinstance(fault, InvalidError)
        return False

    def problems(self) -> Iterator[Problem]:
        store = self._store
        legible = (path for path in self.paths if not self._is_unreadable(path))
        owned = ((kind, path) for path in legible if (kind := store.owner_of(path)))
        found = [p for kind, path in owned for p in self._breaches(kind, path)]
        return retractions.unexcused(found, self, store)

    def secrets(self) -> Iterator[Problem]:
        self._load([p for p in self._staged if p not in self._before and self._store.owner_of(p)])
        old = "\n".join(map(readable, self._before.values()))
        return new_secrets(self._store, old, self.paths, self._staged)

    @cached_property
    def _staged(self) -> list[str]:
        options = ("--cached", "-z", "--name-only", "--no-renames")
        return self._store.git.names("diff", *options, self.commit, "--")

    def forbidden_text(self) -> Iterator[Problem]:
        """Find the text that a block forbids, where a file or its staged copy has gained it."""
        store = self._store
        blocks = [met for met in guards.of_facts(store) if met.blocks and met.guard.field == TEXT]
        changed = (p for p in self._others.union(self._staged) if not store.is_own(p))
        paths = [p for p in changed if any(met.guard.holds_in(p) for met in blocks)]
        old, staged = self._texts(self.commit, paths), self._texts(":0", paths)
        moved = "\n".join(was for path, was in old.items() if not store.tree.exists(path))
        for path in paths:
            was, now = old[path] or moved, readable(store.tree.try_read(path))
            for record, _, guard in (met for met in blocks if met.guard.holds_in(path)):
                in_file = Edit(path, was, now).lines_adding(guard.text)
                message = f"{record.id} blocks {guard}: {record.title}"
                hint = "Take it out." if in_file else _staged_hint(path)
                for line in in_file or Edit(path, was, staged[path]).lines_adding(guard.text):
                    yield error(path, line, "forbidden-text", message, hint)

    def _texts(self, revision: str, paths: list[str]) -> dict[str, str]:
        blobs = zip(paths, self._store.git.blobs([f"{revision}:{p}" for p in paths]), strict=True)
        return {path: readable(Document(path, data or b"")) for path, data in blobs}

    def made_stale(self) -> list[Record]:
        """Find the records that the changes to the project's other files have made stale."""
        return self._store.made_stale(self._others, self.commit)

    def _breaches(self, kind: Kind, path: str) -> list[Problem]:
        """Report what the file's change does wrong, unless `git revert` accounts for all of it."""
        found = change_problems(self._store, kind, path, self)
        versions = SimpleNamespace(paths=self.paths, before=self._less_reverted, after=self.after)
        if found and self._reverts and not change_problems(self._store, kind, path, versions):
            return []
        return found

    @cached_property
    def _reverts(self) -> Sequence[tuple[str, str]]:
        return self._store.git.reverts_since(self.commit)

    def _less_reverted(self, path: str) -> Document | None:
        """Give the old version, with the commits taken out that have since been reverted."""
        store, current = self._store, self.before(path)
        kind = store.owner_of(path)
        blobs = store.git.blobs([f"{commit}:{path}" for span in self._reverts for commit in span])
        for old, new in zip(blobs[::2], blobs[1::2], strict=True):
            before = None if old is None else Document(path, old)
            if new == (current.data if current else None):
                current = before
            elif kind and current and new is not None and old != new:
                with suppress(InvalidError):
                    merged = without_edit(kind, before, Document(path, new), current, store)
                    current = current if merged.conflicts else Document(path, merged.data)
        return current
