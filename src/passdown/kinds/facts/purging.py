"""Erase a fact under each name that it has had, and say what still holds it."""

from collections.abc import Iterator, Sequence

from passdown.formats.document import Document
from passdown.formats.problems import InvalidError, NotFoundError
from passdown.formats.text import command_line, one_line
from passdown.kinds.facts import copies
from passdown.kinds.facts.approval_queue import is_request_path
from passdown.kinds.facts.copies import Version
from passdown.kinds.facts.reading import KIND, fingerprint, folder, id_of, listed, request_of
from passdown.kinds.facts.writing import Forgotten, read_fact, unlink
from passdown.store.change import Change, WriteOptions
from passdown.store.index.records import Record
from passdown.store.recording import records_of
from passdown.store.store import Store
from passdown.worktree.journal import Erased, Journal
from passdown.worktree.run_records import blob_name
from passdown.worktree.tree import Tree, join


def purge(store: Store, id: str, options: WriteOptions) -> Forgotten:
    """Remove the fact's file, and every copy that Passdown holds."""
    with store.change("Purge a fact", options) as change:
        path = _to_purge(store, id)
        git = copies.InGit(store, path)
        paths, versions = _names_and_versions(store, path, git)
        texts = {v.text for v in versions if len(v.text.split()) >= copies.FEWEST_WORDS}
        erased = Erased(paths, [id_of(each, store) for each in paths], sorted(texts))
        blobs = git.holding(erased) | {blob_name(v.document.data) for v in versions}
        erased = erased._replace(blobs=sorted(blobs))
        _close_gap(change, paths, versions)
        _erase(change, erased, versions)
        change.notices += [*_other_mentions(change, erased), *_other_worktrees(store, paths)]
    erased = erased._replace(rewritten=[edit.path for edit in change.edits])
    change.notices[:] = [git.report(erased, versions), *dict.fromkeys(change.notices)]
    return Forgotten(**change.outcome(erased.ids[0], path), purged=True)


def _to_purge(store: Store, id: str) -> str:
    """The path of the fact to purge, even if its file is unreadable or deleted."""
    try:
        return store.find(id, KIND).path
    except (NotFoundError, InvalidError):
        written = _once_written(store, id).union(store.just_purged)
        for path in (join(folder(store), f"{id}.md"), id):
            if copies.is_fact(store, path) and (
                path in written or store.tree.exists(path) or copies.is_in_git(store, path)
            ):
                return path
        raise


def _once_written(store: Store, holding: str) -> set[str]:
    """The paths that the journal and the runs' records with this text in them name."""
    records = records_of(store)
    recorded = (records.read(each.path, holding) for each in records.listed())
    paths = {touch.path for record in recorded if record for touch in record.files}
    return paths.union(*(entry.paths for entry, _ in Journal(store.tree).history()))


def _names_and_versions(
    store: Store, path: str, git: copies.InGit
) -> tuple[list[str], list[Version]]:
    """The fact's path and then those of its copies, and all their versions, its newest first."""

    def versions_of(paths: set[str]) -> list[Version]:
        present = map(Version, filter(None, map(store.tree.try_read, paths)))
        found = [*present, *copies.journalled(store, paths), *git.versions(paths)]
        return list({(v.document.path, v.document.data, v.change): v for v in found}.values())

    known = _once_written(store, "") | {blob.path for blob in git.blobs}
    gone = {p for p in known - {path} if copies.is_fact(store, p) and not store.tree.exists(p)}
    own = versions_of({path})
    if own:
        own += versions_of(set(_retired_twins(store, own[0], {path})))
    versions = copies.with_earlier_names(own, versions_of(gone))
    paths = list(dict.fromkeys([path, *(version.document.path for version in versions)]))
    requests = {request for each in paths for request in _requests(store, each, known)}
    requests.difference_update(paths)
    return [*paths, *sorted(requests)], versions + versions_of(requests)


def _replaced(store: Store, fact: Document) -> list[Record]:
    """The facts that this one supersedes. A request supersedes nothing yet."""
    fields = fact.readable_fields
    older = [] if request_of(fields) else listed(fields, "supersedes")
    names = (str(name).removesuffix(".md") for name in older)
    found = (r for name in names for r in store.index.get(name) or store.index.at(f"{name}.md"))
    return [record for record in found if record.kind == KIND]


def _retired_twins(store: Store, fact: Version, seen: set[str]) -> Iterator[str]:
    """The paths of the facts that it superseded with the very same text, as `tidy` does."""
    for older in _replaced(store, fact.document):
        is_twin = older.path not in seen and fingerprint(older.text) == fingerprint(fact.text)
        if is_twin and (twin := store.tree.read(older.path)):
            seen.add(older.path)
            yield older.path
            yield from _retired_twins(store, Version(twin), seen)


