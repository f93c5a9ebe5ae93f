"""The fact kind. A fact is live until another supersedes it or it is forgotten."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING

from passdown.kinds.facts import approval, reading
from passdown.kinds.facts.reading import KIND
from passdown.store.index.records import Place, Record
from passdown.store.kind import Kind, Part, PrimeRequest, defer

if TYPE_CHECKING:
    from passdown.kinds.facts import (
        approval_queue,
        checks,
        drift,
        merging,
        priming,
        purging,
        records,
        reviewing,
        tidying,
        trails,
        writing,
    )
    from passdown.store.change import Change
    from passdown.store.store import Store
else:
    defer(globals(), "checks drift approval_queue merging priming purging records reviewing")
    defer(globals(), "tidying trails writing")


class FactKind(Kind):
    name = KIND
    settings = ("facts.folder", "facts.schemas", "facts.approval")
    answers_for_retired = True
    usual_values = (*Kind.usual_values, "draft", "stable", "deprecated")

    records = staticmethod(records.records)
    check = staticmethod(checks.check)
    check_together = staticmethod(checks.check_together)
    check_change = staticmethod(approval.breaches)
    edited = staticmethod(writing.edited)
    merge = staticmethod(merging.merge)
    screen_undo = staticmethod(approval_queue.screen_undo)
    labels = staticmethod(reading.labels)
    quotes = staticmethod(reviewing.quotes)
    status = staticmethod(reviewing.topics)
    drift = staticmethod(drift.of)
    findings = staticmethod(tidying.findings)
    mend = staticmethod(tidying.merge_copy)
    screen_dismissal = staticmethod(approval_queue.screen_dismissal)

    def places(self, store: Store) -> Iterable[Place]:
        return [Place(reading.folder(store), deep=True, skip=("index.md", "log.md", "readme.md"))]

    def screen(self, change: Change, paths: list[str]) -> None:
        if reading.is_strict(change.store) or change.store.context.is_agent:
            approval_queue.screen(change, paths)

    def made_stale(self, paths: Collection[str], since: str, store: Store) -> Iterable[Record]:
        return reviewing.made_stale(store, paths, since) if store.index.has_key("source") else ()

    def moved_to(self, paths: Sequence[str], store: Store) -> Iterable[tuple[Record, str]]:
        return trails.moved_to(store, paths) if store.index.has_key("source") else ()

    def prime(self, store: Store, request: PrimeRequest) -> Iterable[Part]:
        if not any(each.index.count(self.name) for each in store.with_personal):
            return ()
        return priming.parts(store, request)


class ApprovalKind(Kind):
    name = approval.KIND
    editable = False

    records = staticmethod(approval.records)
    purge = staticmethod(purging.from_decisions)

    def places(self, store: Store) -> Iterable[Place]:
        return [approval.place(store)]

    def quotes(self, old: Record | None, new: Record, store: Store) -> Iterable[tuple[str, str]]:
        return [("about", ", ".join(new.keys["decided"]))]


FACT = FactKind()
