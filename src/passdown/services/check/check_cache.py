"""Keep what `check` found in the index, and run again only the rules that a change can affect."""

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache, cached_property
from typing import Any, NamedTuple

from passdown.formats.document import digest
from passdown.formats.problems import InvalidError, PassdownError, Problem, error
from passdown.services.check.observing import ObservedStore, Observer, Reads, still_hold, uses_index
from passdown.store.index import scan
from passdown.store.index.records import Record
from passdown.store.kind import Kind
from passdown.store.store import Store
from passdown.worktree.tree import is_within

_PACKAGE = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
_HASH_LENGTH = 24  # as in the index

ByFile = dict[str, list[Problem]]


class Files(NamedTuple):
    """One kind's files, with the hashes of their contents."""

    listing: str  # those in its places, as `Index.listings` gives them
    claimed: dict[str, str]  # those elsewhere that say that they are of the kind

    def hashes(self) -> dict[str, str]:
        lines = self.listing.splitlines()
        return dict(zip(lines[::2], lines[1::2], strict=True)) | self.claimed

    def total(self) -> int:
        return self.listing.count("\n") // 2 + len(self.claimed)

    def only(self, wanted: Callable[[str], bool]) -> "Files":
        return Files("", {path: known for path, known in self.hashes().items() if wanted(path)})


class CheckCache:
    """A result stands while the code, its files and all else that its rule read are the same."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._listings = store.index.listings()
        code = _code_stamp(*store.context.code)
        self._stamp = ascii((code, store.tree.root, store.settings.root))
        self._digests = {at: digest(listing.encode()) for at, listing in self._listings.items()}
        self._indexed = digest(ascii((self._digests, store.index.problems())).encode())
        self._answers: Reads = {}
        self._unsaved: dict[str, Any] = {}

    def save(self) -> None:
        # Another process may have brought the index further while the rules were reading it.
        if self._unsaved and self._store.index.listings() == self._listings:
            for name, value in self._unsaved.items():
                self._store.index.keep(f"check {name}", self._stamp, value)

    def _kept(self, name: str) -> dict[str, Any]:
        kept: dict[str, Any] = self._store.index.kept(f"check {name}", self._stamp) or {}
        reads, same_index = kept.get("reads", {}), kept.get("indexed") == self._indexed
        if not still_hold(reads, self._store, self._answers, same_index):
            return {}
        if not same_index and uses_index(reads):  # so that the next run need not ask again
            self._unsaved[name] = kept | {"indexed": self._indexed}
        return kept

    def _keep(self, name: str, observer: Observer, **values: object) -> None:
        if observer.complete:
            self._unsaved[name] = {"reads": observer.reads, "indexed": self._indexed, **values}

    def files(self, listed: Iterable[str]) -> dict[str, Files]:
        """Each kind's files: its own, and those listed markdown files that say they are of it."""
        files = {kind.name: Files("", {}) for kind in self._store.kinds}
        others, owned = set(listed), list[str]()
        for position, listing in self._listings.items():
            kind = self._store.places[position][0]
            files[kind.name] = Files(files[kind.name].listing + listing, {})
            (owned.extend if kind.is_memory else others.update)(listing.splitlines()[::2])
        others.difference_update(owned)
        markdown = (path for path in others if path.lower().endswith(".md"))
        for path, (_, name, content) in self._claims(markdown).items():
            if name:
                files[name].claimed[path] = content
        return files

    def _claims(self, paths: Iterable[str]) -> dict[str, list[Any]]:
        """For files outside every place: a stamp, the kind that claims it if any, and a hash."""
        store, scanned_at = self._store, scan.now()
        kept, found = self._kept("claims").get("files", {}), {}
        for path in paths:
            if path not in kept and store.owner_of(path):
                continue  # another spelling of an indexed name, or not read
            try:
                stamp = scan.stamp_of(store.tree.root, path)
                if stamp and path in kept and kept[path][0] == hash(stamp[1:]):
                    if kept[path][1]:
                        store.tree.file(path)  # a folder above it may have become a symlink
                    found[path] = kept[path]
                elif stamp and (document := store.tree.read(path)):
                    kind, settled = store.claimant(document), scan.is_settled(stamp, scanned_at)
                    claim = [kind.name, document.sha256[:_HASH_LENGTH]] if kind else ["", ""]
                    found[path] = [hash(stamp[1:]) if settled else None, *claim]
            except (PassdownError, OSError):
                continue
        if found != kept:
            self._unsaved["claims"] = {"files": found}
        return found

    def each(self, kind: Kind, files: Files, keep: bool) -> tuple[ByFile, ByFile]:
        """The problems of each file by itself, and why any others could not be read."""
        name = f"each {kind.name}"
        kept = self._kept(name) if files.total() else {}
        old = Files(*kept.get("files", ("", {})))
        found = {p: [Problem(**v) for v in each] for p, each in kept.get("problems", {}).items()}
        if old == files:
            return found, {}
        before, now = old.hashes(), files.hashes()
        found = {path: each for path, each in found.items() if now.get(path) == before[path]}
        observer = Observer(self._store, kept.get("reads", {}))
        observed, unread = ObservedStore(self._store, observer), ByFile()
        for path in (path for path in now if now[path] != before.get(path)):
            document = None
            try:
                document = self._store.tree.read(path)
            except PassdownError as fault:
                unread[path] = fault.problems or [error(path, 1, "unreadable", fault.message)]
            if document and (problems := observed.problems(kind, document)):
                found[path] = problems
            keep = keep and bool(document and document.sha256.startswith(now[path]))
        if keep:
            plain = {path: [*map(vars, each)] for path, each in found.items()}
            self._keep(name, observer, files=files, problems=plain)
        return found, unread

    def together(self, kind: Kind, files: Files) -> list[Problem]:
        """The problems across the kind's files. Of the claimed ones, those under the root count."""
        store, name = self._store, f"together {kind.name}"
        strays = {p: h for p, h in files.claimed.items() if is_within(p, store.settings.root)}
        own = [known for at, known in self._digests.items() if store.places[at][0] is kind]
        contents = digest(ascii((own, sorted(strays.items()))).encode())
        if (kept := self._kept(name)) and kept["contents"] in (contents, None):
            return [Problem(**values) for values in kept["problems"]]
        observer, problems = Observer(store, {}), list[Problem]()
        observed = ObservedStore(store, observer)
        records = _Records(kind, strays, store, observed)
        try:
            problems += kind.check_together(records, observed)
        except InvalidError as fault:
            problems += fault.problems
        plain = [*map(vars, problems)]
        self._keep(name, observer, contents=contents if records.used else None, problems=plain)
        return problems


