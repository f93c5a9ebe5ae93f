"""Learning's four kinds of file. This loads in every command, so the work is imported late."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from passdown.kinds.learn.layout import KITCHEN_FOLDER, LOG_NAME, SETTINGS, layout_of
from passdown.store.index.records import Place, Record
from passdown.store.kind import Kind, defer

if TYPE_CHECKING:
    from passdown.formats.document import Document
    from passdown.formats.parts import Parts
    from passdown.kinds.learn import (
        checks,
        logs,
        merging,
        priming,
        purging,
        records,
        rules,
        scaffold,
        settling,
        undoing,
    )
    from passdown.store.store import Store
else:
    defer(globals(), "checks logs merging priming purging records rules scaffold settling undoing")


def _place_of(path: str) -> Place:
    folder, _, name = path.rpartition("/")
    return Place(folder, name)


class RunKind(Kind):
    name = "learning_run"
    listed_by = "passdown learn runs"
    settings = SETTINGS
    markers = (KITCHEN_FOLDER,)
    presets = ("kitchen",)
    editable = False

    records = staticmethod(records.run_records)
    check = staticmethod(checks.check_run)
    check_change = staticmethod(checks.check_run_change)
    merge = staticmethod(merging.merge_run)
    settle = staticmethod(settling.settle)
    purge = staticmethod(purging.purge)
    status = staticmethod(priming.topics)
    weights = staticmethod(priming.fact_weights)
    prime = staticmethod(priming.parts)
    init = staticmethod(scaffold.init)

    def places(self, store: Store) -> Iterable[Place]:
        return [Place(layout_of(store).runs, "*.json")]

    def labels(self, record: Record, store: Store) -> Iterable[str]:
        return [record.status.replace("_", " ")]


class TableKind(Kind):
    name = "score_table"
    editable = False
    derived = True

    records = staticmethod(records.table_records)
    check = staticmethod(checks.check_table)
    check_together = staticmethod(checks.check_tables_against_runs)
    check_change = staticmethod(checks.check_table_change)
    merge = staticmethod(merging.merge_table)

    def places(self, store: Store) -> Iterable[Place]:
        return map(_place_of, layout_of(store).files)


class RulesKind(Kind):
    name = "cultural_rule"
    editable = False

    records = staticmethod(records.rule_records)
    check = staticmethod(checks.check_rules)
    check_change = staticmethod(checks.check_rules_change)
    merge = staticmethod(rules.merge_rules)
    parts = staticmethod(undoing.rule_parts)
    with_parts = staticmethod(undoing.with_rule_parts)

    def places(self, store: Store) -> Iterable[Place]:
        path = layout_of(store).rules
        return [_place_of(path)] if path else []


class LogKind(Kind):
    name = "memory_log"
    merges_with_nothing = True
    editable = False
    derived = True

    records = staticmethod(records.log_records)
    check = staticmethod(checks.check_log)
    check_change = staticmethod(checks.check_log_change)
    merge = staticmethod(logs.merge_log)

    def places(self, store: Store) -> Iterable[Place]:
        return [Place(layout_of(store).logs, f"*{LOG_NAME}", deep=True)]

    def with_parts(self, document: Document, changes: Parts, store: Store) -> Document:
        return document  # half of a log would pass for a hand-written one; `settle` writes it anew


RUN, TABLE, RULES, LOG = RunKind(), TableKind(), RulesKind(), LogKind()
