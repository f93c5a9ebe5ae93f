"""Put the brief, the tracks and all hazards in force together, for `prime` and `status`."""

from collections.abc import Iterable, Iterator

from passdown.formats.problems import PassdownError
from passdown.formats.text import command_line, count, one_line
from passdown.kinds.handoff import briefing, chains, tracks
from passdown.kinds.handoff.artifact import merged_records
from passdown.kinds.handoff.chains import Standing
from passdown.kinds.handoff.layout import current_path
from passdown.kinds.handoff.tracks import PROJECT, Chain
from passdown.store.findings import Topic
from passdown.store.kind import HEADLINE, WARNING, Part, PrimeRequest
from passdown.store.store import Store
from passdown.worktree.tree import STATE

PRIMED = "\n"  # stands in for a chain's name, among those that a run has read
_ALL_HAZARDS, _ALL_WORK = "passdown track hazards", "passdown prime --budget 99000"
_ORIGINS = {  # with the title and priority in prime
    "track": ("Hazards of other tracks", 6),
    "worktree": ("Hazards in other worktrees, not merged here", 7),
    "landed track": ("Hazards of landed tracks", 8),
    "closed track": ("Hazards of closed tracks", 8),
}
_TITLES = {"hazards": "Hazards", "blockers": "Blockers", "next": "Next actions", "state": "State"}
_TITLES |= {"pointers": "Pointers", "others": "Also in the brief"}
# The priorities of those sections: in the project's brief alone, in a track, and after a track.
_ALONE, _IN_TRACK, _AFTER_TRACK = (2, 3, 4, 10, 60, 70), (2, 3, 4, 5, 8, 15), (2, 9, 9, 9, 60, 70)


def parts(store: Store, request: PrimeRequest) -> Iterator[Part]:
    """Offer the chosen track, the project's brief, and what other tracks and worktrees add."""
    name, own, project = tracks.chosen(store), chains.open_here(store), chains.project(store)
    hazards = chains.hazards_in_force(store)
    beside = [h for h in hazards if h.is_fresh and h.origin != PROJECT and h.chain is not own]
    if own:
        yield from _heading(own, store)
        held = [each for each in hazards if each.chain is own and each.origin != PROJECT]
        work = [Standing(i, own, "", 0, True) for i in own.items if i.role != "hazards"]
        for part in _sections(own, held + work, _IN_TRACK, store):
            yield part._replace(name=f"own_{part.name}")
    elif name != "":
        yield Part("track", "", [_no_brief(name, store)], HEADLINE)
    if not name or store.tree.exists(current_path(store)):  # else a handoff here would not make it
        yield from _heading(project, store, "Project brief" if own else "Brief")
    held = [each for each in hazards if each.origin == PROJECT]
    work = [each for role in ("blockers", "next") for each in chains.project_work(store, role)]
    work = [each for each in work if each.chain is not own]
    fresh = held + [each for each in work if each.is_fresh]
    for part in _sections(project, fresh, _AFTER_TRACK if own else _ALONE, store):
        title = f"Project: {part.title[0].lower()}{part.title[1:]}" if own else part.title
        is_crowded = part.name == "state" and beside  # so that tracks cannot take all of its room
        part = part._replace(title=title, reserve=3000 * part.essential)
        yield part._replace(priority=9) if is_crowded else part
    passed = [_line(each, project) for each in work if not each.is_fresh]
    title = "Older next actions, which `handoff --done` finishes"
    yield Part("older_next", title, passed, 35, _ALL_WORK, reserve=1500)
    yield from briefing.plan_parts(
        [link for chain in (own, project) for link in briefing.links_of(chain, store)], store
    )
    for origin, (title, priority) in _ORIGINS.items():
        items = [_labelled(h.chain.name, h.item.markdown) for h in beside if h.origin == origin]
        key = f"{origin.replace(' ', '_')}_hazards"
        yield Part(key, title, items, priority, _ALL_HAZARDS, essential=True)
    if aged := sum(not each.is_fresh for each in hazards):
        line = f"Also in force: {count(aged, 'older hazard')} (`{_ALL_HAZARDS}`)."
        yield Part("older_hazards", "", [line], HEADLINE)
    others = (chain for chain in _at_work(store) if chain.name != name)
    lines = [f"- {_track_line(chain, one_line(chain.state, 80), store)}" for chain in others]
    yield Part("tracks", "Other tracks", lines, 25, "passdown track list", reserve=1500)
    run = store.context.session or store.run
    if run and store.may_write and not request.essentials and store.tree.exists(STATE):
        read = {chain.name: chain.id for chain in (project, own) if chain}
        store.seen.note_briefs(run, {PRIMED: "", **read})


def _no_brief(name: str | None, store: Store) -> str:
    if name is None:
        return "HEAD is detached: hand off with --track NAME."
    names = [chain.name for chain in chains.every(store)]
    if name in names:
        return f"Track {name} is closed. A handoff reopens it."
    typed = tracks.alike(name, names) if store.context.track else ""
    return f"Track {name} has no brief yet. {typed}A handoff starts it."


