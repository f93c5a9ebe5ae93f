"""The fact kind. A fact is live until another supersedes it or it is forgotten."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from passdown.formats.text import one_line
from passdown.index.records import PRIORITY_WEIGHTS, Place, Record
from passdown.kinds.facts import approval, reading
from passdown.kinds.facts.reading import KIND, fingerprint, listed, tables
from passdown.problems import Problem, error
from passdown.store.kind import Kind, Part, PrimeRequest, defer

if TYPE_CHECKING:
    from passdown.formats.document import Document
    from passdown.formats.merging import Merged, Side
    from passdown.formats.schema import Schema
    from passdown.kinds.facts import (
        checks,
        drift,
        holding,
        priming,
        reviewing,
        scopes,
        tidying,
        trails,
        writing,
    )
    from passdown.store.change import Change
    from passdown.store.store import Store
else:
    defer(globals(), "checks drift holding priming reviewing scopes tidying trails writing")


def _conflict(base: Document, ours: Document, theirs: Document) -> str:
    """Why one side's changes do not apply to the other side's text, or nothing."""
    if not (ours.data and theirs.data) or fingerprint(ours.body) == fingerprint(theirs.body):
        return ""
    # Git takes a purged fact and a similar new one for a rename.
    if ours.fields.get("generated") != theirs.fields.get("generated"):
        return "which fact this is"
    old = listed(base.fields, "verified")
    for verifier, other in ((ours, theirs), (theirs, ours)):
        verified = any(entry not in old for entry in listed(verifier.fields, "verified"))
        if verified and fingerprint(other.body) != fingerprint(base.body):
            return "a text that one side verified and the other reworded"
    return ""


class FactKind(Kind):
    name = KIND
    settings = ("facts.folder", "facts.schemas", "facts.approval")
    answers_for_retired = True
    usual_values = (*Kind.usual_values, "draft", "stable", "deprecated")

    check_change = staticmethod(approval.breaches)
    screen_undo = staticmethod(holding.screen_undo)
    labels = staticmethod(reading.labels)
    quotes = staticmethod(reviewing.quotes)
    status = staticmethod(reviewing.topics)
    drift = staticmethod(drift.of)
    trails = staticmethod(trails.trails)
    findings = staticmethod(tidying.findings)
    mend = staticmethod(tidying.merge_copy)
    screen_dismissal = staticmethod(holding.screen_dismissal)

    @property
    def schema(self) -> Schema:
        from passdown.formats.schema import packaged

        return packaged("passdown.kinds.facts", "fact")

    def places(self, store: Store) -> Iterable[Place]:
        return [Place(reading.folder(store), deep=True, skip=("index.md", "log.md", "readme.md"))]

    def records(self, document: Document, store: Store) -> Iterable[Record]:
        fields, body = self.schema.typed(document.fields), document.body
        id = reading.id_of(document.path, store)
        first_line = body.strip().partition("\n")[0].lstrip("# ")
        title = one_line(str(fields.get("title") or first_line[:400] or id), 120)
        record = Record(id, self.name, document.path, title, body, document.body_line)
        generated = next(iter(tables(fields, "generated")), {})
        record.fields, record.status = fields, str(fields.get("status") or "stable").lower()
        record.retired = record.status == "deprecated"
        record.date = str(generated.get("at") or "")
        record.author = str(generated.get("by") or "").removeprefix("process:")
        record.weight = PRIORITY_WEIGHTS.get(str(fields.get("retrieval_priority")), 1.0)
        record.keys = {
            "tag": reading.tags_of(fields),
            "supersedes": [str(name).removesuffix(".md") for name in listed(fields, "supersedes")],
            "source": [str(s["path"]) for s in tables(fields, "sources") if s.get("path")],
            "text": [fingerprint(body)],
            "hash": re.findall(r"-([0-9a-f]{6,12})$", id),
            "fact": ["pinned"] if fields.get("pinned") is True and not record.retired else [],
        }
        record.recallable = not record.retired and record.status != "draft"
        signed = (entry for key in ("verified", "deprecated") for entry in tables(fields, key))
        record.data["actors"] = [str(entry.get("by")).removeprefix("process:") for entry in signed]
        if record.keys["source"] or fields.get("stale_after"):
            record.keys["upkeep"] = ["watched"] * (not record.retired)
        record.data["state"] = approval.state(document.path, document)
        if approval.is_pending(document):  # it counts for nothing yet
            waits = [] if record.retired else ["pending", approval.state("", document)]
            record.keys |= {"request": waits, "supersedes": [], "fact": []}
            record.keys["text"] *= "of" not in reading.request_of(fields)
            record.recallable = False
        if "scope" in fields or "sources" in fields:
            from passdown.index import globs

            record.keys["watch"] = list(trails.keys(record))
            record.data["scope"] = scopes.rules(fields)
            record.keys["scope"] = globs.keys(record.data["scope"])
        if record.keys["supersedes"]:
            record.data["lines"] = {"supersedes": document.line_of("supersedes")}
        return [record]

    def check(self, document: Document, store: Store) -> Iterator[Problem]:
        def line_of(at: Sequence[str | int]) -> int:
            return document.line_of(str(at[0])) if at else 1

        fields = self.schema.typed(document.fields)
        yield from self.schema.problems(fields, document.path, line_of)
        for at, message, hint in self.schema.misspellings(fields):
            yield document.warning(str(at[0]), "misspelled-field", message, hint)
        declared: dict[str, object] = store.settings.get("facts.schemas", {})
        if declared and (own := checks.schema_for(str(fields.get("type")), store)):
            yield from own.problems(own.typed(fields), document.path, line_of)

    def check_together(self, records: Sequence[Record], store: Store) -> Iterator[Problem]:
        from passdown.store.rules import check_supersession, line_of

        # Few facts are linked, and reading all of them would slow the check after each write.
        linked = sorted(store.index.linked(self.name), key=lambda record: record.path)
        yield from check_supersession(linked, store, "")
        for id, successors in reading.forks(store).items():
            newest = store.find(successors[-1], self.name)
            message, hint = reading.describe_fork(id, successors)
            yield error(newest.path, line_of(newest, "supersedes"), "two-successors", message, hint)

    def screen(self, change: Change, paths: list[str]) -> None:
        if reading.setting(change.store) or any(map(change.before, paths)):
            holding.screen(change, paths)

    def edited(self, document: Document, change: Change) -> Document:
        return self.schema.retyped(writing.edited(document, change), change.before(document.path))

    def merge(
        self,
        base: Document | None,
        ours: Document,
        theirs: Document,
        prefer: Side | None,
        store: Store,
    ) -> Merged:
        from passdown.formats.merging import one_sided, whole_file_conflict

        if base and not one_sided(base, ours, theirs) and (what := _conflict(base, ours, theirs)):
            return whole_file_conflict(ours, theirs, prefer, what)
        return super().merge(base, ours, theirs, prefer, store)

    def made_stale(self, paths: Collection[str], since: str, store: Store) -> Iterable[Record]:
        return reviewing.made_stale(store, paths, since) if store.index.has_key("source") else ()

    def moved_to(self, paths: Sequence[str], store: Store) -> Iterable[tuple[Record, str]]:
        if not store.index.has_key("source"):
            return ()
        return trails.moved_to(store, paths)

    def prime(self, store: Store, request: PrimeRequest) -> Iterable[Part]:
        if not any(each.index.count(self.name) for each in store.with_personal):
            return ()
        return priming.parts(store, request)


class ApprovalKind(Kind):
    name = approval.KIND
    editable = False

    def places(self, store: Store) -> Iterable[Place]:
        return [approval.place(store)]

    def records(self, document: Document, store: Store) -> Iterable[Record]:
        return approval.records(document)

    def quotes(self, old: Record | None, new: Record, store: Store) -> Iterable[tuple[str, str]]:
        return [("about", ", ".join(new.keys["decided"]))]

    def purge(self, change: Change, id: str, text: str) -> None:
        for record in change.store.index.with_key("decided", id):
            if document := change.read(record.path):
                kept = [line for line in document.body_lines if f"`{id}`" not in line]
                change.put(document.with_body("".join(kept)))


FACT = FactKind()
