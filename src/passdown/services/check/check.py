"""`check`: every problem in one run, by the same rules that guard a write."""

from collections.abc import Sequence
from dataclasses import dataclass

from passdown.formats.problems import NotFoundError, Problem, errors_in, warning
from passdown.formats.text import command_line
from passdown.services.check.check_cache import CheckCache, Files
from passdown.services.check.revisions import MADE_STALE, SinceRevision, new_secrets
from passdown.store.index.records import Record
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
    problems = list(store.settings.unknown_keys(known))
    by_file = {problem.path: [problem] for problem in store.index.problems()}
    cache, count = CheckCache(store), 0
    tracked, new = store.git.tracked_and_new() if store.git.present else ([], store.tree.walk())
    every = cache.files([*tracked, *new, *scope])
    for kind in store.kinds:
        files = every[kind.name] if kind.is_memory else Files("", every[kind.name].claimed)
        files = files.only(in_scope) if scope else files
        each, failures = cache.each(kind, files, keep=not scope)
        count += files.total() - len(failures)
        by_file = failures | by_file | each  # the kind's own word is better than the index's
        problems += cache.together(kind, every[kind.name])
    cache.save()
    problems += (problem for each in by_file.values() for problem in each)
    if since is not None:
        problems += _breaches_since(store, since, new)
    elif store.git.present and not store.git.head():  # the hook has no revision to name yet
        problems += new_secrets(store, "", [*tracked, *new], tracked)
    found = sorted({problem for problem in problems if in_scope(problem.path)})
    errors = len(errors_in(found))
    return Checked(not (found if strict else errors), count, errors, len(found) - errors, found)


def _breaches_since(store: Store, revision: str, new: list[str]) -> list[Problem]:
    try:
        versions = SinceRevision(store, revision, new=new)
        stale = [_stale(record, store) for record in versions.made_stale()]
        return [*versions.problems(), *versions.secrets(), *stale]
    except ShallowCloneError:
        # The revision's own later work would look like a loss here, so only a pass can be trusted.
        versions = SinceRevision(store, revision, exact=False)
        if any(versions.problems()) or any(versions.secrets()):
            raise
        return []


def _stale(record: Record, store: Store) -> Problem:
    hint = (
        f"Read `{command_line('passdown show', record.id)}`, then verify, supersede or forget it."
    )
    return warning(record.path, 1, MADE_STALE, f"{record.id} {store.labels(record)[-1]}", hint)
