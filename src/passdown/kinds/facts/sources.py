"""Compare a fact's watched sources with the files as they are now.

A file is parsed once for each content that it has, so a warm read loads no parser.
"""

import hashlib
import os
import posixpath
import re
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple, TypeGuard, TypeVar

from passdown.formats.problems import NotFoundError
from passdown.formats.text import at_most
from passdown.kinds.facts import moves
from passdown.kinds.facts.anchors.languages import FORMATTED, language_of
from passdown.kinds.facts.anchors.outline import CHANGED, IDENTIFIER, LINES, PART, Watch, hash_of
from passdown.store.index import scan
from passdown.store.index.records import Record
from passdown.store.store import Store

Source = Mapping[str, Any]
Value = TypeVar("Value")

_WORTH_CACHING = 256 * 1024
_QUICKER_TO_HASH = 1_000  # than to parse
MOST_PARSED = 30  # versions of one file
_MOST_CANDIDATES = 30  # files that are parsed to find one definition


def is_watched(source: object) -> TypeGuard[Source]:
    return isinstance(source, dict) and "sha256" in source and "path" in source


def watched(fields: Mapping[str, Any]) -> list[Source]:
    listed = fields.get("sources")
    return list(filter(is_watched, listed if isinstance(listed, list) else [listed]))


def watches(source: Source, key: str = "watch") -> list[Watch]:
    """The watched pieces. Without any, or with one that cannot be read, it is the whole file."""
    stored = source.get(key)
    read = list(map(Watch.read, stored)) if isinstance(stored, list) else []
    return [each for each in read if each] if all(read) else []


def relative(path: str, page: str) -> str:
    """A path from the repository's root, as a link from the page."""
    return posixpath.relpath("/" + path, posixpath.dirname("/" + page))


