"""Put the brief, the tracks and all hazards in force together, for `prime`, `status` and lists."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from passdown.formats.document import Document
from passdown.formats.problems import PassdownError
from passdown.formats.text import at_most, count, one_line
from passdown.formats.times import parse_date
from passdown.kinds.handoff import briefing, tracks
from passdown.kinds.handoff.artifact import TRACK, text_field
from passdown.kinds.handoff.layout import archive_folder, current_path, tracks_folder
from passdown.kinds.handoff.tracks import Chain
from passdown.store.findings import Topic
from passdown.store.kind import HEADLINE, WARNING, Part, PrimeRequest
from passdown.store.store import Store
from passdown.worktree.git import Git
from passdown.worktree.stamps import of_paths
from passdown.worktree.tree import Tree

_ALL_HAZARDS, _ALL_TRACKS = "passdown track hazards", "passdown track list"
_ORIGINS = {  # with the title and priority in prime
    "track": ("Hazards of other tracks", 6),
    "closed track": ("Hazards of closed tracks", 6),
    "worktree": ("Hazards in other worktrees, not merged here", 7),
}
_MOST_WORKTREES = 32  # those that handed off last
_MOST_FILES = 200  # the newest in each folder, of those that this worktree lacks


@dataclass
class Track:
    """One track. `landed` says that it is open and its latest brief reached the default branch."""

    name: str
    status: str  # open or closed
    state: str  # the first paragraph of its State
    age_days: int
    landed: bool
    current: bool  # a handoff here goes to it
    hazards: int
    id: str
    path: str
    author: str


@dataclass
class Hazard:
    origin: str  # project, track, closed track or worktree
    name: str  # of the track, or of the worktree's branch
    text: str


def listed(store: Store, chains: list[Chain]) -> list[Track]:
    landed, here, today = tracks.landed(chains, store), tracks.chosen(store), store.now().date()
    return [
        Track(
            chain.name,
            "open" if chain.is_open else "closed",
            chain.lead.data["state"],
            max((today - (parse_date(chain.lead.date) or today)).days, 0),
            chain.name in landed,
            chain.name == here,
            len(tracks.hazards(chain, store)),
            chain.lead.id,
            chain.lead.path,
            chain.lead.author,
        )
        for chain in chains
    ]


def _project_hazards(store: Store) -> dict[str, str]:
    brief = briefing.readable_outline(current_path(store), store)
    merged = briefing.merged_briefs(brief, store) if brief else {}
    briefs = [brief, *(briefing.readable_outline(path, store) for path in merged)]
    return {key: item for each in briefs if each for key, item in each["hazards"].items()}


def _beside(
    store: Store, chains: Iterable[Chain], shown: set[str]
) -> Iterator[tuple[str, str, str]]:
    """The origin, name and item of each hazard of these tracks and of other worktrees, once."""
    held = [
        ("track" if chain.is_open else "closed track", chain.name, tracks.hazards(chain, store))
        for chain in chains
    ]
    for path in dict.fromkeys(problem.path for problem in store.index.problems()):
        if TRACK.holds(path, store) and (broken := briefing.readable_outline(path, store)):
            held.append(("track", path, broken["hazards"]))
    held += [("worktree", *found) for found in in_other_worktrees(store)]
    for origin, name, hazards in held:
        yield from ((origin, name, hazards[key]) for key in reversed(hazards) if key not in shown)
        shown.update(hazards)


def in_force(store: Store) -> list[Hazard]:
    from passdown.formats.markdown import item_text

    project = _project_hazards(store)
    found = [("project", "", item) for item in project.values()]
    found += _beside(store, tracks.every(store), set(project))
    return [Hazard(origin, name, item_text(item)) for origin, name, item in found]


def parts(store: Store, request: PrimeRequest) -> Iterator[Part]:
    """The chosen track, the project's brief, and then what other tracks and worktrees add."""
    name, chains = tracks.chosen(store), tracks.every(store)
    own = tracks.open_here(store)
    others = [chain for chain in chains if not (own and chain.name == own.name)]
    project = _project_hazards(store)
    held = tracks.hazards(own, store) if own else {}
    beside = list(_beside(store, others, {*project, *held}))
    if own:
        yield from _own_parts(own, [held[key] for key in held if key not in project], store)
    elif name or name is None:
        yield _no_brief(name, store)
    for part in briefing.brief_parts(store):
        if name and part.priority == WARNING and not store.tree.exists(current_path(store)):
            continue  # a handoff here would not make the project's brief
        part = _of_project(part) if own else part
        # Urgent, so that tracks cannot crowd out the whole state.
        yield part._replace(priority=9) if (own or beside) and part.name == "state" else part
    for origin, (title, priority) in _ORIGINS.items():
        items = [_labelled(label, item) for source, label, item in beside if source == origin]
        key = f"{origin.replace(' ', '_')}_hazards"
        yield Part(key, title, items, priority, _ALL_HAZARDS, essential=True)
    yield from _other_tracks(listed(store, [c for c in others if c.is_open]), name == "")


