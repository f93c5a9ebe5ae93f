"""The ledger as a Kind. This loads in every command, so the work lives in other modules."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from passdown.formats.problems import Problem, warning
from passdown.formats.text import command_line
from passdown.kinds.measure import layout
from passdown.store.index.records import Place, Record
from passdown.store.kind import Kind, Part, PrimeRequest, defer

if TYPE_CHECKING:
    from passdown.kinds.measure import (
        change_checks,
        checks,
        merging,
        priming,
        records,
        site,
        undoing,
    )
    from passdown.store.change import Change
    from passdown.store.kind import Topic
    from passdown.store.store import Store
else:
    defer(globals(), "change_checks checks merging priming records site undoing")


class LedgerKind(Kind):
    name = export_name = layout.KIND
    settings = (layout.PATH_KEY, layout.SOURCES_KEY)
    markers = layout.FIG_PATHS
    presets = ("fig",)
    editable = False
    shared = True

    records = staticmethod(records.records)
    check = staticmethod(checks.check)
    check_change = staticmethod(change_checks.check_change)
    merge = staticmethod(merging.merge)
    parts = staticmethod(undoing.ledger_parts)
    with_parts = staticmethod(undoing.with_ledger_parts)

    def places(self, store: Store) -> Iterable[Place]:
        for path in layout.candidates(store):
            folder, _, name = path.rpartition("/")
            # Many projects keep figures in a linked `fig` folder, which is none of our business.
            if store.tree.exists(path) or not os.path.islink(os.path.join(store.tree.root, folder)):
                yield Place(folder, name, rare=path in layout.FIG_PATHS)

    def in_use(self, store: Store) -> bool:
        """Whether there is a ledger, or the settings say where one is to be."""
        return bool(layout.configured(store)) or super().in_use(store)

    def check_together(self, records: Sequence[Record], store: Store) -> Iterable[Problem]:
        present = list(filter(store.tree.exists, layout.candidates(store)))
        for path in present[1:]:
            message = f"this ledger is not in use, because {present[0]} comes first"
            hint = (
                f"Run `{command_line('passdown measure apply', path)}`, or set `{layout.PATH_KEY}`."
            )
            yield warning(path, 1, "second-ledger", message, hint)

    def prime(self, store: Store, request: PrimeRequest) -> Iterable[Part]:
        path = layout.ledger_path(store)
        if not store.tree.exists(path) and path not in layout.FIG_PATHS:
            return ()
        return priming.parts(store, path)

    def status(self, store: Store) -> Iterable[Topic]:
        if not store.tree.exists(path := layout.ledger_path(store)):
            return ()
        return priming.topics(store, path)

    def current(self, record: Record, store: Store) -> Record:
        return records.by_the_clock(record, store) if record.keys["row"] == ["window"] else record

    def labels(self, record: Record, store: Store) -> Iterable[str]:
        row, status = record.keys["row"][0], self.current(record, store).status
        return [row, status] if status else [row]

    def init(self, change: Change, preset: str | None) -> Iterable[str]:
        if preset == "fig":
            site.prepare(change)
        return ()


LEDGER = LedgerKind()
