"""`init --move`: take the memory to another folder in one write, with its links and history."""

import os
from contextlib import suppress

from passdown.formats.document import Document
from passdown.formats.problems import ConflictError, UsageError
from passdown.services.check.root import SHARED_ROOTS, strays
from passdown.store import roles
from passdown.store.change import Change, WriteOptions
from passdown.store.store import Store
from passdown.worktree import journal, roots, settings
from passdown.worktree.tree import after_moves, is_within, join


def move(store: Store, folder: str, options: WriteOptions) -> Change:
    tree, old = store.tree, store.settings.root
    new = settings.Settings(tree, folder).root
    with store.change(journal.MOVED, options) as change:
        change.judged = change.recorded = False
        moves = {path: join(new, name) for path, name in strays(store).items()}
        files = [*moves]
        if new != old:
            _refuse_if_unfit(store, old, new)
            moves = {old: new} | moves
            files += tree.walk(old)
        for withdraw in roles.withdraw.each(store):
            withdraw(change)
        others = store.git.files() if store.git.present else tree.walk()
        pointing = (p for p in others if p.endswith(".md") and tree.try_read(p))
        named = map(tree.follow, [".gitattributes", *settings.SETTINGS_FILES])
        for path in dict.fromkeys([*files, *pointing, *named]):
            if document := change.read(path):
                _carry(change, document, moves)
        earlier = {k: v for k, v in store.settings.moves.items() if k not in moves}
        if moves:
            change.put_settings(
                {settings.ROOT_KEY: new or ".", settings.MOVES_KEY: earlier | moves}
            )
    for path in () if change.dry_run else files:
        with suppress(OSError):
            os.removedirs(os.path.dirname(tree.file(path)))
    return change


def _carry(change: Change, document: Document, moves: dict[str, str]) -> None:
    path = after_moves(document.path, moves)
    if path != document.path:
        if change.read(path):
            raise ConflictError(f"{path} is in the way; nothing was moved", "Move it away first.")
        change.delete(document.path)
    change.put(Document(path, roots.relinked(document.path, document.data, moves)))


def _refuse_if_unfit(store: Store, old: str, new: str) -> None:
    if old in SHARED_ROOTS:
        hint = f"Move its files with `git mv`, and set `{settings.ROOT_KEY}` in {settings.FILE}."
        raise UsageError(f"the root {old or '.'} holds more than the memory", hint)
    if is_within(new, old) or is_within(old, new):
        fault = f"it overlaps {old}"
    else:
        fault = "it is a file" if store.tree.is_file(new) else roots.harm(store.tree, new)
    if fault:
        raise UsageError(f"the memory cannot move to {new or '.'}: {fault}", "Name another folder.")
