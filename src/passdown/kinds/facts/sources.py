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
from typing import Any, NamedTuple, TypeGuard

from passdown.formats.problems import NotFoundError
from passdown.formats.text import at_most
from passdown.kinds.facts import moves
from passdown.kinds.facts.anchors.languages import LANGUAGES, language_of
from passdown.kinds.facts.anchors.outline import IDENTIFIER, LINES, PART, Outline, Watch, hash_of
from passdown.store.index import scan
from passdown.store.index.records import Record
from passdown.store.store import Store

Source = Mapping[str, Any]

_WORTH_CACHING = 256 * 1024
_QUICKER_TO_HASH = 1_000  # than to parse
MOST_PARSED = 30  # versions of one file
_MOST_CANDIDATES = 30  # files that are parsed to find one definition
_CODE = [suffix for language in LANGUAGES for suffix in language.suffixes.split()]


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


def outline(store: Store, path: str) -> Outline:
    from passdown.kinds.facts.anchors.parsing import outline_of

    return outline_of(*moves.parsable(store, path, moves.read(store, path)))


def hashes(store: Store, path: str, pieces: Sequence[Watch]) -> list[str]:
    """Each piece's hash in this file now, or nothing for one that is not there."""

    def parsed() -> Outline:
        with moves.spending(store):
            return outline(store, path)

    def of_pieces() -> list[str]:
        whole = parsed()
        return [piece.hash_in(whole) for piece in pieces]

    if not (content := content_hash(store, path)):
        return [""] * len(pieces)
    if language_of(path) and all(piece.how == PART for piece in pieces):  # any fact's, in one parse
        known = store.index.cached(f"definitions {path}", content, lambda: _definitions(parsed()))
        return [known.get(piece.name, "") for piece in pieces]
    return store.index.cached(f"watch {path} {hash_of(map(str, pieces))}", content, of_pieces)


def _absent(store: Store, path: str, pieces: Sequence[Watch]) -> list[Watch]:
    """List the pieces whose name or value this file does not have in any form."""

    def look() -> list[bool]:
        with moves.spending(store):
            whole = outline(store, path)
            return [piece.is_in(whole) for piece in pieces]

    if not (content := pieces and content_hash(store, path)):
        return list(pieces)
    held = store.index.cached(f"has {path} {hash_of(map(str, pieces))}", content, look)
    return [piece for piece, is_held in zip(pieces, held, strict=True) if not is_held]


def _is_only_reformatted(store: Store, source: Source, path: str, content: str) -> bool:
    def now() -> str:
        from passdown.kinds.facts.anchors.parsing import whole_hash

        return whole_hash(*moves.parsable(store, path, moves.read(store, path)))

    stamped = stamped_words(store, source, path)
    return bool(stamped) and stamped == store.index.cached(f"words {path}", content, now)


def stamped_words(store: Store, source: Source, path: str) -> str:
    def committed() -> str:
        """For a source that was stamped with `sha256` alone."""
        from passdown.kinds.facts.anchors.parsing import FORMATTED, whole_hash

        old = _stamped_version(store, source) if path.lower().endswith(FORMATTED) else None
        return whole_hash(*moves.parsable(store, old.path, old.data)) if old else ""

    return str(source.get("words_sha256") or _of_stamp(store, source, "words", committed))


def _of_stamp(store: Store, source: Source, name: str, ask: Callable[[], str]) -> str:
    return moves.cached_for(store, str(source["path"]), f"{name} of {source['sha256']}", ask, "")


def _stamped_version(store: Store, source: Source) -> moves.Version | None:
    versions = moves.versions(store, [str(source["path"])])
    return next((v for v in versions if moves.text_hash(v.data) == source["sha256"]), None)


def _new_homes(
    store: Store, source: Source, path: str, pieces: Sequence[Watch]
) -> Iterator[tuple[Watch, str]]:
    """The file that each definition moved to unchanged. One that had its twin all along is none."""
    words = {piece: ["", *IDENTIFIER.findall(piece.name)][-1] for piece in pieces}
    holders = moves.files_with(store, sorted(set(words.values())), _CODE, path)
    for piece, word in words.items():
        files = sorted(holders.get(word, ()), key=lambda f: -moves.nearness(f, source["path"]))
        for file in files[:_MOST_CANDIDATES]:
            is_there = hashes(store, file, [piece]) == [piece.hash]
            if is_there and _definitions_then(store, source, file).get(piece.name) != piece.hash:
                yield piece, file
                break