def _hash(store: Store, file: str) -> str:
    """Hash a file without regard to line ends, so that a Windows checkout makes no fact stale."""
    moves.afford(store, f"hash {file}", os.path.getsize(file) // _QUICKER_TO_HASH)
    digest = hashlib.sha256()
    with open(file, "rb") as stream:
        while chunk := stream.read(1 << 20):
            chunk += stream.read(1) if chunk.endswith(b"\r") else b""
            digest.update(chunk.replace(b"\r\n", b"\n"))
    return digest.hexdigest()


def content_hash(store: Store, path: str) -> str | None:
    """A hook, which is over in a moment and writes no file, reads each one only once."""
    known = store.once(_hashes_read) if store.context.hasty else {}
    if path not in known:
        known[path] = _content_hash(store, path)
    return known[path]


def _hashes_read(store: Store) -> dict[str, str | None]:
    return {}


def _content_hash(store: Store, path: str) -> str | None:
    if not store.tree.is_file(path):
        return None
    real = store.tree.resolve(path)
    file = os.path.join(store.tree.root, real)
    try:
        stamp = scan.stamp_of(store.tree.root, real)
        if not stamp or stamp[1] < _WORTH_CACHING or not scan.is_settled(stamp, time.time_ns()):
            return _hash(store, file)
        return store.index.cached(f"hash {path}", str(stamp), lambda: _hash(store, file))
    except TimeoutError:
        raise
    except OSError:
        return None


def is_private(store: Store, path: str) -> bool:
    """Whether git ignores the file that the path leads to, or it leads out of the worktree."""
    try:
        return bool(store.git.ignored([store.tree.resolve(path)]))
    except NotFoundError:
        return True


def state(store: Store, path: str, data: bytes, pieces: Sequence[Watch]) -> list[str]:
    """Give the state of each piece in one version of a file, or without any, that of the whole."""
    with moves.parsing(store, path, data):
        from passdown.kinds.facts.anchors.parsing import outline_of, whole_hash

        if not pieces:
            return [whole_hash(path, data) or moves.text_hash(data)]
        return [piece.state_in(outline_of(path, data)) for piece in pieces]


class File(NamedTuple):
    """A file in a commit, or else as it is now. Each answer is kept for that content."""

    store: Store
    path: str
    commit: str = ""

    def _once(self, name: str, ask: Callable[[bytes], Value]) -> Value | None:
        store, path, commit = self

        def answer() -> Value:
            return ask(moves.at(store, commit, path) if commit else moves.read(store, path))

        content = commit or content_hash(store, path)
        return store.index.cached(f"{name} {commit}:{path}", content, answer) if content else None

    def parts(self) -> dict[str, tuple[str, Any]]:
        """Map the name of each part to its hash and its spans of lines."""
        return self._once("parts", self._parse) or {}

    def _parse(self, data: bytes) -> dict[str, tuple[str, Any]]:
        with moves.parsing(self.store, self.path, data):
            from passdown.kinds.facts.anchors.parsing import outline_of

            return {n: (p.hash, p.spans) for n, p in outline_of(self.path, data).parts.items()}

    def has(self, piece: Watch) -> bool:
        """Tell whether it has this definition, unchanged."""
        return self.parts().get(piece.name, ("", ()))[0] == piece.hash

    def states(self, pieces: Sequence[Watch] = ()) -> list[str]:
        if pieces and language_of(self.path) and all(piece.how == PART for piece in pieces):
            known = self.parts()  # one parse serves every fact
            if all(piece.name in known for piece in pieces):
                return [known[piece.name][0] for piece in pieces]
        ask = partial(state, self.store, self.path, pieces=pieces)
        return self._once(f"states {hash_of(map(str, pieces))}", ask) or [""] * len(pieces)

    def lacks(self, pieces: Sequence[Watch]) -> list[Watch]:
        """List the pieces whose name or value it does not have in any form."""
        states = self.states(pieces) if pieces else []
        return [piece for piece, now in zip(pieces, states, strict=True) if not now]


class Finding:
    """One watched source and what became of it, which `examine` fills in."""

    is_known = False  # it stays so if a hook has no time to look
    is_gone = is_changed = False
    differing: Sequence[Watch] = ()
    lost: Sequence[Watch] = ()  # no longer in the file in any form

    def __init__(self, store: Store, source: Source) -> None:
        self.store, self.source, self.sha256 = store, source, str(source["sha256"])
        self.path = str(source["path"])  # where the file is now
        self.names = [self.path]  # all that it has had, in order
        self.moved: dict[Watch, str] = {}  # to another file, unchanged

    @property
    def reason(self) -> str:
        """Say why it makes the fact stale, if it does."""
        if self.is_gone:
            return f"{self.path} is gone"
        where = f" in {spelled(self.differing)}" if self.differing else ""
        return _lacks(self.path, self.lost) or f"{self.path} changed{where}" * self.is_changed

    def compare(self) -> None:
        if (content := content_hash(self.store, self.path)) is None:
            self.names = moves.names_of(self.store, self.path, self.sha256)
            self.path = self.names[-1]
            content = content_hash(self.store, self.path)
        if content == self.sha256:
            return
        file, quotes = File(self.store, self.path), watches(self.source, "quotes")
        if pieces := watches(self.source):
            self._compare_pieces(file, pieces + quotes, is_there=bool(content))
        elif not content:
            self.is_gone = True
        elif self.source.get("rule"):
            self.lost = file.lacks(quotes)
        elif not (stamped := self.stamped_state()) or stamped != file.states():  # or reformatted
            self.is_changed, self.lost = True, file.lacks(quotes)

    def _compare_pieces(self, file: File, pieces: list[Watch], is_there: bool) -> None:
        now = dict(zip(pieces, file.states(pieces), strict=True))
        differing = [piece for piece in pieces if now[piece] != piece.hash]
        missing = [p for p in differing if p.how == PART and now[p] in ("", CHANGED)]
        self.moved = dict(self._new_homes(missing if language_of(self.names[0]) else []))
        others = [piece for piece in differing if piece.how not in (PART, LINES)]
        for home in sorted(set(self.moved.values())):  # those may have left inside a definition
            absent = File(self.store, home).lacks(others)
            self.moved |= {piece: home for piece in others if piece not in absent}
        self.differing = [piece for piece in differing if piece not in self.moved]
        self.is_changed = bool(self.differing)
        self.is_gone = self.is_changed and not is_there
        self.lost = [piece for piece in self.differing if is_there and not now[piece]]

    def _new_homes(self, pieces: Sequence[Watch]) -> Iterator[tuple[Watch, str]]:
        """Find the file that each of these definitions moved to unchanged."""
        words = {piece: word for piece in pieces for word in IDENTIFIER.findall(piece.name)[-1:]}
        sought = sorted(set(words.values()))
        holders = moves.files_with(self.store, sought, self.path) if words else []
        for piece, word in words.items():
            files = sorted({file for file, held in holders if held == word})
            files.sort(key=lambda file: -moves.nearness(file, self.names[0]))
            for file in files[:_MOST_CANDIDATES]:
                if File(self.store, file).has(piece) and not self._had_its_twin(file, piece):
                    yield piece, file
                    break

    def _had_its_twin(self, path: str, piece: Watch) -> bool:
        """Tell whether another file had the same definition when the source was stamped."""
        with suppress(TimeoutError):
            if commit := self._stamped_commit():
                return File(self.store, path, commit).has(piece)
        return False

    def stamped_state(self) -> list[str]:
        """Give the `state` of what differs when it was stamped, or nothing if that is not known."""
        path, words = self.names[0], self.source.get("words_sha256")
        if self.differing or words:
            return [piece.hash for piece in self.differing] or [str(words)]
        # The first release stamped `sha256` alone.
        commit = path.lower().endswith(FORMATTED) and self._stamped_commit()
        return File(self.store, path, commit).states() if commit else []

    def _stamped_commit(self) -> str:
        """Find the commit that has the source as it was stamped."""

        def find() -> str:
            versions = moves.versions(self.store, self.names[:1])
            return next((v.commit for v in versions if moves.text_hash(v.data) == self.sha256), "")

        return moves.cached(self.store, self.names[0], f"commit of {self.sha256}", find, "")

    def state_in(self, version: moves.Version) -> list[str]:
        return state(self.store, version.path, version.data, self.differing)

    def since_stamp(self) -> list[moves.Version]:
        """The versions back to the confirmed one, which is last. Nothing if git lacks it."""
        versions = []
        for version in moves.versions(self.store, self.names) if self.store.git.present else ():
            versions.append(version)
            if moves.text_hash(version.data) == self.sha256:
                return versions
        # The file may have had other edits between the stamp and its commit.
        stamped = self.stamped_state()
        for n, version in enumerate(versions[:MOST_PARSED] if stamped else []):
            if self.state_in(version) == stamped:
                return versions[: n + 1]
        return []

    def revert(self) -> str:
        """Name the commit that took back what the source had. A hook goes by the last answer."""
        store, name = self.store, f"revert of {self.sha256} {hash_of(map(str, self.differing))}"
        commit = last = str(store.index.kept(f"last {name}", self.path) or "")
        if not store.context.hasty:
            may_be = moves.has_reverts(store, self.path)
            commit = moves.cached(store, self.path, name, self._revert_since, "") if may_be else ""
        if commit != last:
            store.index.keep(f"last {name}", self.path, commit)
        return commit

    def _revert_since(self) -> str:
        """Name a commit that changed what is watched by reverting one from before the stamp."""
        versions = self.since_stamp()
        later = {version.summary.partition(": ")[2] for version in versions[:-1]}
        for new, old in pairwise(versions):
            undone = re.fullmatch(r'(?i)revert\b:? ?"?(.*?)"?', new.summary.partition(": ")[2])
            if undone and self.state_in(new) != self.state_in(old) and undone[1] not in later:
                return new.summary.partition(" ")[0]
        return ""


def examine(store: Store, source: Source) -> Finding:
    """Compare a source with its stamp."""
    found = Finding(store, source)
    try:
        found.compare()
    except TimeoutError:
        return Finding(store, source)
    found.is_known = True
    return found


def _lacks(path: str, lost: Sequence[Watch]) -> str:
    return f"{path} no longer has {spelled(lost)}" if lost else ""


def disproof(text: str, findings: Sequence[Finding]) -> Iterator[str]:
    """Say what a fact with this text and these sources states that is no longer there."""
    paths = {path for found in findings for path in (found.path, *found.moved.values())}
    for found in findings:
        # The text may have been corrected since the stamp.
        lost = [piece for piece in found.lost if piece.how == PART or piece.name in text]
        with suppress(TimeoutError):
            for path in sorted(paths - {found.path}):
                # A file that only uses a definition does not stand in for it.
                code = [p for p in lost if p.how == PART and not language_of(path)]
                lost = list(dict.fromkeys([*code, *File(found.store, path).lacks(lost)]))
        if found.is_gone or lost:
            yield _lacks(found.path, lost) or found.reason
        elif found.reason and (commit := found.revert()):
            yield f"what it rested on in {found.path} was reverted by {commit}"


def spelled(pieces: Sequence[Watch], most: int = 3) -> str:
    names = [f"lines {piece.name}" if piece.how == LINES else piece.name for piece in pieces]
    return ", ".join(at_most(list(dict.fromkeys(names)), most))


def stamp_name(source: Source) -> str:
    """Name a source in the fact's file by what stays the same when its file is renamed."""
    anchor = str(source.get("title", "")).removeprefix(str(source["path"]))
    return f"{str(source['sha256'])[:12]}{anchor}{' whole' * bool(source.get('whole_file'))}"


def as_confirmed(store: Store, source: Any, latest: Sequence[Record]) -> list[Any]:
    """Give a source as it was last confirmed. After a merge, the side that still holds wins."""
    if not (latest and is_watched(source)):
        return [source]
    sides = [each.data["stamps"].get(stamp_name(source)) or [source] for each in latest]
    if len(sides) > 1:
        sides.sort(key=lambda side: any(examine(store, each).reason for each in side))
    link = {key: source[key] for key in ("resource",) if key in source}  # the root may have moved
    return [{**each, **link} if each["path"] == source["path"] else each for each in sides[0]]
