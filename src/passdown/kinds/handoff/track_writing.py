"""Hand off to a track or to the project's brief, close a track, and turn tracks on."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass

from passdown.formats import markdown, names
from passdown.formats.problems import NotFoundError, UsageError
from passdown.formats.text import one_line
from passdown.kinds.handoff import archive, brief_body, hazards, rotation, tracks
from passdown.kinds.handoff.artifact import TRACK
from passdown.kinds.handoff.layout import current_path, tracks_folder
from passdown.kinds.handoff.rotation import Handoff, Request
from passdown.kinds.handoff.tracks import Chain
from passdown.store.change import Change, WriteOptions, Written
from passdown.store.store import Store


@dataclass(frozen=True, kw_only=True)
class ClosedTrack(Written):
    """`hazards` stay in force. `left` has the blockers and next actions that were still open."""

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
        request = _drop_elsewhere(change, request, name)
        if name:
            id, path, supersedes, archived = _rotate(change, request, name)
        else:
            path, (id, supersedes, archived) = current_path(store), rotation.rotate(change, request)
        change.summary = f"Hand off {id}"
    outcome = change.outcome(id, path)
    return Handoff(**outcome, supersedes=supersedes, archive=archived, track=name or None)


def _rotate(change: Change, request: Request, name: str) -> tuple[str, str, str | None, str | None]:
    """Hand off to a track. Returns the id and path of the new brief, and of the old one."""
    store = change.store
    chain = tracks.find(store, name)
    if chain and chain.is_open:
        rotation.refuse_unexpected(request, chain.lead.id)
    else:
        # Until a track has a brief, the project's is the one that a run has read.
        project = change.read(current_path(store)) if request.expect else None
        if not (chain and request.expect == chain.lead.id):
            rotation.refuse_unexpected(request, archive.id_of(project) if project else "")
        if chain:
            change.notices.append(f"Reopened the track {name}. Only its hazards carry over.")
        else:
            typed = tracks.alike(store, name) if store.context.track else ""
            change.notices.append(f"Started the track {name}. {typed}".strip())
    id, path = _add(change, request, name, chain, "open")
    return (id, path, chain.lead.id, chain.lead.path) if chain else (id, path, None, None)


def new_id_and_path(store: Store, name: str, slug: str | None) -> tuple[str, str]:
    # Random, whatever the slug: no other clone may ever write a file of this name.
    day, time = f"{store.now():%Y-%m-%d}", rotation.timed_name(store.now(), 7)
    id = f"track_{day}_{time}" + (f"_{names.slug(slug)}" if slug else "")
    return id, f"{tracks_folder(store)}/{day}-{names.words(name, 40) or 'track'}-{time}.md"


def _add(
    change: Change, request: Request, name: str, chain: Chain | None, status: str
) -> tuple[str, str]:
    """Write the track's next brief, which supersedes all of its heads. Returns its id and path."""
    store, heads = change.store, chain.heads if chain else []
    id, path = new_id_and_path(store, name, request.slug)
    branch = tracks.branch_here(store) or ("HEAD" if store.git.present else "")
    own: dict[str, object] = {
        "track": name,
        "branch": None if not branch or tracks.is_default(store, branch) else branch,
        "brief_id": id,
        "supersedes": heads[0].id if heads else None,
        "status": status,
    }
    if heads[1:]:
        own["merges"] = [head.id for head in heads[1:]]
    carries = chain is not None and (chain.is_open or status == "closed")
    others = (change.read(head.path) for head in heads[1:] if head.status != "closed")
    target = rotation.Target(
        path,
        f"Track {name}",
        TRACK.header(**own),
        {other.path: brief_body.of(other) for other in others if other},
        list(tracks.hazards(chain, store).values()) if chain else [],
    )
    old = change.read(heads[0].path) if carries else None
    rotation.compose(change, request, rotation.given_file(change, request), old, target)
    return id, path


def _owners(change: Change) -> Iterator[tuple[str, Chain | None, list[str]]]:
    """The name, chain and hazards of the project's brief and of each track."""
    yield "", None, rotation.carried_hazards(change, change.read(current_path(change.store)))
    for chain in tracks.every(change.store):
        yield chain.name, chain, list(tracks.hazards(chain, change.store).values())


def _drop_elsewhere(change: Change, request: Request, name: str) -> Request:
    """Drop the named hazards that closed tracks hold, and return the request without them.

    A hazard of the project's brief or of an open track is for its own handoff to drop.
    """
    store, kept = change.store, []
    if not request.drop_hazards or not (name or tracks.every(store)):
        return request
    owners = list(_owners(change))
    own = [hazard for owner, _, held in owners if owner == name for hazard in held]
    own += brief_body.parse(request.text or "").items("hazards")
    closing: dict[str, list[str]] = {}
    for text in request.drop_hazards:
        others = [hazard for owner, _, held in owners if owner != name for hazard in held]
        if hazards.candidates(own, text) or not hazards.candidates(others, text):
            kept.append(text)
            continue
        meant = set(hazards.matching(others, text))
        for owner, chain, held in owners:
            if meant.isdisjoint(held):
                continue
            if not chain or chain.is_open:
                whose = f"the track {owner}" if chain else "the project's brief"
                track = owner or tracks.default_name(store)
                raise NotFoundError(
                    f"the hazard {text!r} belongs to {whose}; nothing was written",
                    f"Drop it there: hand off again with --track {shlex.quote(track)}.",
                )
            closing.setdefault(owner, []).append(text)
    for owner, texts in closing.items():
        _add(change, Request(drop_hazards=texts), owner, tracks.find(store, owner), "closed")
        change.notices.append(f"Dropped from the closed track {owner}: {'; '.join(texts)}")
    return request._replace(drop_hazards=kept)


def close(store: Store, name: str, options: WriteOptions) -> ClosedTrack:
    with store.change(f"Close the track {name}", options) as change:
        chain = tracks.require(store, name.strip())
        id, path, left = chain.lead.id, chain.lead.path, list[str]()
        held = [markdown.item_text(item) for item in tracks.hazards(chain, store).values()]
        if chain.is_open:
            briefs = (change.read(head.path) for head in chain.heads if head.status != "closed")
            left = [item for b in briefs if b for item in rotation.to_do(brief_body.of(b))]
            if chain.lead.fields.get("branch") and not tracks.landed([chain], store):
                default = tracks.default_name(store)
                change.notices.append(f"Its latest brief has not landed on {default}.")
            id, path = _add(change, Request(), chain.name, chain, "closed")
    left = list({hazards.text_key(item): one_line(item) for item in left}.values())
    return ClosedTrack(**change.outcome(id, path), track=chain.name, hazards=held, left=left)
