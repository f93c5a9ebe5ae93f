"""The one write path: take the lock, build a Change, judge it, publish it, and commit if asked."""

from __future__ import annotations

import os
import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING

from passdown.formats import names, secrets, times
from passdown.formats.problems import (
    InvalidError,
    PassdownError,
    StorageError,
    UsageError,
    storage_error,
)
from passdown.formats.text import command_line, count, one_line
from passdown.store.change import Change, WriteOptions
from passdown.worktree import lock, settings
from passdown.worktree.git import Git
from passdown.worktree.journal import Entry, Journal
from passdown.worktree.lock import GitActivity
from passdown.worktree.publish import publish, recover
from passdown.worktree.tree import STATE, Tree, is_within

if TYPE_CHECKING:
    from passdown.store.store import Store


@contextmanager
def locked(store: Store, waits: bool = True) -> Iterator[GitActivity]:
    """Keep other writers out, once git is idle. A write inside the block does not lock again."""
    git, seconds = GitActivity(store.git, waits), lock.WAIT_SECONDS if waits else 0
    with ExitStack() as stack:
        if not store.has_lock:
            git.wait()  # first, because git may be waiting for a hook that wants the lock
            # `git clean` cannot remove git's own folder, as it can the lock file.
            folder = lock.locked_folder(store.git.folder, seconds)
            if not (store.git.present and stack.enter_context(folder)):
                stack.enter_context(_lock_file(store.tree, seconds))
            store.tree.make_state()
            store.has_lock = True
            stack.callback(setattr, store, "has_lock", False)
        git.wait()
        store.close_index()
        if purged := Journal(store.tree).being_erased():
            store.just_purged = purged
        store.notices += recover(store.tree)
        yield git


def _lock_file(tree: Tree, seconds: float) -> AbstractContextManager[None]:
    tree.make_state()
    return lock.locked(tree.state_file("lock"), seconds)


def recover_for_reading(store: Store, waits: bool) -> None:
    with suppress(OSError, PassdownError):
        if not Journal(store.tree).is_unfinished():
            return
        if store.may_write:
            with locked(store, waits):
                return
    store.notices.append("A write is unfinished, and cannot be finished from here.")


def check_options(options: WriteOptions) -> None:
    """Refuse an unknown option, so that a mistyped `dry_run` does not become a real write."""
    if unknown := options.keys() - WriteOptions.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")


@contextmanager
def changing(store: Store, summary: str, options: WriteOptions) -> Iterator[Change]:
    """Give a change to fill under the lock, and publish it when the block ends."""
    check_options(options)
    dry_run = options.get("dry_run", False)
    if not dry_run:
        store.refuse_if_read_only()
        if store.name:
            start(store.tree)
    if options.get("commit"):
        store.git.require("--commit")
        if store.git.is_merging():  # git would stage the write, and `--abort` would then delete it
            message = "only git can commit in an unfinished merge; nothing was written"
            hint = "Leave out --commit, then run `git merge --continue` or `git rebase --continue`."
            raise UsageError(message, hint)
    store.may_write = not dry_run
    change = Change(store, summary, options)
    try:
        with ExitStack() as stack:
            git = None if dry_run else stack.enter_context(locked(store))
            if store.context.precondition:
                store.context.precondition(store)
            yield change
            _record_spare_root(change)
            _refuse_if_left_out(change)
            change.judge()
            _refuse_unless_it_waits(change)
            if git:
                _finish(change, git)
    except OSError as cause:
        raise storage_error(cause) from cause
    finally:
        store.close_index()


def _record_spare_root(change: Change) -> None:
    """Save a root that was chosen in place of the default, with the first file that goes there."""
    root = change.store.settings.spare_root
    if root and any(is_within(path, root) for path in change.paths):
        change.put_settings({settings.ROOT_KEY: root})
        change.notices.append(
            f"The memory is in {root}/, since {settings.DEFAULT_ROOT}/ would be published or left "
            f"out of git. Commit {settings.FILE}, which says so."
        )


