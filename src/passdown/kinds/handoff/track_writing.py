"""Hand off to a track or to the project's brief, close a track, and turn tracks on."""

import shlex
from dataclasses import dataclass

from passdown.formats import markdown, names
from passdown.formats.problems import ConflictError, NotFoundError, UsageError
from passdown.formats.prohibitions import forbidden
from passdown.formats.text import one_line
from passdown.kinds.handoff import carrying, chains, rotation, tracks
from passdown.kinds.handoff.artifact import TRACK
from passdown.kinds.handoff.carrying import Request
from passdown.kinds.handoff.layout import current_path, tracks_folder
from passdown.kinds.handoff.priming import PRIMED
from passdown.kinds.handoff.rotation import Handoff
from passdown.kinds.handoff.tracks import Chain
from passdown.store.change import Change, WriteOptions, Written
from passdown.store.store import Store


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
        if name:
            id, path, supersedes, archived = _rotate(change, request, name, every)
        else:
            path, (id, supersedes, archived) = current_path(store), rotation.rotate(change, request)
        change.summary = f"Hand off {id}"
    if (run := store.context.session or store.run) and has_seen and not change.dry_run:
        store.seen.note_briefs(run, {name: id})
    outcome = change.outcome(id, path)
    guarding = [f"pauses running `{code}`" for text in request.hazards for code in forbidden(text)]
    return Handoff(
        **outcome, supersedes=supersedes, archive=archived, track=name or None, guarding=guarding
    )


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


def _rotate(
    change: Change, request: Request, name: str, every: list[Chain]
) -> tuple[str, str, str | None, str | None]:
    """Hand off to a track. Returns the id and path of the new brief, and of the old one."""
    if not (chain := chains.named(every, name)):
        typed = tracks.alike(name, (c.name for c in every)) if change.store.context.track else ""
        change.notices.append(f"Started the track {name}. {typed}".strip())
    elif not chain.is_open:
        change.notices.append(f"Reopened the track {name}, with its hazards and its open work.")
    id, path = _add(change, request, name, chain, "open")
    return (id, path, chain.id, chain.path) if chain else (id, path, None, None)


def new_id_and_path(store: Store, name: str, slug: str | None) -> tuple[str, str]:
    id = rotation.new_id(store, slug, "track", 7)
    day, time = id.split("_")[1:3]
    return id, f"{tracks_folder(store)}/{day}-{names.words(name, 40) or 'track'}-{time}.md"


def _add(
    change: Change, request: Request, name: str, chain: Chain | None, status: str
) -> tuple[str, str]:
    """Write the track's next brief, which supersedes all of its heads. Returns its id and path.

    A track's briefs never change, so git can merge, squash or rebase them in any order.
    """
    store, heads = change.store, list(chain.heads.values()) if chain else []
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
    carried = carrying.carry(change, request, name, closing=status == "closed")
    given = rotation.given_file(change, request).at(path)
    rotation.compose(change, request, given, header, carried)
    return id, path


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
            id, path = _add(change, Request(), chain.name, chain, "closed")
    held = [markdown.item_text(item.markdown) for item in chain.held("hazards")]
    work = (*chain.held("blockers"), *chain.held("next"))
    left = [one_line(markdown.item_text(item.markdown)) for item in work]
    return ClosedTrack(**change.outcome(id, path), track=chain.name, hazards=held, left=left)
