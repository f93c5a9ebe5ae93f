"""Start from a place in a file, and find the facts that watch it, even if it has moved there."""

import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import chain
from typing import Any, NamedTuple

from passdown.formats.text import salvage, with_newline
from passdown.kinds.facts import moves, sources
from passdown.kinds.facts.anchors.languages import language_of
from passdown.kinds.facts.anchors.outline import IDENTIFIER, LINES, PART, Outline, Watch, hash_of
from passdown.kinds.facts.reading import CONFIRMATION, KIND, examined, upkept
from passdown.kinds.facts.sources import File, Finding, examine
from passdown.store.index import reach
from passdown.store.index.records import Record
from passdown.store.store import Store
from passdown.worktree import stamps
from passdown.worktree.tree import is_within

_KEY = "watch"
_SEARCHED = "files searched for lost definitions"
_MOST_FOLLOWED = 200  # facts that watch one thing


class _Watched(NamedTuple):
    """A file as it was stamped, or with a `name` and a `hash` one of its definitions."""

    key: str
    path: str
    sha256: str
    name: str
    hash: str


def keys(fields: Mapping[str, Any]) -> Iterator[str]:
    """A fact's values for the key `watch`, which `_by_present_name` reads back."""
    for source in sources.watched(fields):
        pieces = sources.watches(source) if language_of(str(source["path"])) else []
        for piece in ["", *(piece for piece in pieces if piece.how == PART)]:
            yield f"{source['path']}\n{source['sha256']}\n{piece}"


def _confirmed(store: Store) -> Iterator[tuple[str, str]]:
    """Give each such value that a latest confirmation adds, with the claim that it is about."""
    for each in store.index.heads(CONFIRMATION):
        yield from ((key, each.keys["confirms"][0]) for key in each.data[_KEY])


def _by_present_name(store: Store) -> dict[str, list[_Watched]]:
    found: dict[str, list[_Watched]] = {}
    names_of = cache(partial(moves.names_of, store))
    confirmed = (key for key, _ in _confirmed(store))
    for key in dict.fromkeys([*store.index.key_values(_KEY, recallable=True), *confirmed]):
        path, sha256, piece = key.rsplit("\n", 2)
        hash, _, name = piece.partition(f" {PART} ")
        watched = _Watched(key, path, sha256, name, hash)
        found.setdefault(names_of(path, sha256)[-1], []).append(watched)
    return found


def _lost(store: Store, path: str, watched: list[_Watched]) -> list[_Watched]:
    """List the watched definitions that a file no longer has."""
    with suppress(moves.TooLargeError):
        content = any(each.name for each in watched) and sources.content_hash(store, path)
        doubted = [each for each in watched if each.name and each.sha256 != content]
        parts = File(store, path).parts() if doubted else {}
        return [each for each in doubted if each.name not in parts]
    return []


def _named_in(store: Store, path: str, names: dict[str, list[str]]) -> list[str]:
    """List the names, such as `Pay.retry`, of which a file of code has every word."""
    text = salvage(moves.read(store, path)) if names and language_of(path) else ""
    words = set(IDENTIFIER.findall(text))
    return [name for name, own in names.items() if text and words.issuperset(own)]


def _with_words(watched: Iterable[_Watched]) -> dict[str, list[str]]:
    return {each.name: IDENTIFIER.findall(each.name) for each in watched if each.name}


def _held(store: Store, path: str, lost: list[_Watched], names: list[str]) -> list[str]:
    """List the keys of the lost definitions that stand unchanged in a file with these names."""
    with suppress(moves.TooLargeError):
        named = [each for each in lost if each.name in names]
        parts = File(store, path).parts() if named else {}
        return [e.key for e in named if e.name in parts and parts[e.name][0] == e.hash]
    return []


def _leading_to(store: Store, paths: Sequence[str]) -> Iterator[str]:
    """Give the keys of the files that were renamed to these paths, and of definitions in them."""
    files, lost = _by_present_name(store), list[_Watched]()
    names = _with_words(chain(*files.values()))
    held = {path: _named_in(store, path, names) for path in paths}
    anywhere = set[str]().union(*held.values())
    for name, watched in files.items():
        renamed = [each.key for each in watched if each.path != name and not each.name]
        if renamed and any(is_within(name, path) for path in paths):
            yield from renamed
        if any(each.name in anywhere for each in watched):
            lost += _lost(store, name, watched)
    for path in paths:
        yield from _held(store, path, lost, held[path])


