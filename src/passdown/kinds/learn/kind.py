"""Learning's four kinds of file. This loads in every command, so the work is imported late."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from passdown.index.records import Place, Record
from passdown.kinds.learn.layout import KITCHEN_FOLDER, LOG_NAME, SETTINGS, layout_of
from passdown.store.kind import Kind, Part, PrimeRequest, Topic, Versions

if TYPE_CHECKING:
    from passdown.formats.document import Document
    from passdown.formats.merging import Merged, Side
    from passdown.formats.parts import Parts
    from passdown.problems import Problem
    from passdown.store.change import Change
    from passdown.store.store import Store


def _place_of(path: str) -> Place:
    folder, _, name = path.rpartition("/")
    return Place(folder, name)


class RunKind(Kind):
    name = "learning_run"
    settings = SETTINGS
    markers = (KITCHEN_FOLDER,)
    presets = ("kitchen",)
    editable = False

    def places(self, store: Store) -> Iterable[Place]:
        return [Place(layout_of(store).runs, "*.json")]

    def records(self, document: Document, store: Store) -> Iterable[Record]:
        from passdown.kinds.learn.records import run_record

        return [run_record(document, layout_of(store))]

    def labels(self, record: Record, store: Store) -> Iterable[str]:
        return [record.status.replace("_", " ")]

    def check(self, document: Document, store: Store) -> Iterable[Problem]:
        from passdown.kinds.learn.runs import Run

        Run.read(document)
        return ()

    def check_change(self, path: str, versions: Versions, store: Store) -> Iterable[Problem]:
        from passdown.kinds.learn.checks import check_run_change

        return check_run_change(path, versions, store)

    def merge(
        self,
        base: Document | None,
        ours: Document,
        theirs: Document,
        prefer: Side | None,
        store: Store,
    ) -> Merged:
        from passdown.kinds.learn.merging import merge_run

        return merge_run(base, ours, theirs, prefer)

    def settle(self, change: Change) -> None:
        from passdown.kinds.learn.settling import settle

        settle(change)

    def purge(self, change: Change, id: str, text: str) -> None:
        from passdown.kinds.learn.purging import purge

        purge(change, id, text)

    def prime(self, store: Store, request: PrimeRequest) -> Iterable[Part]:
        from passdown.kinds.learn.priming import parts

        return parts(store)

    def status(self, store: Store) -> Iterable[Topic]:
        from passdown.kinds.learn.priming import topics

        return topics(store)

    def weights(self, store: Store) -> Mapping[str, float]:
        from passdown.kinds.learn.priming import fact_weights

        return fact_weights(store)

    def init(self, change: Change, preset: str | None) -> Iterable[str]:
        if preset == "kitchen":
            from passdown.kinds.learn.scaffold import set_up_kitchen

            set_up_kitchen(change)
        return ()


class TableKind(Kind):
    name = "score_table"
    editable = False
    derived = True

    def places(self, store: Store) -> Iterable[Place]:
        return map(_place_of, layout_of(store).files)

    def records(self, document: Document, store: Store) -> Iterable[Record]:
        from passdown.kinds.learn.records import table_records

        return table_records(document, layout_of(store))

    def check(self, document: Document, store: Store) -> Iterable[Problem]:
        from passdown.kinds.learn.checks import check_table

        return check_table(document, store)

    def check_together(self, records: Sequence[Record], store: Store) -> Iterable[Problem]:
        from passdown.kinds.learn.checks import check_tables_against_runs

        return check_tables_against_runs(store)

    def check_change(self, path: str, versions: Versions, store: Store) -> Iterable[Problem]:
        from passdown.kinds.learn.checks import check_table_change

        return check_table_change(path, versions, store)

    def merge(
        self,
        base: Document | None,
        ours: Document,
        theirs: Document,
        prefer: Side | None,
        store: Store,
    ) -> Merged:
        from passdown.kinds.learn.merging import merge_table

        return merge_table(base, ours, theirs, prefer, layout_of(store).tables_in(ours.path))


class RulesKind(Kind):
    name = "cultural_rule"
    editable = False

    def places(self, store: Store) -> Iterable[Place]:
        path = layout_of(store).rules
        return [_place_of(path)] if path else []

    def records(self, document: Document, store: Store) -> Iterable[Record]:
        from passdown.kinds.learn.records import rule_records

        return rule_records(document)

    def check(self, document: Document, store: Store) -> Iterable[Problem]:
        from passdown.kinds.learn.checks import check_rules

        return check_rules(document)

    def check_change(self, path: str, versions: Versions, store: Store) -> Iterable[Problem]:
        from passdown.kinds.learn.checks import check_rules_change

        return check_rules_change(path, versions)

    def parts(self, document: Document, store: Store) -> Parts:
        from passdown.kinds.learn.undoing import rule_parts

        return rule_parts(document)

    def with_parts(self, document: Document, changes: Parts, store: Store) -> Document | None:
        from passdown.kinds.learn.undoing import with_rule_parts

        return with_rule_parts(document, changes)

    def merge(
        self,
        base: Document | None,
        ours: Document,
        theirs: Document,
        prefer: Side | None,
        store: Store,
    ) -> Merged:
        from passdown.kinds.learn.rules import merge_rules

        return merge_rules(base, ours, theirs, prefer)


class LogKind(Kind):
    name = "memory_log"
    merges_with_nothing = True
    editable = False
    derived = True

    def places(self, store: Store) -> Iterable[Place]:
        return [Place(layout_of(store).logs, f"*{LOG_NAME}", deep=True)]

    def records(self, document: Document, store: Store) -> Iterable[Record]:
        from passdown.kinds.learn.records import log_records

        return log_records(document, layout_of(store))

    def check(self, document: Document, store: Store) -> Iterable[Problem]:
        from passdown.kinds.learn.checks import check_log

        return check_log(document)

    def check_change(self, path: str, versions: Versions, store: Store) -> Iterable[Problem]:
        from passdown.kinds.learn.checks import check_log_change

        return check_log_change(path, versions)

    def with_parts(self, document: Document, changes: Parts, store: Store) -> Document:
        return document  # half of a log would pass for a hand-written one; `settle` writes it anew

    def merge(
        self,
        base: Document | None,
        ours: Document,
        theirs: Document,
        prefer: Side | None,
        store: Store,
    ) -> Merged:
        from passdown.kinds.learn.logs import merge_log

        return merge_log(base, ours, theirs, prefer)


RUN, TABLE, RULES, LOG = RunKind(), TableKind(), RulesKind(), LogKind()
