"""Hand off to a chain of briefs: work out what carries over and what ends, and add its next."""

import re
import shlex
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from passdown.formats import markdown, names
from passdown.formats.problems import ConflictError, NotFoundError, UsageError
from passdown.formats.prohibitions import forbidden
from passdown.formats.text import one_line
from passdown.kinds.handoff import archive, brief_body, chains, composing, derived, hazards, tracks
from passdown.kinds.handoff.artifact import BRIEF, TRACK
from passdown.kinds.handoff.composing import NOTHING, Carried, Request
from passdown.kinds.handoff.layout import current_path, tracks_folder
from passdown.kinds.handoff.priming import PRIMED
from passdown.kinds.handoff.tracks import PROJECT, Chain, Item
from passdown.store.change import Change, WriteOptions, Written
from passdown.store.store import Store

_WORK = ("blockers", "next")


@dataclass(frozen=True, kw_only=True)
class Handoff(Written):
    supersedes: str | None
    archive: str | None
    track: str | None = None
    guarding: list[str] = field(default_factory=list)  # what the new hazards do, as a fact's


@dataclass(frozen=True, kw_only=True)
class ClosedTrack(Written):
    """`hazards` stay in force. `left` has the blockers and next actions that join the project's."""

    track: str
    hazards: list[str]
    left: list[str]


def handoff(store: Store, request: Request, options: WriteOptions) -> Handoff:
    with store.change("Hand off", options) as change:
        if (name := tracks.chosen(store)) is None:
            message = "HEAD is detached, so no branch names the track; nothing was written"
            default = tracks.default_name(store)
            hint = f"Add --track NAME, or --track {shlex.quote(default)} for the project's brief."
            raise UsageError(message, hint)
        every = chains.in_change(change)
        has_seen = _refuse_unexpected(store, request, name, every)
        id, path, old_id, old_path = (
            _add(change, request, name, every) if name else rotate(change, request)
        )
        change.summary = f"Hand off {id}"
        guarding = _new_guards(change, path, every)
    if (run := store.context.session or store.run) and has_seen and not change.dry_run:
        store.seen.note_briefs(run, {name: id})
    supersedes, archived, outcome = old_id or None, old_path or None, change.outcome(id, path)
    return Handoff(
        **outcome, supersedes=supersedes, archive=archived, track=name or None, guarding=guarding
    )


def _new_guards(change: Change, path: str, before: list[Chain]) -> list[str]:
    """Say which commands are paused by the hazards that only the new brief has."""
    known = {item.mark for chain in before for item in chain.items}
    items = hazards.marked(brief_body.of(brief)) if (brief := change.read(path)) else {}
    new = (text for mark, (role, text) in items.items() if role == "hazards" and mark not in known)
    codes = (code for text in new for code in forbidden(markdown.item_text(text)))
    return [f"pauses running `{code}`" for code in dict.fromkeys(codes)]


def _refuse_unexpected(store: Store, request: Request, name: str, every: list[Chain]) -> bool:
    """Refuse to replace a brief that the run has not met, and return whether it has met it."""
    chain, project = chains.named(every, name), chains.named(every, "")
    id, run = chain.id if chain else "", store.context.session or store.run
    is_open = chain is not None and chain.is_open
    prime = shlex.join(
        ["passdown", "prime", *(["--track", name] if store.context.track and name else [])]
    )
    hint = f"Another run handed off first. Read `{prime}`, then hand off again."
    if request.expect is not None:
        # Until a track has a brief, the project's is the one that a run has read.
        current = id if is_open else project.id if project else ""
        if request.expect not in (current, id or current):
            message = f"the current brief is {current or 'missing'}, not {request.expect}"
            raise ConflictError(message, hint)
        return True
    has_seen = store.seen.knows_brief(run, name, id) if run and is_open else True
    if has_seen is None:  # a run that never primed expects nothing
        has_seen = not store.seen.knows_brief(run, PRIMED, "")
    replacing = (request.state, request.next, request.blockers, request.pointers, request.links)
    if not has_seen and any(each is not None for each in (*replacing, request.text)):
        message = f"the current brief is {id}, which this run has not read; nothing was written"
        raise ConflictError(message, hint)
    return has_seen


def rotate(change: Change, request: Request) -> tuple[str, str, str, str]:
    """Replace the project's brief. Returns the id and path of the new brief, and of the old one."""
    old = change.read(path := current_path(change.store))
    archive.restore_merged(change)
    carried = _carry(change, request, "", chains.in_change(change))
    supersedes, archived = archive.archive(change, old) if old else ("", "")
    if old and old.data.strip() and not BRIEF.claims(old):
        change.notices.append(
            f"Warning: {old.path} was not a brief of this memory. It is kept in {archived}. If it "
            "is someone else's, run `passdown undo` and `passdown init --operator-docs-root PATH`."
        )
    id = composing.write(change, request, carried, supersedes)
    derived.refresh_index(change, id)
    return id, path, supersedes, archived


def new_id_and_path(store: Store, name: str, slug: str | None) -> tuple[str, str]:
    id = composing.new_id(store, slug, "track", 7)
    day, time = id.split("_")[1:3]
    return id, f"{tracks_folder(store)}/{day}-{names.words(name, 40) or 'track'}-{time}.md"