def _heading(chain: Chain, store: Store, noun: str = "") -> Iterator[Part]:
    """Offer the line that names the chain's brief, and what is wrong with that brief."""
    path, whose = chain.path or current_path(store), "track's brief" if chain.name else "brief"
    try:
        brief = briefing.outline(path, store)
        trouble = "There is no brief yet. End this run with `passdown handoff`."
    except PassdownError as fault:
        brief, trouble = None, f"The {whose} cannot be read: {fault.message}"
    if brief is None:
        yield Part("warnings", "", [trouble], WARNING)
        return
    noun, age = noun or f"Track {chain.name}, brief", briefing.brief_age(brief["id"], path, store)
    line = f"{noun} {brief['id'] or path}: {age}."
    yield Part("track" if chain.name else "brief", "", [line], HEADLINE)
    faults = [f"The {whose} is invalid: {fault}" for fault in brief["errors"][:3]]
    faults += [
        f"The merged brief {id} is missing, and its hazards with it. Run `passdown resolve`."
        for id in brief["merges"]
        if not (chain.name or merged_records(store, id))
    ]
    in_conflict = any((p.path, p.code) == (path, "conflict") for p in store.index.problems())
    if in_conflict and not tracks.enabled(store):
        faults.append(f"After `passdown resolve`, {tracks.SUGGESTION}")
    yield Part("warnings", "", faults, WARNING, "passdown check")


def _sections(
    chain: Chain, standing: list[Standing], priorities: Iterable[int], store: Store
) -> Iterator[Part]:
    """Offer a chain's sections. What only a merged head holds has a title of its own."""
    for (role, title), priority in zip(_TITLES.items(), priorities, strict=True):
        path = chain.sources.get(role, chain.path)
        brief = (path and briefing.readable_outline(path, store)) or {}
        lead = chain.heads.get(path, "")
        by_head, more = {lead: list(brief.get(role, ()))}, command_line("passdown show", path)
        since = chain.since.get(role)
        for each in (each for each in standing if each.item.role == role):
            is_merged = each.chain is chain and lead not in each.item.holders
            head = each.item.holders[0] if is_merged else lead
            by_head.setdefault(head, []).append(_line(each, chain))
            if each.chain is not chain:
                since, more = None, _ALL_HAZARDS if role == "hazards" else _ALL_WORK
        name, essential = "other_sections" if role == "others" else role, role == "hazards"
        own = f"{title} ({since})" if since else title
        yield Part(name, own, by_head.pop(lead), priority, more, essential=essential)
        for id, items in by_head.items():
            merged, more = f"{title} from the merged {id}", command_line("passdown show", id)
            yield Part(f"merged_{role}", merged, items, priority, more, essential=essential)


def _line(standing: Standing, chain: Chain) -> str:
    """Give an item of the chain's. An action that a track left, or that was passed by, says so."""
    text = standing.item.markdown
    if standing.item.role == "hazards" or (standing.chain is chain and standing.is_fresh):
        return text
    notes = [standing.chain.name, age_text(standing.age_days)]
    notes += [] if standing.is_fresh else [f"passed by {standing.passed_by} landings"]
    return f"- {standing.text} ({', '.join(filter(None, notes))})".replace("\n", "\n  ")


def _labelled(name: str, item: str) -> str:
    if item[:2] in ("- ", "* ", "+ "):
        return f"- [{name}] {item[2:]}"
    # A table or a fence starts on a line of its own.
    gap = "\n" if item[0] in "|#>~" or item[:3] == "```" else " "
    return f"- [{name}]{gap}{item}".replace("\n", "\n  ")


def age_text(days: int) -> str:
    return f"{count(days, 'day')} old" if days else "today"


def _at_work(store: Store) -> list[Chain]:
    return [chain for chain in chains.every(store) if chain.origin == "track"]


def _track_line(chain: Chain, state: str, store: Store) -> str:
    return f"{chain.name} ({age_text(chains.days_since(chain.date, store))}): {state}".rstrip(": ")


def topics(store: Store) -> Iterator[Topic]:
    """Tell `status` how the brief and the tracks stand."""
    with store.noting():
        if brief := briefing.outline(path := current_path(store), store):
            sizes = {
                "hazard": sum(h.origin == PROJECT for h in chains.hazards_in_force(store)),
                "blocker": len(chains.project_work(store, "blockers")),
                "next action": len(chains.project_work(store, "next")),
            }
            held = [count(size, noun) for noun, size in sizes.items() if size]
            title = f"The brief is {briefing.brief_age(brief['id'], path, store)}"
            state, ids = [one_line(item) for item in brief["state"][:1]], [brief["id"]]
            yield Topic("brief", ", ".join([title, *held]), 1, state, ids, "passdown prime", False)
    at_work = sorted(_at_work(store), key=lambda c: (chains.days_since(c.date, store), c.name))
    lines = [_track_line(chain, chain.state, store) for chain in at_work]
    ids = [track.id for track in at_work]
    yield Topic("tracks", "Open tracks", len(ids), lines, ids, "passdown track list", waits=False)
