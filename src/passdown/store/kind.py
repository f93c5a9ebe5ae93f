"""`Kind`, which each kind of memory subclasses."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Protocol

from passdown.store import roles
from passdown.store.answers import Label, Part, PrimeRequest
from passdown.store.index.records import Place, Record
from passdown.worktree.tree import join

if TYPE_CHECKING:
    from passdown.formats.document import Document
    from passdown.formats.merging import Merged, Side
    from passdown.formats.problems import Problem
    from passdown.store.change import Change
    from passdown.store.store import Store


class Kind:
    """One kind of memory. Subclass it, and override the hooks that apply.

    A hook that takes a Document may raise InvalidError for it.
    The module that defines a kind loads in every command, so it imports heavy code lazily.
    What only one service asks of a bundled feature is in roles.py.
    """

    name: str
    listed_by: str = "passdown list"  # the command that a hint names for a wrong id
    settings: tuple[str, ...] = ()  # the keys that it reads from passdown.toml
    editable: bool = True  # whether `edit` may change its fields and sections
    is_memory: bool = True  # else its files are only read, and only those that git does not ignore
    hands_off: bool = False  # writing one leaves word for the next run; if `shared`, only of a step
    shared: bool = False  # other runs add to a file that one run made
    derived: bool = False  # its files can be rebuilt, so a later change to one blocks no undo
    bookkeeping: bool = False  # no reviewer need read its files, so a forge folds them away
    recalled: bool = False  # recall gives its records, and search a retired one's successor

    @property
    def export_name(self) -> str:
        """Name its JSONL file in an export. A kind with nothing to export has no such name."""
        return f"{self.name}s"

    def places(self, store: Store) -> Iterable[Place]:
        """Say where its files are."""
        return ()

    def in_use(self, store: Store) -> bool:
        """Tell whether it has any file. This spares the index, which may take long to build."""
        return any(
            place.holds(path)
            for place in self.places(store)
            for path in (
                store.tree.walk(place.folder)
                if place.deep
                else (join(place.folder, name) for name in store.tree.names(place.folder))
            )
        )

    def claims(self, document: Document) -> bool:
        """Tell whether a markdown file, wherever it lives, says that it is of this kind."""
        return False

    def records(self, document: Document, store: Store) -> Iterable[Record]:
        """Read a file's records. They are cached, so use only the document and the settings."""
        if not (read := roles.RECORDS.of(self)):
            raise NotImplementedError("it does not define `records`")
        return read(document, store)

    def private_records(self, store: Store) -> Iterable[Record]:
        """Give the user's own records from outside the project. None is stored or exported."""
        return ()

    def labels(self, record: Record, store: Store) -> Iterable[str | Label]:
        """Say what a reader should know about the record as of now."""
        return ()

    def prime(self, store: Store, request: PrimeRequest) -> Iterable[Part]:
        """Offer parts to `prime`, without parsing any file."""
        return ()

    def check(self, document: Document, store: Store) -> Iterable[Problem]:
        """Find the problems of one file by itself. A write may not add an error."""
        return rule(document, store) if (rule := roles.CHECK.of(self)) else ()

    def check_together(self, records: Sequence[Record], store: Store) -> Iterable[Problem]:
        """Find the problems across files, given all of this kind's records without their text."""
        return rule(records, store) if (rule := roles.CHECK_TOGETHER.of(self)) else ()

    def check_change(self, path: str, versions: Versions, store: Store) -> Iterable[Problem]:
        """Find the problems of a file's change, in a write or in a hand edit (`check --since`)."""
        return rule(path, versions, store) if (rule := roles.CHECK_CHANGE.of(self)) else ()

    def screen(self, change: Change, paths: list[str]) -> None:
        """Alter or annotate any write to these files of its own, before the write is judged."""

    def merge(
        self,
        base: Document | None,
        ours: Document,
        theirs: Document,
        prefer: Side | None,
        store: Store,
    ) -> Merged:
        """Merge three versions. `undo` uses it too, so a removal on one side must carry over."""
        from passdown.formats.merging import merge_documents, one_sided

        if merge := roles.MERGE.of(self):
            return one_sided(base, ours, theirs) or merge(base, ours, theirs, prefer, store)
        return merge_documents(base, ours, theirs, prefer)

    def purge(self, change: Change, id: str, text: str) -> None:
        """Take a purged record's id and text out of this kind's files, and mark those `erased`."""
        if purge := roles.PURGE.of(self):
            purge(change, id, text)


class Versions(Protocol):
    """Any file before and after a change, be it one write or the edits since a git revision."""

    @property
    def paths(self) -> Sequence[str]: ...

    def before(self, path: str) -> Document | None: ...

    def after(self, path: str) -> Document | None: ...