class _Records(Sequence[Record]):
    """A kind's records without their text, which are loaded only if a rule looks at them."""

    def __init__(self, kind: Kind, strays: Iterable[str], store: Store, observed: Store) -> None:
        self._kind, self._strays, self._store, self._observed = kind, strays, store, observed
        self.used = False

    @cached_property
    def _loaded(self) -> list[Record]:
        self.used = True
        records = list(self._store.index.each(self._kind.name, text=False))
        for path in self._strays:
            with suppress(InvalidError):
                if document := self._observed.tree.read(path):
                    records += list(self._kind.records(document, self._observed))
        return sorted(records, key=lambda record: (record.path, record.line))

    def __getitem__(self, at: Any) -> Any:
        return self._loaded[at]

    def __len__(self) -> int:
        return len(self._loaded)


@cache
def _code_stamp(*features: str) -> int:
    """A number that changes with Passdown, any kind's package or the installed libraries."""
    libraries = [path for path in sys.path if path.endswith("-packages") and os.path.isdir(path)]
    stamps = [(0, os.stat(folder).st_mtime_ns) for folder in libraries]
    waiting = [_PACKAGE, *(f for f in features if not f.startswith(_PACKAGE + os.sep))]
    while waiting:
        entries = list(os.scandir(folder := waiting.pop()))
        stamps += [(e.stat().st_size, e.stat().st_mtime_ns) for e in entries if e.is_file()]
        inner = (e for e in entries if e.is_dir(follow_symlinks=False) and e.name != "__pycache__")
        # A kind that is a single module stands among other packages, which are not its code.
        waiting += [] if folder in sys.path else [entry.path for entry in inner]
    return hash((*sys.version_info[:3], *sorted(stamps)))
