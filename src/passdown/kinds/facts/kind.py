"""The fact kind. A fact is live until another supersedes it or it is forgotten."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from passdown.kinds.facts import approval, reading
from passdown.kinds.facts.reading import KIND
from passdown.store.index.records import Place, Record
from passdown.store.kind import Kind, Part, PrimeRequest
from passdown.store.labels import Label

if TYPE_CHECKING:
    from passdown.formats.problems import Problem
    from passdown.store.change import Change
    from passdown.store.kind import Versions
    from passdown.store.store import Store


class FactKind(Kind):
    name = KIND
    settings = ("facts.folder", "facts.schemas", "facts.approval")
    recalled = True

    def places(self, store: Store) -> Iterable[Place]:
        return [Place(reading.folder(store), deep=True, skip=("index.md", "log.md", "readme.md"))]

    def check_change(self, path: str, versions: Versions, store: Store) -> Iterable[Problem]:
        return approval.breaches(path, versions, store)

    def labels(self, record: Record, store: Store) -> Iterable[str | Label]:
        return reading.labels(record, store)

    def screen(self, change: Change, paths: list[str]) -> None:
        if reading.is_strict(change.store) or change.store.context.is_agent:
            from passdown.kinds.facts import approval_queue

            approval_queue.screen(change, paths)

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
    name = approval.KIND
    editable = False

    def places(self, store: Store) -> Iterable[Place]:
        return [approval.place(store)]

    def purge(self, change: Change, id: str, text: str) -> None:
        from passdown.kinds.facts import purging

        purging.from_decisions(change, id, text)


class ConfirmationKind(Kind):
    name = reading.CONFIRMATION
    editable = False
    bookkeeping = True

    def places(self, store: Store) -> Iterable[Place]:
        return [reading.confirmations_place(store)]

    def check_change(self, path: str, versions: Versions, store: Store) -> Iterable[Problem]:
        return approval.lost_confirmation(path, versions, store)

    def purge(self, change: Change, id: str, text: str) -> None:
        index = change.store.index
        for record in index.with_key("confirms", approval.name_hash(f"{id}.md")):
            about = index.with_key("claim", record.keys["confirms"][0])
            if all(index.get(id) == [fact] for fact in about):  # two folders may share a name
                change.delete(record.path)
                change.erased.append(record.path)


FACT = FactKind()
