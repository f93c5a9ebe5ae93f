"""The fact kind. A fact is live until another supersedes it or it is forgotten."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from passdown.kinds.facts import reading
from passdown.kinds.facts.reading import KIND
from passdown.store.index.records import Place, Record
from passdown.store.kind import Kind, Label, Part, PrimeRequest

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
        return reading.labels(record, store)

    def screen(self, change: Change, paths: list[str]) -> None:
        if reading.is_strict(change.store) or change.store.context.is_agent:
            from passdown.kinds.facts import approval

            approval.screen(change, paths)

    def moved_to(self, paths: Sequence[str], store: Store) -> Iterable[tuple[Record, str]]:
        if not store.index.has_key("source"):
            return ()
        from passdown.kinds.facts import trails

        return trails.moved_to(store, paths)

    def prime(self, store: Store, request: PrimeRequest) -> Iterable[Part]:
        if not any(each.index.count(self.name) for each in store.stores):
            return ()
        from passdown.kinds.facts import priming

        return priming.parts(store, request)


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
