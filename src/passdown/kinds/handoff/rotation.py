"""Hand off to a chain of briefs: work out what carries over and what ends, and add its next."""

import shlex
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from passdown.formats import markdown, names
from passdown.formats.problems import ConflictError, NotFoundError, UsageError
from passdown.formats.prohibitions import forbidden
from passdown.formats.text import one_line
from passdown.kinds.handoff import (
    archive,
    brief_body,
    chains,
    composing,
    derived,
    hazards,
    replay,
    tracks,
)
from passdown.kinds.handoff.composing import USUAL, Request
from passdown.kinds.handoff.kind import BRIEF, TRACK, text_list
from passdown.kinds.handoff.layout import current_path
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
        every = replay.in_change(change).chains()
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
    carried = Carried(change, request, "", replay.in_change(change).chains())
    supersedes, archived = archive.archive(change, old) if old else ("", "")
    if old and old.data.strip() and not BRIEF.claims(old):
        change.notices.append(
            f"Warning: {old.path} was not a brief of this memory. It is kept in {archived}. If it "
            "is someone else's, run `passdown undo` and `passdown init --operator-docs-root PATH`."
        )
    given = composing.given_file(change, request)
    id = composing.given_or_new_id(change, request.slug, given, supersedes)
    header = BRIEF.header(brief_id=id, supersedes=supersedes or None, **USUAL, status="current")
    composing.compose(change, request, given.at(path), header, carried)
    derived.refresh_index(change, id)
    return id, path, supersedes, archived


def new_id_and_path(store: Store, name: str, slug: str | None) -> tuple[str, str]:
    id = composing.new_id(store, slug, "track", 7)
    day, time = id.split("_")[1:3]
    return id, f"{TRACK.folder(store)}/{day}-{names.words(name, 40) or 'track'}-{time}.md"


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
    carried = Carried(change, request, name, every, closing=status == "closed")
    given = composing.given_file(change, request).at(path)
    composing.compose(change, request, given, header, carried)
    return id, path, chain.id, chain.path


def close(store: Store, name: str, options: WriteOptions) -> ClosedTrack:
    with store.change(f"Close the track {name}", options) as change:
        every = [chain for chain in replay.in_change(change).chains() if chain.name]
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


class Carried:
    """What the chain of one name hands on. A closed track gives only what still stands."""

    def __init__(
        self, change: Change, request: Request, name: str, every: list[Chain], closing: bool = False
    ) -> None:
        chain = chains.named(every, name) or Chain(PROJECT)
        dropped, kept, done, self.keeps = _named_items(change, request, chain, every)
        self.ends = sorted({f"{item.mark} {id}" for item in dropped + done for id in item.holders})
        own = chain.held("hazards")
        # With those of other chains that it keeps, or is about to drop.
        self.hazards = [i.markdown for i in (*own, *(i for i in dropped + kept if i not in own))]

        files = {path: brief.salvaged() for path in chain.heads if (brief := change.read(path))}
        bodies = {path: brief_body.of(brief) for path, brief in files.items()}
        # The marks of what the heads' files have, and of those that no longer stand.
        self.written = {mark for body in bodies.values() for mark in hazards.marked(body)}
        self.gone = self.written - {item.mark for item in chain.items}
        lead = chain.path if chain.is_open and files else ""
        body = bodies.get(lead) or brief_body.parse("")
        self.file = change.read(lead) if lead else None
        self.fields = BRIEF.readable_fields(files.get(lead))
        self.texts, self.others = dict(body.texts), body.others
        for role, path in chain.sources.items() if lead else ():
            self.texts[role] = bodies[path].texts.get(role, "")
            if role == "links":
                self.fields["scope_links"] = text_list(files[path].readable_fields, "scope_links")
        self.behind: dict[str, list[Item]] = {}  # by path, the open work of merged heads
        for role in _WORK:
            source, items = chain.heads.get(chain.sources.get(role, lead)), []
            for item in (item for item in chain.held(role) if item not in done):
                if closing or not source or source in item.holders:
                    items.append(item.markdown)
                else:
                    path = next(path for path, id in chain.heads.items() if id in item.holders)
                    self.behind.setdefault(path, []).append(item)
            if items != body.items(role):
                self.texts[role] = brief_body.join_items(chains.renumbered(items))


def _named_items(
    change: Change, request: Request, chain: Chain, every: list[Chain]
) -> tuple[list[Item], list[Item], list[Item], list[str]]:
    """Find every copy of what is dropped, kept and done, and the marks of all that is kept."""
    given = []
    if request.drop_hazards or request.keep_hazards:
        every = [*every, *chains.in_other_worktrees(change.store)]
        given = brief_body.parse(request.text or "").items("hazards")
    warned = [item for each in every for item in each.held("hazards")]
    work = [item for each in every for item in each.items if item.role in _WORK]
    drops = _keys(request.drop_hazards, warned, chain, "hazard", given)
    given += composing.as_items(request.hazards)
    keeps = _keys(request.keep_hazards, warned, chain, "hazard", given)
    if both := sorted(drops & keeps):
        message = f"the hazard {one_line(both[0], 70)!r} is both kept and dropped"
        raise UsageError(message, "Give --keep-hazard or --drop-hazard; nothing was written.")
    kept, done = _copies(keeps, warned), _copies(_keys(request.done, work, chain, "action"), work)
    marks = {item.mark for item in kept} | {hazards.mark("hazards", key) for key in keeps}
    return _copies(drops, warned), kept, done, sorted(marks)


def _keys(
    texts: Sequence[str], items: list[Item], chain: Chain, noun: str, given: Collection[str] = ()
) -> set[str]:
    """Find the key of the item that each text names. In doubt, it means the chain's own."""
    own = [item for item in items if item in chain.items]
    anywhere, here = ([*given, *(item.markdown for item in each)] for each in (items, own))
    keys = set()
    for text in texts:
        is_clear = len(set(map(hazards.hazard_key, hazards.candidates(anywhere, text)))) == 1
        among = here if not is_clear and hazards.candidates(here, text) else anywhere
        keys.add(hazards.hazard_key(hazards.matching(among, text, noun)[0]))
    return keys


def _copies(keys: set[str], items: list[Item]) -> list[Item]:
    return [item for item in items if keys and hazards.hazard_key(item.markdown) in keys]
