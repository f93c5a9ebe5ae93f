"""Learning's four kinds of file. This loads in every command, so the work is imported late."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from passdown.kinds.learn.layout import LOG_NAME, Layout, layout_of
from passdown.store.index.records import Place, Record
from passdown.store.kind import Kind, Part, PrimeRequest

if TYPE_CHECKING:
    from passdown.store.change import Change
    from passdown.store.store import Store


def _place_of(path: str) -> Place:
    folder, _, name = path.rpartition("/")
    return Place(folder, name)


class RunKind(Kind):
    name = "learning_run"
    listed_by = "passdown learn runs"
    settings = tuple(f"learn.{key}" for key in ("preset", *Layout._fields))
    editable = False

    def places(self, store: Store) -> Iterable[Place]:
        return [Place(layout_of(store).runs, "*.json")]

    def labels(self, record: Record, store: Store) -> Iterable[str]:
        return [record.status.replace("_", " ")]

    def prime(self, store: Store, request: PrimeRequest) -> Iterable[Part]:
        from passdown.kinds.learn import priming

        return priming.parts(store, request)

    def purge(self, change: Change, id: str, text: str) -> None:
        from passdown.kinds.learn import writing

        writing.purge(change, id, text)


class TableKind(Kind):
    name = "score_table"
    editable = False
    derived = True

    def places(self, store: Store) -> Iterable[Place]:
        return map(_place_of, layout_of(store).files)


class RulesKind(Kind):
    name = "cultural_rule"
    editable = False

    def places(self, store: Store) -> Iterable[Place]:
        path = layout_of(store).rules
        return [_place_of(path)] if path else []


class LogKind(Kind):
    name = "memory_log"
    editable = False
    derived = True

    def places(self, store: Store) -> Iterable[Place]:
        return [Place(layout_of(store).logs, f"*{LOG_NAME}", deep=True)]


RUN, TABLE, RULES, LOG = RunKind(), TableKind(), RulesKind(), LogKind()
