"""The hazards in this repository's other worktrees. Those are only read."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from passdown.formats.document import Document
from passdown.formats.problems import PassdownError
from passdown.kinds.handoff.artifact import text_field
from passdown.kinds.handoff.layout import archive_folder, current_path, tracks_folder
from passdown.store.store import Store
from passdown.worktree.git import Git
from passdown.worktree.stamps import of_paths
from passdown.worktree.tree import Tree

_MOST_WORKTREES = 32  # those that handed off last
_MOST_FILES = 200  # the newest in each folder, of those that this worktree lacks


def hazards(store: Store) -> Iterator[tuple[str, dict[str, str]]]:
    """Each other worktree's label, with the hazards by key that this one has not seen."""
    roots = store.git.other_worktrees()
    watched = [current_path(store), tracks_folder(store)]
    own = of_paths(store.tree.root, [*watched, archive_folder(store)]) if roots else {}
    stamps = {root: list(of_paths(root, watched).values()) for root in roots}
    for root in sorted(roots, key=lambda root: max(stamps[root]), reverse=True)[:_MOST_WORKTREES]:
        read = partial(_unseen, Tree(root), store)
        found = store.index.cached(f"worktree {root!a}", ascii([own, stamps[root]]), read)
        if found:
            yield Git(root).branch() or root.replace("\\", "/").rpartition("/")[2], found


def _unseen(tree: Tree, store: Store) -> dict[str, str]:
    """The hazards that the tree's briefs added since the last one that both worktrees have.

    Older ones are in force here already, or were dropped here.
    """
    from passdown.kinds.handoff import brief_body
    from passdown.kinds.handoff.archive import id_of, predecessors
    from passdown.kinds.handoff.hazards import by_key

    project = _read(tree, [current_path(store)])
    tracked = _only_there(tree, store, tracks_folder(store))
    archived = _only_there(tree, store, archive_folder(store))
    briefs = {id_of(brief): brief for brief in (*archived, *tracked, *project)}
    superseded = {id for brief in tracked for id in predecessors(brief)}
    found: dict[str, str] = {}
    for head in (*project, *(brief for brief in tracked if id_of(brief) not in superseded)):
        id, seen = id_of(head), set()
        while id in briefs and id not in seen and not store.index.get(id):
            seen.add(id)
            id = text_field(briefs[id].readable_fields, "supersedes")
        known = {key for r in store.index.get(id) for key in by_key(brief_body.parse(r.text))}
        found |= {key: h for key, h in by_key(brief_body.of(head)).items() if key not in known}
    return found


def _only_there(tree: Tree, store: Store, folder: str) -> list[Document]:
    with suppress(PassdownError, OSError):
        names = {name for name in tree.names(folder) if name.endswith(".md") and name[0] != "."}
        newest = sorted(names.difference(store.tree.names(folder)), reverse=True)[:_MOST_FILES]
        return _read(tree, [f"{folder}/{name}" for name in newest])
    return []


def _read(tree: Tree, paths: list[str]) -> list[Document]:
    # A link or an oversized file is that worktree's own trouble.
    return list(filter(None, map(tree.try_read, paths)))
