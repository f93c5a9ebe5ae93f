"""`check`: every problem in one run, by the same rules that guard a write."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from passdown.formats.document import Document
from passdown.index.records import Record
from passdown.problems import (
    InvalidError,
    NotFoundError,
    PassdownError,
    Problem,
    error,
    errors_in,
    warning,
)
from passdown.services.revisions import MADE_STALE, SinceRevision
from passdown.store.kind import Kind
from passdown.store.store import Store
from passdown.worktree.git import ShallowCloneError
from passdown.worktree.settings import CORE_KEYS
from passdown.worktree.tree import is_within


@dataclass(frozen=True)
class Checked:
    """`passed` is false on an error, and with `strict` on a warning too."""

    passed: bool
    files: int
    errors: int
    warnings: int
    problems: list[Problem]


def check(store: Store, paths: Sequence[str], since: str | None, strict: bool) -> Checked:
    scope = [store.typed_path(path) for path in paths]
    for typed, path in zip(paths, scope, strict=True):
        if not store.tree.exists(path):
            raise NotFoundError(f"there is no file or folder {typed}", "Check its spelling.")

    def in_scope(path: str) -> bool:
        return not scope or any(is_within(path, folder) for folder in scope)

    known = [*CORE_KEYS, *(key for kind in store.kinds for key in kind.settings)]
    problems = [*store.settings.unknown_keys(known), *store.index.problems()]
    unreadable = {problem.path for problem in store.index.problems()}
    strays: dict[str, list[Record]] = {kind.name: [] for kind in store.kinds}
    files = 0
    for kind, document in _documents(store, scope, problems):
        if in_scope(document.path):
            files += 1
            found = store.problems(kind, document)
            if found and document.path in unreadable:  # the kind's own word is the better one
                problems[:] = [problem for problem in problems if problem.path != document.path]
            problems += found
        if store.owner_of(document.path) is None and is_within(document.path, store.settings.root):
            strays[kind.name] += _records(kind, document, store)
    for kind in store.kinds:
        records = [*store.index.each(kind.name, text=False), *strays[kind.name]]
        try:
            problems += kind.check_together(sorted(records, key=lambda r: (r.path, r.line)), store)
        except InvalidError as fault:
            problems += fault.problems
    if since is not None:
        problems += _breaches_since(store, since)
    found = sorted({problem for problem in problems if in_scope(problem.path)})
    errors = len(errors_in(found))
    return Checked(not (found if strict else errors), files, errors, len(found) - errors, found)


def _breaches_since(store: Store, revision: str) -> list[Problem]:
    try:
        versions = SinceRevision(store, revision)
        return [*versions.problems(), *(_stale(r, store) for r in versions.made_stale())]
    except ShallowCloneError:
        # The revision's own later work would look like a loss here, so only a pass can be trusted.
        if any(SinceRevision(store, revision, exact=False).problems()):
            raise
        return []


def _stale(record: Record, store: Store) -> Problem:
    hint = f"Read `passdown show {record.id}`, then verify, supersede or forget it."
    return warning(record.path, 1, MADE_STALE, f"{record.id} {store.labels(record)[-1]}", hint)


def _records(kind: Kind, document: Document, store: Store) -> list[Record]:
    try:
        return list(kind.records(document, store))
    except InvalidError:
        return []


def _documents(
    store: Store, scope: list[str], problems: list[Problem]
) -> Iterator[tuple[Kind, Document]]:
    """The kinds' own files, and any other markdown file that says that it is of a kind."""
    indexed = set(store.index.paths())
    listed = store.git.files() if store.git.present else store.tree.walk()
    others = [path for path in (*listed, *scope) if path.lower().endswith(".md")]
    for path in sorted({*indexed, *others}):
        owner = store.owner_of(path) if path in indexed else None
        if scope and owner and not any(is_within(path, folder) for folder in scope):
            continue
        if owner is None and store.owner_of(path):
            continue  # another spelling of an indexed name, or gone from the disk
        try:
            document = store.tree.read(path)
        except PassdownError as fault:
            if owner and not any(problem.path == path for problem in problems):
                problems += fault.problems or [error(path, 1, "unreadable", fault.message)]
            continue
        kind = owner or (document and store.claimant(document))
        if kind and document:
            yield kind, document