def _definitions_then(store: Store, source: Source, path: str) -> dict[str, str]:
    """Another file's definitions in the commit that has the source as it was stamped."""

    def find_commit() -> str:
        old = _stamped_version(store, source)
        return old.commit if old else ""

    def parse() -> dict[str, str]:
        from passdown.kinds.facts.anchors.parsing import outline_of

        return _definitions(outline_of(*moves.parsable(store, path, moves.at(store, commit, path))))

    commit = _of_stamp(store, source, "commit", find_commit)
    with suppress(TimeoutError):
        return store.index.cached(f"definitions {commit} {path}", "", parse) if commit else {}
    return {}


def _definitions(outline: Outline) -> dict[str, str]:
    return {name: part.hash for name, part in outline.parts.items()}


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
    if not pieces:
        if not content:
            return Finding(names, f"{path} is gone", is_gone=True)
        if not source.get("rule") and _is_only_reformatted(store, source, path, content):
            return Finding(names)
        lost, changed = (
            _absent(store, path, quotes),
            "" if source.get("rule") else f"{path} changed",
        )
        return Finding(names, _lacks(path, lost) or changed, lost=lost)
    pieces += quotes
    now = dict(zip(pieces, hashes(store, path, pieces), strict=True))
    differing = [piece for piece in pieces if now[piece] != piece.hash]
    missing = [p for p in differing if p.how == PART and not now[p] and language_of(names[0])]
    moved = dict(_new_homes(store, source, path, missing))
    for home in sorted(set(moved.values())):  # a name or a value may have left inside a definition
        others = [piece for piece in differing if piece.how not in (PART, LINES)]
        moved |= dict.fromkeys(set(others) - set(_absent(store, home, others)), home)
    differing = [piece for piece in differing if piece not in moved]
    if differing and not content:
        return Finding(names, f"{path} is gone", differing, moved, is_gone=True)
    lost = _absent(store, path, [piece for piece in differing if not now[piece]])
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


def state(path: str, data: bytes, pieces: Sequence[Watch]) -> list[str]:
    """The hashes of what is watched, in one version of a file."""
    from passdown.kinds.facts.anchors.parsing import outline_of, whole_hash

    if not pieces:
        return [whole_hash(path, data) or moves.text_hash(data)]
    return [piece.hash_in(outline_of(path, data)) for piece in pieces]


def since_stamp(store: Store, source: Source, found: Finding) -> list[moves.Version]:
    """The versions back to the confirmed one, which is last. Nothing if git lacks it."""
    versions = []
    for version in moves.versions(store, found.names) if store.git.present else ():
        versions.append(version)
        if moves.text_hash(version.data) == source["sha256"]:
            return versions
    # The file may have had other edits between the stamp and its commit.
    stamped = [piece.hash for piece in found.differing] or [str(source.get("words_sha256"))]
    for n, version in enumerate(versions[:MOST_PARSED]):
        if state(version.path, version.data, found.differing) == stamped:
            return versions[: n + 1]
    return []


def _revert_since(store: Store, source: Source, found: Finding) -> str:
    """Name a commit that changed what is watched by reverting one from before the stamp."""
    versions = since_stamp(store, source, found)
    later = {version.summary.partition(": ")[2] for version in versions[:-1]}
    for version, before in pairwise(versions):
        if undone := re.fullmatch(r'(?i)revert\b:? ?"?(.*?)"?', version.summary.partition(": ")[2]):
            sides = [moves.parsable(store, each.path, each.data) for each in (version, before)]
            new, old = (state(*side, found.differing) for side in sides)
            if new != old and undone[1] not in later:
                return version.summary.partition(" ")[0]
    return ""


def _revert(store: Store, source: Source, found: Finding) -> str:
    """Name the commit that took back what a source had. A hook goes by the last answer."""
    name = f"revert of {source['sha256']} {hash_of(map(str, found.differing))}"
    if store.context.hasty:
        return str((store.index.kept(f"{name} {found.path}", "") or ["", ""])[1])
    ask = (
        partial(_revert_since, store, source, found)
        if moves.has_reverts(store, found.path)
        else str
    )
    return moves.cached_for(store, found.path, name, ask, "")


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
