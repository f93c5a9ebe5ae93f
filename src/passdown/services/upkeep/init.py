"""`init`: let each kind write what it needs, or with `--move` take the memory elsewhere."""

from collections.abc import Callable
from dataclasses import dataclass

from passdown.formats.document import Document
from passdown.formats.problems import ConflictError, UsageError, error
from passdown.services.check.check import SHARED_ROOTS, strays
from passdown.services.merge import driver
from passdown.store import roles
from passdown.store.change import Change, WriteOptions, Written
from passdown.store.store import Store
from passdown.worktree import journal, roots, settings
from passdown.worktree.journal import Edit
from passdown.worktree.tree import after_moves, is_within, join


@dataclass(frozen=True, kw_only=True)
class Initialised(Written):
    """`files` gives each file's `path` and `status`, such as `would_create` or `would_collide`."""

    files: list[dict[str, str]]


def init(
    store: Store,
    force: bool,
    preset: str | None,
    options: WriteOptions,
    also: Callable[[Change], None],
) -> Initialised:
    presets = roles.preset.each(store)
    if preset is not None and preset not in presets:
        hint = f"The presets are: {', '.join(presets)}."
        raise UsageError(f"there is no preset {preset!r}", hint)
    dry_run, root = options.get("dry_run", False), store.settings.root
    with store.change("Set up memory", options) as change:
        foreign = [path for add in roles.init.each(store) for path in add(change, preset)]
        if foreign and not (force or dry_run):
            raise ConflictError(
                f"{root}/ already holds files that are not memory",
                "See them with --dry-run. Then choose another root with --operator-docs-root "
                "PATH, or move them away, or back them up and use --force.",
                [error(path, 1, "would_collide", "it is not memory") for path in foreign[:20]],
            )
        _remember_root(change)
        also(change)
        driver.install(change)
    return _outcome(change, root, foreign)


def _outcome(change: Change, root: str, foreign: list[str]) -> Initialised:
    dry_run = change.dry_run
    statuses = {edit.path: status_of(edit, dry_run) for edit in change.edits}
    lost = foreign if dry_run else statuses.keys() & foreign
    statuses |= dict.fromkeys(lost, "would_collide" if dry_run else "overwritten")
    files = [{"path": path, "status": status} for path, status in sorted(statuses.items())]
    return Initialised(**change.outcome(root, root), files=files)


def status_of(edit: Edit, dry_run: bool) -> str:
    verb = "create" if edit.before is None else "delete" if edit.after is None else "update"
    return f"would_{verb}" if dry_run else f"{verb}d"


def _remember_root(change: Change) -> None:
    """Save a root given by flag in the settings, so that later commands find it."""
    store = change.store
    later = settings.Settings(store.tree) if store.context.operator_root else None
    if later and (later.spare_root or later.root != store.settings.root):
        if later.workflow_root() is not None:
            message = f"workflow.json names the root {later.root}, which later commands would use"
            raise ConflictError(message, f"Change `{settings.ROOT_KEY}` there, and run init again.")
        change.put_settings({settings.ROOT_KEY: store.settings.root or "."})


def moved(store: Store, folder: str, options: WriteOptions) -> Initialised:
    """Take the memory to another folder in one write, with its links and history."""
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
    if not change.dry_run:
        tree.remove_empty_folders(files)
    return _outcome(change, tree.resolve(folder), [])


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
