"""Make a set of edits durable all together, and finish one that a crash interrupted.

The caller holds the lock. The order is: the journal entry, every temporary file, every rename.
A full disk therefore stops a write before any file is replaced.

An editor takes no lock, and one that opened a file just before its rename would write to a file
that has no name any more. On Linux a lease makes that open wait, so the old file can be put back
before it goes on. A file that a program keeps open for writing is not replaced at all.
"""

import errno
import os
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import IO, NoReturn

from passdown.formats.problems import ConflictError, PassdownError
from passdown.worktree import durable, journal
from passdown.worktree.journal import DamagedEntryError, Edit, Entry, Erased, Journal
from passdown.worktree.lock import GitActivity
from passdown.worktree.seen import Seen
from passdown.worktree.tree import STATE, Tree


def _spare_name(file: str) -> str:
    return durable.temporary(file, "old")


def _take_lease(stream: IO[bytes]) -> bool:
    """Take a read lease, and return False if some program has the file open for writing."""
    assert sys.platform == "linux"
    import fcntl
    import signal

    try:
        # An editor's open sends us a signal, and the usual one would end this process.
        fcntl.fcntl(stream, fcntl.F_SETSIG, signal.SIGURG)
        fcntl.fcntl(stream, fcntl.F_SETLEASE, fcntl.F_RDLCK)
    except BlockingIOError:
        return False
    return True


def _grants_leases(unused: str) -> bool:
    """Try a file that nobody has open. Some network file systems call every file busy."""
    try:
        with open(os.open(unused, os.O_RDONLY | os.O_CREAT | os.O_EXCL), "rb") as stream:
            return _take_lease(stream)
    finally:
        durable.remove(unused)


def _lease(file: str, stream: IO[bytes]) -> Callable[[], bool]:
    """Lease a file and give it a spare name, where the system allows. Raises if it stays open.

    The function that is returned tells whether an editor waits for the lease.
    """
    if sys.platform != "linux":
        return lambda: False
    import fcntl

    spare, deadline = _spare_name(file), time.monotonic() + durable.WRITE_SECONDS
    try:
        durable.remove(spare)
        while not _take_lease(stream):
            if not _grants_leases(spare):
                return lambda: False
            if time.monotonic() >= deadline:
                raise durable.held_open(file)
            time.sleep(0.005)
        os.link(file, spare)
    except OSError as cause:
        if cause.errno == errno.EBUSY:
            raise
        with suppress(OSError):  # a lease without a way back would only delay an editor into a loss
            fcntl.fcntl(stream, fcntl.F_SETLEASE, fcntl.F_UNLCK)
        return lambda: False
    return lambda: fcntl.fcntl(stream, fcntl.F_GETLEASE) != fcntl.F_RDLCK


def _on_disk(tree: Tree, path: str) -> bytes | None:
    document = tree.read(path)
    return document.data if document else None


def _stage(tree: Tree, edits: Sequence[Edit]) -> None:
    for edit in edits:
        if edit.after is not None:
            durable.stage(tree.file(edit.path), edit.after)


def _replace(tree: Tree, edit: Edit, done: list[Edit]) -> bool:
    """Put the staged file in place, unless the old one has changed."""
    if _on_disk(tree, edit.path) != edit.before:
        return False
    if edit.after is None:
        durable.remove(tree.file(edit.path), wait=0)
    else:
        durable.publish(tree.file(edit.path))
    done.append(edit)
    return True


def _flush(tree: Tree, edits: Sequence[Edit]) -> None:
    for folder in sorted({os.path.dirname(tree.file(edit.path)) for edit in edits}):
        if os.path.isdir(folder):
            durable.flush_folder(folder)


def _unstage(tree: Tree, edits: Sequence[Edit]) -> None:
    for edit in edits:
        durable.remove(durable.temporary(file := tree.file(edit.path)))
        durable.remove(_spare_name(file))


def _keep(tree: Tree, entry: Entry, edits: Sequence[Edit]) -> str:
    """Save versions that could not take their place, and say where they are."""
    for edit in edits:
        if edit.after is not None:
            durable.write(tree.state_file("kept", entry.id, *edit.path.split("/")), edit.after)
    return f"{STATE}/kept/{entry.id}/"


def _replace_unless_changed(tree: Tree, edit: Edit, done: list[Edit]) -> bool:
    """Replace a file, and say whether no save came between. `done` gets what was displaced."""
    file = tree.file(edit.path)
    if sys.platform == "win32" or not os.path.isfile(file):
        # Each try compares again, since the program that made it wait may have been saving.
        return durable.when_free(lambda: _replace(tree, edit, done))
    with open(file, "rb") as old:
        try:
            is_wanted = _lease(file, old)
            if not _replace(tree, edit, done):
                return False
            _flush(tree, [edit])  # which gives an open that began before the rename time to show
            if is_wanted():
                os.replace(_spare_name(file), file)
                done.pop()
                return False
            done[-1] = edit._replace(before=old.read())  # a save may have ended just in time
            return done[-1] == edit
        finally:
            with suppress(OSError):
                durable.remove(_spare_name(file))


