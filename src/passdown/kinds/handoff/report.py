"""A report: the record of one run."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from passdown.index.records import Place, Record
from passdown.kinds.handoff.artifact import Artifact

if TYPE_CHECKING:
    from passdown.formats.document import Document
    from passdown.store.store import Store

FILE = "OPERATOR_REPORT.md"


def folder(store: Store) -> str:
    return store.settings.path("reports_folder", "docs/dogfood")


def id_of(path: str) -> str:
    return "report_" + f"/{path}".split("/")[-2]


class ReportKind(Artifact):
    name = "operator_report"
    hands_off = True
    needs_front_matter = False
    settings = ("reports_folder",)

    def places(self, store: Store) -> Iterable[Place]:
        return [Place(folder(store), FILE, deep=True)]

    def records(self, document: Document, store: Store) -> Iterable[Record]:
        return [self.record(document, id_of(document.path))]

    def labels(self, record: Record, store: Store) -> Iterable[str]:
        return ["superseded"] if store.is_superseded(record) else []


REPORT = ReportKind()
