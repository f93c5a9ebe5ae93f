"""The memory files as they were at a git revision, beside how they are now."""

from collections.abc import Iterator

from passdown.formats.document import Document
from passdown.problems import PassdownError, Problem
from passdown.store.store import Store


class SinceRevision:
    """It compares with the point where HEAD left the revision, as a pull request does."""

    def __init__(self, store: Store, revision: str) -> None:
        self._store = store
        self.commit = store.git.fork_point(revision)
        self.paths = [path for path in store.git.changed_since(self.commit) if store.owner_of(path)]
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
            return self._store.tree.read(path)
        except PassdownError:
            return None

    def problems(self) -> Iterator[Problem]:
        for path in self.paths:
            if kind := self._store.kind_of(path):
                yield from self._store.change_problems(kind, path, self)
