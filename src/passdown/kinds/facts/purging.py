"""Erase a fact, and say what git still holds of it."""

from passdown.formats.text import one_line
from passdown.kinds.facts.holding import is_request_path
from passdown.kinds.facts.reading import (
    KIND,
    folder,
    id_of,
    request_of,
)
from passdown.kinds.facts.results import Forgotten
from passdown.kinds.facts.writing import unlink
from passdown.problems import InvalidError, NotFoundError, StorageError
from passdown.store.change import Change, WriteOptions
from passdown.store.recording import records_of
from passdown.store.store import Store
from passdown.worktree.git import literal
from passdown.worktree.journal import Erased, Journal
from passdown.worktree.tree import join


def purge(store: Store, id: str, options: WriteOptions) -> Forgotten:
    """Remove the fact's file, and every copy that Passdown holds."""
    with store.change("Purge a fact", options) as change:
        id, path = _to_purge(store, id)
        paths = [path, *_requests(store, path)]
        for each in paths:
            _erase(change, id if each == path else id_of(each, store), each)
        unlink(change, id, path, [n for r in store.index.get(id) for n in r.keys["supersedes"]])
        change.notices.append(_what_git_holds(store, paths))
        change.notices += _other_mentions(change, id)
    return Forgotten(**change.outcome(id, path), purged=True)


def _erase(change: Change, id: str, path: str) -> None:
    store = change.store
    change.erased.append(path)
    change.erased_ids.append(id)
    for kind in store.kinds:
        kind.purge(change, id, next((record.text for record in store.index.at(path)), ""))
    change.delete(path)


def _requests(store: Store, path: str) -> list[str]:
    """The paths of the requests to change a fact, past and present. Each is a copy of it."""
    stem, beside = path.removesuffix(".md"), path.rpartition("/")[0]
    paths = _once_written(store, stem) | {join(beside, name) for name in store.tree.names(beside)}
    named = (each for each in paths if is_request_path(each, path))
    return sorted(p for p in named if all(request_of(r.fields) for r in store.index.at(p)))


def _once_written(store: Store, holding: str) -> set[str]:
    """The paths that the journal and the runs' records with this text in them name."""
    records = records_of(store)
    recorded = (records.read(each.path, holding) for each in records.listed())
    paths = {touch.path for record in recorded if record for touch in record.files}
    return paths.union(*(entry.paths for entry, _ in Journal(store.tree).history()))


def _to_purge(store: Store, id: str) -> tuple[str, str]:
    """The id and path of the fact to purge, even if its file is unreadable or deleted."""
    try:
        record = store.find(id, KIND)
        return record.id, record.path
    except (NotFoundError, InvalidError):
        written = _once_written(store, id)
        for path in (join(folder(store), f"{id}.md"), id):
            kind = store.kind_of(path)
            if kind and kind.name == KIND and (path in written or store.tree.exists(path)):
                return id_of(path, store), path
        raise


def _other_mentions(change: Change, id: str) -> list[str]:
    """A notice of the records whose own text names the fact, which a purge does not reword."""
    erased, edited = Erased((), [id]), set(change.paths)
    others = (record for record in change.store.index.each() if record.path not in edited)
    paths = sorted({r.path for r in others if erased.is_named(r.path, r.text.encode())})
    return [f"Its id is still in the text of {one_line(', '.join(paths), 400)}."] if paths else []


def _what_git_holds(store: Store, paths: list[str]) -> str:
    git, only = store.git, ("--", *literal(paths))
    commits, staged = list[str](), list[str]()
    try:
        if git.present:
            commits = git.run("log", "--all", "--reflog", "--format=%h", *only).decode().split()
            staged = [] if commits else [p for p in paths if git.run("ls-files", *literal([p]))]
    except StorageError as failure:
        return (
            f"Git may still hold the text: {one_line(failure.message, 200)}. "
            f"Mend that, then look with: git log --all --reflog -- {' '.join(paths)}"
        )
    if commits:
        return (
            f"Git still holds the text, in the history of {', '.join(commits[:5])} and in "
            "every clone. To remove that too: git filter-repo --invert-paths "
            + " ".join(f"--path {path}" for path in paths)
        )
    if staged:
        return (
            f"Git still holds the text in its staging area. Run: git rm --cached {' '.join(staged)}"
        )
    return "Git holds no commit with this fact."


def from_decisions(change: Change, id: str, text: str) -> None:
    for record in change.store.index.with_key("decided", id):
        if document := change.read(record.path):
            kept = [line for line in document.body_lines if f"`{id}`" not in line]
            change.put(document.with_body("".join(kept)))