def _no_brief(name: str | None, store: Store) -> Part:
    if name is None:
        line = "HEAD is detached: hand off with --track NAME."
    elif tracks.find(store, name):
        line = f"Track {name} is closed. A handoff reopens it."
    else:
        typed = tracks.alike(store, name) if store.context.track else ""
        line = f"Track {name} has no brief yet. {typed}A handoff starts it."
    return Part("track", "", [line], HEADLINE)


def _own_parts(chain: Chain, hazards: list[str], store: Store) -> Iterator[Part]:
    lead = chain.lead
    if not (brief := briefing.outline(lead.path, store)):
        return
    age = briefing.brief_age(lead.id, lead.path, store)
    yield Part("track", "", [f"Track {chain.name}, brief {lead.id}: {age}."], HEADLINE)
    faults = [f"The track's brief is invalid: {fault}" for fault in brief["errors"][:3]]
    yield Part("warnings", "", faults, WARNING, "passdown check")
    newest_first = {item: place for place, item in enumerate(brief["items"]["hazards"])}
    hazards.sort(key=lambda item: newest_first.get(item, -1))
    merged = {head.path: head for head in chain.heads[1:] if head.status != "closed"}
    for part in briefing.section_parts(brief, lead.path, merged, store):
        if part.name == "hazards":
            part = part._replace(items=hazards)
        if part.name != "merged_hazards":
            priority = {"state": 5, "pointers": 8, "other_sections": 15}.get(part.name)
            yield part._replace(name=f"own_{part.name}", priority=priority or part.priority)


def _of_project(part: Part) -> Part:
    """A part of the project's brief, as it reads after a track's own."""
    if part.name == "brief":
        return part._replace(items=[f"Project b{part.items[0][1:]}"])
    role = part.name.removeprefix("merged_")
    if role not in ("hazards", "blockers", "next", "state", "pointers", "other_sections"):
        return part
    title = f"Project: {part.title[0].lower()}{part.title[1:]}"
    return part._replace(title=title, priority=9 if role in ("blockers", "next") else part.priority)


def _labelled(name: str, item: str) -> str:
    if item[:2] in ("- ", "* ", "+ "):
        return f"- [{name}] {item[2:]}"
    # A table or a fence starts on a line of its own.
    gap = "\n" if item[0] in "|#>~" or item[:3] == "```" else " "
    return f"- [{name}]{gap}{item}".replace("\n", "\n  ")


def age_text(track: Track) -> str:
    return f"{count(track.age_days, 'day')} old" if track.age_days else "today"


def _other_tracks(others: list[Track], on_default: bool) -> Iterator[Part]:
    if on_default and (landed := [track.name for track in others if track.landed]):
        names = ", ".join(at_most(landed, 8))
        line = f"Landed, and can be closed with `passdown track close NAME`: {names}."
        yield Part("landed_tracks", "", [one_line(line, 500)], HEADLINE, _ALL_TRACKS)
    lines = [
        f"- {t.name} ({age_text(t)}{', landed' * t.landed}): {one_line(t.state, 80)}".rstrip(": ")
        for t in others
    ]
    yield Part("tracks", "Other tracks", lines, 25, _ALL_TRACKS, reserve=1500)


