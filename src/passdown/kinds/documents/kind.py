"""Markdown files under `search.folders`, as records."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from passdown.formats.document import Document
from passdown.formats.problems import InvalidError, warning
from passdown.formats.text import salvage
from passdown.store.index.records import PRIORITY_WEIGHTS, Place, Record
from passdown.store.kind import Kind
from passdown.store.store import Store
from passdown.worktree.settings import FILE

if TYPE_CHECKING:
    from passdown.formats.problems import Problem


class DocumentKind(Kind):
    name = "document"
    settings = ("search.folders",)
    is_memory = False
    editable = False

    def places(self, store: Store) -> Iterable[Place]:
        folders: list[str] = store.settings.get("search.folders", [])
        confined = (store.settings.confine("search.folders", folder) for folder in folders)
        return [Place(folder, deep=True, skip=()) for folder in confined]

    def records(self, document: Document, store: Store) -> Iterable[Record]:
        path = document.path
        try:
            title, body = document.title, document.body
            record = Record(path, self.name, path, title, body, document.body_line)
        except InvalidError:
            return [Record(path, self.name, path, path, salvage(document.data))]
        try:
            record.fields = document.fields
        except InvalidError:
            record.text, record.line = document.text, 1
        record.title = str(record.fields.get("title") or record.title or path)
        record.weight = PRIORITY_WEIGHTS.get(str(record.fields.get("retrieval_priority")), 1.0)
        return [record]

    def check_together(self, records: Sequence[Record], store: Store) -> Iterator[Problem]:
        for place in self.places(store):
            if not store.tree.exists(place.folder):
                message = f"`search.folders` names {place.folder}, which does not exist"
                line = store.settings.line_of("search.folders")
                yield warning(FILE, line, "settings", message, "Check its spelling and case.")
