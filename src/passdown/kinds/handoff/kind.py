"""The kinds: briefs, plans, notes, reports and the pages derived from them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from passdown.formats.text import one_line
from passdown.index.records import PRIORITY_WEIGHTS, Place, Record
from passdown.kinds.handoff.artifact import (
    BRIEF,
    BYLINE,
    NOTE,
    PLAN,
    REPORT,
    Format,
    byline,
    text_field,
    text_list,
)
from passdown.kinds.handoff.layout import (
    BLOCK,
    OFFERED_ENTRIES,
    REPORT_FILE,
    archive_folder,
    current_path,
    day_of,
    note_id,
    notes_folder,
    original_id,
    plans_folder,
    report_id,
    reports_folder,
    stem,
)
from passdown.problems import InvalidError, Problem
from passdown.store.kind import Kind, Part, PrimeRequest, Versions

if TYPE_CHECKING:
    from passdown.formats.document import Document
    from passdown.formats.merging import Merged, Side
    from passdown.formats.parts import Parts
    from passdown.store.change import Change
    from passdown.store.findings import Finding
    from passdown.store.hooks import Topic
    from passdown.store.store import Store
    from passdown.worktree.journal import Edit
    from passdown.worktree.run_records import Touch

_CLOSED_WEIGHT = 0.6
_ENTRY_WIDTH = 500


class Artifact(Kind):
    """What the four Striatum kinds share: a schema, a byline, and rules about supersession."""

    format: Format
    id_field = ""

    def claims(self, document: Document) -> bool:
        return self.format.claims(document)

    def check(self, document: Document, store: Store) -> Iterable[Problem]:
        from passdown.kinds.handoff.checks import check_file

        return check_file(self.format, document, store)

    def edited(self, document: Document, change: Change) -> Document:
        return self.format.schema.retyped(document, change.before(document.path))

    def record(self, document: Document, fallback_id: str, **values: Any) -> Record:
        fields = self.format.fields(document)
        id = text_field(fields, self.id_field) or fallback_id
        record = Record(id, self.name, document.path, document.title or id, document.body, **values)
        record.fields, record.line = fields, document.body_line
        record.author = text_field(fields, "author") or byline(document)
        record.weight *= PRIORITY_WEIGHTS.get(text_field(fields, "retrieval_priority"), 1.0)
        record.keys["tag"] = text_list(fields, "tags")
        record.data["lines"] = {key: document.line_of(key) for key in fields}
        if predecessor := text_field(fields, "supersedes"):
            record.keys["supersedes"] = [predecessor]
        return record

    def check_together(self, records: Sequence[Record], store: Store) -> Iterable[Problem]:
        from passdown.store.rules import check_supersession

        return check_supersession(records, store, self.id_field)


class AnyBrief(Artifact):
    """What the project's briefs and a track's share."""

    hands_off = True
    id_field = "brief_id"

    def quotes(self, old: Record | None, new: Record, store: Store) -> Iterable[tuple[str, str]]:
        from passdown.kinds.handoff.reviewing import quotes

        return quotes(old, new, store)

    def news(self, record: Record, replaced: Record) -> Iterator[str]:
        from passdown.formats.markdown import item_text
        from passdown.kinds.handoff.brief_body import parse

        old, new = ([*map(item_text, parse(r.text).items("hazards"))] for r in (replaced, record))
        yield from (f"drops the hazard “{one_line(h, 80)}”" for h in old if h not in new)
        yield from (f"adds the hazard “{one_line(h, 80)}”" for h in new if h not in old)

    def check_change(self, path: str, versions: Versions, store: Store) -> Iterable[Problem]:
        from passdown.kinds.handoff.checks import check_brief_change

        return check_brief_change(path, versions, store)


class BriefKind(AnyBrief):
    name, format = BRIEF.name, BRIEF
    settings = ("rfc_folders",)
    markers = ("docs/operator", "striatum.toml")

    def places(self, store: Store) -> Iterable[Place]:
        return Place(store.settings.root, "BRIEF.md"), Place(archive_folder(store), deep=True)

    def aliases(self, store: Store) -> dict[str, tuple[str, str]]:
        from passdown.kinds.handoff.priming import path_here

        return {"brief": (path_here(store), "The current state, next actions and hazards.")}

    def records(self, document: Document, store: Store) -> Iterable[Record]:
        current = document.path == current_path(store)
        fallback = f"brief_{stem(document.path).lower()}"
        record = self.record(
            document, fallback, retired=not current, weight=1.2 if current else 0.6
        )
        record.status = text_field(record.fields, "status")
        record.date = day_of(record.id) or day_of(document.path)
        record.keys.setdefault("supersedes", []).extend(text_list(record.fields, "merges"))
        if original_id(record.id) != record.id:
            record.keys["former_id"] = [original_id(record.id)]
        return [record]

    def labels(self, record: Record, store: Store) -> Iterable[str]:
        return ["superseded" if record.retired else "current"]

    def check_together(self, records: Sequence[Record], store: Store) -> Iterable[Problem]:
        from passdown.kinds.handoff.checks import check_briefs

        return check_briefs(records, store)

    def merge(
        self,
        base: Document | None,
        ours: Document,
        theirs: Document,
        prefer: Side | None,
        store: Store,
    ) -> Merged:
        from passdown.kinds.handoff.merging import merge_briefs

        return merge_briefs(base, ours, theirs, prefer, store)

    def resolve(
        self,
        change: Change,
        base: Document | None,
        ours: Document,
        theirs: Document,
        prefer: Side | None,
    ) -> Merged:
        from passdown.kinds.handoff.merging import resolve_briefs

        return resolve_briefs(change, base, ours, theirs, prefer)

    def edits_to_undo(self, change: Change, edits: list[Edit]) -> list[Edit]:
        from passdown.kinds.handoff.undoing import edits_to_undo

        return edits_to_undo(change, edits)

    def touches_to_undo(self, change: Change, touches: list[Touch | Edit]) -> list[Touch | Edit]:
        from passdown.kinds.handoff.undoing import touches_to_undo

        return touches_to_undo(change, touches)

    def settle(self, change: Change) -> None:
        from passdown.kinds.handoff.archive import renew_if_archived, restore_merged

        if not change.undoes:
            restore_merged(change)
            renew_if_archived(change)

    def prime(self, store: Store, request: PrimeRequest) -> Iterable[Part]:
        from passdown.kinds.handoff import track_reading

        return track_reading.parts(store)

    def findings(self, store: Store) -> Iterable[Finding]:
        from passdown.kinds.handoff.tidying import old_hazards

        return old_hazards(store)

    def status(self, store: Store) -> Iterable[Topic]:
        from passdown.kinds.handoff.standing import brief_topics

        return brief_topics(store)

    def topic(self, store: Store) -> str:
        from passdown.kinds.handoff import priming

        return priming.topic(store)

    def cold_start(self, store: Store) -> Iterable[str]:
        from passdown.kinds.handoff import priming

        return priming.cold_start(store)

    def instructions(self, store: Store) -> str:
        from passdown.kinds.handoff.scaffold import INSTRUCTIONS

        return INSTRUCTIONS.format(brief=current_path(store))

    def init(self, change: Change, preset: str | None) -> Iterable[str]:
        from passdown.kinds.handoff.scaffold import scaffold

        return scaffold(change)


class PlanKind(Artifact):
    name, format = PLAN.name, PLAN
    id_field = "plan_id"
    usual_values = (None, "open", "in_progress", "closed")

    def places(self, store: Store) -> Iterable[Place]:
        return [Place(plans_folder(store), deep=True)]

    def records(self, document: Document, store: Store) -> Iterable[Record]:
        from passdown.formats.markdown import content_of

        record = self.record(document, f"plan_{stem(document.path)}")
        record.status = text_field(record.fields, "state") or "unknown"
        record.date = text_field(record.fields, "opened_at")
        if record.status == "closed":
            record.weight *= _CLOSED_WEIGHT
        elif document.has_front_matter:
            record.keys["plan"] = ["active"]
        parts = [section for section in document.sections if section.level > 1]
        outcome = [section for section in parts if section.title.lower() == "outcome"] or parts
        text = content_of(document.body_lines, outcome[0]) if outcome else ""
        record.data["outcome"] = one_line(text.partition("\n\n")[0], 600)
        return [record]

    def labels(self, record: Record, store: Store) -> Iterable[str]:
        return [record.status, *(["superseded"] if store.is_superseded(record) else [])]

    def check_together(self, records: Sequence[Record], store: Store) -> Iterable[Problem]:
        from passdown.kinds.handoff.checks import check_scopes

        return [*check_scopes(records), *super().check_together(records, store)]

    def check_change(self, path: str, versions: Versions, store: Store) -> Iterable[Problem]:
        from passdown.kinds.handoff.checks import check_plan_change

        return check_plan_change(path, versions, store)

    def merge(
        self,
        base: Document | None,
        ours: Document,
        theirs: Document,
        prefer: Side | None,
        store: Store,
    ) -> Merged:
        """A plan that one side started and the other closed is closed."""
        from passdown.formats.merging import one_sided, whole_file_conflict

        if lone := one_sided(base, ours, theirs):
            return lone
        # Git takes a removed plan and a similar new one for a rename.
        ids = {text_field(plan.fields, "plan_id") for plan in (ours, theirs)}
        if len(ids) == 2 and all(ids):
            return whole_file_conflict(ours, theirs, prefer, "which plan this is")
        states = {text_field(plan.fields, "state") for plan in (ours, theirs)}
        if base and base.fields.get("state") == "open" and states == {"in_progress", "closed"}:
            ours, theirs = (plan.with_fields({"state": "closed"}) for plan in (ours, theirs))
        return super().merge(base, ours, theirs, prefer, store)

    def findings(self, store: Store) -> Iterable[Finding]:
        from passdown.kinds.handoff.tidying import idle_plans

        return idle_plans(store)


class NoteKind(Artifact):
    name, format = NOTE.name, NOTE
    hands_off = interim = True
    shared = True

    def places(self, store: Store) -> Iterable[Place]:
        return [Place(notes_folder(store), deep=True)]

    def records(self, document: Document, store: Store) -> Iterable[Record]:
        from passdown.kinds.handoff.entries import split

        record = self.record(document, note_id(document.path))
        day = day_of(text_field(record.fields, "note_date")) or day_of(stem(document.path))
        preamble, *entries = split(document)
        texts = [(entry.time[:5], entry.text.partition("\n")[2]) for entry in entries]
        if free := re.sub(BYLINE, "", re.sub(r"\A\s*# .*", "", preamble.text)).strip():
            texts.insert(0, ("", re.sub(r"(?m)^#+ +(.*)", r"\1:", free)))
        newest = texts[-OFFERED_ENTRIES:]
        record.data["entries"] = [(time, one_line(text, _ENTRY_WIDTH)) for time, text in newest]
        record.data["earlier"] = len(texts) - len(newest)
        record.date = f"{day}T{entries[-1].time[:5]}" if entries else day
        return [record]

    def check_change(self, path: str, versions: Versions, store: Store) -> Iterator[Problem]:
        if before := versions.before(path):
            from passdown.kinds.handoff.entries import check_append_only

            yield from check_append_only(before, versions.after(path))

    def merge(
        self,
        base: Document | None,
        ours: Document,
        theirs: Document,
        prefer: Side | None,
        store: Store,
    ) -> Merged:
        from passdown.kinds.handoff.entries import merge_notes

        return merge_notes(base, ours, theirs, prefer)

    def revert(
        self, before: Document | None, after: Document, current: Document, store: Store
    ) -> Merged:
        from passdown.kinds.handoff.entries import split

        # Others' entries still need the header that the undone write made.
        return super().revert(
            before or after.with_body(split(after)[0].text), after, current, store
        )

    def parts(self, document: Document, store: Store) -> Parts:
        from passdown.kinds.handoff.note_parts import note_parts

        return note_parts(document)

    def with_parts(self, document: Document, changes: Parts, store: Store) -> Document | None:
        from passdown.kinds.handoff.note_parts import with_note_parts

        return with_note_parts(document, changes)

    def prime(self, store: Store, request: PrimeRequest) -> Iterable[Part]:
        from passdown.kinds.handoff.priming import note_parts

        return note_parts(store)


class ReportKind(Artifact):
    name, format = REPORT.name, REPORT
    hands_off = True
    settings = ("reports_folder",)

    def places(self, store: Store) -> Iterable[Place]:
        return [Place(reports_folder(store), REPORT_FILE, deep=True)]

    def records(self, document: Document, store: Store) -> Iterable[Record]:
        return [self.record(document, report_id(document.path))]

    def labels(self, record: Record, store: Store) -> Iterable[str]:
        return ["superseded"] if store.is_superseded(record) else []


class PageKind(Kind):
    name = "page"
    exported = False
    derived = True

    def places(self, store: Store) -> Iterable[Place]:
        return [Place(store.settings.root, "INDEX.md")]

    def records(self, document: Document, store: Store) -> Iterable[Record]:
        return ()

    def claims(self, document: Document) -> bool:
        try:
            return f"\n<!-- passdown:{BLOCK}:start -->" in document.text
        except InvalidError:
            return False

    def merge(
        self,
        base: Document | None,
        ours: Document,
        theirs: Document,
        prefer: Side | None,
        store: Store,
    ) -> Merged:
        """Only the text around the block is merged; `settle` rebuilds the block."""
        from passdown.formats.marked import block_of, has_block, with_block

        if has_block(ours, BLOCK) and has_block(theirs, BLOCK):
            mine, other = block_of(ours, BLOCK), block_of(theirs, BLOCK)
            was = block_of(base, BLOCK) if base and has_block(base, BLOCK) else None
            block = other if mine == was else mine if other == was else max(mine, other)
            ours, theirs = with_block(ours, BLOCK, block), with_block(theirs, BLOCK, block)
            base = with_block(base, BLOCK, block) if base and was is not None else base
        return super().merge(base, ours, theirs, prefer, store)

    def revert(
        self, before: Document | None, after: Document, current: Document, store: Store
    ) -> Merged:
        return super().revert(before or after, after, current, store)

    def settle(self, change: Change) -> None:
        from passdown.kinds.handoff.derived import drop_deleted, rebuild

        if change.undoes:  # an undo puts the pages back as they were by itself
            drop_deleted(change)
        else:
            rebuild(change, roadmap=False, todo=False, adopt=False, create=False)
