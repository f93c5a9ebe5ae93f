"""Find every problem in one run, by the same rules that guard a write."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, cast

from passdown.formats.document import Document
from passdown.formats.problems import (
    InvalidError,
    NotFoundError,
    PassdownError,
    Problem,
    error,
    errors_in,
    warning,
)
from passdown.formats.text import command_line
from passdown.services.check.revisions import MADE_STALE, SinceRevision, new_secrets
from passdown.store import roles
from passdown.store.index.records import Record
from passdown.store.index.rows import hash_of
from passdown.store.kind import Kind
from passdown.store.roles import BUNDLED
from passdown.store.store import Store
from passdown.worktree import roots
from passdown.worktree.git import ShallowCloneError
from passdown.worktree.settings import CORE_KEYS
from passdown.worktree.tree import is_within

SHARED_ROOTS = ("", "docs")  # roots that hold more than the memory
Files = dict[str, dict[str, str]]  # by a kind's name, each path with the hash of its content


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

    listing = store.git.begin_listing() if store.git.present else None
    known = [*CORE_KEYS, *(key for kind in store.kinds for key in kind.settings)]
    problems = [*store.settings.unknown_keys(known), *_exposed(store), *_of_teams(store)]
    by_file = {problem.path: [problem] for problem in store.index.problems()}
    tracked, new = listing() if listing else ([], store.tree.walk())
    placed, claimed = _files(store, [*tracked, *new, *scope])
    cache, count = _CheckCache(store), 0
    for kind in store.kinds:
        files = placed[kind.name] | claimed[kind.name]
        for path in filter(in_scope, files) if scope else files:
            if (own := cache.kept(path, files[path])) is None:
                try:
                    document = store.tree.read(path)
                except PassdownError as fault:
                    unread = fault.problems or [error(path, 1, "unreadable", fault.message)]
                    by_file.setdefault(path, unread)
                    continue
                own = cache.check(kind, document) if document else []
            count += 1
            if own:
                by_file[path] = own  # the kind's own word is better than the index's
        try:
            problems += kind.check_together(_Records(store, kind, claimed[kind.name]), store)
        except InvalidError as fault:
            problems += fault.problems
    if not scope:
        cache.save()
    problems += (problem for each in by_file.values() for problem in each)
    if since is not None:
        problems += _breaches_since(store, since, new)
    elif store.git.present and not store.git.head():  # the hook has no revision to name yet
        problems += new_secrets(store, "", [*tracked, *new], tracked)
    found = sorted({problem for problem in problems if in_scope(problem.path)})
    errors = len(errors_in(found))
    return Checked(not (found if strict else errors), count, errors, len(found) - errors, found)


def strays(store: Store) -> dict[str, str]:
    return dict(pair for find in roles.strays.each(store) for pair in find(store).items())


def _exposed(store: Store) -> Iterator[Problem]:
    """Warn of memory that a site would publish or git would not keep."""
    tree, root = store.tree, store.settings.root
    harm = roots.harm(tree, root) if root and tree.names(root) else ""
    if path := root if harm else min(strays(store), default=""):
        target = roots.spare_root(tree) if harm else root or "."
        hint = "Leave the folder out of the site, and see that git tracks it."
        if target and not (harm and root in SHARED_ROOTS):
            hint = f"Run `{command_line('passdown init --move', target)}`."
        message = f"memory lies here, but {harm or roots.harm(tree, path)}"
        yield warning(path, 1, "harmful-root", message, hint)


def _of_teams(store: Store) -> Iterator[Problem]:
    for name in () if store.name else store.settings.stores:
        try:
            store.team(name)
        except InvalidError as fault:
            yield from fault.problems


def _files(store: Store, listed: Iterable[str]) -> tuple[Files, Files]:
    """Find the memory files in each kind's places, and the other files that claim to be of it."""
    placed: Files = {kind.name: {} for kind in store.kinds}
    claimed: Files = {kind.name: {} for kind in store.kinds}
    others = set(listed)
    for position, hashes in store.index.hashes().items():
        if (kind := store.places[position][0]).is_memory:
            placed[kind.name] |= hashes
        else:
            others.update(hashes)
    for path in others.difference(*placed.values()):
        if path.lower().endswith(".md") and not store.owner_of(path):
            with suppress(PassdownError, OSError):
                if (document := store.tree.read(path)) and (claimant := store.claimant(document)):
                    claimed[claimant.name][path] = hash_of(document.data)
    return placed, claimed


