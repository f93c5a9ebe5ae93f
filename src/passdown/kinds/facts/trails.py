"""Find the facts whose file or definition has moved, starting from where it is now."""

import os
from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

from passdown.formats.text import salvage
from passdown.kinds.facts import moves, sources
from passdown.kinds.facts.anchors.languages import language_of
from passdown.kinds.facts.anchors.outline import hash_of
from passdown.kinds.facts.anchors.watches import PART, Watch
from passdown.store.index.records import Record
from passdown.store.store import Store
from passdown.worktree import quiet
from passdown.worktree.tree import is_within

_KEY = "watch"
_MOST_FOLLOWED = 200  # facts that watch one thing


class _Watched(NamedTuple):
    """A file as it was stamped, or one of its definitions."""

    key: str
    path: str
    sha256: str
    definition: Watch | None


def keys(record: Record) -> Iterator[str]:
    """A fact's values for the key `watch`, which `_by_present_name` reads back."""
    for source in sources.watched(record.fields):
        pieces = sources.watches(source) if language_of(str(source["path"])) else []
        for piece in ["", *(piece for piece in pieces if piece.how == PART)]:
            yield f"{source['path']}\n{source['sha256']}\n{piece}"


def _by_present_name(store: Store) -> dict[str, list[_Watched]]:
    found: dict[str, list[_Watched]] = {}
    names_of = cache(partial(moves.names_of, store))
    for key in store.index.recallable_values(_KEY):
        path, sha256, piece = key.rsplit("\n", 2)
        watched = _Watched(key, path, sha256, Watch.read(piece))
        found.setdefault(names_of(path, sha256)[-1], []).append(watched)
    return found


def _lost(store: Store, path: str, watched: list[_Watched]) -> list[tuple[str, Watch]]:
    """The watched definitions that a file no longer has, each with its key."""
    defined = [(each, each.definition) for each in watched if each.definition]
    content = sources.content_hash(store, path) if defined else None
    doubted = [(each.key, piece) for each, piece in defined if each.sha256 != content]
    hashes = sources.hashes(store, path, [piece for _, piece in doubted]) if doubted else []
    return [pair for pair, now in zip(doubted, hashes, strict=True) if not now]


def _named_in(store: Store, path: str, names: list[str]) -> list[str]:
    def find() -> list[str]:
        return quiet.named_in(salvage(sources.read(store, path)), names)

    content = sources.content_hash(store, path) if names and language_of(path) else None
    stamp = f"{content} {hash_of(names)}"
    return store.index.cached(f"defined {path}", stamp, find) if content else []


def _leading_to(store: Store, paths: Sequence[str]) -> Iterator[str]:
    """The keys of the files that were renamed to these paths, and of the definitions in them."""
    files = _by_present_name(store)
    names = sorted({w.definition.name for each in files.values() for w in each if w.definition})
    held = {path: set(_named_in(store, path, names)) for path in paths}
    anywhere = set[str]().union(*held.values())
    lost: list[tuple[str, Watch]] = []
    for name, watched in files.items():
        renamed = [each.key for each in watched if each.path != name and not each.definition]
        if renamed and any(is_within(name, path) for path in paths):
            yield from renamed
        if any(each.definition and each.definition.name in anywhere for each in watched):
            lost += _lost(store, name, watched)
    for path in paths:
        if named := [(key, piece) for key, piece in lost if piece.name in held[path]]:
            hashes = sources.hashes(store, path, [piece for _, piece in named])
            yield from (key for (key, p), now in zip(named, hashes, strict=True) if now == p.hash)


def moved_to(store: Store, paths: Sequence[str]) -> Iterator[tuple[Record, str]]:
    """The facts whose file or definition has moved to one of these paths, each with its place."""
    leads = dict.fromkeys(_leading_to(store, paths))
    records = {r.id: r for key in leads for r in store.index.recallable(_KEY, key, _MOST_FOLLOWED)}
    for record in records.values():
        for source in sources.watched(record.fields):
            found = sources.examine(store, source)
            for place in {*found.names[1:][-1:], *found.moved.values()}:
                if any(is_within(place, path) for path in paths):
                    yield record, place


def trails(store: Store) -> Iterator[quiet.Trails]:
    """Where `moved_to` may find anything. Raises TimeoutError if a hook has no time to say."""
    files, lost = _by_present_name(store), set[str]()
    for name, watched in files.items():
        moves.time_left(store)  # each answer is kept, so a later hook gets further
        lost.update(piece.name for _, piece in _lost(store, name, watched))
    cited = {each.path for watched in files.values() for each in watched}
    rests_on = [os.path.join(store.tree.root, path) for path in {*cited, *files}]
    if not all(map(os.path.lexists, rests_on)):
        rests_on += [os.path.join(store.git.folder, n) for n in ("index", "HEAD", "logs/HEAD")]
        rests_on.append(moves.shallow_file(store))
    yield quiet.Trails(list(files), sorted(lost), rests_on)
