"""The two kinds. They need no framework, so any clone can search, view and merge them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from passdown.formats.text import one_line
from passdown.index.records import Place, Record
from passdown.store.kind import Kind, defer
from passdown.worktree.tree import join

if TYPE_CHECKING:
    from passdown.formats.document import Document
    from passdown.kinds.frameworks import items
    from passdown.problems import Problem
    from passdown.store.store import Store
else:
    defer(globals(), "items")


class FileKind(Kind):
    name = "tool_file"
    editable = False

    def folder(self, store: Store) -> str:
        return join(store.settings.root, "memory-tool")

    def places(self, store: Store) -> Iterable[Place]:
        return [Place(self.folder(store), "*", deep=True, skip=(), rare=True)]

    def records(self, document: Document, store: Store) -> Iterable[Record]:
        id = "/memories" + document.path.removeprefix(self.folder(store))
        first = document.text.lstrip().partition("\n")[0][:400].lstrip("# ")
        return [Record(id, self.name, document.path, one_line(first, 120) or id, document.text)]


class ItemKind(Kind):
    name = "graph_item"
    editable = False

    merge = staticmethod(items.merge)

    def folder(self, store: Store) -> str:
        return join(store.settings.root, "langgraph")

    def places(self, store: Store) -> Iterable[Place]:
        return [Place(self.folder(store), "*.json", deep=True, rare=True)]

    def records(self, document: Document, store: Store) -> Iterable[Record]:
        return [items.record_of(document, self.name)]

    def check(self, document: Document, store: Store) -> Iterable[Problem]:
        return items.problems(document, self.folder(store))


FILE, ITEM = FileKind(), ItemKind()