def _add(
    change: Change, request: Request, name: str, every: list[Chain], status: str = "open"
) -> tuple[str, str, str, str]:
    """Write the track's next brief, which supersedes all of its heads. Returns as `rotate` does.

    A track's briefs never change, so git can merge, squash or rebase them in any order.
    """
    store, chain = change.store, chains.named(every, name) or Chain("track")
    if not (heads := list(chain.heads.values())):
        typed = tracks.alike(name, (c.name for c in every)) if store.context.track else ""
        change.notices.append(f"Started the track {name}. {typed}".strip())
    elif not chain.is_open:
        change.notices.append(f"Reopened the track {name}, with its hazards and its open work.")
    id, path = new_id_and_path(store, name, request.slug)
    branch = tracks.branch_here(store) or ("HEAD" if store.git.present else "")
    header = TRACK.header(
        track=name,
        branch=None if not branch or tracks.is_default(store, branch) else branch,
        brief_id=id,
        supersedes=heads[0] if heads else None,
        status=status,
    )
    header |= {"merges": heads[1:]} if heads[1:] else {}
    carried = _carry(change, request, name, every, closing=status == "closed")
    given = composing.given_file(change, request).at(path)
    composing.compose(change, request, given, header, carried)
    return id, path, chain.id, chain.path


def close(store: Store, name: str, options: WriteOptions) -> ClosedTrack:
    with store.change(f"Close the track {name}", options) as change:
        every = [chain for chain in chains.in_change(change) if chain.name]
        if not (chain := chains.named(every, name.strip())):
            hint = f"{tracks.alike(name, (c.name for c in every))}Run `passdown track list --all`."
            raise NotFoundError(f"there is no track {one_line(name, 80)!r}", hint)
        id, path = chain.id, chain.path
        if chain.is_open:
            if not chain.settled and TRACK.readable_fields(change.read(path)).get("branch", True):
                default = tracks.default_name(store)
                change.notices.append(f"Its latest brief has not landed on {default}.")
            id, path, *_ = _add(change, Request(), chain.name, every, "closed")
    held = [item.text for item in chain.held("hazards")]
    left = [one_line(item.text) for item in (*chain.held("blockers"), *chain.held("next"))]
    return ClosedTrack(**change.outcome(id, path), track=chain.name, hazards=held, left=left)


def _carry(
    change: Change, request: Request, name: str, every: list[Chain], closing: bool = False
) -> Carried:
    """Gather what the chain of this name hands on. A closed track gives only what still stands."""
    chain, given = chains.named(every, name) or Chain(PROJECT), []
    if request.drop_hazards or request.keep_hazards:
        every = [*every, *chains.in_other_worktrees(change.store)]
        given = brief_body.parse(request.text or "").items("hazards")
    standing = [item for each in every for item in each.items]
    own, warned = chain.held("hazards"), [item for item in standing if item.role == "hazards"]
    drops = _named(request.drop_hazards, warned, own, "hazard", given)
    given += composing.as_items(request.hazards)
    keeps = _named(request.keep_hazards, warned, own, "hazard", given)
    if both := sorted(drops & keeps):
        message = f"the hazard {one_line(both[0], 70)!r} is both kept and dropped"
        raise UsageError(message, "Give --keep-hazard or --drop-hazard; nothing was written.")
    dropped, kept = _copies(drops, warned), _copies(keeps, warned)
    work = [item for item in standing if item.role in _WORK]
    own_work = [item for item in chain.items if item.role in _WORK]
    done = _copies(_named(request.done, work, own_work, "action"), work)

    files = {path: brief.salvaged() for path in chain.heads if (brief := change.read(path))}
    bodies = {path: brief_body.of(brief) for path, brief in files.items()}
    lead = chain.path if chain.is_open and files else ""
    body, fields = bodies.get(lead, NOTHING.body), BRIEF.readable_fields(files.get(lead))
    texts, behind = dict(body.texts), dict[str, list[Item]]()
    for role, path in chain.sources.items() if lead else ():
        texts[role] = bodies[path].texts.get(role, "")
        if role == "links":
            fields["scope_links"] = BRIEF.readable_fields(files[path]).get("scope_links", [])
    for role in _WORK:
        source, items = chain.heads.get(chain.sources.get(role, lead)), []
        for item in (item for item in chain.held(role) if item not in done):
            if closing or not source or source in item.holders:
                items.append(item.markdown)
            else:
                path = next(path for path, id in chain.heads.items() if id in item.holders)
                behind.setdefault(path, []).append(item)
        if items != body.items(role):
            texts[role] = brief_body.join_items(_renumbered(items))
    written = frozenset(mark for each in bodies.values() for mark in hazards.marked(each))
    return Carried(
        change.read(lead) if lead else None,
        fields,
        body._replace(texts=texts),
        [item.markdown for item in (*own, *(i for i in (*dropped, *kept) if i not in own))],
        written,
        written - {item.mark for item in chain.items},
        sorted({f"{item.mark} {id}" for item in (*dropped, *done) for id in item.holders}),
        sorted({item.mark for item in kept} | {hazards.mark("hazards", key) for key in keeps}),
        behind,
    )


def _named(
    texts: Sequence[str], items: list[Item], own: list[Item], noun: str, given: Collection[str] = ()
) -> set[str]:
    """Find the key of the item that each text names. In doubt, it means the chain's own."""
    anywhere, here = ([*given, *(item.markdown for item in each)] for each in (items, own))
    keys = set()
    for text in texts:
        is_clear = len(set(map(hazards.hazard_key, hazards.candidates(anywhere, text)))) == 1
        among = here if not is_clear and hazards.candidates(here, text) else anywhere
        keys.add(hazards.hazard_key(hazards.matching(among, text, noun)[0]))
    return keys


def _copies(keys: set[str], items: list[Item]) -> list[Item]:
    return [item for item in items if keys and hazards.hazard_key(item.markdown) in keys]


def _renumbered(items: list[str]) -> list[str]:
    return [re.sub(r"^\d+(?=[.)] )", str(n), item) for n, item in enumerate(items, 1)]
