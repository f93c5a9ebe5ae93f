"""Erase a fact under each name that it has had, and say what still holds it."""

import re
import shlex
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from passdown.formats.document import Document
from passdown.formats.problems import InvalidError, NotFoundError, StorageError
from passdown.formats.text import at_most, command_line, one_line
from passdown.kinds.facts import approval, reading
from passdown.kinds.facts.reading import KIND, fingerprint, folder, id_of, name_hash, request_of
from passdown.kinds.facts.writing import Forgotten, forebears, heirs, read_fact, unlink
from passdown.store.change import Change, WriteOptions, readable
from passdown.store.index.records import Record
from passdown.store.run_records import RunRecords, blob_name
from passdown.store.store import Store
from passdown.worktree import journal
from passdown.worktree.git import literal
from passdown.worktree.journal import Erased, Journal
from passdown.worktree.tree import Tree, after_moves, join

_FEWEST_WORDS = 3  # a shorter text turns up by chance in other files
_BATCH = 200
_OPENING = 60  # characters of a fact, which a subject by an earlier version held at least


class Version(NamedTuple):
    """A fact's file as it is or once was."""

    document: Document
    change: str = ""  # the commit that made or replaced it

    @property
    def text(self) -> str:
        try:
            return self.document.body
        except InvalidError:
            return readable(self.document)

    def is_same_fact(self, other: "Version") -> bool:
        """Whether the texts are the same, or alike and from one `remember` or one commit."""
        mine, theirs = set(self.text.split()), set(other.text.split())
        if 2 * len(mine & theirs) <= max(len(mine), len(theirs)):
            return False
        born, twin = (each.document.readable_fields.get("generated") for each in (self, other))
        is_related = born == twin and bool(born or (self.change and self.change == other.change))
        return is_related or fingerprint(self.text) == fingerprint(other.text)


def is_fact(store: Store, path: str) -> bool:
    return (kind := store.kind_of(path)) is not None and kind.name == KIND


def journalled(store: Store, paths: set[str]) -> Iterator[Version]:
    """The journal's versions of these files, newest first."""
    for entry, file in Journal(store.tree).history():
        try:
            edits = [] if paths.isdisjoint(entry.paths) else journal.load(file)[1]
        except journal.DamagedEntryError:
            continue
        for path, before, after in edits:
            yield from (Version(Document(path, d)) for d in (after, before) if d and path in paths)


class Blob(NamedTuple):
    name: str
    path: str
    commit: str  # empty in the staging area
    is_new: bool = True  # or else the commit replaced it


