"""`resolve`: finish a conflicted merge, rebase or cherry-pick for the memory's files."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from passdown.formats import git_text
from passdown.formats.document import Document
from passdown.formats.merging import Merged, Side
from passdown.formats.problems import ConflictError, InvalidError, NotFoundError, Problem, error
from passdown.services.merge.driver import common_origin
from passdown.store import roles
from passdown.store.change import Change, WriteOptions, Written
from passdown.store.kind import Kind
from passdown.store.store import Store
from passdown.worktree.tree import is_within

_CHOOSE = "Keep one side with `passdown resolve --ours PATH` or `--theirs PATH`, or edit the file."


@dataclass(frozen=True, kw_only=True)
class Resolved(Written):
    """`settled` is staged. `left` has the conflicts in files that are not memory."""

    settled: list[str]
    left: list[str]


class _Sides(NamedTuple):
    base: Document | None
    ours: Document | None
    theirs: Document | None


def resolve(
    store: Store, paths: Sequence[str], prefer: Side | None, options: WriteOptions
) -> Resolved:
    git, dry_run = store.git, options.get("dry_run", False)
    scope = [store.typed_path(path) for path in paths]
    was_merging = git.is_merging()
    settled, left, conflicts = [], [], []
    with store.change("Resolve a merge", options) as merge:
        merge.judged = False
        # Deepest first: a file may point at those in the folders beside it.
        conflicted = sorted(_conflicted(store), key=lambda found: -found[0].count("/"))
        for typed, folder in zip(paths, scope, strict=True):
            if not any(is_within(path, folder) for path, _ in conflicted):
                if not store.tree.exists(folder):
                    raise NotFoundError(f"there is no file or folder {typed}", "Run `git status`.")
                merge.notices.append(f"Nothing is in conflict at {typed}.")
        for path, sides in conflicted:
            kind = store.owner_of(path) or (sides.ours and store.claimant(sides.ours))
            if not kind:
                left.append(path)
                continue
            chosen = prefer if not scope or any(is_within(path, each) for each in scope) else None
            found = _settle(merge, kind, path, sides, chosen)
            conflicts += found
            settled += [] if found else [path]
    # A second write, because what is derived must be rebuilt from the merged files.
    with store.change("Rebuild what a merge left out of step", options) as rebuild:
        rebuild.judged = False
        if not conflicts and not (dry_run and merge.edits):
            rebuild.settle(store.kinds)
    unsettled = {problem.path for problem in conflicts}
    settled = sorted({*settled, *merge.paths, *rebuild.paths} - unsettled)
    if git.present and not dry_run:
        git.stage(sorted(set(settled) - git.ignored(settled)))
    if conflicts:
        message = f"both sides changed the same thing in {', '.join(sorted(unsettled))}"
        raise ConflictError(message, _CHOOSE, conflicts)
    root = store.settings.root
    first, second = merge.outcome(root, root), rebuild.outcome(root, root)
    joined = {key: first[key] + second[key] for key in ("paths", "diff")}
    joined |= {key: second[key] or first[key] for key in ("change", "commit")}
    joined["notices"] = first["notices"] + rebuild.notices
    if settled and git.present and not (was_merging or dry_run or joined["commit"]):
        joined["notices"].append("No merge is under way, so commit what was staged.")
    return Resolved(**first | joined, settled=settled, left=left)


def merged_in(
    kind: Kind,
    change: Change,
    base: Document | None,
    ours: Document,
    theirs: Document,
    prefer: Side | None,
) -> Merged:
    """Merge one file. Its kind may settle a conflict by adding other files to the change."""
    if merge := roles.RESOLVE.of(kind):
        return merge(change, base, ours, theirs, prefer)
    return kind.merge(base, ours, theirs, prefer, change.store)


def _conflicted(store: Store) -> Iterator[tuple[str, _Sides]]:
    """The conflicts in git's index stages, then those whose markers were staged or committed."""
    unmerged = store.git.unmerged()
    stages = [f":{stage}:{path}" for path in unmerged for stage in (1, 2, 3)]
    blobs = store.git.blobs(stages)
    for n, path in enumerate(unmerged):
        base, ours, theirs = (
            None if blob is None else Document(path, blob) for blob in blobs[3 * n : 3 * n + 3]
        )
        yield path, _Sides(common_origin(base), ours, theirs)
    for problem in store.index.problems():
        marked = problem.code == "conflict" and problem.path not in unmerged
        if document := store.tree.read(problem.path) if marked else None:
            yield problem.path, _between_markers(document)


def _between_markers(document: Document) -> _Sides:
    texts = git_text.sides_of(document.text)
    return _Sides(*(None if text is None else document.with_text(text) for text in texts))


def _settled_by_hand(current: Document | None, sides: _Sides) -> bool:
    """Whether the file has no markers, and is not merely the side that git left."""
    left = sides.ours or sides.theirs
    if current is None or left is None:
        return False
    try:
        unchanged = current.text.replace("\r\n", "\n") == left.text.replace("\r\n", "\n")
        return not unchanged and not git_text.marker_line(current.text)
    except InvalidError:
        return False


def _may_be_edited(
    change: Change, kind: Kind, current: Document, sides: _Sides, prefer: Side | None
) -> bool:
    """Whether the file with its markers, and not git's stages, may hold the latest of each side."""
    base, ours, theirs = sides
    try:
        if not (ours and theirs and git_text.marker_line(current.text)):
            return False
        trial = merged_in(kind, Change(change.store, "", {}), base, ours, theirs, None)
        was, mine, other, merged, now = map(
            _lines, (*sides, Document(current.path, trial.data), current)
        )
    except InvalidError:
        return False
    added = now - was - mine - other - merged
    removed = (merged & ((mine & other) | ((mine | other) - was))) - now
    return bool(added or removed or (prefer and trial.conflicts))


def _lines(document: Document | None) -> set[str]:
    text = git_text.without_markers(document.text) if document else ""
    return {line.strip() for line in text.splitlines()} - {""}


def _settle(
    change: Change, kind: Kind, path: str, sides: _Sides, prefer: Side | None
) -> list[Problem]:
    base, ours, theirs = sides
    current = change.read(path)
    if _settled_by_hand(current, sides):
        return []
    if current and _may_be_edited(change, kind, current, sides, prefer):
        _, ours, theirs = _between_markers(current)
    if roles.MISSING_IS_EMPTY.of(kind):
        ours, theirs = (side or Document(path, b"") for side in (ours, theirs))
    try:
        if ours and theirs:
            merged = merged_in(kind, change, base, ours, theirs, prefer)
            change.put(Document(path, merged.data))
            line = git_text.marker_line(Document(path, merged.data).text) or 1
            messages = [f"the two sides disagree on {what}" for what in merged.conflicts]
            return [error(path, line, "conflict", message, _CHOOSE) for message in messages]
        trouble = "one side deleted or renamed it, and the other changed it"
    except InvalidError as fault:
        trouble = f"one side cannot be merged: {fault.message}"
    if prefer is None and (ours or theirs):
        return [error(path, 1, "conflict", trouble, _CHOOSE)]
    if kept := ours if prefer == "ours" else theirs:
        change.put(kept)
    else:
        change.delete(path)
    return []
