"""The ledger as a Kind. This loads in every command, so the work lives in other modules."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from passdown.index.records import Place, Record
from passdown.kinds.measure import layout
from passdown.problems import Problem, warning
from passdown.store.kind import Kind, Part, PrimeRequest, Versions

if TYPE_CHECKING:
    from passdown.formats.document import Document
    from passdown.formats.merging import Merged, Side
    from passdown.formats.parts import Parts
    from passdown.store.change import Change
    from passdown.store.hooks import Topic
    from passdown.store.store import Store


class LedgerKind(Kind):
    name = "ledger"
    export_name = "ledger"
    settings = (layout.PATH_KEY, layout.SOURCES_KEY)
    markers = layout.FIG_PATHS
    presets = ("fig",)
    editable = False
    shared = True

    def places(self, store: Store) -> Iterable[Place]:
        for path in layout.candidates(store):
            folder, _, name = path.rpartition("/")
            # Many projects keep figures in a linked `fig` folder, which is none of our business.
            if store.tree.exists(path) or not os.path.islink(os.path.join(store.tree.root, folder)):
                yield Place(folder, name, rare=path in layout.FIG_PATHS)

    def in_use(self, store: Store) -> bool:
        """Whether there is a ledger, or the settings say where one is to be."""
        return bool(layout.configured(store)) or super().in_use(store)

    def records(self, document: Document, store: Store) -> Iterable[Record]:
        from passdown.kinds.measure.records import records

        return records(document, self.name)

    def check(self, document: Document, store: Store) -> Iterable[Problem]:
        from passdown.kinds.measure.checks import check

        return check(document, layout.allowed_sources(store))

    def check_together(self, records: Sequence[Record], store: Store) -> Iterable[Problem]:
        present = list(filter(store.tree.exists, layout.candidates(store)))
        for path in present[1:]:
            message = f"this ledger is not in use, because {present[0]} comes first"
            hint = f"Run `passdown measure apply {path}`, or set `{layout.PATH_KEY}`."
            yield warning(path, 1, "second-ledger", message, hint)

    def check_change(self, path: str, versions: Versions, store: Store) -> Iterable[Problem]:
        from passdown.kinds.measure.change_checks import check_change

        return check_change(path, versions, store)

    def merge(
        self,
        base: Document | None,
        ours: Document,
        theirs: Document,
        prefer: Side | None,
        store: Store,
    ) -> Merged:
        from passdown.kinds.measure.merging import merge

        return merge(base, ours, theirs, prefer)

    def parts(self, document: Document, store: Store) -> Parts:
        from passdown.kinds.measure.undoing import ledger_parts

        return ledger_parts(document)

    def with_parts(self, document: Document, changes: Parts, store: Store) -> Document | None:
        from passdown.kinds.measure.undoing import with_ledger_parts

        return with_ledger_parts(document, changes)

    def prime(self, store: Store, request: PrimeRequest) -> Iterable[Part]:
        path = layout.ledger_path(store)
        if not store.tree.exists(path) and path not in layout.FIG_PATHS:
            return ()
        from passdown.kinds.measure.priming import parts

        return parts(store, path)

    def status(self, store: Store) -> Iterable[Topic]:
        if not store.tree.exists(path := layout.ledger_path(store)):
            return ()
        from passdown.kinds.measure.priming import topics

        return topics(store, path)

    def labels(self, record: Record, store: Store) -> Iterable[str]:
        from passdown.kinds.measure.rows import window_status

        row = record.keys["row"][0]
        status = window_status(record.fields, store.now()) if row == "window" else record.status
        return [row, status] if status else [row]

    def init(self, change: Change, preset: str | None) -> Iterable[str]:
        if preset == "fig":
            from passdown.kinds.measure.site import prepare

            prepare(change)
        return ()


LEDGER = LedgerKind()
