"""The memory files as they were at a git revision, beside how they are now."""

from collections.abc import Callable, Iterator, Sequence

from passdown.formats.document import Document
from passdown.problems import InvalidError, PassdownError, Problem
from passdown.store import retractions
from passdown.store.store import Store


class SinceRevision:
    """It compares with the point where HEAD left the revision, as a pull request does.

    `paths` narrows it to some files, and `read` stands in for the disk.
    """

    def __init__(
        self,
        store: Store,
        revision: str,
        paths: Sequence[str] | None = None,
        read: Callable[[str], Document | None] | None = None,
    ) -> None:
        self._store = store
        self._read = read or store.tree.read
        self.commit = store.git.fork_point(revision)
        changed = store.git.changed_since(self.commit) if paths is None else paths
        self.paths = [path for path in changed if store.owner_of(path)]
        self._before: dict[str, Document | None] = {}
        self._load(self.paths)

    def _load(self, paths: list[str]) -> None:
        blobs = self._store.git.blobs([f"{self.commit}:{path}" for path in paths])
        for path, data in zip(paths, blobs, strict=True):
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
        """Such a file has a problem of its own, and is not to be taken for a deleted one."""
        try:
            self._read(path)
        except PassdownError as fault:
            return isinstance(fault, InvalidError)
        return False

    def problems(self) -> Iterator[Problem]:
        store = self._store
        readable = (path for path in self.paths if not self._is_unreadable(path))
        owned = ((kind, path) for path in readable if (kind := store.owner_of(path)))
        found = (p for kind, path in owned for p in store.change_problems(kind, path, self))
        return retractions.unexcused(found, self, store)
