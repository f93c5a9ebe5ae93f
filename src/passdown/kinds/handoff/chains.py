"""The project's brief, each track and each other worktree as a chain, and what stands in them.

A chain's heads are the briefs that its next handoff would carry on. While no brief has changed,
all of this comes from the index's cache: no file is parsed, and no process starts.
"""

import os
import re
from bisect import bisect
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from passdown.formats.times import parse_date
from passdown.kinds.handoff import tracks
from passdown.kinds.handoff.kind import BRIEF, TRACK
from passdown.kinds.handoff.tracks import FRESH_DAYS, PROJECT, WORKTREE, Chain, Item
from passdown.store.index.records import Record
from passdown.store.store import Store
from passdown.worktree import stamps
from passdown.worktree.git import Git
from passdown.worktree.tree import Tree

if TYPE_CHECKING:
    from passdown.kinds.handoff.replay import Replay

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


def every(store: Store) -> list[Chain]:
    """List this worktree's chains: the project's, the open tracks, and then the closed."""
    return store.once(_every)


def project(store: Store) -> Chain:
    return named(every(store)[:1], "") or Chain(PROJECT)


def named(chains: Iterable[Chain], name: str | None) -> Chain | None:
    return next((chain for chain in chains if chain.name == name), None)


def open_here(store: Store) -> Chain | None:
    """Find the chosen track, if it has a brief and is open."""
    chain = named(every(store), name) if (name := store.once(tracks.chosen)) else None
    return chain if chain and chain.is_open else None


def _replay(store: Store) -> "Replay":
    from passdown.kinds.handoff import replay

    return replay.Replay(replay.stored(store).values(), store)


def _stamp(store: Store) -> str:
    kinds = BRIEF.name, TRACK.name
    places = [n for n, (kind, _) in enumerate(store.places) if kind.name in kinds]
    files = store.index.digest(places)  # without a brief that git ignores
    return f"{files} {stamps.of_paths(store.tree.root, [BRIEF.current(store)])!a}"


def _every(store: Store) -> list[Chain]:
    has_tracks = store.tree.exists(TRACK.folder(store))
    tips = store.git.tips(tracks.default_branch(store)) if has_tracks else []
    stamp = f"{store.once(_stamp)} {tips}"
    rows = store.index.cached("every chain", stamp, lambda: store.once(_replay).chains())
    return [Chain._make([*row[:-1], [*map(Item._make, row[-1])]]) for row in rows]


def _other_worktrees(store: Store) -> list[str]:
    return store.git.other_worktrees()


def in_other_worktrees(store: Store) -> Iterator[Chain]:
    """Yield a chain for each other worktree, with the hazards that this one has not seen."""
    watched = [BRIEF.current(store), TRACK.folder(store)]

    def changed(root: str) -> int:
        return max(stamp[1] for stamp in stamps.of_paths(root, watched).values())

    roots = store.once(_other_worktrees)
    for root in sorted(roots, key=changed, reverse=True)[:_MOST_WORKTREES]:
        branch, name = Git(root).branch(), f"hazards of {root!a}"
        stamp = f"{store.once(_stamp)} {branch!a}"
        found = store.index.kept(name, stamp)
        if not (found and stamps.hold(root, found["stamps"])):
            found = store.once(_replay).of_worktree(Tree(root), branch)
            store.index.keep(name, stamp, found)
        label = branch or root.replace("\\", "/").rpartition("/")[2]
        yield Chain(WORKTREE, label, items=[*map(Item._make, found["items"])])


def days_since(moment: str, store: Store) -> int:
    today = store.once(Store.now).date()
    return max((today - (parse_date(moment[:10]) or today)).days, 0)


def hazards_in_force(store: Store) -> list[Standing]:
    """List every hazard once: the project's, the tracks', other worktrees', and then the aged."""
    return store.once(_hazards_in_force)