class InGit:
    """The memory's files in every commit and in the staging area, and one fact's earlier files."""

    def __init__(self, store: Store, path: str) -> None:
        self._git = store.git
        self.blobs: list[Blob] = []
        self._failure = ""
        folders = (place.folder for kind, place in store.places if kind.is_memory)
        self._within = [store.settings.run_records, folder(store) or ".", *filter(None, folders)]
        self._within += store.settings.moves
        try:
            if self._git.present:
                self._within += self._renamed_from(path)
                self.blobs = [*self._staged(), *self._committed()]
        except StorageError as failure:
            self._failure = failure.message

    def _renamed_from(self, path: str) -> list[str]:
        options = ("-z", "--follow", "--name-only", "--format=", "--no-show-signature")
        names = self._git.names("log", *options, "--", *literal([path])) if self._git.head() else []
        return [name.lstrip("\n") for name in set(names)]

    def _staged(self) -> list[Blob]:
        entries = self._git.names("ls-files", "-z", "--stage", "--", *literal(self._within))
        return [Blob(entry.split()[1], entry.partition("\t")[2], "") for entry in entries]

    def _committed(self) -> Iterator[Blob]:
        within = ("--all", "--reflog", "--full-history", "--", *literal(self._within))
        for commit, path, pair in self._git.log("%H", *within):
            yield from (Blob(name, path, commit, name == pair[1]) for name in pair if name)

    def _read(self, blobs: Iterable[Blob]) -> Iterator[tuple[str, bytes]]:
        names = list({blob.name for blob in blobs})
        for batch in (names[start : start + _BATCH] for start in range(0, len(names), _BATCH)):
            try:
                found = zip(batch, self._git.blobs(batch), strict=True)
                yield from ((name, data) for name, data in found if data is not None)
            except StorageError as failure:
                self._failure = failure.message

    def versions(self, paths: set[str]) -> list[Version]:
        """Git's versions of these files, newest first."""
        blobs = [blob for blob in self.blobs if blob.path in paths]
        data = dict(self._read(blobs))
        return [Version(Document(b.path, data[b.name]), b.commit) for b in blobs if b.name in data]

    def holding(self, erased: Erased) -> set[str]:
        """Git's names for the versions of the erased files, and of others that quote them."""
        quoting = {name for name, data in self._read(self.blobs) if erased.is_named("", data)}
        return quoting | {blob.name for blob in self.blobs if blob.path in erased.paths}

    def report(self, erased: Erased, versions: Sequence[Version], blobs: set[str]) -> str:
        """Say where git still holds the fact, and how to remove it from each place."""
        try:
            said = " ".join(self._places(erased, versions, blobs)) if self._git.present else ""
        except StorageError as failure:
            self._failure = failure.message
        if self._failure:
            look = shlex.join(["git", "log", "--all", "--reflog", "--full-history", "--"])
            return (
                f"Git may still hold the text: {one_line(self._failure, 200)}. "
                f"Mend that, then look with: {look} {shlex.join(erased.paths)}"
            )
        return said or "Git holds no commit with this fact."

    def _places(
        self, erased: Erased, versions: Sequence[Version], blobs: set[str]
    ) -> Iterator[str]:
        held = [blob for blob in self.blobs if blob.name in blobs and blob.commit and blob.is_new]
        messages = self._messages(erased.ids, versions)
        if commits := list(dict.fromkeys([*(blob.commit for blob in held), *messages])):
            yield f"Git still holds the text, in {_short(commits)}."
            yield from self._what_reaches(commits)
        paths = sorted({blob.path for blob in held})
        if own := [word for path in paths if path in erased.paths for word in ("--path", path)]:
            yield f"To remove its files: `git filter-repo --invert-paths {shlex.join(own)}`."
        if others := [path for path in paths if path not in erased.paths]:
            yield (
                f"Versions of {_some(others)} have its id or text: put those in a FILE, and run "
                "`git filter-repo --replace-text FILE`."
            )
        if messages:
            yield (
                f"The message of {_short(messages)} quotes it: put those words in a FILE, and run "
                "`git filter-repo --replace-message FILE`."
            )
        changed = {*erased.paths, *erased.rewritten}
        if staged := sorted({b.path for b in self._staged() if b.name in blobs} & changed):
            update = shlex.join(["git", "update-index", "--remove", "--", *staged])
            yield f"Git still holds the text in its staging area. To stage the purge: `{update}`."
        loose = {blob_name(v.document.data) for v in versions} - {blob.name for blob in held}
        if any(self._git.blobs(sorted(loose))):
            yield (
                "Git still holds the text as an object outside any commit, "
                "until `git gc --prune=now` finds nothing that uses it."
            )

    def _messages(self, ids: Sequence[str], versions: Sequence[Version]) -> list[str]:
        """The commits whose message has an id, or the opening of a text or title."""
        titles = {str(v.document.readable_fields.get("title") or "") for v in versions}
        texts = {" ".join(text.split())[:_OPENING] for text in titles | {v.text for v in versions}}
        quotes = [id for id in ids if not id.isalpha()] + [
            text.rstrip(".") if len(text.split()) >= _FEWEST_WORDS else f"Remember: {text}"
            for text in texts
            if text
        ]
        patterns = [f"--grep={quote}" for quote in quotes if "\0" not in quote]
        options = ("--all", "--reflog", "--fixed-strings", "--regexp-ignore-case")
        return self._git.run("rev-list", *options, *patterns).decode().split() if patterns else []

    def _what_reaches(self, commits: Sequence[str]) -> Iterator[str]:
        git, lines = self._git, "".join(f"{commit}\n" for commit in commits).encode()

        def beyond(*tips: str) -> set[str]:
            """Those of the commits that none of the tips leads to."""
            listed = git.run("rev-list", "--stdin", "--not", *tips, stdin=lines)
            return set(commits).intersection(listed.decode().split())

        contains = [f"--contains={commit}" for commit in commits[-_BATCH:]]
        refs = git.ask("for-each-ref", "--format=%(refname:short)", *contains).split()
        if branches := [ref for ref in refs if ref != "stash"]:
            yield f"It is in the history of {_some(branches)}, and of every clone that has it."
        stashes = git.ask("stash", "list", "--format=%gd").split()
        if holding := [stash for stash in stashes if len(beyond(stash)) < len(commits)]:
            drop = shlex.join(["git", "stash", "drop", holding[-1]])
            yield f"It is in {_some(holding)}. Save any other work there, then drop each: `{drop}`."
        if unreached := beyond("--all", *stashes):
            yield (
                f"Only a reflog leads to {_short(sorted(unreached))}. To drop that, and all else "
                "that only reflogs hold: "
                "`git reflog expire --expire-unreachable=now --all && git gc --prune=now`."
            )