def moved_to(store: Store, paths: Sequence[str]) -> Iterator[tuple[Record, str]]:
    """The facts whose file or definition has moved to one of these paths, each with its place."""
    is_hook = store.context.hasty and store.git.present
    places = reach.moved_places(store.index.query, store.tree.root) if is_hook else None
    if places is not None and not any(is_within(p, path) for p in places for path in paths):
        return
    leads: list[str] = []
    with suppress(TimeoutError):  # those that were found by then stay
        leads.extend(_leading_to(store, paths))
    has_facts = leads or any(store.index.count_with_key("source", path) for path in paths)
    if is_hook and places is None and not has_facts:  # whose labels need the parsers' time
        spent, store.seconds_on_sources = store.seconds_on_sources, 0.0  # it gets its own time
        with suppress(TimeoutError):
            _keep_places(store)
        store.seconds_on_sources = spent
    keyed = [(_KEY, key) for key in leads]
    keyed += [("claim", c) for key, c in _confirmed(store) if key in leads] if leads else []
    records = {r.id: r for pair in keyed for r in store.index.recallable(*pair, _MOST_FOLLOWED)}
    for record in records.values():
        for found in examined(record, store):
            for place in {*found.names[1:][-1:], *found.moved.values()}:
                if any(is_within(place, path) for path in paths):
                    yield record, place


def _keep_places(store: Store) -> None:
    """Work out where everything went, and keep that in the index for the hooks that follow.

    In an aged store, most files mention some lost name. A hook that asks about its own file there
    takes 6.6 bare starts, and one that ends at this list 3.0.

    Raises TimeoutError once the hook's time is spent. Each step is kept, so the next gets further.
    """
    began, version = time.time_ns(), reach.version(store.index.query)
    files, lost = _by_present_name(store), dict[str, list[_Watched]]()
    for name, watched in files.items():
        moves.time_left(store)
        if own := _lost(store, name, watched):
            lost[name] = own
    places = {name for name, watched in files.items() for each in watched if each.path != name}
    rests_on = {*files, *(each.path for watched in files.values() for each in watched)}
    if lost:
        # What has left its file since the last commit may yet be pasted into one that names it.
        edited = store.git.uncommitted(store.settings.root)
        moving = {each.name for path in edited for each in lost.get(path, ())}
        for path, names, is_home in _searched(store, [*chain(*lost.values())]):
            if is_home:
                places.add(path)
            if is_home or moving.intersection(names):
                rests_on.add(path)
    if lost or not all(map(store.tree.exists, rests_on)):
        rests_on.update(moves.files_of_git(store))
    moves.time_left(store)  # or an answer from git may be missing
    if settled := stamps.settled(store.tree.root, rests_on, began):
        store.index.keep(reach.MOVES, reach.note(version, settled, sorted(places)), None)


def _searched(store: Store, lost: list[_Watched]) -> list[tuple[str, list[str], bool]]:
    """Give each file of code with the lost names in it, and whether it holds such a definition."""
    began, names = time.time_ns(), _with_words(lost)
    sought = hash_of(sorted(each.key for each in lost))
    known = store.index.kept(_SEARCHED, sought) or {}
    now = stamps.of_paths(store.tree.root, filter(language_of, store.git.files()))
    try:
        for path, stamp in now.items():
            if path not in known or known[path][0] != stamp:
                moves.time_left(store)
                with moves.spending(store):
                    named = _named_in(store, path, names)
                is_home = bool(_held(store, path, lost, named))
                known[path] = [stamps.settles_at(stamp) < began and stamp, named, is_home]
    finally:
        store.index.keep(_SEARCHED, sought, {path: known[path] for path in now if path in known})
    return [(path, known[path][1], known[path][2]) for path in now]


def _watched_lines(
    store: Store, path: str, records: Sequence[Record]
) -> Iterator[tuple[str, range]]:
    plain = Outline(with_newline(salvage(moves.read(store, path))))

    @cache
    def parts() -> dict[str, tuple[str, Any]]:
        with suppress(TimeoutError):
            return File(store, path).parts()
        return {}

    def spans(piece: Watch) -> Iterable[tuple[int, int]]:
        """Give its first and last lines. Where no parser says, go by the lines with its name."""
        if piece.how == LINES:
            return [piece.span_in(plain) or piece.span]
        if piece.how != PART:
            return plain.spans_with(piece.name)
        return parts().get(piece.name, ("", ()))[1] or plain.spans_with(piece.name.split(".")[-1])

    for record in records:
        for source in sources.watched(upkept(record, store)):
            found = Finding(store, source) if source["path"] == path else examine(store, source)
            here = (p for p in sources.watches(source) if found.moved.get(p, found.path) == path)
            yield from ((record.id, range(a, b + 1)) for p in here for a, b in spans(p))


WATCHED_LINES = {KIND: _watched_lines}