def _take_back(tree: Tree, entry: Entry, done: Sequence[Edit]) -> None:
    """Restore the files that were replaced. If one was saved again, keep the other version."""
    reverse = [Edit(path, after, before) for path, before, after in done]
    _stage(tree, reverse)
    for edit in reverse:
        replaced: list[Edit] = []
        if not _replace_unless_changed(tree, edit, replaced):
            displaced = edit._replace(after=replaced[0].before) if replaced else edit
            _unstage(tree, [edit])
            _keep(tree, entry._replace(id=f"{entry.id}-other"), [displaced])


def _changed_under_write(tree: Tree, entry: Entry, edits: Sequence[Edit], path: str) -> NoReturn:
    raise ConflictError(
        f"{path} was changed by someone else during this write, which stopped",
        f"Run the command again. Your version is in {_keep(tree, entry, edits)}",
    )


def publish(tree: Tree, entry: Entry, edits: Sequence[Edit], git: GitActivity) -> None:
    for edit in edits:
        if edit.before is not None and not os.access(tree.file(edit.path), os.W_OK):
            raise PermissionError(errno.EACCES, "The file is not writable", edit.path)
    log = Journal(tree)
    done: list[Edit] = []
    try:
        log.begin(entry, edits)
        _stage(tree, edits)
        for edit in edits:
            if not _replace_unless_changed(tree, edit, done):
                _changed_under_write(tree, entry, edits, edit.path)
        _flush(tree, edits)
        if edits and git.wait():  # it may have found the files unchanged just before the renames
            for edit in edits:
                if _on_disk(tree, edit.path) != edit.after:
                    _changed_under_write(tree, entry, edits, edit.path)
    except (OSError, PassdownError):
        # If even this fails the entry stays pending, and the next command finishes the write.
        with suppress(OSError, PassdownError):
            _unstage(tree, edits)
            _take_back(tree, entry, done)
            _flush(tree, edits)
            log.drop_copy()
            log.abandon()
        raise
    if entry.erases:  # the entry stays pending until this is done, so that recovery can do it
        _erase(tree, entry.erases)
    with suppress(OSError):  # the files are durable; recovery can file the entry
        log.drop_copy()
        log.finish(entry)


def _erase(tree: Tree, erased: Erased) -> None:
    """Remove what is purged from the caches, the kept versions and the journal."""
    state = tree.state_file()
    for name in sorted(os.listdir(state), reverse=True):  # a database goes after its log
        if ".db" in name or name.startswith("quiet.json"):  # an earlier release's cache
            durable.remove(os.path.join(state, name))
    kept = os.path.join(state, "kept")
    for folder, _, names in () if os.path.islink(kept) else os.walk(kept):
        for name in names:
            file = os.path.join(folder, name)
            path = "/".join(os.path.relpath(file, kept).split(os.sep)[1:])
            if path in erased.paths or name.endswith(".passdown-tmp") or os.path.islink(file):
                durable.remove(file)
                continue
            with durable.open_to_read(file) as stream:
                data = stream.read()
            if erased.is_named(path, data):  # the rest is somebody's unsaved work
                durable.write(file, erased.masked(path, data))
    Seen(tree).erase(erased.ids)
    Journal(tree).erase(erased)


def recover(tree: Tree) -> list[str]:
    """Finish a write that replaced any file, and drop one that did not. Returns notices."""
    log = Journal(tree)
    notices = []
    if os.path.exists(log.pending):
        if log.came_from_git():
            log.abandon()
        else:
            notices += _recover_pending(tree, log)
    if log.restore_copy():
        notices += _recover_pending(tree, log)
    log.drop_copy()
    return notices


def _recover_pending(tree: Tree, log: Journal) -> list[str]:
    try:
        entry, edits = journal.load(log.pending)
        found = [_on_disk(tree, edit.path) for edit in edits]
    except (DamagedEntryError, PassdownError):
        durable.move(log.pending, tree.state_file("journal", "damaged"))
        return ["The journal of an interrupted write was damaged. Run `passdown check`."]
    _unstage(tree, edits)
    states = list(zip(edits, found, strict=True))
    is_only_erasure = entry.erases and not edits
    if not (is_only_erasure or any(data == edit.after for edit, data in states)):
        log.abandon()
        return []
    unwritten = [edit for edit, data in states if data != edit.after]
    _stage(tree, unwritten)
    changed = [edit for edit in unwritten if not _replace_unless_changed(tree, edit, [])]
    _unstage(tree, changed)
    _flush(tree, edits)
    notices = [f"Finished an interrupted write: {entry.summary}"]
    if changed:
        paths, folder = ", ".join(edit.path for edit in changed), _keep(tree, entry, changed)
        notices.append(f"{paths} changed since then and stays as it is; see also {folder}")
    if entry.erases:
        _erase(tree, entry.erases)
    log.finish(entry)
    return notices
