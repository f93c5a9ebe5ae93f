"""The ledger as a Kind. This loads in every command, so the work lives in other modules."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING

from passdown.kinds.measure import layout
from passdown.store.index.records import Place, Record
from passdown.store.kind import Kind, Part, PrimeRequest

if TYPE_CHECKING:
    from passdown.store.store import Store


class LedgerKind(Kind):
    name = export_name = layout.KIND
    settings = (layout.PATH_KEY, layout.SOURCES_KEY)
    editable = False
    shared = True

    def places(self, store: Store) -> Iterable[Place]:
        for path in layout.candidates(store):
            folder, _, name = path.rpartition("/")
            # Many projects keep figures in a linked `fig` folder, which is none of our business.
            if store.tree.exists(path) or not os.path.islink(os.path.join(store.tree.root, folder)):
                yield Place(folder, name, rare=path in layout.FIG_PATHS)

    def in_use(self, store: Store) -> bool:
        """Tell whether there is a ledger, or the settings say where one is to be."""
        return bool(layout.configured(store)) or super().in_use(store)

    def prime(self, store: Store, request: PrimeRequest) -> Iterable[Part]:
        path = layout.ledger_path(store)
        if not store.tree.exists(path) and path not in layout.FIG_PATHS:
            return ()
        from passdown.kinds.measure import priming

        return priming.parts(store, path)

    def labels(self, record: Record, store: Store) -> Iterable[str]:
        row, status = record.keys["row"][0], record.status
        if row == "window":
            from passdown.kinds.measure.rows import window_status

            status = window_status(record.fields, store.now())
        return [row, status] if status else [row]


LEDGER = LedgerKind()
