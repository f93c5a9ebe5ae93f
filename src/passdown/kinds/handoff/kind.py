"""The kinds: briefs, tracks, plans, notes, reports and the pages derived from them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from passdown.formats.problems import InvalidError, Problem
from passdown.kinds.handoff import layout, tracks
from passdown.kinds.handoff.artifact import BRIEF, NOTE, PLAN, REPORT, TRACK, Format
from passdown.store.index.records import Place, Record
from passdown.store.kind import Kind, defer

if TYPE_CHECKING:
    from passdown.formats.document import Document
    from passdown.formats.merging import Merged
    from passdown.kinds.handoff import (
        archive,
        checks,
        derived,
        entries,
        merging,
        note_parts,
        priming,
        records,
        reviewing,
        scaffold,
        tidying,
        track_reading,
        undoing,
    )
    from passdown.store.change import Change
    from passdown.store.store import Store
else:
    defer(globals(), "archive checks derived entries merging priming records reviewing scaffold")
    defer(globals(), "note_parts tidying track_reading undoing")


class Artifact(Kind):
    """What the kinds in Striatum's manner share: a schema, and rules about supersession."""

    format: Format

    def claims(self, document: Document) -> bool:
        return self.format.claims(document)

    def check(self, document: Document, store: Store) -> Iterable[Problem]:
        return checks.check_file(self.format, document, store)

    def edited(self, document: Document, change: Change) -> Document:
        return self.format.schema.retyped(document, change.before(document.path))

    def check_together(self, records: Sequence[Record], store: Store) -> Iterable[Problem]:
        from passdown.store.rules import check_supersession

        return check_supersession(records, store, self.format.id_field)


class AnyBrief(Artifact):
    """What the project's briefs and a track's share."""

    hands_off = True

    quotes = staticmethod(reviewing.quotes)
    news = staticmethod(reviewing.news)
    check_change = staticmethod(checks.check_brief_change)


class BriefKind(AnyBrief):
    name, format = BRIEF.name, BRIEF
    settings = ("rfc_folders",)
    markers = ("docs/operator", "striatum.toml")

    records = staticmethod(records.of_brief)
    check_together = staticmethod(checks.check_briefs)
    merge = staticmethod(merging.merge_briefs)
    resolve = staticmethod(merging.resolve_briefs)
    touches_to_undo = staticmethod(undoing.touches_to_undo)
    findings = staticmethod(tidying.old_hazards)
    status = staticmethod(reviewing.brief_topics)
    topic = staticmethod(priming.topic)
    cold_start = staticmethod(priming.cold_start)
    instructions = staticmethod(scaffold.instructions)
    init = staticmethod(scaffold.scaffold)
    prime = staticmethod(track_reading.parts)
    aliases = staticmethod(priming.aliases)
    settle = staticmethod(archive.settle)

    def places(self, store: Store) -> Iterable[Place]:
        archives = Place(layout.archive_folder(store), deep=True)
        return Place(store.settings.root, "BRIEF.md"), archives

    def labels(self, record: Record, store: Store) -> Iterable[str]:
        return ["superseded" if record.retired else "current"]


class TrackKind(AnyBrief):
    name, format = TRACK.name, TRACK
    settings = (tracks.SETTING, tracks.DEFAULT_SETTING)

    records = staticmethod(records.of_track)
    status = staticmethod(reviewing.track_topics)
    findings = staticmethod(tidying.track_findings)

    def places(self, store: Store) -> Iterable[Place]:
        return [Place(layout.tracks_folder(store))]

    def labels(self, record: Record, store: Store) -> Iterable[str]:
        return ["superseded" if store.is_superseded(record) else record.status]

    def check_together(self, records: Sequence[Record], store: Store) -> Iterable[Problem]:
        # Two clones may each supersede one brief, and a cherry-pick may leave its predecessor out.
        return [p for p in super().check_together(records, store) if p.severity == "error"]

    def advice(self, store: Store) -> Iterable[str]:
        return [tracks.SUGGESTION] if store.git.present and not tracks.enabled(store) else []


class PlanKind(Artifact):
    name, format = PLAN.name, PLAN
    listed_by = "passdown plan list"
    usual_values = (None, "open", "in_progress", "closed")

    records = staticmethod(records.of_plan)
    check_change = staticmethod(checks.check_plan_change)
    merge = staticmethod(merging.merge_plans)
    findings = staticmethod(tidying.idle_plans)

    def places(self, store: Store) -> Iterable[Place]:
        return [Place(layout.plans_folder(store), deep=True)]

    def edited(self, document: Document, change: Change) -> Document:
        checks.refuse_shared_scope(document, change.store)
        return document

    def labels(self, record: Record, store: Store) -> Iterable[str]:
        return [record.status, *(["superseded"] if store.is_superseded(record) else [])]

    def check_together(self, records: Sequence[Record], store: Store) -> Iterable[Problem]:
        return [*checks.check_scopes(records), *super().check_together(records, store)]


class NoteKind(Artifact):
    name, format = NOTE.name, NOTE
    hands_off = interim = True
    shared = True

    records = staticmethod(records.of_note)
    check_change = staticmethod(entries.check_append_only)
    merge = staticmethod(entries.merge_notes)
    revert = staticmethod(entries.revert_note)
    prime = staticmethod(priming.note_parts)
    parts = staticmethod(note_parts.note_parts)
    with_parts = staticmethod(note_parts.with_note_parts)

    def places(self, store: Store) -> Iterable[Place]:
        return [Place(layout.notes_folder(store), deep=True)]


class ReportKind(Artifact):
    name, format = REPORT.name, REPORT
    hands_off = True
    settings = ("reports_folder",)

    records = staticmethod(records.of_report)

    def places(self, store: Store) -> Iterable[Place]:
        return [Place(layout.reports_folder(store), layout.REPORT_FILE, deep=True)]

    def labels(self, record: Record, store: Store) -> Iterable[str]:
        return ["superseded"] if store.is_superseded(record) else []


class PageKind(Kind):
    name = "page"
    exported = False
    derived = True

    merge = staticmethod(merging.merge_pages)

    def places(self, store: Store) -> Iterable[Place]:
        return [Place(store.settings.root, "INDEX.md")]

    def records(self, document: Document, store: Store) -> Iterable[Record]:
        return ()

    def claims(self, document: Document) -> bool:
        try:
            return f"\n<!-- passdown:{layout.BLOCK}:start -->" in document.text
        except InvalidError:
            return False

    def revert(
        self, before: Document | None, after: Document, current: Document, store: Store
    ) -> Merged:
        return super().revert(before or after, after, current, store)

    def settle(self, change: Change) -> None:
        if change.undoes:  # an undo puts the pages back as they were by itself
            derived.drop_deleted(change)
        else:
            derived.rebuild(change, create=False)


KINDS = BriefKind(), PlanKind(), NoteKind(), ReportKind(), TrackKind(), PageKind()
