"""The kinds: briefs, tracks, plans, notes, reports and the pages derived from them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from passdown.formats.problems import InvalidError
from passdown.kinds.handoff import layout
from passdown.kinds.handoff.artifact import BRIEF, NOTE, PLAN, REPORT, TRACK, Format
from passdown.store.index.records import Place, Record
from passdown.store.kind import Kind, Part, PrimeRequest

if TYPE_CHECKING:
    from passdown.formats.document import Document
    from passdown.store.store import Store


class Artifact(Kind):
    """What the kinds in Striatum's manner share: a schema, and a header that names the kind."""

    format: Format

    def claims(self, document: Document) -> bool:
        return self.format.claims(document)


class BriefKind(Artifact):
    name, format = BRIEF.name, BRIEF
    hands_off = True
    settings = ("rfc_folders",)

    def places(self, store: Store) -> Iterable[Place]:
        archives = Place(layout.archive_folder(store), deep=True)
        return Place(store.settings.root, "BRIEF.md"), archives

    def labels(self, record: Record, store: Store) -> Iterable[str]:
        return ["superseded" if record.retired else "current"]

    def prime(self, store: Store, request: PrimeRequest) -> Iterable[Part]:
        from passdown.kinds.handoff import priming

        return priming.parts(store, request)


class TrackKind(Artifact):
    name, format = TRACK.name, TRACK
    hands_off = True
    settings = (layout.TRACKS_SETTING, layout.DEFAULT_SETTING)

    def places(self, store: Store) -> Iterable[Place]:
        return [Place(layout.tracks_folder(store))]

    def labels(self, record: Record, store: Store) -> Iterable[str]:
        return ["superseded" if store.is_superseded(record) else record.status]


class PlanKind(Artifact):
    name, format = PLAN.name, PLAN
    listed_by = "passdown plan list"

    def places(self, store: Store) -> Iterable[Place]:
        return [Place(layout.plans_folder(store), deep=True)]

    def labels(self, record: Record, store: Store) -> Iterable[str]:
        return [record.status, *(["superseded"] if store.is_superseded(record) else [])]


class NoteKind(Artifact):
    name, format = NOTE.name, NOTE
    hands_off = True
    shared = True

    def places(self, store: Store) -> Iterable[Place]:
        return [Place(layout.notes_folder(store), deep=True)]

    def prime(self, store: Store, request: PrimeRequest) -> Iterable[Part]:
        from passdown.kinds.handoff import priming

        return priming.note_parts(store, request)


class ReportKind(Artifact):
    name, format = REPORT.name, REPORT
    hands_off = True
    settings = ("reports_folder",)

    def places(self, store: Store) -> Iterable[Place]:
        return [
            Place(each, layout.REPORT_FILE, deep=True) for each in layout.reports_folders(store)
        ]

    def labels(self, record: Record, store: Store) -> Iterable[str]:
        return ["superseded"] if store.is_superseded(record) else []


class PageKind(Kind):
    name = layout.PAGE
    export_name = ""
    derived = True

    def places(self, store: Store) -> Iterable[Place]:
        return [Place(store.settings.root, "INDEX.md")]

    def records(self, document: Document, store: Store) -> Iterable[Record]:
        return ()

    def claims(self, document: Document) -> bool:
        try:
            return f"\n<!-- passdown:{layout.BLOCK}:start -->" in document.text
        except InvalidError:
            return False


KINDS = BriefKind(), PlanKind(), NoteKind(), ReportKind(), TrackKind(), PageKind()