class _Records(Sequence[Record]):
    """A kind's records without their text, which are loaded only if a rule looks at them."""

    def __init__(self, store: Store, kind: Kind, claimed: Iterable[str]) -> None:
        self._store, self._kind, self._claimed = store, kind, claimed

    @cached_property
    def _loaded(self) -> list[Record]:
        records = self._store.index.of_kind(self._kind.name, text=False)
        # Of the files that only claim to be of the kind, those under the root count.
        for path in (p for p in self._claimed if is_within(p, self._store.settings.root)):
            with suppress(InvalidError):
                if document := self._store.tree.read(path):
                    records += list(self._kind.records(document, self._store))
        return sorted(records, key=lambda record: (record.path, record.line))

    def __getitem__(self, at: Any) -> Any:
        return self._loaded[at]

    def __len__(self) -> int:
        return len(self._loaded)


def _breaches_since(store: Store, revision: str, new: list[str]) -> list[Problem]:
    try:
        versions = SinceRevision(store, revision, new=new)
        stale = [_stale(record, store) for record in versions.made_stale()]
        return [*versions.problems(), *versions.secrets(), *versions.forbidden_text(), *stale]
    except ShallowCloneError:
        # The revision's own later work would look like a loss here, so only a pass can be trusted.
        versions = SinceRevision(store, revision, exact=False)
        if any(map(any, (versions.problems(), versions.secrets(), versions.forbidden_text()))):
            raise
        return []


def _stale(record: Record, store: Store) -> Problem:
    show, remark = command_line("passdown show", record.id), store.standing(record).gravest.remark
    hint = f"Read `{show}`, then verify, supersede or forget it."
    return warning(record.path, 1, MADE_STALE, f"{record.id} {remark}", hint)


class _CheckCache:
    """Keeps each file's problems in the index, which a change of code or settings makes anew.

    At 10,000 facts this saves 1.4 seconds in each run.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self._kept: dict[str, list[Any]] = store.index.kept("check", "") or {}
        self._current: dict[str, list[Any]] = {}

    def kept(self, path: str, content_hash: str) -> list[Problem] | None:
        """Return the problems that an earlier run found in this content, or None."""
        if (kept := self._kept.get(key := f"{content_hash} {path}")) is None:
            return None
        self._current[key] = kept
        return kept and [Problem(**values) for values in kept]

    def check(self, kind: Kind, document: Document) -> list[Problem]:
        """Find the problems of one file by itself, and keep them unless they may go stale."""
        given = _StandIn(self._store)
        problems = Store.problems(cast(Store, given), kind, document)
        # Another package's rule may read anything, and its code may lie anywhere.
        if not given.was_used and type(kind).__module__.startswith(BUNDLED):
            self._current[f"{hash_of(document.data)} {document.path}"] = [*map(vars, problems)]
        return problems

    def save(self) -> None:
        """Keep the problems of the files that were asked for, and of no others."""
        if self._current != self._kept:
            self._store.index.keep("check", "", self._current)


class _StandIn:
    """Tells whether a rule used more of the store than its settings, and so must run each time."""

    def __init__(self, store: Store) -> None:
        self._store, self.settings = store, store.settings
        self.was_used = False

    def __getattr__(self, name: str) -> Any:
        self.was_used = True
        return getattr(self._store, name)
