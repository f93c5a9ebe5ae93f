"""What the services ask of a bundled feature, by the module of its package that answers.

A role is a module such as `kinds/facts/tidying.py`. It loads only when a service asks for one of
the names below, and it may leave any of them out. A name in lower case is one value for the whole
feature. A name in capitals is a table with a value for each kind's name.
"""

from __future__ import annotations

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any, Generic, TypeVar

if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
    from types import ModuleType

    from passdown.formats.document import Document
    from passdown.formats.merging import Merged, Side
    from passdown.formats.parts import Parts
    from passdown.formats.problems import Problem
    from passdown.store.answers import Part, PrimeRequest
    from passdown.store.change import Change
    from passdown.store.findings import Drift, Finding, Topic
    from passdown.store.index.records import Record
    from passdown.store.kind import Kind, Versions
    from passdown.store.run_records import Touch
    from passdown.store.store import Store

    Keyed = dict[tuple[str, str], Record]
    Base = Document | None  # the version that two others started from

BUNDLED = "passdown.kinds."
T = TypeVar("T")


@cache
def module_in(package: str, role: str) -> ModuleType | None:
    """Import the package's module with this role, if it has one."""
    try:
        return import_module(f"{package}.{role}")
    except ModuleNotFoundError as fault:
        if fault.name != f"{package}.{role}":
            raise
        return None


class _Question:
    def __init__(self, role: str, name: str) -> None:
        self.role, self.name = role, name

    def _answer(self, kind: Kind) -> Any:
        # Another package may have a module of the same name for a purpose of its own.
        package = type(kind).__module__.rpartition(".")[0]
        module = module_in(package, self.role) if package.startswith(BUNDLED) else None
        return getattr(module, self.name, None)


class OfFeature(_Question, Generic[T]):
    def each(self, store: Store) -> list[T]:
        """Load the role of every feature, and give their answers in the features' order."""
        one_of_each = {type(kind).__module__: kind for kind in store.kinds}
        return list(filter(None, map(self._answer, one_of_each.values())))


class OfKind(_Question, Generic[T]):
    def of(self, kind: Kind) -> T | None:
        """Load the role of this kind's feature alone, and give its answer for the kind."""
        table: Mapping[str, T] = self._answer(kind) or {}
        return table.get(kind.name)


# kind.py: give each published or ignored file outside the root, with its name under the root.
strays: OfFeature[Callable[[Store], Mapping[str, str]]] = OfFeature("kind", "strays")

# records.py and checks.py answer for the hooks of `Kind` that have these names.
RECORDS: OfKind[Callable[[Document, Store], Iterable[Record]]] = OfKind("records", "RECORDS")
CHECK: OfKind[Callable[[Document, Store], Iterable[Problem]]] = OfKind("checks", "CHECK")
CHECK_TOGETHER: OfKind[Callable[[Sequence[Record], Store], Iterable[Problem]]]
CHECK_TOGETHER = OfKind("checks", "CHECK_TOGETHER")
CHECK_CHANGE: OfKind[Callable[[str, Versions, Store], Iterable[Problem]]]
CHECK_CHANGE = OfKind("checks", "CHECK_CHANGE")
# Bring up to date what the clock or another file changes in a record, before it is shown.
CURRENT: OfKind[Callable[[Record, Store], Record]] = OfKind("records", "CURRENT")

# writing.py: adjust a document that `edit` is about to write.
EDITED: OfKind[Callable[[Document, Change], Document]] = OfKind("writing", "EDITED")
# Answer for `Kind.purge`.
PURGE: OfKind[Callable[[Change, str, str], None]] = OfKind("writing", "PURGE")

# merging.py: answer for `Kind.merge`, where the two sides made different changes.
MERGE: OfKind[Callable[[Base, Document, Document, Side | None, Store], Merged]]
MERGE = OfKind("merging", "MERGE")
# Merge in `resolve`, where a conflict is settled by writing other files too.
RESOLVE: OfKind[Callable[[Change, Base, Document, Document, Side | None], Merged]]
RESOLVE = OfKind("merging", "RESOLVE")
# Whether a side that lacks the file counts as an empty one.
MISSING_IS_EMPTY: OfKind[bool] = OfKind("merging", "MISSING_IS_EMPTY")
# Bring what is derived back in step after a merge or an undo. It may run at any time.
SETTLE: OfKind[Callable[[Change], None]] = OfKind("merging", "SETTLE")

