"""Put the brief, the tracks, the plans and the notes together, for `prime` and `status`."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from passdown.formats.document import Document
from passdown.formats.problems import PassdownError, errors_in
from passdown.formats.text import command_line, count, one_line
from passdown.formats.times import parse_date
from passdown.kinds.handoff import chains, links, tracks
from passdown.kinds.handoff.chains import Standing
from passdown.kinds.handoff.kind import BRIEF, NOTE, PLAN, TRACK, day_of, text_field, text_list
from passdown.kinds.handoff.tracks import PROJECT, Chain
from passdown.store.answers import HEADLINE, WARNING, Part, PrimeRequest
from passdown.store.index.records import Record
from passdown.store.store import Store
from passdown.worktree.tree import STATE

if TYPE_CHECKING:
    from passdown.store.findings import Topic

_MOST_PLANS = 30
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
_ITEM_ROLES = ("hazards", "blockers", "next")
# The priorities of those sections: in the project's brief alone, in a track, and after a track.
_ALONE, _IN_TRACK, _AFTER_TRACK = (2, 3, 4, 10, 60, 70), (2, 3, 4, 5, 8, 15), (2, 9, 9, 9, 60, 70)


def parts(store: Store, request: PrimeRequest) -> Iterator[Part]:
    """Offer the chosen track, the project's brief, and what other tracks and worktrees add."""
    name = store.once(tracks.chosen)
    own, project = chains.open_here(store), chains.project(store)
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
    if not name or store.tree.exists(BRIEF.current(store)):  # else a handoff here would not make it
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
    linked = [link for chain in (own, project) if chain for link in section(chain, "links", store)]
    yield from plan_parts(linked, store)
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
    if chains.named(chains.every(store), name):
        return f"Track {name} is closed. A handoff reopens it."
    return f"Track {name} has no brief yet. A handoff starts it."