def _some(names: Sequence[str]) -> str:
    return ", ".join(at_most(list(names), 10))


def _short(commits: Sequence[str]) -> str:
    return _some([commit[:10] for commit in commits])


def purge(store: Store, id: str, options: WriteOptions) -> Forgotten:
    """Remove the fact's file, and every copy that Passdown holds."""
    with store.change("Purge a fact", options) as change:
        path = _to_purge(store, id)
        for record in store.index.at(path) if approval.is_guarded(store) else ():
            if approval.has_persons_word(change.read(path), store):
                raise approval.refuse("erasing", [record.id], store)
        git = InGit(store, path)
        paths, versions = _names_and_versions(store, path, git)
        texts = {v.text for v in versions if len(v.text.split()) >= _FEWEST_WORDS}
        erased = Erased(paths, [id_of(each, store) for each in paths], sorted(texts))
        blobs, records = git.holding(erased), RunRecords(store)
        if untold := blobs - records.purged():
            change.put(records.tell_purged(untold))
        _close_gap(change, paths, versions)
        _erase(change, erased, versions)
        change.notices += [*_other_mentions(change, erased), *_other_worktrees(store, paths)]
    erased = erased._replace(rewritten=[edit.path for edit in change.edits])
    change.notices[:] = [git.report(erased, versions, blobs), *dict.fromkeys(change.notices)]
    return Forgotten(**change.outcome(erased.ids[0], path), purged=True)


def _to_purge(store: Store, id: str) -> str:
    """The path of the fact to purge, even if its file is unreadable or deleted."""
    try:
        return store.find(id, KIND).path
    except (NotFoundError, InvalidError):
        for path in (join(folder(store), f"{id}.md"), id):
            if is_fact(store, path) and (
                store.tree.exists(path) or path in _ever_written(store, InGit(store, path))
            ):
                return path
        raise


def _in_journal(tree: Tree) -> set[str]:
    return {path for entry, _ in Journal(tree).history() for path in entry.paths}


def _ever_written(store: Store, git: InGit) -> set[str]:
    """Gather the paths that git, the journal and the runs' records know."""
    records = RunRecords(store)
    recorded = (records.read(each.path) for each in records.listed())
    paths = {touch.path for record in recorded if record for touch in record.files}
    return paths.union(_in_journal(store.tree), store.just_purged, (b.path for b in git.blobs))


