"""What the store and the services need to know about one kind of memory."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Generic, Protocol, TypeVar

from passdown.store.index.records import Place, Record
from passdown.worktree.tree import join

if TYPE_CHECKING:
    from passdown.formats.document import Document
    from passdown.formats.merging import Merged, Side
    from passdown.formats.parts import Parts
    from passdown.formats.problems import Problem
    from passdown.store.edits import ChangeOf, Workspace
    from passdown.store.findings import Drift, Finding
    from passdown.store.offers import Part, PrimeRequest, Topic
    from passdown.worktree.run_records import Touch

# The store calls its kinds and hands itself to them. The variable lets this file stand below it.
if TYPE_CHECKING:
    Store = TypeVar("Store", bound=Workspace)
else:  # a bound in quotes would start the compiler
    Store = TypeVar("Store")


class Versions(Protocol):
    """Any file before and after a change, be it one write or the edits since a git revision."""

    @property
    def paths(self) -> Sequence[str]: ...

    def before(self, path: str) -> Document | None: ...

    def after(self, path: str) -> Document | None: ...


class KindOf(Generic[Store]):
    """One kind of memory. Subclass it as `Kind`, and override the hooks that apply.

    A hook that takes a Document may raise InvalidError for it.
    The module that defines a kind loads in every command, so it imports heavy code lazily.
    """

    name: str
    export_name: str = ""  # of its JSONL file; by default the name with an `s`
    listed_by: str = "passdown list"  # the command that a hint names for a wrong id
    settings: tuple[str, ...] = ()  # the keys that it reads from passdown.toml
    markers: tuple[str, ...] = ()  # paths that show a root outside git
    presets: tuple[str, ...] = ()  # the values of `init --preset` that it answers to
    editable: bool = True  # whether `edit` may change its fields and sections
    exported: bool = True  # whether it has records to export
    is_memory: bool = True  # else its files are only read, and only those that git does not ignore
    hands_off: bool = False  # writing one counts as leaving word for the next run
    interim: bool = False  # that word logs a step, and is no handoff
    merges_with_nothing: bool = False  # a side that lacks the file counts as an empty one
    shared: bool = False  # other runs add to a file that one run made
    derived: bool = False  # `settle` mends its files, so a later change to one blocks no undo
    usual_values: tuple[object, ...] = (None, True, False)  # an undo knows these by their hashes
    answers_for_retired: bool = False  # a match on a retired record returns its successor

    def places(self, store: Store) -> Iterable[Place]:
        """Where its files are."""
        return ()

    def records(self, document: Document, store: Store) -> Iterable[Record]:
        """The file's records. They are cached, so use only the document and the settings."""
        raise NotImplementedError

    def in_use(self, store: Store) -> bool:
        """Whether it has any file. This spares the index, which may take long to build."""
        return any(
            place.holds(path)
            for place in self.places(store)
            for path in (
                store.tree.walk(place.folder)
                if place.deep
                else (join(place.folder, name) for name in store.tree.names(place.folder))
            )
        )

    def aliases(self, store: Store) -> Mapping[str, tuple[str, str]]:
        """Names that stand for a file, each with its path and a description."""
        return {}

    def claims(self, document: Document) -> bool:
        """Whether a markdown file, wherever it lives, says that it is of this kind."""
        return False

    def check(self, document: Document, store: Store) -> Iterable[Problem]:
        """The problems of one file by itself. A write may not add an error."""
        return ()

    def check_together(self, records: Sequence[Record], store: Store) -> Iterable[Problem]:
        """The problems across files, given all of this kind's records without their text."""
        return ()

    def check_change(self, path: str, versions: Versions, store: Store) -> Iterable[Problem]:
        """The problems of one file's change, in a write or in a hand edit (`check --since`)."""
        return ()

    def screen(self, change: ChangeOf[Store], paths: list[str]) -> None:
        """Alter or annotate any write to these files of its own, before the write is judged."""

    def screen_undo(self, change: ChangeOf[Store]) -> None:
        """Raise if the author may not make this undo, which is neither screened nor judged."""

    def edited(self, document: Document, change: ChangeOf[Store]) -> Document:
        """Adjust a document that `edit` is about to write."""
        return document

    def merge(
        self,
        base: Document | None,
        ours: Document,
        theirs: Document,
        prefer: Side | None,
        store: Store,
    ) -> Merged:
        """Merge three versions. `undo` uses it too, so a removal on one side must carry over."""
        from passdown.formats.merging import merge_documents

        return merge_documents(base, ours, theirs, prefer)

    def resolve(
        self,
        change: ChangeOf[Store],
        base: Document | None,
        ours: Document,
        theirs: Document,
        prefer: Side | None,
    ) -> Merged:
        """Merge as `merge` does, for a kind that settles a conflict by writing other files too."""
        return self.merge(base, ours, theirs, prefer, change.store)

    def revert(
        self, before: Document | None, after: Document, current: Document, store: Store
    ) -> Merged:
        """The current file without the edit that turned `before` into `after`."""
        from passdown.formats.document import Document

        return self.merge(after, current, before or Document(after.path, b""), None, store)

    def parts(self, document: Document, store: Store) -> Parts:
        """The pieces of the file that an undo can take back one by one, knowing only hashes."""
        from passdown.formats import parts

        return parts.of(document)

    def with_parts(self, document: Document, changes: Parts, store: Store) -> Document | None:
        """The file with other values for some `parts`, or None if nothing is left of it."""
        from passdown.formats import parts

        return parts.with_changes(document, changes)

    def touches_to_undo(
        self, change: ChangeOf[Store], touches: Sequence[Touch], blobs: Mapping[str, bytes]
    ) -> Sequence[Touch]:
        """Take back what of a write needs more than an edit of its file, and return the rest."""
        return touches

    def settle(self, change: ChangeOf[Store]) -> None:
        """Bring what is derived back in step after a merge or an undo. It may run at any time."""

    def purge(self, change: ChangeOf[Store], id: str, text: str) -> None:
        """Take a purged record's id and text out of this kind's files, and mark those `erased`."""

    def prime(self, store: Store, request: PrimeRequest) -> Iterable[Part]:
        return ()

    def topic(self, store: Store) -> str:
        """What the next run is likely to work on, for choosing what else `prime` shows."""
        return ""

    def cold_start(self, store: Store) -> Iterable[str]:
        """The files that `prime --full` prints whole."""
        return ()

    def current(self, record: Record, store: Store) -> Record:
        """Bring up to date what the clock changes in a record, before it is listed or shown."""
        return record

    def labels(self, record: Record, store: Store) -> Iterable[str]:
        """What a reader should know about the record as of now."""
        return ()

    def drift(self, record: Record, store: Store) -> Iterable[Drift]:
        """What changed in the files that a stale record rests on. `show` and the view ask."""
        return ()

    def moved_to(self, paths: Sequence[str], store: Store) -> Iterable[tuple[Record, str]]:
        """Its records that cite these paths under a former name, each with the current one."""
        return ()

    def news(self, record: Record, replaced: Record) -> Iterable[str]:
        """What a reviewer must not miss in a record that took another's place."""
        return ()

    def quotes(self, old: Record | None, new: Record, store: Store) -> Iterable[tuple[str, str]]:
        """What a reviewer must read of a new or changed record, as labels and texts."""
        was, now = (r.text.strip().splitlines() if r else [] for r in (old, new))
        for label, lines, others in (("removes", was, set(now)), ("adds", now, set(was))):
            if text := "\n".join(line for line in lines if line.strip() and line not in others):
                yield label, text

    def made_stale(self, paths: Collection[str], since: str, store: Store) -> Iterable[Record]:
        """The records that these files' changes since a commit, if there is one, made stale."""
        return ()

    def status(self, store: Store) -> Iterable[Topic]:
        return ()

    def findings(self, store: Store) -> Iterable[Finding]:
        """What `tidy` lists."""
        return ()

    def mend(self, change: ChangeOf[Store], finding: Finding) -> None:
        """Fix one of its own findings that it called `safe`."""

    def screen_dismissal(self, finding: Finding, store: Store) -> None:
        """Raise if the author may not dismiss this finding of its own."""

    def weights(self, store: Store) -> Mapping[str, float]:
        """Search multipliers, by id, for the records of any kind."""
        return {}

    def private_records(self, store: Store) -> Iterable[Record]:
        """The user's own records from outside the project. They are never stored or exported."""
        return ()

    def instructions(self, store: Store) -> str:
        """What `setup` writes into AGENTS.md about it."""
        return ""

    def advice(self, store: Store) -> Iterable[str]:
        """What `setup` suggests that the user also do."""
        return ()

    def init(self, change: ChangeOf[Store], preset: str | None) -> Iterable[str]:
        """Add this kind's files to `init`, harmlessly if repeated. Returns those in its way."""
        return ()
