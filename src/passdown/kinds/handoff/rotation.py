"""Hand off to a chain of briefs: name and add its next, and archive the project's last."""

import re
import shlex
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count

from passdown.formats import markdown, names
from passdown.formats.document import Document
from passdown.formats.problems import (
    ConflictError,
    InvalidError,
    NotFoundError,
    PassdownError,
    UsageError,
    errors_in,
)
from passdown.formats.prohibitions import forbidden
from passdown.formats.text import one_line, quote_markers
from passdown.kinds.handoff import brief_body, chains, composing, derived, replay, tracks
from passdown.kinds.handoff.composing import USUAL, Carried, Request
from passdown.kinds.handoff.kind import BRIEF, TRACK, day_of, id_of, text_list
from passdown.kinds.handoff.priming import PRIMED
from passdown.kinds.handoff.tracks import Chain
from passdown.store.change import Change, WriteOptions, Written
from passdown.store.store import Store
from passdown.worktree.tree import is_within

_MOST_COMMITS = 500  # how far back git is asked for earlier forms of the brief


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
            default = tracks.default_branch(store) or "main"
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
    items = brief_body.marked(brief_body.of(brief)) if (brief := change.read(path)) else {}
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
    old = change.read(path := BRIEF.current(change.store))
    restore_merged(change)
    carried = Carried(change, request, "", replay.in_change(change).chains())
    supersedes, archived = archive(change, old) if old else ("", "")
    if old and old.data.strip() and not BRIEF.claims(old):
        change.notices.append(
            f"Warning: {old.path} was not a brief of this memory. It is kept in {archived}. If it "
            "is someone else's, run `passdown undo` and `passdown init --operator-docs-root PATH`."
        )
    given = composing.given_file(change, request)
    id = given_or_new_id(change, request.slug, given, supersedes)
    header = BRIEF.header(brief_id=id, supersedes=supersedes or None, **USUAL, status="current")
    composing.compose(change, request, given.at(path), header, carried)
    derived.refresh_index(change, id)
    return id, path, supersedes, archived


def given_or_new_id(change: Change, slug: str | None, file: Document, supersedes: str) -> str:
    """Give the id that the file names, if it can be kept, and else a new one."""
    given = BRIEF.fields(file).get("brief_id")
    store, id = change.store, str(given)
    if given is None or slug:
        return new_id(store, slug)
    if id == supersedes or _was_used(store, id):
        reason = "an earlier brief has it"
    elif not re.fullmatch(r"brief_\d{4}-\d\d-\d\d_[\w.-]{1,80}", id) or BRIEF.original_id(id) != id:
        reason = "an id has the form brief_YYYY-MM-DD_name"
    elif not day_of(supersedes) <= day_of(id) <= f"{store.now():%Y-%m-%d}":
        reason = "its date is not between the last brief's and today"  # merges order briefs by it
    else:
        return id
    change.notices.append(f"The file's brief_id {one_line(id, 100)} was replaced: {reason}.")
    return new_id(store, None)


def new_id(store: Store, slug: str | None, prefix: str = "brief", random: int = 3) -> str:
    """Make an id that no other branch makes. Its time, in milliseconds, tells the later brief."""
    now, name = store.now(), f"_{names.slug(slug)}" if slug else ""
    start = f"{prefix}_{now:%Y-%m-%d_%H%M%S}-{now.microsecond // 1000:03x}"
    ids = (f"{start}{names.random_suffix(random)}{name}" for _ in count())
    return next(id for id in ids if not _was_used(store, id))


def _was_used(store: Store, id: str) -> bool:
    """Whether a brief has this id, had it before a merge, or names it as an earlier brief's."""
    index = store.index
    return bool(
        index.get(id) or index.with_key("former_id", id) or index.with_key("supersedes", id)
    )


def new_id_and_path(store: Store, name: str, slug: str | None) -> tuple[str, str]:
    id = new_id(store, slug, "track", 7)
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
        change.notices.append(f"Started the track {name}.")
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
            alike = names.did_you_mean(name, [each.name for each in every])
            hint = f"{alike}Run `passdown track list --all`."
            raise NotFoundError(f"there is no track {one_line(name, 80)!r}", hint)
        id, path = chain.id, chain.path
        if chain.is_open:
            id, path, *_ = _add(change, Request(), chain.name, every, "closed")
    held = [item.text for item in chain.held("hazards")]
    left = [one_line(item.text) for item in (*chain.held("blockers"), *chain.held("next"))]
    return ClosedTrack(**change.outcome(id, path), track=chain.name, hazards=held, left=left)