def _requests(store: Store, path: str, known: set[str]) -> list[str]:
    """The paths of the requests to change a fact, past and present. Each is a copy of it."""
    beside = path.rpartition("/")[0]
    paths = known | {join(beside, name) for name in store.tree.names(beside)}
    named = (each for each in paths if is_request_path(each, path))
    return [p for p in named if all(request_of(r.fields) for r in store.index.at(p))]


def _erase(change: Change, erased: Erased, versions: Sequence[Version]) -> None:
    change.erased += erased.paths
    change.erased_ids += erased.ids
    change.erased_texts += erased.texts
    change.erased_blobs += erased.blobs
    for path, id in zip(erased.paths, erased.ids, strict=True):
        for text in sorted({v.text for v in versions if v.document.path == path}) or [""]:
            for kind in change.store.kinds:
                kind.purge(change, id, text)
    for path in erased.paths:
        change.delete(path)


def _close_gap(change: Change, paths: Sequence[str], versions: Sequence[Version]) -> None:
    """Hand what the fact superseded to its successor. Without one, those facts are live again."""
    store = change.store
    newest = {version.document.path: version.document for version in reversed(versions)}
    facts = [newest[p] for p in paths if p in newest and (p == paths[0] or store.tree.exists(p))]
    older = {r.path: r for fact in facts for r in _replaced(store, fact) if r.path not in paths}
    names = {name for path in paths for name in (id_of(path, store), path.removesuffix(".md"))}
    heirs = (r for name in names for r in store.index.with_key("supersedes", name))
    has_heir = any(heir.path not in paths for heir in heirs)
    for path in paths:
        unlink(change, id_of(path, store), path, [record.id for record in older.values()])
    for record in store.index.each(KIND, text=False):  # `unlink` does not see requests
        had = listed(record.fields, "supersedes") if request_of(record.fields) else []
        kept = [name for name in had if str(name).removesuffix(".md") not in names]
        if kept != had and record.path not in paths:
            fields, unset = {"supersedes": kept}, [] if kept else ["supersedes"]
            change.put(read_fact(change, record).with_fields(fields, unset))
    for record in () if has_heir else older.values():
        _revive(change, record, paths)


def _revive(change: Change, record: Record, purged: Sequence[str]) -> None:
    """Make a superseded fact live, unless it was also forgotten or has another successor."""
    names = (record.id, record.path.removesuffix(".md"))
    newer = (r for name in names for r in change.store.index.with_key("supersedes", name))
    if "deprecated" in record.fields or any(r.path not in purged for r in newer):
        return
    if record.retired:
        change.put(read_fact(change, record).with_fields({}, ["status"]))
    way = command_line("passdown forget", record.id, options="--reason TEXT")
    change.notices.append(f"It had replaced {record.id}, which is live again. If wrong: {way}")


def _other_mentions(change: Change, erased: Erased) -> list[str]:
    """A notice of the records whose own words name or quote the fact. A purge rewords none."""
    found, edited = set(), set(change.paths)
    for record in change.store.index.each():
        said = f"{record.text}\n{record.fields}".encode(errors="replace")
        if record.path in edited:
            said = left.data if (left := change.after(record.path)) else b""
        if erased.is_named(record.path, said):
            found.add(record.path)
    paths = one_line(", ".join(sorted(found)), 400)
    return [f"Its id or text is still in {paths}. Edit or purge those too."] if found else []


def _other_worktrees(store: Store, paths: Sequence[str]) -> Iterator[str]:
    """A notice for each other worktree whose files or journal have the fact."""
    for root in store.git.other_worktrees() if store.git.present else ():
        with store.noting(f"The worktree {root} was not looked at: "):
            tree = Tree(root)
            written = {path for entry, _ in Journal(tree).history() for path in entry.paths}
            if held := [path for path in paths if path in written or tree.exists(path)]:
                start = command_line("passdown -C", root, options="forget")
                way = command_line(start, id_of(held[0], store), options="--purge")
                yield f"Another worktree still has it. To purge it there: {way}"


def from_decisions(change: Change, id: str, text: str) -> None:
    """Take the fact out of the decisions about it, and out of their reasons."""
    erased = Erased((), [id], [text] if len(text.split()) >= copies.FEWEST_WORDS else [])
    for record in change.store.index.with_key("decided", id):
        if document := change.read(record.path):
            kept = [line for line in document.body_lines if f"`{id}`" not in line]
            document = document.with_body("".join(kept))
            if erased.is_named("", reason := str(document.fields.get("reason", "")).encode()):
                document = document.with_fields({"reason": erased.masked("", reason).decode()})
            change.put(document)