def _refuse_if_left_out(change: Change) -> None:
    """Refuse to write a file that a sparse checkout hides: it looks new, but has contents."""
    if change.paths and (hidden := change.store.git.left_out([*change.paths, settings.FILE])):
        folder = os.path.dirname(hidden[0]) or f"/{hidden[0]}"
        raise StorageError(
            f"this sparse checkout leaves out {hidden[0]}, which git tracks; nothing was written",
            f"Run `{command_line('git sparse-checkout add', folder)}`, then run the command again.",
        )


def _refuse_unless_it_waits(change: Change) -> None:
    """Let an agent write to a team's store nothing but requests, which wait for a person."""
    store = change.store
    if not (store.is_team and store.context.is_agent):
        return
    is_undo_or_merge = not change.judged and (change.undoes or store.git.operation())
    if not is_undo_or_merge and len(change.paths) > len(change.waiting):
        raise InvalidError(
            f"this write to the team store {store.name} needs a person; nothing was written",
            "Ask a person, or propose a fact with `remember`.",
        )


def start(tree: Tree) -> None:
    """Make the repository of a store that lies outside the project, once."""
    ready = os.path.join(tree.root, ".git", "passdown-ready")
    if os.path.exists(ready):
        return
    try:
        os.makedirs(tree.root, mode=0o700, exist_ok=True)
        with _lock_file(tree, lock.WAIT_SECONDS):  # git's folder appears half way through
            if not os.path.exists(ready):
                Git(tree.root).start()
                open(ready, "w").close()
    except OSError as cause:
        raise storage_error(cause) from cause


def log_remote_write(store: Store, summary: str) -> None:
    """Journal a write to a remote, so that `undo` can say what it cannot reverse."""
    if store.tree.exists(STATE):
        with suppress(OSError, PassdownError), locked(store) as git:  # the write itself is safe
            publish(store.tree, _entry(store, summary, (), ()), (), git)


def _entry(store: Store, summary: str, paths: Sequence[str], undoes: Sequence[str]) -> Entry:
    summary = one_line(secrets.redact(summary[:2000]), 100)
    id, time = names.random_suffix(8), times.stamp(store.now())
    return Entry(id, time, store.author, store.run, summary, paths, undoes, store.context.is_agent)


def _finish(change: Change, git: GitActivity) -> None:
    store = change.store
    entry = _entry(store, change.summary, (), change.undoes)._replace(operation=change.operation)
    edits = change.edits
    if store.run or change.repeated or change.erased:
        from passdown.store.run_records import edits_with_record

        edits = edits_with_record(change, entry)
    paths = [edit.path for edit in edits if edit.before != edit.after]
    if change.erased:
        entry = entry._replace(erases=change.purged._replace(paths=change.erased, rewritten=paths))
        store.close_index()
    if edits or change.erased:
        publish(store.tree, entry._replace(paths=[edit.path for edit in edits]), edits, git)
        change.id = entry.id if change.edits or change.undoes else None
        if change.judged and store.git.is_rebasing():  # a merge's abort spares unstaged work
            change.notices.append(
                "A rebase is under way. Its `--abort` or `--skip` may discard"
                f" this write, which `passdown log {entry.id}` would still show."
            )
    always = store.name and not store.git.operation()
    if paths and (always or change.options.get("commit")):
        records = sorted(set(paths).difference(change.paths))
        ignored = store.git.ignored(records)
        if not (paths := [path for path in paths if path not in ignored]):
            return
        try:
            change.commit = store.git.commit(paths, _subject(change))
        except StorageError as failure:
            raise StorageError(
                f"saved as change {entry.id}, but not committed: {failure.message}",
                f"Do not repeat the write. Mend that, then: git commit -- {shlex.join(paths)}",
            ) from None


def _subject(change: Change) -> str:
    """Count the files by kind. A subject quotes no text or id, since no purge could reach it."""
    done = Counter(
        ("add" if before is None else "remove" if after is None else "change", kind.name)
        for path, before, after in change.edits
        if (kind := change.store.owner_of(path))
    )
    said = (f"{verb} {count(n, name.replace('_', ' '))}" for (verb, name), n in done.items())
    return one_line(", ".join(said), 100).capitalize() or "Update Passdown's files"
