"""The user's corpus: one markdown file in a repository of its own, and a local mirror of it."""

from collections.abc import Iterable

from passdown.store.kind import Kind, Part, Place, PrimeRequest, Record
from passdown.store.settings import switched_on
from passdown.store.store import Store

# A variable and not a project's setting, so that no cloned repository can ask for the corpus.
OPT_IN = "PASSDOWN_CORPUS"


class CorpusKind(Kind):
    name = "corpus"
    editable = False
    exported = False

    def places(self, store: Store) -> Iterable[Place]:
        return ()

    def private_records(self, store: Store) -> Iterable[Record]:
        if not switched_on(OPT_IN):
            return ()
        from passdown.kinds.corpus.records import mirror_records

        return mirror_records(store, self.name)

    def labels(self, record: Record, store: Store) -> Iterable[str]:
        return ["personal", record.status]

    def prime(self, store: Store, request: PrimeRequest) -> Iterable[Part]:
        if not switched_on(OPT_IN):
            return ()
        from passdown.kinds.corpus.priming import mirror_parts

        return mirror_parts()


KINDS: tuple[Kind, ...] = (CorpusKind(),)
