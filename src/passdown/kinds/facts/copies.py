"""Find every name and wording that a fact has had, and say where git still holds any of them."""

import shlex
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from passdown.formats.document import Document
from passdown.formats.problems import InvalidError, StorageError
from passdown.formats.text import at_most, one_line
from passdown.kinds.facts.reading import KIND, fingerprint, folder
from passdown.store.change import readable
from passdown.store.store import Store
from passdown.worktree import journal
from passdown.worktree.commits import all_commits
from passdown.worktree.git import literal
from passdown.worktree.journal import Erased, Journal
from passdown.worktree.run_records import blob_name

FEWEST_WORDS = 3  # a shorter text turns up by chance in other files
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


def is_in_git(store: Store, path: str) -> bool:
    """Whether any commit or the staging area has a file at this path."""
    only = ("--", *literal([path]))
    commit = store.git.ask("rev-list", "-1", "--all", "--reflog", "--full-history", *only)
    return bool(commit or store.git.ask("ls-files", *only))


def with_earlier_names(own: Sequence[Version], gone: Sequence[Version]) -> list[Version]:
    """A fact's versions, and those of the vanished files that were the same fact."""
    found, rest = list(own), list(gone)
    for version in found:  # which grows, so that a chain of renames is followed
        names = {other.document.path for other in rest if version.is_same_fact(other)}
        found += [other for other in rest if other.document.path in names]
        rest = [other for other in rest if other.document.path not in names]
    return found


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
        self._store, self._git = store, store.git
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
        for commit in all_commits(self._git, self._within):
            for path, pair in commit.blobs.items():
                yield from (Blob(name, path, commit.id, name == pair[1]) for name in pair if name)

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

    def report(self, erased: Erased, versions: Sequence[Version]) -> str:
        """Say where git still holds the fact, and how to remove it from each place."""
        try:
            said = " ".join(self._places(erased, versions)) if self._git.present else ""
        except StorageError as failure:
            self._failure = failure.message
        if self._failure:
            look = shlex.join(["git", "log", "--all", "--reflog", "--full-history", "--"])
            return (
                f"Git may still hold the text: {one_line(self._failure, 200)}. "
                f"Mend that, then look with: {look} {shlex.join(erased.paths)}"
            )
        return said or "Git holds no commit with this fact."

    def _places(self, erased: Erased, versions: Sequence[Version]) -> Iterator[str]:
        blobs = set(erased.blobs)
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
            text.rstrip(".") if len(text.split()) >= FEWEST_WORDS else f"Remember: {text}"
            for text in texts
            if text
        ]
        patterns = [f"--grep={quote}" for quote in quotes if "\0" not in quote]
        options = ("--all", "--reflog", "--fixed-strings", "--regexp-ignore-case")
        return self._git.run("rev-list", *options, *patterns).decode().split() if patterns else []

    def _what_reaches(self, commits: Sequence[str]) -> Iterator[str]:
        git = self._git

        def beyond(*tips: str) -> set[str]:
            """Those of the commits that none of the tips leads to."""
            listed = git.run("rev-list", "--stdin", "--not", *tips, stdin=_lines(commits))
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


def _lines(names: Iterable[str]) -> bytes:
    return "".join(f"{name}\n" for name in names).encode()


def _some(names: Sequence[str]) -> str:
    return ", ".join(at_most(list(names), 10))


def _short(commits: Sequence[str]) -> str:
    return _some([commit[:10] for commit in commits])
