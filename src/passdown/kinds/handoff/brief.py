"""The brief: exactly one is current, and each one that it replaced is kept as an archive."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from passdown.formats.text import one_line
from passdown.index.records import Place, Record
from passdown.kinds.handoff import links
from passdown.kinds.handoff.artifact import Artifact, stem, text_field, text_list
from passdown.problems import Problem, error, warning
from passdown.store.kind import Part, PrimeRequest, Versions
from passdown.worktree.tree import is_within, join

if TYPE_CHECKING:
    from passdown.formats.document import Document
    from passdown.formats.merging import Merged, Side
    from passdown.store.change import Change
    from passdown.store.store import Store
    from passdown.worktree.journal import Edit

DEFAULT_BUDGET = 300
ROTATE = "Run `passdown handoff`, which replaces the brief and archives it."


def current_path(store: Store) -> str:
    return join(store.settings.root, "BRIEF.md")


def archive_folder(store: Store) -> str:
    return store.settings.folder("briefs")


def day_of(name: str) -> str:
    found = re.search(r"\d{4}-\d\d-\d\d", name)
    return found[0] if found else ""


def original_id(id: str) -> str:
    """The id without the suffix that a merge adds where two briefs share one."""
    return re.sub(r"(?<!_\d{6})(-[0-9a-f]{6}){1,9}$", "", id)


def essence(brief: Document) -> str:
    """The brief, less what archiving, a merge, a checkout or a formatter may change in it."""
    from passdown.formats.comparison import document_key

    id = text_field(brief.fields, "brief_id")
    if original_id(id) != id:
        brief = brief.with_fields({"brief_id": original_id(id)})
    return document_key(brief, ("merges", "status"))


def merged_records(store: Store, id: str) -> list[Record]:
    """The archives that an id in `merges` may mean: its holders, then its former ones."""
    return [r for r in (*store.index.get(id), *store.index.with_key("former_id", id)) if r.retired]


class BriefKind(Artifact):
    name = "operator_brief"
    hands_off = True
    id_field = "brief_id"
    settings = ("rfc_folders",)
    markers = ("docs/operator", "striatum.toml")

    def places(self, store: Store) -> Iterable[Place]:
        return Place(store.settings.root, "BRIEF.md"), Place(archive_folder(store), deep=True)

    def aliases(self, store: Store) -> dict[str, tuple[str, str]]:
        return {"brief": (current_path(store), "The current state, next actions and hazards.")}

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

    def news(self, record: Record, replaced: Record) -> Iterator[str]:
        from passdown.formats.markdown import item_text
        from passdown.kinds.handoff.brief_body import parse

        old, new = ([*map(item_text, parse(r.text).items("hazards"))] for r in (replaced, record))
        yield from (f"drops the hazard “{one_line(h, 80)}”" for h in old if h not in new)
        yield from (f"adds the hazard “{one_line(h, 80)}”" for h in new if h not in old)

    def check_rules(self, document: Document, store: Store) -> Iterator[Problem]:
        # An archive is a record of what was, so its length and links are no longer judged.
        fields = self.fields(document)
        if fields.get("status") == "superseded":
            if document.path == current_path(store):
                yield document.error("status", "not-current", "the brief is not current", ROTATE)
            return
        named = text_list(fields, "scope_links")
        if len(named) > links.MOST:
            message = f"it has {len(named)} links, and the limit is {links.MOST}"
            hint = "Link only what the next run must read; name the rest under Pointers."
            yield document.error("scope_links", "too-many-links", message, hint)
        for link in named:
            if not links.is_valid(link, store):
                message = f"the link {link} is neither a plan nor an RFC"
                hint = (
                    "Name it under Pointers, or add its folder to `rfc_folders` in passdown.toml."
                )
                yield document.error("scope_links", "bad-link", message, hint)
        yield from self.check_budget(document, count_blank=False)

    def check_budget(self, document: Document, count_blank: bool) -> Iterator[Problem]:
        budget = self.fields(document).get("context_budget_lines", DEFAULT_BUDGET)
        total = len(document.body_lines)
        if type(budget) is not int or total <= budget:
            return
        filled = sum(1 for line in document.body_lines if line.strip())
        report = document.error if count_blank or filled > budget else document.warning
        message = f"the body has {total} lines ({filled} not blank), over its budget of {budget}"
        hint = "Hand off a shorter brief, and move the detail into a plan or a note."
        yield report("context_budget_lines", "over-budget", message, hint)

    def check_together(self, records: Sequence[Record], store: Store) -> Iterator[Problem]:
        from passdown.store.rules import line_of

        # An id that a merge took from one of two briefs may mean either, so it proves no circle.
        shared = {original_id(r.id) for r in records if original_id(r.id) != r.id}
        for record in records:
            named = record.keys.get("supersedes", [])
            record.keys["supersedes"] = [id for id in named if id not in shared]
        yield from (p for p in super().check_together(records, store) if p.code != "cycle")
        # Nor does `merges`: two branches can each keep their own brief and merge the other's.
        for record in records:
            record.keys["supersedes"] = [*{text_field(record.fields, "supersedes")} - shared - {""}]
        yield from (p for p in super().check_together(records, store) if p.code == "cycle")
        current = current_path(store)
        for record in records:
            if record.path == current:
                for link in text_list(record.fields, "scope_links"):
                    if links.is_valid(link, store) and (doubt := links.doubt(link, store)):
                        yield warning(current, line_of(record, "scope_links"), *doubt)
            elif record.status == "current" and is_within(record.path, store.settings.root):
                message = f"two briefs are current: this one and {current}"
                if not store.tree.exists(current):
                    message = f"a current brief belongs in {current}"
                hint = 'Set status: "superseded" in this file.'
                yield error(record.path, line_of(record, "status"), "two-current", message, hint)

    def check_change(self, path: str, versions: Versions, store: Store) -> Iterator[Problem]:
        before, after = versions.before(path), versions.after(path)
        if before and after and path != current_path(store):
            was, now = (brief.fields.get("status") for brief in (before, after))
            if was == "superseded" != now:
                message, hint = "an archived brief was made current again", "Hand off its text."
                yield error(path, after.line_of("status"), "archive-changed", message, hint)
        if before is None or (after and essence(after) == essence(before)):
            return
        paths = [path for path in versions.paths if is_within(path, archive_folder(store))]
        archives = [new for path in paths if (new := versions.after(path))]
        if path != current_path(store):
            if essence(before) not in map(essence, archives):  # a merge may give it another name
                message = f"an archived brief was {'changed' if after else 'deleted'}"
                hint = "Restore it; archives never change."
                yield error(path, 1, "archive-changed", message, hint)
            return
        id = str(before.fields.get("brief_id"))
        renewed = after is None or after.fields.get("brief_id") != id
        if not (renewed and any(str(a.fields.get("brief_id")).startswith(id) for a in archives)):
            message = f"the brief was {'rewritten' if after else 'deleted'} without rotation"
            yield warning(path, 1, "not-rotated", message, ROTATE)

    def merge(
        self,
        base: Document | None,
        ours: Document,
        theirs: Document,
        prefer: Side | None,
        store: Store,
    ) -> Merged:
        from passdown.kinds.handoff import rivals

        return rivals.merge(base, ours, theirs, prefer, store)

    def resolve(
        self,
        change: Change,
        base: Document | None,
        ours: Document,
        theirs: Document,
        prefer: Side | None,
    ) -> Merged:
        from passdown.formats.merging import Merged
        from passdown.kinds.handoff import rivals

        if rivals.are_versions(base, ours, theirs, change.store):
            return self.merge(base, ours, theirs, prefer, change.store)
        return Merged(rivals.resolve(change, base, ours, theirs).data)

    def edits_to_undo(self, change: Change, edits: list[Edit]) -> list[Edit]:
        from passdown.kinds.handoff.undoing import edits_to_undo

        return edits_to_undo(change, edits)

    def settle(self, change: Change) -> None:
        from passdown.kinds.handoff.archive import renew_if_archived, restore_merged

        if not change.undoes:
            restore_merged(change)
            renew_if_archived(change)

    def prime(self, store: Store, request: PrimeRequest) -> Iterable[Part]:
        from passdown.kinds.handoff.priming import parts

        return parts(store)

    def topic(self, store: Store) -> str:
        from passdown.kinds.handoff.priming import topic

        return topic(store)

    def cold_start(self, store: Store) -> Iterable[str]:
        from passdown.kinds.handoff.priming import cold_start

        return cold_start(store)

    def instructions(self, store: Store) -> str:
        from passdown.kinds.handoff.scaffold import INSTRUCTIONS

        return INSTRUCTIONS.format(brief=current_path(store))

    def init(self, change: Change, preset: str | None) -> Iterable[str]:
        from passdown.kinds.handoff.scaffold import scaffold

        return scaffold(change)


BRIEF = BriefKind()