def _names_and_versions(store: Store, path: str, git: InGit) -> tuple[list[str], list[Version]]:
    """The fact's path and then those of its copies, and all their versions, its newest first."""

    def versions_of(paths: set[str]) -> list[Version]:
        present = map(Version, filter(None, map(store.tree.try_read, paths)))
        found = [*present, *journalled(store, paths), *git.versions(paths)]
        return list({(v.document.path, v.document.data, v.change): v for v in found}.values())

    known = _ever_written(store, git)
    gone = {p for p in known - {path} if is_fact(store, p) and not store.tree.exists(p)}
    moved = sorted(p for p in known - {path} if after_moves(p, store.settings.moves) == path)
    paths, versions, vanished = [path, *moved], [], versions_of(gone)
    for each in paths:  # which grows, so that a chain of renames or of copies is followed
        own = versions_of({each})
        copies = {old.document.path for old in vanished if any(v.is_same_fact(old) for v in own)}
        if own and each not in gone:  # `tidy` supersedes a fact that has the very same text
            older, text = forebears(store, own[0].document), fingerprint(own[0].text)
            copies.update(record.path for record in older if fingerprint(record.text) == text)
        paths += sorted(copies.difference(paths))
        versions += own
    requests = {request for each in paths for request in _requests(store, each, known)}
    requests.difference_update(paths)
    return [*paths, *sorted(requests)], versions + versions_of(requests)


def _requests(store: Store, path: str, known: set[str]) -> list[str]:
    """The paths of the requests to change a fact, past and present. Each is a copy of it."""
    beside = path.rpartition("/")[0]
    paths = known | {join(beside, name) for name in store.tree.names(beside)}
    shape = re.escape(path.removesuffix(".md")) + r"-(edit|retire|restore)-[0-9a-f]{6}\.md"
    named = (each for each in paths if re.fullmatch(shape, each))
    return [p for p in named if all(request_of(r.fields) for r in store.index.at(p))]


def _erase(change: Change, erased: Erased, versions: Sequence[Version]) -> None:
    index, change.purged = change.store.index, erased
    change.erased += erased.paths
    for path, id in zip(erased.paths, erased.ids, strict=True):
        for text in sorted({v.text for v in versions if v.document.path == path}) or [""]:
            for kind in change.store.kinds:
                kind.purge(change, id, text)
            _from_decisions(change, id, text)
        for record in index.with_key("confirms", name_hash(path)):
            about = index.with_key("claim", record.keys["confirms"][0])
            if all(fact.path == path for fact in about):  # two folders may share a name
                change.delete(record.path)
                change.erased.append(record.path)
    for path in erased.paths:
        change.delete(path)


def _close_gap(change: Change, paths: Sequence[str], versions: Sequence[Version]) -> None:
    """Hand what the fact superseded to its successor. Without one, those facts are live again."""
    store = change.store
    newest = {version.document.path: version.document for version in reversed(versions)}
    facts = [newest[p] for p in paths if p in newest and (p == paths[0] or store.tree.exists(p))]
    older = {r.path: r for fact in facts for r in forebears(store, fact) if r.path not in paths}
    has_heir = any(heir.path not in paths for path in paths for heir in heirs(store, path))
    requests = [r for r in store.index.each(KIND, text=False) if request_of(r.fields)]
    for path in paths:
        unlink(change, path, heirs(store, path), [record.id for record in older.values()])
        unlink(change, path, [r for r in requests if r.path not in paths])
    for record in () if has_heir else older.values():
        _revive(change, record, paths)


def _revive(change: Change, record: Record, purged: Sequence[str]) -> None:
    """Make a superseded fact live, unless it was also forgotten or has another successor."""
    newer = heirs(change.store, record.path)
    if "deprecated" in record.fields or any(r.path not in purged for r in newer):
        return
    if record.retired:
        change.put(read_fact(change, record).with_fields({}, ["status"]))
    way = reading.way_to_forget(record.id)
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
            written = _in_journal(tree)
            if held := [path for path in paths if path in written or tree.exists(path)]:
                start = command_line("passdown -C", root, options="forget")
                way = command_line(start, id_of(held[0], store), options="--purge")
                yield f"Another worktree still has it. To purge it there: {way}"


def _from_decisions(change: Change, id: str, text: str) -> None:
    """Take the fact out of the decisions about it, and out of their reasons."""
    erased = Erased((), [id], [text] if len(text.split()) >= _FEWEST_WORDS else [])
    for record in change.store.index.with_key("decided", id):
        if document := change.read(record.path):
            kept = [line for line in document.body_lines if f"`{id}`" not in line]
            document = document.with_body("".join(kept))
            if erased.is_named("", reason := str(document.fields.get("reason", "")).encode()):
                document = document.with_fields({"reason": erased.masked("", reason).decode()})
            change.put(document)