def archive(change: Change, brief: Document) -> tuple[str, str]:
    """Keep the brief under `briefs/`, and return its id there and its new path."""
    if twin := twin_of(change, brief):
        return id_of(twin), twin.path
    brief = with_own_id(change, brief)
    today = change.store.now().date().isoformat()
    id = id_of(brief) or f"brief_{today}_unnamed-{brief.revision[:6]}"
    day = day_of(id) or today
    slug = names.slug(id.removeprefix("brief_").replace(day, "", 1).strip("_-") or "brief")
    stem = f"{BRIEF.folder(change.store)}/{day}-{slug}"
    if brief.salvaged().data != brief.data:
        raw = brief.at(f"{stem}-{brief.revision[:6]}.txt")
        change.put(raw)
        change.notices.append(
            f"The old brief's encoding cannot be told; its bytes are in {raw.path}"
        )
        brief = brief.salvaged()
    kept = _superseded(brief, id, change)
    for number in count(1):
        path = f"{stem}.md" if number == 1 else f"{stem}-{number}.md"
        there = change.read(path)
        if there is None or there.data == kept.data:
            break
    change.put(kept.at(path))
    return id, path


def _superseded(brief: Document, id: str, change: Change) -> Document:
    """The brief marked as superseded. An invalid one is quoted whole under a new header."""
    with suppress(InvalidError):
        kept = brief.with_fields({"status": "superseded"}).at("")
        if not errors_in(change.store.problems(BRIEF, kept)):
            return kept
    fields = BRIEF.header(brief_id=id, supersedes=None, **USUAL, status="superseded")
    fields["retrieval_priority"] = "low"
    text = quote_markers(brief.text)
    return Document.new("", fields, f"This brief was invalid. Its whole file follows.\n\n{text}")


def archives_of(change: Change, id: str) -> list[Document]:
    """The archives with this id, those that the change itself adds included."""
    paths = {*(record.path for record in change.store.index.get(id)), *change.paths}
    folders = BRIEF.folder(change.store), TRACK.folder(change.store)
    found = (change.read(p) for p in sorted(paths) if any(is_within(p, f) for f in folders))
    return [brief for brief in found if brief and brief.path.endswith(".md") and id_of(brief) == id]


def renamed_id(brief: Document) -> str:
    """The id for a brief whose own is taken. Every branch that renames it gives it the same."""
    return f"{BRIEF.original_id(id_of(brief))}-{names.short_hash(BRIEF.content(brief))}"


def with_own_id(change: Change, brief: Document, taken: Sequence[str] = ()) -> Document:
    """The brief, renamed if its id is in `taken` or is that of a different archive."""
    id = id_of(brief)
    with suppress(InvalidError):
        if id and (
            id in taken
            or any(BRIEF.content(a) != BRIEF.content(brief) for a in archives_of(change, id))
        ):
            return brief.with_fields({"brief_id": renamed_id(brief)})
    return brief


def twin_of(change: Change, brief: Document) -> Document | None:
    """The archive that this brief has already, as after a cherry-pick."""
    with suppress(InvalidError):
        ids = dict.fromkeys([id_of(brief), renamed_id(brief), BRIEF.original_id(id_of(brief))])
        found = (archived for id in ids for archived in archives_of(change, id))
        return next((a for a in found if BRIEF.content(a) == BRIEF.content(brief)), None)
    return None


def _committed(store: Store) -> list[Document]:
    """Read the brief's file as each recent commit on any branch left it, newest first."""
    path = BRIEF.current(store)
    log = ("log", "--all", "--reflog", "--full-history", "--format=%H", f"-{_MOST_COMMITS}")
    commits = store.git.ask(*log, "--no-show-signature", "--", f":(literal){path}").split()
    blobs = store.git.blobs([f"{commit}:{path}" for commit in commits])
    return [Document(path, data or b"") for data in blobs]


def restore_merged(change: Change) -> None:
    """Fetch from git each brief that the current one merges and the archive lacks.

    Git's rerere repeats the resolution of the brief's own file, but not the archive beside it.
    """
    try:
        current = change.read(BRIEF.current(change.store))
        merges = text_list(BRIEF.fields(current), "merges") if current else []
    except PassdownError:
        return
    missing = [id for id in merges if not archives_of(change, id)]
    for brief in _committed(change.store) if missing else ():
        with suppress(InvalidError):
            for id in {id_of(brief), renamed_id(brief)}.intersection(missing):
                missing.remove(id)
                _, kept = archive(change, brief.with_fields({"brief_id": id}))
                change.notices.append(f"The merged brief {id} was missing, and is now in {kept}")
