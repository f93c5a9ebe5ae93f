"""Compare a fact's watched sources with the files as they are now.

A file is parsed once for each content that it has, so a warm read loads no parser.
"""

import hashlib
import os
import posixpath
import re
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


class Finding(NamedTuple):
    """What became of one watched source."""

    names: list[str]  # those that the file has had, the current one last
    reason: str = ""  # why it makes the fact stale
    differing: Sequence[Watch] = ()
    moved: Mapping[Watch, str] = {}  # to another file, unchanged
    is_known: bool = True  # or else a hook had no time to look
    lost: Sequence[Watch] = ()  # no longer in the file in any form
    is_gone: bool = False

    @property
    def path(self) -> str:
        return self.names[-1]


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
        if not stamp or stamp[1] < _WORTH_CACHING or not scan.is_settled(stamp, scan.now()):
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


def _once_a_version(
    store: Store, path: str, commit: str, name: str, ask: Callable[[bytes], Value]
) -> Value | None:
    """Ask about a file in a commit, or else as it is now if it is there, and keep the answer."""

    def answer() -> Value:
        return ask(moves.at(store, commit, path) if commit else moves.read(store, path))

    content = commit or content_hash(store, path)
    return store.index.cached(f"{name} {commit}:{path}", content, answer) if content else None


def parts(store: Store, path: str, commit: str = "") -> dict[str, tuple[str, Any]]:
    """Map the name of each part of a file to its hash and its spans of lines."""

    def parse(data: bytes) -> dict[str, tuple[str, Any]]:
        with moves.parsing(store, path, data):
            from passdown.kinds.facts.anchors.parsing import outline_of

            return {name: (p.hash, p.spans) for name, p in outline_of(path, data).parts.items()}

    return _once_a_version(store, path, commit, "parts", parse) or {}


def has_part(store: Store, path: str, piece: Watch, commit: str = "") -> bool:
    """Tell whether a file has this definition, unchanged."""
    return parts(store, path, commit).get(piece.name, ("", ()))[0] == piece.hash


def _states(store: Store, path: str, pieces: Sequence[Watch], commit: str = "") -> list[str]:
    """As `state`, for a file as it is now or in a commit."""
    if pieces and language_of(path) and all(piece.how == PART for piece in pieces):
        known = parts(store, path, commit)  # one parse serves every fact
        if all(piece.name in known for piece in pieces):
            return [known[piece.name][0] for piece in pieces]
    name = f"states {hash_of(map(str, pieces))}"
    states = _once_a_version(store, path, commit, name, partial(state, store, path, pieces=pieces))
    return states or [""] * len(pieces)


def _absent(store: Store, path: str, pieces: Sequence[Watch]) -> list[Watch]:
    """List the pieces whose name or value this file does not have in any form."""
    states = _states(store, path, pieces) if pieces else []
    return [piece for piece, now in zip(pieces, states, strict=True) if not now]


def stamped_state(store: Store, source: Source, pieces: Sequence[Watch]) -> list[str]:
    """Give what `state` gave when the source was stamped, or nothing if that is not known."""
    path, words = str(source["path"]), source.get("words_sha256")
    if pieces or words:
        return [piece.hash for piece in pieces] or [str(words)]
    # The first release stamped `sha256` alone.
    commit = path.lower().endswith(FORMATTED) and _stamped_commit(store, source)
    return _states(store, path, [], commit) if commit else []


def _stamped_commit(store: Store, source: Source) -> str:
    """Find the commit that has the source as it was stamped."""
    path, sha256 = str(source["path"]), source["sha256"]

    def find() -> str:
        versions = moves.versions(store, [path])
        return next((v.commit for v in versions if moves.text_hash(v.data) == sha256), "")

    return moves.cached(store, path, f"commit of {sha256}", find, "")


def _new_homes(
    store: Store, source: Source, path: str, pieces: Sequence[Watch]
) -> Iterator[tuple[Watch, str]]:
    """Find the file that each of these definitions moved to unchanged."""
    words = {piece: word for piece in pieces for word in IDENTIFIER.findall(piece.name)[-1:]}
    holders = moves.files_with(store, sorted(set(words.values())), path) if words else []
    for piece, word in words.items():
        files = sorted({file for file, held in holders if held == word})
        files.sort(key=lambda file: -moves.nearness(file, source["path"]))
        for file in files[:_MOST_CANDIDATES]:
            if has_part(store, file, piece) and not _had_its_twin(store, source, file, piece):
                yield piece, file
                break


def _had_its_twin(store: Store, source: Source, path: str, piece: Watch) -> bool:
    """Tell whether another file had the same definition when the source was stamped."""
    with suppress(TimeoutError):
        if commit := _stamped_commit(store, source):
            return has_part(store, path, piece, commit)
    return False