# undoing.py: take the edit from the first version to the second out of the third.
REVERT: OfKind[Callable[[Base, Document, Document, Store], Merged]] = OfKind("undoing", "REVERT")
# Split a file into the pieces that an undo can take back one by one, knowing only their hashes.
PARTS: OfKind[Callable[[Document], Parts]] = OfKind("undoing", "PARTS")
# Give some of those pieces other values, or give None if nothing is left of the file.
WITH_PARTS: OfKind[Callable[[Document, Parts], Document | None]] = OfKind("undoing", "WITH_PARTS")
# The values of pieces that an undo recognises by their hashes, besides None, True and False.
USUAL_VALUES: OfKind[Sequence[str]] = OfKind("undoing", "USUAL_VALUES")
# Take back what of a write needs more than an edit of its file, and return the rest.
touches_to_undo: OfFeature[
    Callable[[Change, Sequence[Touch], Mapping[str, bytes]], Sequence[Touch]]
] = OfFeature("undoing", "touches_to_undo")
# Raise if the author may not make this undo, which is neither screened nor judged.
screen_undo: OfFeature[Callable[[Change], None]] = OfFeature("undoing", "screen_undo")

# priming.py: answer for `Kind.prime`, where the kind's own module cannot import it.
PRIME: OfKind[Callable[[Store, PrimeRequest], Iterable[Part]]] = OfKind("priming", "PRIME")
# Give the feature's parts of `status`.
topics: OfFeature[Callable[[Store], Iterable[Topic]]] = OfFeature("priming", "topics")
# Name the files that `prime --full` prints whole.
cold_start: OfFeature[Callable[[Store], Iterable[str]]] = OfFeature("priming", "cold_start")

# chains.py: give the hazards in force, and the paths outside the index whose stamps they rest on.
# Each has an id, its text, its file, its origin, and whether a run that lacks it is told unasked.
hazards: OfFeature[
    Callable[[Store], tuple[Iterable[tuple[str, str, str, str, bool]], Iterable[str]]]
]
hazards = OfFeature("chains", "for_recall")
# Say what the next run is likely to work on, so that `prime` can choose by it.
topic: OfFeature[Callable[[Store], str]] = OfFeature("chains", "topic")
# Give the names that stand for a file, each with its path and a description.
aliases: OfFeature[Callable[[Store], Mapping[str, tuple[str, str]]]]
aliases = OfFeature("chains", "aliases")
# Give a record's text with a blank for each line that another file has since ended.
STANDING: OfKind[Callable[[Record, Store], str]] = OfKind("chains", "STANDING")

# ranking.py: give search multipliers, by id, for the records of any kind.
weights: OfFeature[Callable[[Store], Mapping[str, float]]] = OfFeature("ranking", "weights")

# staleness.py: find the records that these files' changes since a commit, if any, made stale.
made_stale: OfFeature[Callable[[Collection[str], str, Store], Iterable[Record]]]
made_stale = OfFeature("staleness", "made_stale")
# Say what changed in the files that a stale record rests on.
DRIFT: OfKind[Callable[[Record, Store], list[Drift]]] = OfKind("staleness", "DRIFT")

# trails.py: give the lines of a file, counted from 1, that these records watch, by their ids.
WATCHED_LINES: OfKind[Callable[[Store, str, Sequence[Record]], Iterable[tuple[str, range]]]]
WATCHED_LINES = OfKind("trails", "WATCHED_LINES")
# Find the records that cite these paths under a former name, with the current one.
moved_to: OfFeature[Callable[[Store, Sequence[str]], Iterable[tuple[Record, str]]]]
moved_to = OfFeature("trails", "moved_to")

# reviewing.py: give the labels and texts that a reviewer must read of a new or changed record.
QUOTES: OfKind[Callable[[Record | None, Record, Store], Iterable[tuple[str, str]]]]
QUOTES = OfKind("reviewing", "QUOTES")
# Put records that only annotate others into those, in the old and the new ones by kind and id.
fold: OfFeature[Callable[[Keyed, Keyed, Store], None]] = OfFeature("reviewing", "fold")

# tidying.py: find what `tidy` lists.
FINDINGS: OfKind[Callable[[Store], Iterable[Finding]]] = OfKind("tidying", "FINDINGS")
# Fix one of the kind's findings that it called `safe`.
MEND: OfKind[Callable[[Change, Finding], None]] = OfKind("tidying", "MEND")
# Raise if the author may not dismiss this finding of the kind's.
SCREEN_DISMISSAL: OfKind[Callable[[Finding, Store], None]] = OfKind("tidying", "SCREEN_DISMISSAL")
# Rank the codes of the feature's findings by their harm. Those with a lower number come first.
harm: OfFeature[Mapping[str, int]] = OfFeature("tidying", "harm")

# scaffold.py: add files to `init`, harmlessly if repeated, and return those that are in the way.
init: OfFeature[Callable[[Change, str | None], Iterable[str]]] = OfFeature("scaffold", "init")
# Take out of a site's pages what points to the memory, which is about to leave the site.
withdraw: OfFeature[Callable[[Change], None]] = OfFeature("scaffold", "withdraw")
# The value of `init --preset` that it answers to.
preset: OfFeature[str] = OfFeature("scaffold", "preset")
# Give what `setup` writes into AGENTS.md, and what it suggests that the user also do.
instructions: OfFeature[Callable[[Store], str]] = OfFeature("scaffold", "instructions")
advice: OfFeature[Callable[[Store], Iterable[str]]] = OfFeature("scaffold", "advice")
