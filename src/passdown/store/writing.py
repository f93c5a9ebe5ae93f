"""The one write path: take the lock, build a Change, judge it, publish it, and commit if asked."""

import os
import shlex
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress

from passdown.formats import names, secrets, times
from passdown.formats.text import command_line, one_line
from passdown.problems import PassdownError, StorageError, UsageError, storage_error
from passdown.store.edits import ChangeOf, Store, Workspace, WriteOptions
from passdown.worktree import lock, settings, sharing
from passdown.worktree.git_activity import GitActivity
from passdown.worktree.journal import Entry, Erased, Journal
from passdown.worktree.publish import erase, publish, recover
from passdown.worktree.tree import STATE


@contextmanager
def locked(store: Workspace, waits: bool = True) -> Iterator[GitActivity]:
    """Keep other writers out, once git is idle. A write inside the block does not lock again."""
    git, seconds = GitActivity(store.git, waits), lock.WAIT_SECONDS if waits else 0
    with ExitStack() as stack:
        if not store.has_lock:
            git.wait()  # first, because git may be waiting for a hook that wants the lock
            if store.git.present:
                stack.enter_context(lock.locked_folder(store.git.folder, seconds))
            # `git clean` can delete this one, but it is the only one that older versions know.
            store.tree.make_state()
            stack.enter_context(lock.locked(store.tree.state_file("lock"), seconds))
            store.has_lock = True
            stack.callback(setattr, store, "has_lock", False)
        git.wait()
        store.notices += recover(store.tree)
        store.close_index()
        yield git


def recover_for_reading(store: Workspace, waits: bool) -> None:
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
def changing(store: Store, summary: str, options: WriteOptions) -> Iterator[ChangeOf[Store]]:
    """Give a change to fill under the lock, and publish it when the block ends."""
    check_options(options)
    dry_run = options.get("dry_run", False)
    if not dry_run:
        store.refuse_if_read_only()
        if store.personal:
            start_personal(store)
    if options.get("commit"):
        store.git.require("--commit")
        if store.git.is_merging():  # git would stage the write, and `--abort` would then delete it
            hint = "Leave out --commit, then run `git merge --continue` or `git rebase --continue`."
            raise UsageError(
                "only git can commit in an unfinished merge; nothing was written", hint
            )
    store.may_write = not dry_run
    change = ChangeOf(store, summary, options)
    try:
        with ExitStack() as stack:
            git = None if dry_run else stack.enter_context(locked(store))
            store.check_precondition()
            yield change
            _refuse_if_left_out(change)
            change.judge()
            if git:
                _finish(change, git)
    except OSError as cause:
        raise storage_error(cause) from cause
    finally:
        store.close_index()


def _refuse_if_left_out(change: ChangeOf[Store]) -> None:
    """Refuse to write a file that a sparse checkout hides: it looks new, but has contents."""
    if change.paths and (hidden := change.store.git.left_out([*change.paths, settings.FILE])):
        folder = os.path.dirname(hidden[0]) or f"/{hidden[0]}"
        raise StorageError(
            f"this sparse checkout leaves out {hidden[0]}, which git tracks; nothing was written",
            f"Run `{command_line('git sparse-checkout add', folder)}`, then run the command again.",
        )


def start_personal(store: Workspace) -> None:
    """Make the personal store's repository, once."""
    ready = os.path.join(store.tree.root, ".git", "passdown-ready")
    if os.path.exists(ready):
        return
    try:
        os.makedirs(store.tree.root, mode=0o700, exist_ok=True)
        with locked(store):
            store.git.start()
            open(ready, "w").close()
    except OSError as cause:
        raise storage_error(cause) from cause


def log_remote_write(store: Workspace, summary: str) -> None:
    """Journal a write to a remote, so that `undo` can say what it cannot reverse."""
    if store.tree.exists(STATE):
        with suppress(OSError, PassdownError), locked(store) as git:  # the write itself is safe
            publish(store.tree, _entry(store, summary, (), ()), (), git)


def _entry(store: Workspace, summary: str, paths: Sequence[str], undoes: Sequence[str]) -> Entry:
    summary = one_line(secrets.redact(summary[:2000]), 100)
    id, time = names.random_suffix(8), times.stamp(store.now())
    return Entry(id, time, store.author, store.run, summary, paths, undoes, store.context.is_agent)


def _finish(change: ChangeOf[Store], git: GitActivity) -> None:
    store = change.store
    if change.erased:
        from passdown.store.recording import scrub

        scrub(change)
    entry = _entry(store, change.summary, (), change.undoes)
    edits = change.edits
    if store.run or change.repeated:
        from passdown.store.recording import traces

        edits += traces(change, entry)
    paths = [edit.path for edit in edits if edit.before != edit.after]
    if edits:
        publish(store.tree, entry._replace(paths=[edit.path for edit in edits]), edits, git)
        change.id = entry.id if change.edits or change.undoes else None
        if change.judged and store.git.is_rebasing():  # a merge's abort spares unstaged work
            change.notices.append(
                "A rebase is under way. Its `--abort` or `--skip` may discard"
                f" this write, which `passdown log {entry.id}` would still show."
            )
    if change.erased:
        from passdown.index.database import discard

        store.close_index()
        sharing.when_free(lambda: discard(store.tree))
        erase(store.tree, Erased(change.erased, change.erased_ids, paths))
    always = store.personal and not store.git.operation()
    if paths and (always or change.options.get("commit")):
        records = sorted(set(paths).difference(change.paths))
        ignored = store.git.ignored(records)
        if not (paths := [path for path in paths if path not in ignored]):
            return
        try:
            change.commit = store.git.commit(paths, entry.summary)
        except StorageError as failure:
            raise StorageError(
                f"saved as change {entry.id}, but not committed: {failure.message}",
                f"Do not repeat the write. Mend that, then: git commit -- {shlex.join(paths)}",
            ) from None