def examine(store: Store, source: Source) -> Finding:
    """Compare a source with its stamp."""
    try:
        return _examine(store, source)
    except TimeoutError:
        return Finding([str(source["path"])], is_known=False)


def _examine(store: Store, source: Source) -> Finding:
    names, pieces, quotes = [str(source["path"])], watches(source), watches(source, "quotes")
    if (content := content_hash(store, names[0])) is None:
        names = moves.names_of(store, names[0], str(source["sha256"]))
        content = content_hash(store, names[-1])
    path = names[-1]
    if content == source["sha256"]:
        return Finding(names)
    if not (pieces or content):
        return Finding(names, f"{path} is gone", is_gone=True)
    if not pieces:
        stamped = [] if source.get("rule") else stamped_state(store, source, [])
        if stamped and stamped == _states(store, path, []):  # it was only reformatted
            return Finding(names)
        lost = _absent(store, path, quotes)
        changed = "" if source.get("rule") else f"{path} changed"
        return Finding(names, _lacks(path, lost) or changed, lost=lost)
    pieces += quotes
    now = dict(zip(pieces, _states(store, path, pieces), strict=True))
    differing = [piece for piece in pieces if now[piece] != piece.hash]
    missing = [p for p in differing if p.how == PART and now[p] in ("", CHANGED)]
    moved = dict(_new_homes(store, source, path, missing if language_of(names[0]) else []))
    for home in sorted(set(moved.values())):  # a name or a value may have left inside a definition
        others = [piece for piece in differing if piece.how not in (PART, LINES)]
        moved |= dict.fromkeys(set(others) - set(_absent(store, home, others)), home)
    differing = [piece for piece in differing if piece not in moved]
    if differing and not content:
        return Finding(names, f"{path} is gone", differing, moved, is_gone=True)
    lost = [piece for piece in differing if not now[piece]]
    reason = _lacks(path, lost) or (f"{path} changed in {spelled(differing)}" if differing else "")
    return Finding(names, reason, differing, moved, lost=lost)


def _lacks(path: str, lost: Sequence[Watch]) -> str:
    return f"{path} no longer has {spelled(lost)}" if lost else ""


def disproof(store: Store, text: str, findings: Sequence[tuple[Source, Finding]]) -> Iterator[str]:
    """Say what a fact with this text and these sources states that is no longer there."""
    paths = {path for _, found in findings for path in (found.path, *found.moved.values())}
    for source, found in findings:
        # The text may have been corrected since the stamp.
        lost = [piece for piece in found.lost if piece.how == PART or piece.name in text]
        with suppress(TimeoutError):
            for path in sorted(paths - {found.path}):
                # A file that only uses a definition does not stand in for it.
                code = [p for p in lost if p.how == PART and not language_of(path)]
                lost = list(dict.fromkeys([*code, *_absent(store, path, lost)]))
        if found.is_gone or lost:
            yield _lacks(found.path, lost) or found.reason
        elif found.reason and (commit := _revert(store, source, found)):
            yield f"what it rested on in {found.path} was reverted by {commit}"


def since_stamp(store: Store, source: Source, found: Finding) -> list[moves.Version]:
    """The versions back to the confirmed one, which is last. Nothing if git lacks it."""
    versions = []
    for version in moves.versions(store, found.names) if store.git.present else ():
        versions.append(version)
        if moves.text_hash(version.data) == source["sha256"]:
            return versions
    # The file may have had other edits between the stamp and its commit.
    stamped = stamped_state(store, source, found.differing)
    for n, version in enumerate(versions[:MOST_PARSED] if stamped else []):
        if state(store, version.path, version.data, found.differing) == stamped:
            return versions[: n + 1]
    return []


def _revert_since(store: Store, source: Source, found: Finding) -> str:
    """Name a commit that changed what is watched by reverting one from before the stamp."""
    versions = since_stamp(store, source, found)
    later = {version.summary.partition(": ")[2] for version in versions[:-1]}
    for version, before in pairwise(versions):
        if undone := re.fullmatch(r'(?i)revert\b:? ?"?(.*?)"?', version.summary.partition(": ")[2]):
            new, old = (state(store, v.path, v.data, found.differing) for v in (version, before))
            if new != old and undone[1] not in later:
                return version.summary.partition(" ")[0]
    return ""


def _revert(store: Store, source: Source, found: Finding) -> str:
    """Name the commit that took back what a source had. A hook goes by the last answer."""
    name = f"revert of {source['sha256']} {hash_of(map(str, found.differing))}"
    commit = last = str(store.index.kept(f"last {name}", found.path) or "")
    if not store.context.hasty:
        ask = partial(_revert_since, store, source, found)
        may_be_reverted = moves.has_reverts(store, found.path)
        commit = moves.cached(store, found.path, name, ask, "") if may_be_reverted else ""
    if commit != last:
        store.index.keep(f"last {name}", found.path, commit)
    return commit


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
