"""`init`: let each kind write what it needs, unless foreign files are in the way."""

from collections.abc import Callable
from dataclasses import dataclass

from passdown.formats.problems import ConflictError, UsageError, error
from passdown.services.merge import driver
from passdown.services.upkeep.move import move
from passdown.store import roles
from passdown.store.change import Change, WriteOptions, Written
from passdown.store.store import Store
from passdown.worktree import settings
from passdown.worktree.journal import Edit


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
        raise UsageError(
            f"there is no preset {preset!r}", f"The presets are: {', '.join(presets)}."
        )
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


def moved(store: Store, folder: str, options: WriteOptions) -> Initialised:
    return _outcome(move(store, folder, options), store.tree.resolve(folder), [])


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