def topics(store: Store) -> Iterator[Topic]:
    """Tell `status` how the brief and the tracks stand."""
    with store.noting():
        yield from _brief_topics(store)
    yield from _track_topics(store)


def _brief_topics(store: Store) -> Iterator[Topic]:
    if brief := briefing.outline(path := current_path(store), store):
        items, age = brief["items"], briefing.brief_age(brief["id"], path, store)
        nouns = {"hazards": "hazard", "blockers": "blocker", "next": "next action"}
        held = [count(len(items[role]), noun) for role, noun in nouns.items() if items[role]]
        title = ", ".join([f"The brief is {age}", *held])
        state = [one_line(item) for item in items["state"][:1]]
        yield Topic("brief", title, 1, state, [brief["id"]], "passdown prime", waits=False)


def _track_topics(store: Store) -> Iterator[Topic]:
    every = listed(store, [chain for chain in tracks.every(store) if chain.is_open])
    every.sort(key=lambda track: (track.age_days, track.name))
    for name, title, command, waits in (
        ("tracks", "Open tracks", "passdown track list", False),
        ("landed_tracks", "Tracks that have landed", "passdown track close NAME", True),
    ):
        own = [track for track in every if track.landed == waits]
        lines = [f"{t.name} ({age_text(t)}): {t.state}".rstrip(": ") for t in own]
        yield Topic(name, title, len(own), lines, [t.id for t in own], command, waits)


def in_other_worktrees(store: Store) -> Iterator[tuple[str, dict[str, str]]]:
    """Each other worktree's label, with the hazards by key that this one has not seen."""
    roots = store.git.other_worktrees()
    watched = [current_path(store), tracks_folder(store)]
    own = of_paths(store.tree.root, [*watched, archive_folder(store)]) if roots else {}
    stamps = {root: list(of_paths(root, watched).values()) for root in roots}
    for root in sorted(roots, key=lambda root: max(stamps[root]), reverse=True)[:_MOST_WORKTREES]:
        read = partial(_unseen, Tree(root), store)
        found = store.index.cached(f"worktree {root!a}", ascii([own, stamps[root]]), read)
        if found:
            yield Git(root).branch() or root.replace("\\", "/").rpartition("/")[2], found


def _unseen(tree: Tree, store: Store) -> dict[str, str]:
    """The hazards that the tree's briefs added since the last one that both worktrees have.

    Older ones are in force here already, or were dropped here.
    """
    from passdown.kinds.handoff import brief_body
    from passdown.kinds.handoff.archive import id_of, predecessors
    from passdown.kinds.handoff.hazards import by_key

    project = _read(tree, [current_path(store)])
    tracked = _only_there(tree, store, tracks_folder(store))
    archived = _only_there(tree, store, archive_folder(store))
    briefs = {id_of(brief): brief for brief in (*archived, *tracked, *project)}
    superseded = {id for brief in tracked for id in predecessors(brief)}
    found: dict[str, str] = {}
    for head in (*project, *(brief for brief in tracked if id_of(brief) not in superseded)):
        id, seen = id_of(head), set()
        while id in briefs and id not in seen and not store.index.get(id):
            seen.add(id)
            id = text_field(briefs[id].readable_fields, "supersedes")
        known = {key for r in store.index.get(id) for key in by_key(brief_body.parse(r.text))}
        found |= {key: h for key, h in by_key(brief_body.of(head)).items() if key not in known}
    return found


def _only_there(tree: Tree, store: Store, folder: str) -> list[Document]:
    with suppress(PassdownError, OSError):
        names = {name for name in tree.names(folder) if name.endswith(".md") and name[0] != "."}
        newest = sorted(names.difference(store.tree.names(folder)), reverse=True)[:_MOST_FILES]
        return _read(tree, [f"{folder}/{name}" for name in newest])
    return []


def _read(tree: Tree, paths: list[str]) -> list[Document]:
    # A link or an oversized file is that worktree's own trouble.
    return list(filter(None, map(tree.try_read, paths)))
