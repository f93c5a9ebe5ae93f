"""The corpus as a kind. It shows in `prime` and search only for a user who opts in."""

import os
from collections.abc import Iterable

from passdown.store.answers import PERSONAL, Part, PrimeRequest
from passdown.store.index.records import Record
from passdown.store.kind import Kind
from passdown.store.store import Store
from passdown.worktree.settings import switched_on

# A variable and not a project's setting, so that no cloned repository can ask for the corpus.
OPT_IN = "PASSDOWN_CORPUS"


def _is_shown(store: Store) -> bool:
    return store.context.shows_personal and switched_on(OPT_IN)


class CorpusKind(Kind):
    name = "corpus"
    editable = False
    export_name = ""

    def in_use(self, store: Store) -> bool:
        from passdown.kinds.corpus.mirror import Mirror

        return store.context.shows_personal and os.path.isfile(Mirror().file)

    def private_records(self, store: Store) -> Iterable[Record]:
        if not _is_shown(store):
            return ()
        from passdown.kinds.corpus.mirror import mirror_records

        return mirror_records(store, self.name)

    def labels(self, record: Record, store: Store) -> Iterable[str]:
        return [PERSONAL, record.status]

    def prime(self, store: Store, request: PrimeRequest) -> Iterable[Part]:
        if not _is_shown(store):
            return ()
        from passdown.kinds.corpus.mirror import mirror_parts

        return mirror_parts()
