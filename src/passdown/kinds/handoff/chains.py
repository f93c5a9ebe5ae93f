"""The project's brief, each track and each other worktree as a chain, and what stands in them.

A chain's heads are the briefs that its next handoff would carry on. While no brief has changed,
all of this comes from the index's cache: no file is parsed, and no process starts.
"""

from __future__ import annotations

import os
from bisect import bisect
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from passdown.formats.times import parse_date
from passdown.kinds.handoff import tracks
from passdown.kinds.handoff.artifact import BRIEF, TRACK
from passdown.kinds.handoff.layout import current_path, tracks_folder
from passdown.kinds.handoff.tracks import FRESH_DAYS, PROJECT, WORKTREE, Chain, Item
from passdown.worktree import stamps
from passdown.worktree.git import Git
from passdown.worktree.tree import Tree

if TYPE_CHECKING:
    from passdown.kinds.handoff.replay import Replay
    from passdown.store.change import Change
    from passdown.store.store import Store

MANY_LANDINGS = 5
_MOST_WORKTREES = 32  # those that handed off last


class Standing(NamedTuple):
    """An item as a run meets it: where it stands, how old it is, and whether it is told unasked."""

    item: Item
    chain: Chain
    origin: str  # the chain's, but `project` for a hazard that was kept
    age_days: int
    # `prime` shows a fresh hazard, and chooses facts by a fresh action.
    # Any other hazard is in force too, but comes only when it matters.
    is_fresh: bool
    passed_by: int = 0  # how many tracks have landed since a next action was given

    @property
    def text(self) -> str:
        return self.item.text


def days_since(moment: str, store: Store) -> int:
    today = store.now().date()
    return max((today - (parse_date(moment[:10]) or today)).days, 0)


def hazards_in_force(store: Store) -> list[Standing]:
    """List every hazard once: the project's, the tracks', other worktrees', and then the aged."""
    found, here = [], open_here(store)
    for chain in (*every(store), *in_other_worktrees(store)):
        for item in sorted(chain.held("hazards"), key=lambda item: -item.depth):
            origin = PROJECT if item.kept and chain.origin != WORKTREE else chain.origin
            is_own = origin == PROJECT or chain is here
            is_fresh = is_own or days_since(chain.settled, store) < FRESH_DAYS
            found.append(Standing(item, chain, origin, days_since(item.given, store), is_fresh))
    found.sort(key=lambda each: (each.origin != PROJECT, each.chain is not here, not each.is_fresh))
    return _once_each(found)


def for_recall(store: Store) -> tuple[list[tuple[str, str, str, str, bool]], list[str]]:
    """Give the hazards in force, and the paths that change when any worktree hands off."""
    if store.tree.is_file(brief := current_path(store)) and not store.index.is_current(brief):
        store.index.look_again()  # a hook's index misses an edit in place
    hazards = [
        (
            f"hazard-{h.item.mark}",
            h.text,
            h.chain.path or current_path(store),
            f"{h.origin} {h.chain.name}".strip(),
            h.origin == WORKTREE,
        )
        for h in hazards_in_force(store)
    ]
    roots, watched = ["", *store.git.other_worktrees()], [current_path(store), tracks_folder(store)]
    paths = [os.path.join(root, path) for root in roots for path in watched]
    return hazards, [*paths, os.path.join(store.git.common_folder, "worktrees")]


def _once_each(found: list[Standing]) -> list[Standing]:
    first = {each.item.mark: each for each in reversed(found)}
    return [each for each in found if first[each.item.mark] is each]


def project_work(store: Store, role: str) -> list[Standing]:
    """List the project's blockers or next actions, then those that tracks left, newest first."""
    settled = sorted((chain for chain in every(store) if chain.settled), key=lambda c: c.settled)
    found, landings = [], [chain.settled for chain in settled]
    for chain in (project(store), *reversed(settled)):
        for item in chain.held(role):
            passed_by = len(landings) - bisect(landings, max(chain.settled, item.given))
            is_fresh = role != "next" or passed_by < MANY_LANDINGS
            age = days_since(item.given, store)
            found.append(Standing(item, chain, chain.origin, age, is_fresh, passed_by))
    return _once_each(found)


def every(store: Store) -> list[Chain]:
    """List this worktree's chains: the project's, the open tracks, and then the closed."""
    return store.once(_every)


def project(store: Store) -> Chain:
    return named(every(store)[:1], "") or Chain(PROJECT)


def named(chains: Iterable[Chain], name: str | None) -> Chain | None:
    return next((chain for chain in chains if chain.name == name), None)


def open_here(store: Store) -> Chain | None:
    """Find the chosen track, if it has a brief and is open."""
    chain = named(every(store), name) if (name := tracks.chosen(store)) else None
    return chain if chain and chain.is_open else None


def in_change(change: Change) -> list[Chain]:
    """List the chains as a write finds them, with the briefs that it has put so far."""
    from passdown.kinds.handoff import records, replay

    store = change.store
    briefs: dict[str, Any] = replay.stored(store)
    for path in (current_path(store), *change.paths):
        if replay.is_brief(path, store):
            briefs[path] = (brief := change.read(path)) and records.salvaged(brief, store)
    return replay.Replay(filter(None, briefs.values()), store).chains()


def _replay(store: Store) -> Replay:
    from passdown.kinds.handoff import replay

    return replay.Replay(replay.stored(store).values(), store)


def _stamp(store: Store) -> str:
    kinds = BRIEF.name, TRACK.name
    places = [n for n, (kind, _) in enumerate(store.places) if kind.name in kinds]
    files = store.index.digest(places)  # without a brief that git ignores
    return f"{files} {stamps.of_paths(store.tree.root, [current_path(store)])!a}"


def _every(store: Store) -> list[Chain]:
    has_tracks = store.tree.exists(tracks_folder(store))
    tips = store.git.tips(tracks.default_branch(store)) if has_tracks else []
    stamp = f"{store.once(_stamp)} {tips}"
    rows = store.index.cached("chains", stamp, lambda: store.once(_replay).chains())
    return [Chain._make([*row[:-1], [*map(Item._make, row[-1])]]) for row in rows]


def in_other_worktrees(store: Store) -> Iterator[Chain]:
    """Yield a chain for each other worktree, with the hazards that this one has not seen."""
    watched = [current_path(store), tracks_folder(store)]

    def changed(root: str) -> int:
        return max(stamp[1] for stamp in stamps.of_paths(root, watched).values())

    for root in sorted(store.git.other_worktrees(), key=changed, reverse=True)[:_MOST_WORKTREES]:
        branch, name = Git(root).branch(), f"worktree {root!a}"
        stamp = f"{store.once(_stamp)} {branch!a}"
        found = store.index.kept(name, stamp)
        if not (found and stamps.hold(root, found["stamps"])):
            found = store.once(_replay).of_worktree(Tree(root), branch)
            store.index.keep(name, stamp, found)
        label = branch or root.replace("\\", "/").rpartition("/")[2]
        yield Chain(WORKTREE, label, items=[*map(Item._make, found["items"])])
