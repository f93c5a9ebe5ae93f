"""The two kinds. They need no framework, so any clone can search, view and merge them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from passdown.formats.problems import InvalidError
from passdown.formats.text import one_line
from passdown.store.index.records import Place, Record
from passdown.store.kind import Kind
from passdown.worktree.tree import join

if TYPE_CHECKING:
    from passdown.formats.document import Document
    from passdown.formats.merging import Merged, Side
    from passdown.formats.problems import Problem
    from passdown.store.change import Change
    from passdown.store.store import Store

INERT = ".inert"  # ends the name on disk of a file that another tool might run or obey


class _FrameworkKind(Kind):
    editable = False
    folder_name: str

    def folder(self, store: Store) -> str:
        return join(store.settings.root, self.folder_name)

    def screen(self, change: Change, paths: Sequence[str]) -> None:
        """Refuse a file that no commit would hold, unless the user ignores the whole folder."""
        any_file = join(self.folder(change.store), "any-file-at-all")
        ignored = change.store.git.ignored([any_file, *filter(change.after, paths)])
        if ignored and any_file not in ignored:
            message = f"git ignores {min(ignored)}, so no commit would hold it; nothing was written"
            raise InvalidError(message, "Use another name, or make an exception in .gitignore.")


class FileKind(_FrameworkKind):
    name = "tool_file"
    folder_name = "memory-tool"

    def inner(self, path: str, store: Store) -> str:
        """Give the path below `/memories` by which the model knows a file."""
        return path.removeprefix(self.folder(store) + "/").removesuffix(INERT)

    def places(self, store: Store) -> Iterable[Place]:
        return [Place(self.folder(store), "*", deep=True, skip=(), rare=True)]

    def records(self, document: Document, store: Store) -> Iterable[Record]:
        id = f"/memories/{self.inner(document.path, store)}"
        first = document.text.lstrip().partition("\n")[0][:400].lstrip("# ")
        return [Record(id, self.name, document.path, one_line(first, 120) or id, document.text)]


class ItemKind(_FrameworkKind):
    name = "graph_item"
    folder_name = "langgraph"

    def places(self, store: Store) -> Iterable[Place]:
        return [Place(self.folder(store), "*.json", deep=True, rare=True)]

    def records(self, document: Document, store: Store) -> Iterable[Record]:
        from passdown.kinds.frameworks import items

        return [items.record_of(document, self.name)]

    def check(self, document: Document, store: Store) -> Iterable[Problem]:
        from passdown.kinds.frameworks import items

        return items.problems(document, self.folder(store))

    def merge(
        self,
        base: Document | None,
        ours: Document,
        theirs: Document,
        prefer: Side | None,
        store: Store,
    ) -> Merged:
        from passdown.kinds.frameworks import items

        return items.merge(base, ours, theirs, prefer, store)


FILE, ITEM = FileKind(), ItemKind()
