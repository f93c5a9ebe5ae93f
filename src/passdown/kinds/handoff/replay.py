"""Work out how every chain stands from its briefs. `chains.py` keeps the result.

Each hazard, blocker and next action has givers: the briefs that said it, and did not merely carry
it on. It stands in a chain while a head holds it and one of its givers still counts. A later brief
ends those givers by leaving the item out, or from any chain by naming it in `ends`. So a drop
beats a branch that only carried the item, and a brief that says it again beats the drop.
"""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from copy import copy
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Any

from passdown.formats.markdown import item_text
from passdown.formats.problems import PassdownError
from passdown.formats.text import count
from passdown.kinds.handoff import tracks
from passdown.kinds.handoff.kind import BRIEF, TRACK, text_field, text_list
from passdown.kinds.handoff.records import salvaged
from passdown.kinds.handoff.tracks import FRESH_DAYS, PROJECT, Chain, Item
from passdown.store.index.records import Record
from passdown.store.store import Store
from passdown.worktree import stamps
from passdown.worktree.tree import Tree

if TYPE_CHECKING:
    from passdown.store.change import Change

_MOST_FILES = 200  # the newest in each folder of another worktree, of those that this one lacks


def is_brief(path: str, store: Store) -> bool:
    return BRIEF.holds(path, store) or TRACK.holds(path, store)


def stored(store: Store) -> dict[str, Record]:
    """Map paths to this worktree's briefs, with those that are broken or that git ignores."""
    found = {r.path: r for f in (BRIEF, TRACK) for r in store.index.of_kind(f.name, text=False)}
    unread = {problem.path for problem in store.index.problems() if is_brief(problem.path, store)}
    return found | _read(store.tree, unread | ({BRIEF.current(store)} - found.keys()), store)


def in_change(change: Change, undoing: str = "") -> Replay:
    """Replay the briefs as a write finds them, with those that it has put so far."""
    store = change.store
    briefs: dict[str, Any] = stored(store)
    for path in (BRIEF.current(store), *change.paths):
        if is_brief(path, store):
            briefs[path] = (brief := change.read(path)) and salvaged(brief, store)
    return Replay(filter(None, briefs.values()), store, undoing)


def _read(tree: Tree, paths: Iterable[str], store: Store) -> dict[str, Record]:
    documents = filter(None, map(tree.try_read, paths))
    return {document.path: salvaged(document, store) for document in documents}


def _moment(brief: Record) -> str:
    """Tell when the brief was written, as text that sorts, such as `2026-05-17_093000`."""
    return brief.id.partition("_")[2] if brief.date in brief.id else brief.date