def _hazards_in_force(store: Store) -> list[Standing]:
    found, here = [], open_here(store)
    for chain in (each for each in (*every(store), *in_other_worktrees(store)) if each.items):
        for item in sorted(chain.held("hazards"), key=lambda item: -item.depth):
            origin = PROJECT if item.kept and chain.origin != WORKTREE else chain.origin
            is_own = origin == PROJECT or chain is here
            is_fresh = is_own or days_since(chain.settled, store) < FRESH_DAYS
            found.append(Standing(item, chain, origin, days_since(item.given, store), is_fresh))
    found.sort(key=lambda each: (each.origin != PROJECT, each.chain is not here, not each.is_fresh))
    return _once_each(found)


def for_recall(store: Store) -> tuple[list[tuple[str, str, str, str, bool]], list[str]]:
    """Give the hazards in force, and the paths that change when any worktree hands off."""
    if store.tree.is_file(brief := BRIEF.current(store)) and not store.index.is_current(brief):
        store.index.look_again()  # a hook's index misses an edit in place
    hazards = [
        (
            f"hazard-{h.item.mark}",
            h.text,
            h.chain.path or brief,
            f"{h.origin} {h.chain.name}".strip(),
            h.origin == WORKTREE,
        )
        for h in hazards_in_force(store)
    ]
    roots = ["", *store.once(_other_worktrees)]
    paths = [os.path.join(root, path) for root in roots for path in (brief, TRACK.folder(store))]
    return hazards, [*paths, os.path.join(store.git.common_folder, "worktrees")]


def _once_each(found: list[Standing]) -> list[Standing]:
    first = {each.item.mark: each for each in reversed(found)}
    return [each for each in found if first[each.item.mark] is each]


def project_work(store: Store, role: str) -> list[Standing]:
    """List the project's blockers or next actions, then those that tracks left, newest first."""
    return [each for each in store.once(_project_work) if each.item.role == role]


def _project_work(store: Store) -> list[Standing]:
    settled = sorted((chain for chain in every(store) if chain.settled), key=lambda c: c.settled)
    found, landings = [], [chain.settled for chain in settled]
    for chain in (project(store), *reversed(settled)):
        for item in chain.items:
            if item.role != "hazards":
                passed_by = len(landings) - bisect(landings, max(chain.settled, item.given))
                is_fresh = item.role != "next" or passed_by < MANY_LANDINGS
                age = days_since(item.given, store)
                found.append(Standing(item, chain, chain.origin, age, is_fresh, passed_by))
    return _once_each(found)


def renumbered(items: Iterable[str]) -> list[str]:
    """Close the gaps that finished items leave in a numbered list."""
    found, last = [], 0
    for item in items:
        if number := re.match(r"\d{1,9}(?=[.)] )", item):
            last = min(int(number[0]), last + 1)
        found.append(f"{last}{item[number.end() :]}" if number else item)
    return found


def aliases(store: Store) -> dict[str, tuple[str, str]]:
    path = chain.path if (chain := open_here(store)) else BRIEF.current(store)
    return {"brief": (path, "The current state, next actions and hazards.")}


def topic(store: Store) -> str:
    own = open_here(store)
    fresh = (each.item for each in project_work(store, "next") if each.is_fresh)
    return " ".join(i.markdown.lstrip("0123456789") for i in (own.held("next") if own else fresh))


def standing_text(brief: Record, store: Store) -> str:
    """Give a head's text with a blank for each line of an item that another brief has ended."""
    chain = next((chain for chain in every(store) if brief.path in chain.heads), None)
    if not chain:
        return brief.text
    held = "\n".join(text for _, text in brief.data.get("items", {}).values())
    standing = "\n".join(item.markdown for item in chain.items)
    ended = {*held.splitlines()} - {*standing.splitlines()}
    return "\n".join("" if line.rstrip("\r") in ended else line for line in brief.text.split("\n"))


STANDING = {BRIEF.name: standing_text, TRACK.name: standing_text}
