"""The fact kind. A fact is live until another supersedes it or it is forgotten."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from passdown.kinds.facts import reading
from passdown.kinds.facts.reading import KIND, examined, overdue_since, request_of, tables
from passdown.store.answers import Doubt, Label, Part, PrimeRequest
from passdown.store.index.records import Place, Record
from passdown.store.kind import Kind

if TYPE_CHECKING:
    from passdown.store.change import Change
    from passdown.store.store import Store


class FactKind(Kind):
    name = KIND
    settings = ("facts.folder", "facts.schemas", "facts.approval")
    recalled = True

    def places(self, store: Store) -> Iterable[Place]:
        return [Place(reading.folder(store), deep=True, skip=("index.md", "log.md", "readme.md"))]

    def labels(self, record: Record, store: Store) -> Iterable[str | Label]:
        if store.is_superseded(record):
            return ["superseded"]
        if request := request_of(record.fields):
            what = f"would {request.get('action')} {request['of']}" if "of" in request else ""
            return ["rejected"] if record.retired else [Label("pending", what)]
        if record.retired:
            return ["deprecated"]
        found: list[str | Label] = [Label("pinned", quiet=True)] if record.keys.get("pin") else []
        found += ["draft"] if record.status == "draft" else []
        if reading.is_reviewed(record, store):
            found.append("human-reviewed")
        elif tables(record.fields, "verified") or reading.has_confirmations(record, store):
            found.append("machine-confirmed")
        return [*found, *_doubts(record, store)]

    def screen(self, change: Change, paths: list[str]) -> None:
        if reading.is_strict(change.store) or change.store.context.is_agent:
            from passdown.kinds.facts import approval

            approval.screen(change, paths)

    def prime(self, store: Store, request: PrimeRequest) -> Iterable[Part]:
        if not any(each.index.count(self.name) for each in store.stores):
            return ()
        from passdown.kinds.facts import priming

        return priming.parts(store, request)


def _doubts(record: Record, store: Store) -> Iterator[Label]:
    reasons = [f"due since {due:%Y-%m-%d}"] if (due := overdue_since(record, store)) else []
    if any(origin.get("files") for origin in tables(record.fields, "origin")):
        from passdown.services.recall.client_rule_files import Outdated

        if record in Outdated(store):
            reasons.append("its rule file has reworded or dropped it")
    is_watched = record.keys["source"] and not store.is_attached
    findings, wrong = examined(record, store) if is_watched else [], ""
    if changes := [found.reason for found in findings if found.reason]:
        from passdown.kinds.facts.sources import disproof

        whole = record if record.text else next(iter(store.index.get(record.id)), record)
        wrong = "; ".join(dict.fromkeys(disproof(whole.with_title, findings)))
    if wrong:
        yield Label("stale", doubt=Doubt.STALE, quiet=True)
        yield Label("likely wrong", wrong, Doubt.LIKELY_WRONG)
    elif reasons or changes:
        yield Label("stale", "; ".join(dict.fromkeys([*reasons, *changes])), Doubt.STALE)
    elif not all(found.is_known for found in findings):
        yield Label("unchecked", "its source may have changed")


class ApprovalKind(Kind):
    name = reading.APPROVAL
    editable = False

    def places(self, store: Store) -> Iterable[Place]:
        return [reading.approvals_place(store)]


class ConfirmationKind(Kind):
    name = reading.CONFIRMATION
    editable = False
    bookkeeping = True

    def places(self, store: Store) -> Iterable[Place]:
        return [reading.confirmations_place(store)]


FACT = FactKind()