class Replay:
    """Briefs by their paths, with who gave each of their items and which givers were ended."""

    def __init__(self, briefs: Iterable[Record], store: Store, undoing: str = "") -> None:
        self._store, self._current = store, BRIEF.current(store)
        self.briefs: dict[str, Record] = {}
        self._named: dict[str, list[Record]] = {}  # by an id that they have, or had before a merge
        self._givers: dict[str, dict[str, set[str]]] = {}  # by path, then by mark
        self._depth: dict[str, int] = {}
        self._ended: set[tuple[str, str]] = set()  # pairs of a mark and a giver
        self.undone = {undoing}  # paths
        self._add(list(briefs))

    def _add(self, briefs: list[Record]) -> None:
        for brief in briefs:
            self.briefs[brief.path] = brief
            for id in {brief.id, BRIEF.original_id(brief.id)}:
                self._named[id] = [*self._named.get(id, ()), brief]
        ordered = self.behind(briefs, but=self._givers)
        for brief in reversed(ordered):  # an undone correction undoes nothing
            if brief.path not in self.undone:
                self.undone.update(each.path for each in self.undone_by(brief))
        for brief in ordered:
            self._note_givers(brief)
        # An earlier brief may have ended what another worktree's holds.
        for brief in (*ordered, *(b for b in self.briefs.values() if "ends" in b.fields)):
            if brief.path not in self.undone:
                self._note_ends(brief)

    def _listed(self, brief: Record, key: str) -> list[Record]:
        """Find the briefs that a field may mean: those that have an id, then those that had it."""
        ids = text_list(brief.fields, key) or [text_field(brief.fields, key)]
        named = (each for id in ids for each in self._named.get(id, ()))
        others = (each for each in named if each.path not in (brief.path, self._current))
        return sorted(others, key=lambda each: each.id not in ids)

    def undone_by(self, brief: Record) -> list[Record]:
        listed = self._listed(brief, "undoes")
        return [each for each in listed if each.id in brief.fields["undoes"]] or listed

    def parents(self, brief: Record) -> list[Record]:
        """Find what a handoff carried on. A track names what it joined, and so does a winner."""
        previous = self._listed(brief, "supersedes")
        joining = [brief] if brief.kind == TRACK.name else previous
        return previous + [each for one in joining for each in self._listed(one, "merges")]

    def behind(self, briefs: list[Record], but: Container[str] = ()) -> list[Record]:
        """List these briefs and all that they carried on, oldest first, but for some paths."""
        ordered, entered = dict[str, Record](), set[str]()
        waiting = sorted(briefs, key=_moment, reverse=True)
        while waiting:
            if (brief := waiting[-1]).path not in entered:
                entered.add(brief.path)
                parents = (each for each in self.parents(brief) if each.path not in but)
                waiting += [each for each in parents if each.path not in entered]
            else:
                ordered.setdefault(brief.path, waiting.pop())
        return list(ordered.values())

    def line(self, brief: Record) -> list[Record]:
        """List the brief and those that it superseded in turn, oldest first."""
        found = [brief]
        while (parents := self.parents(brief)) and self._place(parents[0]) < self._place(brief):
            found.append(brief := parents[0])
        return found[::-1]

    def _note_givers(self, brief: Record) -> None:
        parents, undone = self.parents(brief), self.undone_by(brief)
        self._depth[brief.path] = self._depth.get(parents[0].path, 0) + 1 if parents else 0
        parents += [each for one in undone for each in self.parents(one)]  # what it brings back
        earlier = [self._givers.get(parent.path, {}) for parent in parents]
        restated, sections = text_list(brief.fields, "restated"), brief.data["sections"]
        restated += [sections[role][:6] for role in restated if role in sections]
        warned = {mark for mark, (role, _) in brief.data["items"].items() if role == "hazards"}
        found, corrected = {}, {each.path for each in undone}
        for mark in (*brief.data["items"], *sections.values()):
            givers = {giver for each in earlier for giver in each.get(mark, ())}
            # A correction gives what it spares. A hazard must stay its givers', for a later undo.
            lapsed = self.undone if undone and mark not in warned else corrected
            if givers <= lapsed or mark[:6] in restated:
                givers.add(brief.path)
            found[mark] = givers
        self._givers[brief.path] = found

    def _note_ends(self, brief: Record) -> None:
        named = (entry.partition(" ") for entry in text_list(brief.fields, "ends"))
        ended = [(mark, holder) for mark, _, id in named for holder in self._named.get(id, ())]
        # An id that two briefs have had may mean either, so it proves no drop. Nor does one without
        # a time, for a hazard: another branch may have given it to a brief that is not here.
        previous = self._listed(brief, "supersedes") * ("undoes" not in brief.fields)
        if [p.id for p in previous] == [brief.fields.get("supersedes")]:
            held, is_timed = previous[0].data["items"], re.search(r"_\d{6}", previous[0].id)
            left_out = held.keys() - brief.data["items"].keys()
            ended += [(m, previous[0]) for m in left_out if is_timed or held[m][0] != "hazards"]
        for mark, holder in ended:
            self._ended.update((mark, giver) for giver in self._givers[holder.path].get(mark, ()))

    def _counting(self, head: Record, mark: str) -> list[Record]:
        givers = self._givers[head.path][mark] - self.undone
        return [self.briefs[giver] for giver in givers if (mark, giver) not in self._ended]

    def hazards(self, briefs: list[Record]) -> dict[str, str]:
        """Map marks to the markdown of those hazards of the briefs whose givers still count."""
        return {
            mark: text
            for brief in briefs
            for mark, (role, text) in brief.data["items"].items()
            if role == "hazards" and self._counting(brief, mark)
        }

    def chains(self) -> list[Chain]:
        """Give the project's chain, then the open tracks and the closed, each newest first."""
        project = self.briefs.get(self._current)
        found = [self._chain([project, *self._listed(project, "merges")])] if project else []
        by_name: dict[str, list[Record]] = {}
        # An open head leads even if it is older: whoever closed the track had not seen it.
        heads = self._heads(list(self.briefs.values()))
        for head in sorted(heads, key=lambda r: (r.status != "closed", r.id), reverse=True):
            by_name.setdefault(head.data["track"], []).append(head)
        return found + [self._chain(heads) for heads in by_name.values()]

    @staticmethod
    def _heads(briefs: list[Record]) -> list[Record]:
        superseded = {id for brief in briefs for id in brief.keys["supersedes"]}
        return [b for b in briefs if b.kind == TRACK.name and b.id not in superseded]

    def _chain(self, heads: list[Record]) -> Chain:
        lead, sources, since = heads[0], {}, {}
        for role in lead.data["sections"]:
            # A branch may have carried on what an undone run said, where another head corrects it.
            head = next((h for h in heads if self._counting(h, h.data["sections"][role])), lead)
            if head is not lead:
                sources[role] = head.path
            givers = self._givers[head.path][head.data["sections"][role]]
            first = min((self.briefs[path] for path in givers), key=self._place)
            if (steps := self._depth[head.path] - self._depth[first.path]) > 0:
                since[role] = f"unchanged for {count(steps, 'handoff')}, since {first.date}"
        origin, settled = self._standing(lead)
        state = self.briefs[sources.get("state", lead.path)].data["state"]
        name, paths = lead.data.get("track", ""), {head.path: head.id for head in heads}
        about = (lead.id, lead.path, lead.date, lead.author, state)
        return Chain(origin, name, *about, settled, paths, sources, since, self._items(heads))

    def _place(self, brief: Record) -> tuple[int, str]:
        return self._depth[brief.path], brief.path

    def _items(self, heads: list[Record]) -> list[Item]:
        """List what the heads hold and no brief has ended, with the newest hazards first."""
        found: dict[str, Item] = {}
        for head in heads:
            for mark, (role, text) in head.data["items"].items():
                if not (givers := self._counting(head, mark)):
                    continue
                kept = any(mark in text_list(giver.fields, "keeps") for giver in givers)
                first = min(givers, key=self._place)
                given, depth = _moment(first), self._depth[first.path]
                item = Item(mark, role, text, item_text(text), given, depth, kept, [])
                found.setdefault(mark, item).holders.append(head.id)
        return list(found.values())

    def _standing(self, lead: Record) -> tuple[str, str]:
        """Tell a chain's origin, and the moment at which it landed or was closed."""
        if lead.kind != TRACK.name:
            return PROJECT, ""
        last = next(iter(self.parents(lead)), lead) if lead.status == "closed" else lead
        is_away = last.fields.get("branch", True)  # it is left out where it is the track's name
        landing = self._store.once(_landings).get(last.path) if is_away else None
        if landing is not None:
            origin = "closed track" if lead.status == "closed" else "landed track"
            return origin, max(landing, _moment(last))
        return ("closed track", _moment(lead)) if lead.status == "closed" else ("track", "")

    def of_worktree(self, tree: Tree, branch: str) -> dict[str, Any]:
        """Find the hazards that only the other worktree gave, and stamp the files that tell."""
        store, own = self._store, self._heads(list(self.briefs.values()))
        folders = [TRACK.folder(store), BRIEF.folder(store)]
        paths = [self._current, *(head.path for head in own if head.data["track"] == branch)]
        stamped = stamps.of_paths(tree.root, folders)
        paths += [path for folder in folders for path in self._only_in(tree, folder)]
        stamped |= stamps.of_paths(tree.root, paths)
        read = _read(tree, paths, store)
        for brief in read.values():
            if brief.id in self._named and brief.path in self.briefs:  # ours, perhaps edited there
                brief.fields = {"supersedes": brief.id}
            brief.path = f"{tree.root}/{brief.path}"
        both = copy(self)
        vars(both).update({k: copy(v) for k, v in vars(self).items() if k != "_store"})
        both._current = ""  # their brief may follow the one that is current here
        both._add(list(read.values()))
        heads = self._heads(list(read.values()))
        if project := read.get(self._current):
            heads += [project, *both._listed(project, "merges")]
        both.undone.update(self.briefs)  # what this worktree gave is no news
        items = [item for item in both._items(heads) if item.role == "hazards"]
        return {"stamps": stamped, "items": items}

    def _only_in(self, tree: Tree, folder: str) -> list[str]:
        with suppress(PassdownError, OSError):  # a link is that worktree's own trouble
            names = (name for name in tree.names(folder) if name.endswith(".md") and name[0] != ".")
            paths = {f"{folder}/{name}" for name in names} - self.briefs.keys()
            return sorted(paths, reverse=True)[:_MOST_FILES]
        return []


