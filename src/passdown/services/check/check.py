"""Find every problem in one run, by the rules that guard a write: of the files, and of edits."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, cast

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
from passdown.services.recall import guards
from passdown.store import roles, waivers
from passdown.store.change import added_secrets, allowance, change_problems, readable
from passdown.store.index.actions import TEXT, Edit
from passdown.store.index.records import Record
from passdown.store.index.rows import hash_of
from passdown.store.kind import Kind
from passdown.store.store import Store
from passdown.worktree import roots
from passdown.worktree.git import ShallowCloneError
from passdown.worktree.settings import CORE_KEYS
from passdown.worktree.tree import after_moves, is_within

if TYPE_CHECKING:  # a plain `check` merges nothing
    from passdown.formats.merging import Merged

_TRACKED_AND_NEW = ("ls-files", "-z", "-t", "-co", "--exclude-standard")
MADE_STALE = "made-stale"
SHARED_ROOTS = ("", "docs")  # roots that hold more than the memory
Files = dict[str, set[str]]  # paths, by a kind's name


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

    git = store.git  # it lists and compares the files while the index does
    differing = list if since is None else git.begin_diff(git.fork_point(since, exact=False), "--")
    listing = git.begin_names(*_TRACKED_AND_NEW) if git.present else list
    known = [*CORE_KEYS, *(key for kind in store.kinds for key in kind.settings)]
    problems = [*store.settings.unknown_keys(known), *_exposed(store), *_of_teams(store)]
    by_file = {problem.path: [problem] for problem in store.index.problems()}
    listed = listing()
    tracked = [entry[2:] for entry in listed if entry[0] != "?"]
    new = [entry[2:] for entry in listed if entry[0] == "?"] if git.present else store.tree.walk()
    placed, claimed = _files(store, [*tracked, *new, *scope])
    clean: dict[str, str] = {}
    count, due = 0, set(store.index.not_clean()).union(*claimed.values())
    for kind in store.kinds:
        files = placed[kind.name] | claimed[kind.name]
        files = set(filter(in_scope, files)) if scope else files
        count += len(files)
        for path in sorted(files & due):
            try:
                document = store.tree.read(path)
            except PassdownError as fault:
                unread = fault.problems or [error(path, 1, "unreadable", fault.message)]
                by_file.setdefault(path, unread)
                count -= 1
                continue
            is_placed = path in placed[kind.name]
            if document and (own := _own_problems(store, kind, document, is_placed, clean)):
                by_file[path] = own  # the kind's own word is better than the index's
        try:
            problems += kind.check_together(_Records(store, kind, claimed[kind.name]), store)
        except InvalidError as fault:
            problems += fault.problems
    store.index.note_clean(clean)
    problems += (problem for each in by_file.values() for problem in each)
    if since is not None:
        problems += _breaches_since(store, since, sorted({*differing(), *new}))
    elif git.present and not git.head():  # the hook has no revision to name yet
        problems += _new_secrets(store, "", [*tracked, *new], tracked)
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
    placed: Files = {kind.name: set() for kind in store.kinds}
    claimed: Files = {kind.name: set() for kind in store.kinds}
    others = set(listed)
    for position, paths in store.index.paths_by_place().items():
        kind = store.places[position][0]
        (placed[kind.name] if kind.is_memory else others).update(paths)
    for path in others.difference(*placed.values()):
        if path.lower().endswith(".md") and not store.owner_of(path):
            with suppress(PassdownError, OSError):
                if (document := store.tree.read(path)) and (claimant := store.claimant(document)):
                    claimed[claimant.name].add(path)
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


def _own_problems(
    store: Store, kind: Kind, document: Document, is_placed: bool, clean: dict[str, str]
) -> list[Problem]:
    """Check one file by itself, once for each content. That saves 1.4 s at 10,000 facts.

    A placed file without problems goes into `clean`, so that the next run does not even read it.
    """
    name, content_hash = f"check {document.path}", hash_of(document.data)
    if (kept := store.index.kept(name, content_hash)) is not None:
        return [Problem(**values) for values in kept]
    given = _StandIn(store)
    problems = Store.problems(cast(Store, given), kind, document)
    # Another package's rule may read anything, and its code may lie anywhere.
    if not given.was_used and type(kind).__module__.startswith(roles.BUNDLED):
        if is_placed and not problems:
            clean[document.path] = content_hash
        else:
            store.index.keep(name, content_hash, [*map(vars, problems)])
    return problems


class _StandIn:
    """Tells whether a rule used more of the store than its settings, and so must run each time."""

    def __init__(self, store: Store) -> None:
        self._store, self.settings = store, store.settings
        self.was_used = False

    def __getattr__(self, name: str) -> Any:
        self.was_used = True
        return getattr(self._store, name)


def _breaches_since(store: Store, revision: str, changed: list[str]) -> list[Problem]:
    try:
        versions = SinceRevision(store, revision, changed)
        stale = [_stale(record, store) for record in versions.made_stale()]
        return [*versions.problems(), *versions.secrets(), *versions.forbidden_text(), *stale]
    except ShallowCloneError:
        # The revision's own later work would look like a loss here, so only a pass can be trusted.
        versions = SinceRevision(store, revision, changed, exact=False)
        if any(map(any, (versions.problems(), versions.secrets(), versions.forbidden_text()))):
            raise
        return []


def _stale(record: Record, store: Store) -> Problem:
    show, remark = command_line("passdown show", record.id), store.standing(record).gravest.remark
    hint = f"Read `{show}`, then verify, supersede or forget it."
    return warning(record.path, 1, MADE_STALE, f"{record.id} {remark}", hint)


def _new_secrets(
    store: Store, old: str, paths: Sequence[str], staged: Sequence[str]
) -> Iterator[Problem]:
    """Find the secrets in memory files that are neither in the old text nor allowed.

    A commit takes the staged copy, which may still hold one that the file has lost.
    """
    files = {path: store.tree.try_read(path) for path in paths if store.owner_of(path)}
    staged = [path for path in staged if store.owner_of(path)]
    blobs = zip(staged, store.git.blobs([f":0:{path}" for path in staged]), strict=True)
    copies = [Document(path, data) for path, data in blobs if data]
    seen = set()
    for document in filter(None, [*files.values(), *copies]):
        for problem, value in added_secrets(old, document):
            path, allowing = document.path, allowance(store.settings, value)
            if (path, value) in seen or store.tree.exists(allowing):
                continue
            seen.add((path, value))
            if document is files.get(path):
                hint = f"Take it out. For a false alarm, commit an empty file named {allowing}."
            else:
                hint = _staged_hint(path)
            yield error(path, problem.line, problem.code, problem.message, hint)


def _staged_hint(path: str) -> str:
    return f"Only the staged copy has it. Run `{command_line('git add', path)}`."


class SinceRevision:
    """The files' versions now, and at the point where HEAD left a revision, as in a pull request.

    `paths` narrows it to some files, and `read` stands in for the disk. For `exact`, see
    `Git.fork_point`.
    """

    def __init__(
        self,
        store: Store,
        revision: str,
        paths: Sequence[str] | None = None,
        read: Callable[[str], Document | None] | None = None,
        exact: bool = True,
    ) -> None:
        self._store = store
        self._read = read or store.tree.read
        self.commit = store.git.fork_point(revision, exact)
        changed = store.git.changed_since(self.commit) if paths is None else paths
        changed = [*dict.fromkeys(after_moves(path, store.settings.moves) for path in changed)]
        self.paths = [path for path in changed if store.owner_of(path)]
        self._others = set(changed).difference(self.paths)
        self._before: dict[str, Document | None] = {}
        self._load(self.paths)

    def _load(self, paths: list[str]) -> None:
        blobs = self._store.git.blobs([f"{self.commit}:{path}" for path in paths])
        found, settings = dict(zip(paths, blobs, strict=True)), self._store.settings
        moved = {old: p for p in paths if found[p] is None and (old := settings.former(p)) != p}
        blobs = self._store.git.blobs([f"{self.commit}:{old}" for old in moved])
        for (old, path), data in zip(moved.items(), blobs, strict=True):
            found[path] = settings.carried(old, data)
        for path, data in found.items():
            self._before[path] = None if data is None else Document(path, data)

    def before(self, path: str) -> Document | None:
        if path not in self._before:
            self._load([path])
        return self._before[path]

    def after(self, path: str) -> Document | None:
        try:
            return self._read(path)
        except PassdownError:
            return None

    def _is_unreadable(self, path: str) -> bool:
        """Tell whether the file exists but cannot be read, and so must not count as deleted."""
        try:
            self._read(path)
        except PassdownError as fault:
            return isinstance(fault, InvalidError)
        return False

    def problems(self) -> Iterator[Problem]:
        store = self._store
        legible = (path for path in self.paths if not self._is_unreadable(path))
        owned = ((kind, path) for path in legible if (kind := store.owner_of(path)))
        found = [p for kind, path in owned for p in self._breaches(kind, path)]
        return waivers.unexcused(found, self, store)

    def secrets(self) -> Iterator[Problem]:
        self._load([p for p in self._staged if p not in self._before and self._store.owner_of(p)])
        old = "\n".join(map(readable, self._before.values()))
        return _new_secrets(self._store, old, self.paths, self._staged)

    @cached_property
    def _staged(self) -> list[str]:
        return self._store.git.begin_diff("--cached", self.commit, "--")()

    def forbidden_text(self) -> Iterator[Problem]:
        """Find the text that a block forbids, where a file or its staged copy has gained it."""
        store = self._store
        blocks = [met for met in guards.of_facts(store) if met.blocks and met.guard.field == TEXT]
        changed = (p for p in self._others.union(self._staged) if not store.is_own(p))
        paths = [p for p in changed if any(met.guard.holds_in(p) for met in blocks)]
        old, staged = self._texts(self.commit, paths), self._texts(":0", paths)
        moved = "\n".join(was for path, was in old.items() if not store.tree.exists(path))
        for path in paths:
            was, now = old[path] or moved, readable(store.tree.try_read(path))
            for record, _, guard in (met for met in blocks if met.guard.holds_in(path)):
                in_file = Edit(path, was, now).lines_adding(guard.text)
                message = f"{record.id} blocks {guard}: {record.title}"
                hint = "Take it out." if in_file else _staged_hint(path)
                for line in in_file or Edit(path, was, staged[path]).lines_adding(guard.text):
                    yield error(path, line, "forbidden-text", message, hint)

    def _texts(self, revision: str, paths: list[str]) -> dict[str, str]:
        blobs = zip(paths, self._store.git.blobs([f"{revision}:{p}" for p in paths]), strict=True)
        return {path: readable(Document(path, data or b"")) for path, data in blobs}

    def made_stale(self) -> list[Record]:
        """Find the records that the changes to the project's other files have made stale."""
        return self._store.made_stale(self._others, self.commit)

    def _breaches(self, kind: Kind, path: str) -> list[Problem]:
        """Report what the file's change does wrong, unless `git revert` accounts for all of it."""
        found = change_problems(self._store, kind, path, self)
        versions = SimpleNamespace(paths=self.paths, before=self._less_reverted, after=self.after)
        if found and self._reverts and not change_problems(self._store, kind, path, versions):
            return []
        return found

    @cached_property
    def _reverts(self) -> Sequence[tuple[str, str]]:
        return self._store.git.reverts_since(self.commit)

    def _less_reverted(self, path: str) -> Document | None:
        """Give the old version, with the commits taken out that have since been reverted."""
        store, current = self._store, self.before(path)
        kind = store.owner_of(path)
        blobs = store.git.blobs([f"{commit}:{path}" for span in self._reverts for commit in span])
        for old, new in zip(blobs[::2], blobs[1::2], strict=True):
            before = None if old is None else Document(path, old)
            if new == (current.data if current else None):
                current = before
            elif kind and current and new is not None and old != new:
                with suppress(InvalidError):
                    merged = without_edit(kind, before, Document(path, new), current, store)
                    current = current if merged.conflicts else Document(path, merged.data)
        return current


def without_edit(
    kind: Kind, before: Document | None, after: Document, current: Document, store: Store
) -> "Merged":
    """Take the edit that turned `before` into `after` out of the current file."""
    if revert := roles.REVERT.of(kind):
        return revert(before, after, current, store)
    return kind.merge(after, current, before or Document(after.path, b""), None, store)