def _heading(chain: Chain, store: Store, noun: str = "") -> Iterator[Part]:
    """Offer the line that names the chain's brief, and what is wrong with that brief."""
    path, whose = chain.path or BRIEF.current(store), "track's brief" if chain.name else "brief"
    try:
        brief = outline(path, store)
        trouble = "There is no brief yet. End this run with `passdown handoff`."
    except PassdownError as fault:
        brief, trouble = None, f"The {whose} cannot be read: {fault.message}"
    if brief is None:
        yield Part("warnings", "", [trouble], WARNING)
        return
    noun, age = noun or f"Track {chain.name}, brief", brief_age(brief["id"], path, store)
    line = f"{noun} {brief['id'] or path}: {age}."
    yield Part("track" if chain.name else "brief", "", [line], HEADLINE)
    faults = [f"The {whose} is invalid: {fault}" for fault in brief["errors"][:3]]
    merged = list(chain.heads.values())[1:]
    faults += [
        f"The merged brief {id} is missing, and its hazards with it. Run `passdown resolve`."
        for id in brief["merges"]
        if not (chain.name or id in merged or id in map(BRIEF.original_id, merged))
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
        lead, more = chain.heads.get(path, ""), command_line("passdown show", path)
        by_head = {lead: [] if role in _ITEM_ROLES else section(chain, role, store)}
        since = chain.since.get(role)
        for each in (each for each in standing if each.item.role == role):
            is_merged = each.chain is chain and lead not in each.item.holders
            head = each.item.holders[0] if is_merged else lead
            by_head.setdefault(head, []).append(_line(each, chain))
            if each.chain is not chain:
                since, more = None, _ALL_HAZARDS if role == "hazards" else _ALL_WORK
        if role == "next":
            by_head = {head: chains.renumbered(items) for head, items in by_head.items()}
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


def _outline(document: Document, store: Store) -> dict[str, Any]:
    """All that prime shows of a brief. Broken front matter or a bad byte hides no section."""
    from passdown.kinds.handoff import brief_body

    body = brief_body.of(document)
    fields = BRIEF.readable_fields(document.salvaged())
    kind = TRACK if TRACK.holds(document.path, store) else BRIEF
    errors = errors_in(store.problems(kind, document))  # prime itself names those of the index
    return {
        "id": text_field(fields, "brief_id"),
        "links": text_list(fields, "scope_links"),
        "merges": text_list(fields, "merges"),
        "state": body.items("state"),
        "pointers": body.items("pointers"),
        "others": [f"**{title}**\n{text}" for title, text in body.others if text],
        "errors": [str(problem) for problem in errors if problem not in store.index.problems()],
    }


def outline(path: str, store: Store) -> dict[str, Any] | None:
    document = store.tree.read(path)
    if document is None:
        return None
    stamp = document.data.hex()  # the bytes themselves: a hash would cost more to import
    return store.index.cached(path, stamp, lambda: _outline(document, store))


def section(chain: Chain, role: str, store: Store) -> list[str]:
    """List what holds as the chain's `state`, `pointers`, `links` or `others`."""
    with suppress(PassdownError):
        path = chain.sources.get(role, chain.path)
        if path and (brief := outline(path, store)):
            return list(brief[role])
    return []


def brief_age(id: str, path: str, store: Store) -> str:
    """Say how old a brief is, such as `2 days and 5 commits old`."""
    status = os.stat(store.tree.file(path))
    written = parse_date(day_of(id)) or datetime.fromtimestamp(status.st_mtime, UTC).date()
    days = count(max((store.now().date() - written).days, 0), "day")
    head = store.git.head()
    if not head:
        return f"{days} old"

    def commits() -> str:
        git = store.git
        if git.ask("status", "--porcelain", "--ignored", "--", f":(literal){path}"):
            since = f"--since={int(status.st_mtime) + 1} +0000"
            number = git.ask("rev-list", "--count", since, head)
            return f"{count(int(number or 0), 'commit')} old, not yet committed"
        last = git.ask("rev-list", "-1", head, "--", f":(literal){path}")
        return f"{count(int(git.ask('rev-list', '--count', f'{last}..{head}') or 0), 'commit')} old"

    stamp = f"{head} {status.st_mtime_ns} {status.st_ctime_ns}"
    name = "brief age" if path == BRIEF.current(store) else "track age"
    return f"{days} and " + store.index.cached(name, f"{stamp} {id!a}", commits)


def plan_parts(named: list[str], store: Store) -> Iterator[Part]:
    linked = {link: links.target(link, store) for link in named if links.is_valid(link, store)}
    items = []
    for link, path in linked.items():
        plans = [record for record in store.index.at(path) if record.kind == PLAN.name]
        missing = "" if store.tree.is_file(path) else " (missing)"
        items.append(_summary_line(plans[0], 400) if plans else f"- {link}{missing}")
    yield Part("links", "Linked plans and RFCs", items, 20, "passdown prime --full")
    active = store.index.with_key("plan", "active", _MOST_PLANS, text=False)
    others = [_summary_line(plan, 120) for plan in active if plan.path not in linked.values()]
    beyond = store.index.count_with_key("plan", "active") - len(active)
    title = "Other open plans" if items else "Open plans"
    yield Part("open_plans", title, others, 55, "passdown plan list", beyond=beyond)


def _summary_line(plan: Record, width: int) -> str:
    gist = text_field(plan.fields, "closure_summary") or plan.data["outcome"] or plan.title
    return f"- {plan.id} ({plan.status}): {one_line(gist, width)}"


def note_parts(store: Store, request: PrimeRequest) -> list[Part]:
    notes = store.index.of_kind(NOTE.name, NOTE.offered, text=False)
    entries = [
        (f"{note.date[:10]} {time}".strip(), text, note.id)
        for note in notes
        for time, text in reversed(note.data["entries"])
    ]
    entries.sort(key=lambda entry: entry[0], reverse=True)
    items = [
        f"- {when}: {text}" + (f" (all of it: {id})" if text.endswith("…") else "")
        for when, text, id in entries[: NOTE.offered]
    ]
    # Each older file holds at least one entry; counting them all would mean reading them.
    older = store.index.count(NOTE.name) - len(notes)
    beyond = len(entries) - len(items) + older + sum(note.data["earlier"] for note in notes)
    more = "passdown list --kind note"
    return [Part("notes", "Newest notes", items, 40, more, beyond=beyond)]


def instruction_files(store: Store) -> list[str]:
    return ["AGENTS.md", *(["CLAUDE.md"] if store.tree.exists("CLAUDE.md") else [])]


def cold_start(store: Store) -> Iterator[str]:
    for name in instruction_files(store):
        # One is often a symlink to the other.
        path = store.tree.resolve(name) if store.tree.is_file(name) else ""
        if path == name or (path.endswith(".md") and not store.git.ignored([path])):
            yield path
    for chain in filter(None, [chains.open_here(store), chains.project(store)]):
        yield chain.path or BRIEF.current(store)
        for link in section(chain, "links", store):
            if links.is_readable(link, store):
                yield links.target(link, store)


def topics(store: Store) -> Iterator["Topic"]:
    """Tell `status` how the brief and the tracks stand."""
    from passdown.store.findings import Topic

    with store.noting():
        if brief := outline(path := BRIEF.current(store), store):
            sizes = {
                "hazard": sum(h.origin == PROJECT for h in chains.hazards_in_force(store)),
                "blocker": len(chains.project_work(store, "blockers")),
                "next action": len(chains.project_work(store, "next")),
            }
            held = [count(size, noun) for noun, size in sizes.items() if size]
            title = f"The brief is {brief_age(brief['id'], path, store)}"
            state, ids = [one_line(item) for item in brief["state"][:1]], [brief["id"]]
            yield Topic("brief", ", ".join([title, *held]), 1, state, ids, "passdown prime", False)
    at_work = sorted(_at_work(store), key=lambda c: (chains.days_since(c.date, store), c.name))
    lines = [_track_line(chain, chain.state, store) for chain in at_work]
    ids = [track.id for track in at_work]
    yield Topic("tracks", "Open tracks", len(ids), lines, ids, "passdown track list", waits=False)


PRIME = {BRIEF.name: parts, NOTE.name: note_parts}