def _landings(store: Store) -> dict[str, str]:
    """Map each track's file on the default branch to the moment it came, if that was lately."""
    tips, now = store.git.tips(tracks.default_branch(store)), store.now()
    folder = ["--", f":(literal){TRACK.folder(store)}"]

    def ask_git() -> Iterator[tuple[str, str]]:
        for tip in tips:
            listed = store.git.ask("ls-tree", "-r", "-z", "--name-only", tip, *folder)
            yield from ((path, "") for path in listed.split("\0"))
        since = f"--since={now - timedelta(days=FRESH_DAYS + 1):%Y-%m-%d} 00:00 +0000"
        log = ["log", "-z", "-m", "--first-parent", "--no-renames", "--no-show-signature", since]
        log += ["--diff-filter=A", "--name-only", "--format=%x01%ct %P"]
        for commit in store.git.ask(*log, *tips, *folder).split("\1")[1:] if tips else ():
            header, *paths = (part.strip() for part in commit.split("\0"))
            time, *parents = header.split()
            # A shallow clone's first commit seems to add every file, and a clock may be wrong.
            if parents and int(time) <= (now + timedelta(days=1)).timestamp():
                moment = f"{datetime.fromtimestamp(int(time), UTC):%Y-%m-%d_%H%M%S}"
                yield from ((path, moment) for path in paths)

    return store.index.cached("landings", " ".join(tips), lambda: dict(ask_git()))
